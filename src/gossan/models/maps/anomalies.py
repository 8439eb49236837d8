"""GANomaly's score for every cell of a map, averaged over several seeds."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import ndimage

from gossan import parallel
from gossan.models.maps.evidence_layers import EvidenceLayers, standardised
from gossan.models.maps.ganomaly import Ganomaly
from gossan.spatial.maps.spectra import fill_from_nearest

PIXELS_PER_SPACING = 3
"""A patch's pixels are blocks of cells, so that it spans a few samples whatever the cell size."""

BACKGROUND = 0.7
"""The share of the ground, the lowest in the pathfinders, that the network learns."""

FLOOR = -0.5
"""Lower z-scores are raised to this. Otherwise barren ground would be an anomaly too."""


@dataclass(frozen=True)
class Anomalies:
    network: Ganomaly
    weights: Sequence[dict[str, Any]]
    losses: pd.DataFrame

    @classmethod
    def fit(
        cls,
        network: Ganomaly,
        evidence_layers: EvidenceLayers,
        seeds: Sequence[int],
        favour: np.ndarray | None,
    ) -> Anomalies:
        """`favour` is each cell's ρ/max ρ, for the fault term."""
        pixels = _Pixels(evidence_layers)
        level = pixels.of(
            evidence_layers.survey_mask.raster(evidence_layers.pathfinder_mean)
        ).ravel()
        background = np.flatnonzero(level <= np.nanquantile(level, BACKGROUND))
        fault_term = (
            None if favour is None else pixels.of(evidence_layers.survey_mask.raster(favour))
        )
        fits = parallel.map_cluster(
            "Training GANomaly",
            lambda seed: network.fit(pixels.stack, background, seed, fault_term),
            seeds,
        )
        losses = pd.concat(pd.DataFrame(curves) for _, curves in fits).groupby(level=0).mean()
        return cls(network, [weights for weights, _ in fits], losses)

    def scores(self, evidence_layers: EvidenceLayers) -> np.ndarray:
        """A row for each seed: the logarithm of each cell's latent difference, as a z-score."""
        pixels = _Pixels(evidence_layers)
        mapped = ~np.isnan(
            pixels.of(evidence_layers.survey_mask.raster(evidence_layers.pathfinder_mean))
        )
        # A patch is centred on its pixel's south-east corner.
        places = (np.array(np.nonzero(evidence_layers.survey_mask.mask)) + 0.5) / pixels.size - 1

        def score_cells(weights: dict[str, Any]) -> np.ndarray:
            raster = np.full(mapped.shape, np.nan, np.float32)
            raster[mapped] = self.network.scores(weights, pixels.stack, np.flatnonzero(mapped))
            logs = fill_from_nearest(np.log(raster + 1e-9))
            return standardised(ndimage.map_coordinates(logs, places, order=1, mode="nearest"))

        return np.array(parallel.map_threads("Scoring anomalies", score_cells, self.weights))


class _Pixels:
    """The pathfinders as GANomaly sees them: `stack`, whose pixels are `size` cells wide."""

    def __init__(self, evidence_layers: EvidenceLayers) -> None:
        survey_mask = evidence_layers.survey_mask
        self.size = max(
            round(survey_mask.spacing / survey_mask.lattice.cell / PIXELS_PER_SPACING), 1
        )
        layers = [self.of(evidence_layers.scores[name]) for name in evidence_layers.pathfinders]
        mapped = ~np.all(np.isnan(layers), axis=0)
        filled = [
            fill_from_nearest(np.where(mapped & np.isnan(layer), 0, layer)) for layer in layers
        ]
        self.stack = (np.stack(filled, axis=2) - FLOOR).clip(0).astype(np.float32)

    def of(self, raster: np.ndarray) -> np.ndarray:
        """The mean of each block of cells."""
        size = self.size
        padded = np.pad(raster, [(0, -n % size) for n in raster.shape], constant_values=np.nan)
        blocks = padded.reshape(len(padded) // size, size, -1, size)
        count = (~np.isnan(blocks)).sum(axis=(1, 3))
        return np.asarray(
            np.nansum(blocks, axis=(1, 3)) / np.where(count, count, np.nan), np.float32
        )
