"""A map's success on occurrences that it never saw, beside that of plain baselines."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from gossan import parallel
from gossan.columns.chemistry import analyte
from gossan.models.prospectivity.blocks import Blocks
from gossan.models.prospectivity.members import Evidence, Members, Teacher
from gossan.models.prospectivity.success import Success, standing
from gossan.models.prospectivity.terrain import Terrain
from gossan.spatial.intervals import Floats, Indices

FOLDS = 10
REFERENCE_CELLS = 20_000
"""An occurrence is ranked among at most this many cells, spread evenly over the map."""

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


def occurrence_cells(terrain: Terrain) -> Indices:
    """For each occurrence, its place among the ground's cells; -1 if it is off the map."""
    ground = terrain.ground
    cell = ground.lattice.cells_at(terrain.survey.occurrences[["x", "y"]].to_numpy(float))
    return np.asarray(pd.Index(ground.cells).get_indexer(cell))


def held_out(
    teacher: Teacher, found: Indices, evidence_for: Callable[[Members], Evidence]
) -> dict[str, Success]:
    """Each occurrence is ranked in the map that was made without its block and the buffer round it.

    `evidence_for` retrains whatever depends on a fold's fault law.
    """
    blocks = teacher.blocks
    reference = np.arange(0, len(blocks.block), len(blocks.block) // REFERENCE_CELLS + 1)

    def fold(split: tuple[np.ndarray, np.ndarray]) -> dict[str, Floats]:
        unseen, usable = split
        ranks, count = {}, int(unseen.sum())
        if teacher.method in ("trees", "weights-of-evidence") and not usable[found].any():
            return {MAP: np.tile([[0.0], [1.0]], count)}
        members = teacher.fit(found, usable)
        maps = members.maps(evidence_for(members), np.append(found[unseen], reference))
        maps = {MAP: members.combined(maps, slice(count, None))} | (maps if len(maps) > 1 else {})
        for name, values in maps.items():
            ranks[name] = standing(values[:count], values[count:])
        return ranks

    splits = list(blocks.splits(found, FOLDS, teacher.seed))
    done = parallel.each("Scoring on unseen blocks", fold, splits)
    order = np.argsort(np.concatenate([np.flatnonzero(unseen) for unseen, _ in splits]))
    # A member that some folds lack has no fair score.
    return {
        name: Success(np.hstack([one[name] for one in done])[:, order], blocks.block[found])
        for name in done[0]
        if all(name in one for one in done)
    }


def success_of(values: np.ndarray, found: Indices, blocks: Blocks) -> Success:
    """For a map that saw none of these occurrences. A blank is lowest."""
    values = np.nan_to_num(values, nan=-np.inf)
    return Success(standing(values[found], values), blocks.block[found])


def baselines(terrain: Terrain, found: Indices, blocks: Blocks) -> dict[str, Success]:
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
