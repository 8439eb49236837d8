"""The blocks of a grade model before they have grades, and which composites speak for each."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from gossan import parallel
from gossan.arrays import Floats, Indices
from gossan.errors import InputError
from gossan.models.grades.composites import Grades, variables_of
from gossan.spatial.blocks.domains import EVERYWHERE
from gossan.spatial.blocks.grid import Blocks, Grid
from gossan.spatial.blocks.reach import Reach
from gossan.spatial.runs import run_numbers, run_starts

BLOCKS_AT_ONCE = 500_000


@dataclass(frozen=True)
class EmptyBlocks:
    """What is estimated. A row is one domain's part of one block, and all its boxes share a grade.

    Attributes
    ----------
    boxes
        The blocks and sub-blocks, with their `domain`, in order of block and then domain.
    reach, fills_gaps
        How far from a composite a block may be, as `Reach` takes them.
    in_solids
        The domains that are estimated to the edges of their solids, even past the end of a hole.
    """

    boxes: Blocks
    reach: float
    fills_gaps: bool
    in_solids: Sequence[str] = ()

    def __len__(self) -> int:
        return len(self._first_boxes)

    @property
    def grid(self) -> Grid:
        return self.boxes.grid

    @cached_property
    def _starts(self) -> np.ndarray:
        return run_starts(self.boxes.numbers, self.boxes.values["domain"].cat.codes)

    @cached_property
    def _first_boxes(self) -> Indices:
        return np.flatnonzero(self._starts)

    @cached_property
    def domain(self) -> pd.Categorical:
        return self.boxes.values["domain"].array[self._first_boxes]

    @cached_property
    def volumes(self) -> Floats:
        return np.add.reduceat(self.boxes.volumes, self._first_boxes)

    def centres(self, rows: Indices | slice) -> Floats:
        if self.boxes.parts is None:
            return self.grid.centres(self.boxes.numbers[rows])
        return self._centres_of_mass[rows]

    @cached_property
    def _centres_of_mass(self) -> Floats:
        moments = (self.boxes.centres - self.grid.origin) * self.boxes.volumes[:, None]
        offsets = np.add.reduceat(moments, self._first_boxes) / self.volumes[:, None]
        return np.asarray(offsets + self.grid.origin)

    def support(self, grades: Grades) -> list[float]:
        """The sides of the box whose mean is estimated: a block, thinned as the domain is."""
        volumes = self.volumes[self.domain == grades.domain]
        if grades.shape is None or not len(volumes):
            return list(self.grid.size)
        fullness = np.average(volumes, weights=volumes) / self.grid.volume
        across = self.grid.axes @ grades.shape.axes[2]
        return list(self.grid.size * fullness ** (across**2))

    def blocks_in_domain(
        self, grades: Grades, all_grades: Sequence[Grades]
    ) -> Iterator[tuple[Indices, Floats]]:
        """In batches, the rows to be estimated from `grades`, and their unfolded centres.

        They are in its domain, and in reach of its variable's composites in any domain. So an
        element that few holes were assayed for is not spread over the rest.
        """
        composites = [other.composites for other in all_grades if other.variable == grades.variable]
        reach = Reach(pd.concat(composites), self.reach, self.grid.size, self.fills_gaps)
        covers = reach.is_near if grades.domain in self.in_solids else reach.covers
        in_domain = np.flatnonzero(self.domain == grades.domain)
        for batch in parallel.slices(len(in_domain), BLOCKS_AT_ONCE):
            rows = in_domain[batch]
            centres = self.centres(rows)
            in_reach = covers(centres)
            yield rows[in_reach], grades.unfolded(centres[in_reach])

    def estimates(
        self, all_grades: Sequence[Grades], predictors: Sequence[Callable[[Floats], pd.DataFrame]]
    ) -> pd.DataFrame:
        """A column for each variable. Each of the grades has a predictor, which takes centres."""
        table = pd.DataFrame(np.nan, range(len(self)), variables_of(all_grades), np.float32)
        for grades, predict in zip(all_grades, predictors, strict=True):
            for rows, centres in self.blocks_in_domain(grades, all_grades):
                table.loc[rows, grades.variable] = predict(centres)["estimate"].to_numpy(np.float32)
        return table

    def filled(self, values: pd.DataFrame, variables: list[str]) -> Blocks:
        """The boxes that have any estimate, or any reason for having none, with their domains."""
        if not values[variables].count().any():
            raise InputError(
                "No block could be estimated. If the variogram is Gaussian, give it a nugget; "
                "otherwise widen --search."
            )
        if list(self.domain.categories) != [EVERYWHERE]:
            values = values.copy(deep=False)
            values.insert(len(variables), "domain", self.domain)
        reasons = [column for column in values if column.endswith("_reason")]
        return self.with_values(values, values[variables + reasons].notna().any(axis=1).to_numpy())

    def with_values(self, values: pd.DataFrame, is_kept: np.ndarray) -> Blocks:
        """The boxes of the rows that are kept, each with its row's `values`."""
        boxes = self.boxes
        if boxes.parts is not None:
            row = run_numbers(self._starts)
            values, is_kept = values.iloc[row].reset_index(drop=True), is_kept[row]
        blocks = Blocks(self.grid, boxes.numbers, values, boxes.parts)
        return blocks if is_kept.all() else blocks[is_kept]
