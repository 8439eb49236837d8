"""Bagged trees that tell occurrences from ground drawn at random, some of which will hide more."""

from collections.abc import Sequence

import numpy as np
from sklearn.tree import ExtraTreeClassifier

from gossan import parallel
from gossan.models.learners import forest
from gossan.models.prospectivity.terrain import Terrain
from gossan.spatial.intervals import Floats, Indices

TREES = 200
UNLABELLED = 1500
"""The cells that each tree draws."""

CATCHMENT, DISTRICT = 1.5, 5
"""In sample spacings."""

CELLS_AT_ONCE = 20_000


def describe(
    terrain: Terrain,
    anomaly: np.ndarray,
    elements: Sequence[str],
    layers: Sequence[str],
    faults: bool,
) -> np.ndarray:
    """A row for each cell: every layer there, over its catchment and over its district.

    Neither position nor the density of sampling is among them: both only say where people looked.
    """
    ground, blank = terrain.ground, np.full(terrain.ground.mask.shape, np.nan, np.float32)
    rasters = [terrain.scores.get(name, blank) for name in elements]
    rasters += [terrain.extras.get(name, blank) for name in layers]
    # Twice over, so that the few columns that sum up the pathfinders are not lost among the rest.
    rasters += [ground.raster(terrain.pathfinder_mean), ground.raster(anomaly)] * 2
    rows = np.empty((int(ground.mask.sum()), 3 * len(rasters) + 3 * faults), np.float32)

    def fill(at: int) -> None:
        around = [terrain.smoothed(rasters[at], scale) for scale in (CATCHMENT, DISTRICT)]
        rows[:, 3 * at : 3 * at + 3] = np.column_stack([rasters[at][ground.mask], *around])

    parallel.each("Describing the ground", fill, range(len(rasters)))
    if faults:
        distance = terrain.fault_distance
        rows[:, -3:] = (
            np.nan if distance is None else np.log1p(distance / ground.spacing * 10)[:, None]
        )
    return rows


def grow(
    rows: np.ndarray, found: Indices, area: Indices, seed: int, trees: int = TREES
) -> dict[str, np.ndarray]:
    """`found` are the cells with an occurrence, and `area` those that may be drawn against them."""
    random, grown = np.random.default_rng(seed), []
    label = np.repeat([1, 0], [len(found), UNLABELLED])
    weight = np.where(label, UNLABELLED / len(found), 1)
    for _ in range(trees):
        cells = np.append(found, random.choice(area, UNLABELLED))
        tree = ExtraTreeClassifier(
            min_samples_leaf=5, max_features=0.15, random_state=random.integers(2**31)
        )
        grown.append(tree.fit(rows[cells], label, weight))
    return forest.as_arrays(grown)


def votes(arrays: dict[str, np.ndarray], rows: np.ndarray) -> Floats:
    vote = forest.read(arrays)
    pieces = parallel.slices(len(rows), CELLS_AT_ONCE)
    return np.concatenate(parallel.each("Mapping", lambda piece: vote(rows[piece])[:, 1], pieces))
