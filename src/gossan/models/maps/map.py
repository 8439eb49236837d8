"""A prospectivity map, and the targets on it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import ndimage
from scipy.spatial import KDTree

from gossan.models.maps.evidence_layers import EvidenceLayers
from gossan.models.maps.layers import symbol
from gossan.models.maps.success import percentile
from gossan.spatial.requirements import POSITIVE, number_between

ANOMALOUS = 0.5
"""The z-score from which an element is named among a target's elements."""


@dataclass(frozen=True)
class ProspectivityMap:
    """Arrays have a value for each of the ground's cells, and higher is more prospective.

    `members` are the maps behind `score`. `spread` is the standard deviation of their percentiles,
    or of those of GANomaly's seeds if it is alone.
    """

    evidence_layers: EvidenceLayers
    score: np.ndarray
    members: dict[str, np.ndarray]
    spread: np.ndarray

    @property
    def cell(self) -> float:
        """The side of a cell, in the unit of the survey's coordinates."""
        return float(self.evidence_layers.survey_mask.lattice.cell)

    @cached_property
    def percentile(self) -> np.ndarray:
        """From 0 to 100."""
        return 100 * percentile(self.score)

    def raster(self) -> np.ndarray:
        """The score as rows and columns of cells, with NaN where there is none."""
        return self.evidence_layers.survey_mask.raster(self.score)

    def at_samples(self) -> pd.DataFrame:
        """Each sample's position, score and percentile."""
        survey_mask, samples = self.evidence_layers.survey_mask, self.evidence_layers.survey.samples
        cell = pd.Index(survey_mask.cells).get_indexer(
            survey_mask.lattice.cells_at(samples[["x", "y"]].to_numpy())
        )
        columns = {"score": self.score, "percentile": self.percentile}
        values = {
            name: np.append(column, np.nan)[cell].round(6) for name, column in columns.items()
        }
        return samples.filter(["sample", "x", "y"]).assign(**values)

    def targets(self, top: float = 5.0) -> tuple[pd.DataFrame, np.ndarray]:
        """The patches of the `top` per cent of the ground, best first, and a raster of their ranks.

        A patch is ranked by the mean score of its best cells: as many as one sample stands for.
        """
        POSITIVE.check(top=top)
        number_between(0, 100).check(top=top)
        evidence_layers, survey_mask, survey = (
            self.evidence_layers,
            self.evidence_layers.survey_mask,
            self.evidence_layers.survey,
        )
        patch = self._patches(top)
        cells_per_sample = max(round((survey_mask.spacing / self.cell) ** 2), 1)
        cells = pd.DataFrame(
            {"patch": patch[survey_mask.mask], "score": self.score, "spread": self.spread}
        )
        cells = cells.assign(
            **{
                name: evidence_layers.scores[name][survey_mask.mask]
                for name in evidence_layers.pathfinders
            }
        )
        cells = cells[cells["patch"] > 0].sort_values("score", ascending=False, kind="stable")
        size = cells.groupby("patch")["score"].transform("size")
        # A speck much smaller than one sample's share of the ground is an artefact of gridding.
        patches = cells[size >= min(cells_per_sample / 4, size.max())].groupby("patch")
        best = (
            patches.head(cells_per_sample)
            .groupby("patch")["score"]
            .mean()
            .sort_values(ascending=False, kind="stable")
        )
        means, order = patches.mean().loc[best.index], best.index.to_numpy()
        ranks = np.zeros(patch.max() + 1, np.int32)
        ranks[order] = np.arange(1, len(order) + 1)
        peak = survey_mask.lattice.centres(
            survey_mask.cells[patches["score"].idxmax()[order].to_numpy(int)]
        )
        table = pd.DataFrame(
            {
                "rank": ranks[order],
                "x": peak[:, 0],
                "y": peak[:, 1],
                "area_km2": patches.size()[order].to_numpy()
                * (self.cell / survey.metre / 1e3) ** 2,
                "score": best.to_numpy(),
                "mean_score": means["score"].to_numpy(),
                "spread": means["spread"].to_numpy(),
                "elements": [
                    self._anomalous_elements(row)
                    for _, row in means[list(evidence_layers.pathfinders)].iterrows()
                ],
                "samples": self._points_in_targets(ranks[patch], survey.samples, len(order)),
            }
        )
        if len(survey.occurrences):
            table = table.join(self._nearest_occurrences(ranks[patch], len(order)))
        return table.round(5), ranks[patch]

    def _patches(self, top: float) -> np.ndarray:
        """A raster that numbers the connected patches of the `top` per cent. The rest is zero."""
        survey_mask = self.evidence_layers.survey_mask
        chosen = survey_mask.raster(self.score > np.quantile(self.score, 1 - top / 100)) == 1
        if not chosen.any() and np.ptp(self.score):
            # More than `top` per cent of the ground ties for the highest score.
            chosen = survey_mask.raster(self.score == self.score.max()) == 1
        return np.asarray(ndimage.label(chosen, np.ones((3, 3)))[0])

    def _anomalous_elements(self, scores: pd.Series) -> str:
        names = scores[scores >= ANOMALOUS].nlargest(3).index
        return ", ".join(symbol(name, list(scores.index)) for name in names)

    def _points_in_targets(
        self, ranks: np.ndarray, points: pd.DataFrame, targets: int
    ) -> np.ndarray:
        cell = self.evidence_layers.survey_mask.lattice.cells_at(points[["x", "y"]].to_numpy(float))
        return np.bincount(ranks.ravel()[cell[cell >= 0]], minlength=targets + 1)[1:]

    def _nearest_occurrences(self, ranks: np.ndarray, targets: int) -> pd.DataFrame:
        survey, cells = self.evidence_layers.survey, np.flatnonzero(ranks)
        centres = self.evidence_layers.survey_mask.lattice.centres(cells)
        distance, which = KDTree(survey.occurrences[["x", "y"]]).query(centres)
        closest = pd.Series(distance).groupby(ranks.ravel()[cells]).idxmin().to_numpy(int)
        within = self._points_in_targets(ranks, survey.occurrences, targets)
        return pd.DataFrame(
            {
                "occurrences": within,
                "nearest_occurrence": survey.occurrences["name"].to_numpy()[which[closest]],
                "distance_km": np.where(within, 0, distance[closest] / survey.metre / 1e3),
            }
        )
