"""A map's success on occurrences that it never saw, beside that of plain baselines."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from gossan import parallel
from gossan.arrays import Floats, Indices
from gossan.columns.chemistry import analyte
from gossan.models.maps.ensemble import SUPERVISED_METHODS, EnsembleFitter, MapEvidence, Members
from gossan.models.maps.evidence_layers import EvidenceLayers
from gossan.models.maps.success import Success, percentile, rank_range
from gossan.models.maps.validation_blocks import ValidationBlocks

FOLDS = 10
REFERENCE_CELLS = 20_000
"""An occurrence is ranked among at most this many cells."""

MAP = "map"


@dataclass(frozen=True)
class Validation:
    """`found` are the cells with occurrences. `maps` has the success of MAP and of its members, and
    `baselines` that of the plain alternatives."""

    found: Indices
    maps: dict[str, Success]
    baselines: dict[str, Success]

    @property
    def metrics(self) -> dict[str, float]:
        others = (self.maps | self.baselines).items()
        return self.maps[MAP].scores | {
            f"{name.replace(' ', '_').replace('-', '_')}_{score}": success.scores[score]
            for name, success in others
            for score in ("auc", "top_30")
            if name != MAP
        }


def occurrence_cells(evidence_layers: EvidenceLayers) -> Indices:
    """For each occurrence, its index among the mapped cells; -1 if it is far from the samples."""
    survey_mask = evidence_layers.survey_mask
    cell = survey_mask.lattice.cells_at(
        evidence_layers.survey.occurrences[["x", "y"]].to_numpy(float)
    )
    return np.where(
        survey_mask.sampled.ravel()[cell], pd.Index(survey_mask.cells).get_indexer(cell), -1
    )


def held_out(
    fitter: EnsembleFitter, found: Indices, evidence_for: Callable[[Members], MapEvidence]
) -> dict[str, Success]:
    """The success of a map stitched from blocks, each mapped without its nearby occurrences.

    Occurrences are ranked only against cells that were held out too. Trees give low scores to the
    barren cells that they were trained on, and against those any unseen cell would look good.
    `evidence_for` retrains whatever depends on a fold's fault law.
    """
    blocks, count = fitter.blocks, len(found)
    reference = np.random.default_rng(0).permutation(blocks.survey_mask.counted)[:REFERENCE_CELLS]
    cells, among = np.append(found, reference), slice(count, None)

    def map_fold(split: tuple[np.ndarray, np.ndarray]) -> dict[str, Floats]:
        is_held_out, usable = split
        if fitter.method in SUPERVISED_METHODS and not usable[found].any():
            return {MAP: np.full(is_held_out[cells].sum(), 0.5)}
        members = fitter.fit(found, usable)
        maps = members.maps(evidence_for(members), cells)
        maps = {MAP: members.combined(maps, among)} | (maps if len(maps) > 1 else {})
        return {
            name: percentile(values[is_held_out[cells]], values[among])
            for name, values in maps.items()
        }

    splits = list(blocks.splits(found, FOLDS, fitter.seed))
    results = parallel.map_cluster("Scoring on unseen blocks", map_fold, splits)
    order = np.argsort(
        np.concatenate([np.flatnonzero(is_held_out[cells]) for is_held_out, _ in splits])
    )
    # A member that some folds lack has no fair score.
    names = [name for name in results[0] if all(name in result for result in results)]
    stitched = {name: np.concatenate([result[name] for result in results])[order] for name in names}
    return {
        name: Success(rank_range(values[:count], values[among]), blocks.block[found])
        for name, values in stitched.items()
    }


def success_of(values: np.ndarray, found: Indices, blocks: ValidationBlocks) -> Success:
    """For a map that saw none of these occurrences. A blank is lowest."""
    values = np.nan_to_num(values, nan=-np.inf)
    return Success(
        rank_range(values[found], values[blocks.survey_mask.counted]), blocks.block[found]
    )


def baselines(
    evidence_layers: EvidenceLayers, found: Indices, blocks: ValidationBlocks
) -> dict[str, Success]:
    survey_mask, sites = (
        evidence_layers.survey_mask,
        evidence_layers.survey.samples[["x", "y"]].to_numpy(),
    )
    to_tenth_sample = KDTree(sites).query(
        survey_mask.lattice.centres(survey_mask.cells),
        [min(10, len(sites))],
        workers=parallel.workers(),
    )[0]
    maps = {
        "pathfinder mean": evidence_layers.pathfinder_mean,
        "sample density": -to_tenth_sample[:, 0],
    }
    if evidence_layers.fault_distance is not None:
        maps["fault distance"] = -evidence_layers.fault_distance
    iron_names = [
        name
        for name in evidence_layers.grids
        if (assayed := analyte(name)) and assayed.element == "Fe"
    ]
    if iron_names:
        maps["iron"] = evidence_layers.grids[iron_names[0]][survey_mask.mask]
    return {name: success_of(values, found, blocks) for name, values in maps.items()}
