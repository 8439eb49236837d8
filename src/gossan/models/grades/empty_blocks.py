"""The blocks of a grade model before they have grades, and which composites speak for each."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gossan import parallel
from gossan.arrays import Floats, Indices
from gossan.errors import InputError
from gossan.models.grades.composites import Grades, variables_of
from gossan.spatial.blocks.domains import EVERYWHERE, Domains
from gossan.spatial.blocks.grid import Blocks, Grid
from gossan.spatial.blocks.reach import Reach

BLOCKS_AT_ONCE = 500_000


@dataclass(frozen=True)
class EmptyBlocks:
    """The blocks that are below ground and in reach of the drilling. Each is a row.

    Attributes
    ----------
    numbers, domain
        Each block's number in the grid, and the domain of its centre.
    reach
        How far from a composite a block may be.
    tonnes
        Of one block, if known.
    """

    grid: Grid
    numbers: Indices
    domain: pd.Categorical
    reach: float
    tonnes: float | None

    def __len__(self) -> int:
        return len(self.numbers)

    def blocks_in_domain(
        self, grades: Grades, all_grades: Sequence[Grades]
    ) -> Iterator[tuple[Indices, Floats]]:
        """In batches, the rows and centres of the blocks to be estimated from `grades`.

        They are in its domain, and in reach of its variable's composites in any domain. So an
        element that few holes were assayed for is not spread over the rest.
        """
        composites = [other.composites for other in all_grades if other.variable == grades.variable]
        reach = Reach(pd.concat(composites), self.reach, self.grid.size)
        in_domain = np.flatnonzero(self.domain == grades.domain)
        for batch in parallel.slices(len(in_domain), BLOCKS_AT_ONCE):
            rows = in_domain[batch]
            centres = self.grid.centres(self.numbers[rows])
            in_reach = reach.covers(centres)
            yield rows[in_reach], centres[in_reach]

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
        """The blocks that have any estimate, or any reason for having none, with their domains."""
        if not values[variables].count().any():
            raise InputError(
                "No block could be estimated. If the variogram is Gaussian, give it a nugget; "
                "otherwise widen --search."
            )
        if list(self.domain.categories) != [EVERYWHERE]:
            values = values.copy(deep=False)
            values.insert(len(variables), "domain", self.domain)
        reasons = [column for column in values if column.endswith("_reason")]
        is_kept = values[variables + reasons].notna().any(axis=1).to_numpy()
        if is_kept.all():
            return Blocks(self.grid, self.numbers, values)
        return Blocks(self.grid, self.numbers[is_kept], values[is_kept].reset_index(drop=True))


def domains_of_blocks(grid: Grid, numbers: Indices, domains: Domains) -> pd.Categorical:
    batches = parallel.slices(len(numbers), BLOCKS_AT_ONCE)
    return pd.api.types.union_categoricals(
        [domains.domain_at(grid.centres(numbers[batch])) for batch in batches]
    )
