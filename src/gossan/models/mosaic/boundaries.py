"""Boundaries from chemistry alone, with strengths that mean the same in every hole."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from gossan.arrays import Floats
from gossan.spatial.mosaic import merging, wavelets
from gossan.spatial.mosaic.sampled_runs import Boundaries, SampledRuns

MosaicMethod = Literal["refined", "paper", "witkin"]


@dataclass
class FittedScales:
    """What the fitted holes set, so that a scale means the same in new ones. None until then."""

    noise: float | None = None
    strongest_by_signal: Floats | None = None
    strongest: float | None = None
    variability: float | None = None


@dataclass(frozen=True)
class BoundaryFinder:
    """`depth_factor` is how many of the fitted holes' depth units make one of these holes'.

    `min_scale` is in these holes' unit.
    """

    method: MosaicMethod
    min_scale: float | None
    depth_factor: float

    def find(
        self, runs: SampledRuns, curves: Floats, weights: Floats, scales: FittedScales
    ) -> Boundaries:
        """Strengths run from 0 to 1. Whatever `scales` lacks is set from these holes."""
        curves = runs.bridge(curves)
        if self.method == "refined":
            curves *= weights
            if scales.noise is None:
                scales.noise = merging.sample_noise(runs, curves)
            found = merging.merged_boundaries(runs, curves, scales.noise, self.min_scale)
        else:
            paths = wavelets.zero_paths(runs, curves, self.min_scale)
            strength = paths["coefficient" if self.method == "paper" else "scale"].to_numpy()
            if scales.strongest_by_signal is None:
                scales.strongest_by_signal = np.zeros(curves.shape[1])
                np.maximum.at(scales.strongest_by_signal, paths["signal"], strength)
            strongest = np.where(scales.strongest_by_signal > 0, scales.strongest_by_signal, np.inf)
            strength = strength * (weights / strongest)[paths["signal"]]
            found = wavelets.combine(runs, paths, strength, curves.shape[1])
        if scales.strongest is None:
            scales.strongest = float(found.strength.max()) if len(found.strength) else 1.0
        gain = self.depth_factor if self.method == "witkin" else np.sqrt(self.depth_factor)
        return replace(found, strength=np.minimum(found.strength * gain / scales.strongest, 1))

    def by_signal(self, runs: SampledRuns, curves: Floats) -> Floats:
        """Each signal's own boundaries: a column of strengths, at the nearest sample's top edge.

        A signal's strongest boundary in these holes has strength 1.
        """
        strengths = np.zeros(curves.shape)
        finder = replace(self, depth_factor=1.0)
        for index in range(curves.shape[1]):
            found = finder.find(runs, curves[:, [index]], np.ones(1), FittedScales())
            np.maximum.at(strengths[:, index], found.nearest_edges(runs), found.strength)
        return strengths
