"""A map's success on occurrences that it never saw, beside that of plain baselines."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from gossan import parallel
from gossan.arrays import Floats, Indices
from gossan.columns.chemistry import analyte
from gossan.models.maps.ensemble import TAUGHT, EnsembleFitter, MapEvidence, Members
from gossan.models.maps.evidence_layers import EvidenceLayers
from gossan.models.maps.success import Success, percentile, standing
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
            f"{name.replace(' ', '_').replace('-', '_')}_{score}": one.scores[score]
            for name, one in others
            for score in ("auc", "top_30")
            if name != MAP
        }


def occurrence_cells(terrain: EvidenceLayers) -> Indices:
    """For each occurrence, its place among the ground's cells; -1 if it is far from the samples."""
    ground = terrain.ground
    cell = ground.lattice.cells_at(terrain.survey.occurrences[["x", "y"]].to_numpy(float))
    return np.where(ground.sampled.ravel()[cell], pd.Index(ground.cells).get_indexer(cell), -1)


def held_out(
    teacher: EnsembleFitter, found: Indices, evidence_for: Callable[[Members], MapEvidence]
) -> dict[str, Success]:
    """The success of a map stitched from blocks, each mapped without the occurrences in and near
    it.

    Occurrences are ranked only against ground that was held out too. Trees mark down the barren
    ground that they were trained on, and against that any unseen cell would look good.
    `evidence_for` retrains whatever depends on a fold's fault law.
    """
    blocks, count = teacher.blocks, len(found)
    reference = np.random.default_rng(0).permutation(blocks.ground.counted)[:REFERENCE_CELLS]
    cells, among = np.append(found, reference), slice(count, None)

    def fold(split: tuple[np.ndarray, np.ndarray]) -> dict[str, Floats]:
        held, usable = split
        if teacher.method in TAUGHT and not usable[found].any():
            return {MAP: np.full(held[cells].sum(), 0.5)}
        members = teacher.fit(found, usable)
        maps = members.maps(evidence_for(members), cells)
        maps = {MAP: members.combined(maps, among)} | (maps if len(maps) > 1 else {})
        return {
            name: percentile(values[held[cells]], values[among]) for name, values in maps.items()
        }

    splits = list(blocks.splits(found, FOLDS, teacher.seed))
    done = parallel.map_cluster("Scoring on unseen blocks", fold, splits)
    order = np.argsort(np.concatenate([np.flatnonzero(held[cells]) for held, _ in splits]))
    # A member that some folds lack has no fair score.
    names = [name for name in done[0] if all(name in one for one in done)]
    stitched = {name: np.concatenate([one[name] for one in done])[order] for name in names}
    return {
        name: Success(standing(values[:count], values[among]), blocks.block[found])
        for name, values in stitched.items()
    }


def success_of(values: np.ndarray, found: Indices, blocks: ValidationBlocks) -> Success:
    """For a map that saw none of these occurrences. A blank is lowest."""
    values = np.nan_to_num(values, nan=-np.inf)
    return Success(standing(values[found], values[blocks.ground.counted]), blocks.block[found])


def baselines(
    terrain: EvidenceLayers, found: Indices, blocks: ValidationBlocks
) -> dict[str, Success]:
    ground, sites = terrain.ground, terrain.survey.samples[["x", "y"]].to_numpy()
    tenth = KDTree(sites).query(
        ground.lattice.centres(ground.cells), [min(10, len(sites))], workers=parallel.workers()
    )[0]
    maps = {"pathfinder mean": terrain.pathfinder_mean, "sample density": -tenth[:, 0]}
    if terrain.fault_distance is not None:
        maps["fault distance"] = -terrain.fault_distance
    irons = [name for name in terrain.grids if (one := analyte(name)) and one.element == "Fe"]
    if irons:
        maps["iron"] = terrain.grids[irons[0]][ground.mask]
    return {name: success_of(values, found, blocks) for name, values in maps.items()}
