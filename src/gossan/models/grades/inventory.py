"""The volume, tonnes, grades and metal of the blocks that pass a cut-off."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gossan.columns.roles import METRES_PER_UNIT
from gossan.models.grades.confidence_classes import BEYOND_RANGE
from gossan.models.grades.metals import Metal, three_figures, with_unit
from gossan.spatial.blocks.grid import Blocks

TOTAL = "total"


@dataclass(frozen=True)
class Inventory:
    """Adds up `blocks`, for the `metals` among their values. Cut-offs apply to the first.

    A block weighs its tonnes, or its volume if the density or the unit of length is unknown. A
    metal's grade and amount are those of the blocks in which it was estimated.
    """

    blocks: Blocks
    metals: Sequence[Metal]
    length_unit: str | None

    @property
    def has_tonnes(self) -> bool:
        return "density" in self.blocks.values and self.length_unit in METRES_PER_UNIT

    @property
    def volume_header(self) -> str:
        return f"volume_{self.length_unit}3" if self.length_unit else "volume"

    @property
    def weight_header(self) -> str:
        return "tonnes" if self.has_tonnes else self.volume_header

    def is_weighed(self, metal: Metal) -> bool:
        """Whether its amount is in tonnes or ounces. If not, it is grade times weight."""
        return self.has_tonnes and metal.unit is not None

    def metal_header(self, metal: Metal) -> str:
        if self.is_weighed(metal):
            return f"{metal.name}_metal_{metal.weight_unit}"
        return f"{metal.name}_grade_x_{'tonnes' if self.has_tonnes else 'volume'}"

    @staticmethod
    def coverage_header(metal: Metal) -> str:
        return f"{metal.name}_estimated_pct"

    @cached_property
    def counted(self) -> NDArray[np.bool_]:
        """The blocks that may be in a total."""
        if "confidence" not in self.blocks.values:
            return np.ones(len(self.blocks.numbers), bool)
        return np.asarray(self.blocks.values["confidence"] != BEYOND_RANGE)

    def passing(self, cutoff: float) -> NDArray[np.bool_]:
        # Rounded as the grades are, so that a grade equal to the cut-off passes it.
        grades = self.blocks.values[self.metals[0].header].to_numpy(np.float32)
        return np.asarray(grades >= np.float32(cutoff))

    @cached_property
    def amounts(self) -> pd.DataFrame:
        """A row for each block, of quantities that add up. `summarise` takes their sums."""
        weights = volumes = self.blocks.volumes
        if self.has_tonnes:
            cubic_metres = volumes * METRES_PER_UNIT[str(self.length_unit)] ** 3
            weights = cubic_metres * np.nan_to_num(self.blocks.values["density"].to_numpy(float))
        amounts = {"volume": volumes, "weight": weights}
        for metal in self.metals:
            grades = self.blocks.values[metal.header].to_numpy(float)
            amounts[f"estimated {metal.header}"] = weights * ~np.isnan(grades)
            amounts[f"content {metal.header}"] = weights * np.nan_to_num(grades)
        return pd.DataFrame(amounts)

    def summarise(self, sums: pd.DataFrame) -> pd.DataFrame:
        """Volume, tonnes, and each metal's grade, amount and the per cent that has an estimate."""
        table = {self.volume_header: sums["volume"], self.weight_header: sums["weight"]}
        for metal in self.metals:
            estimated, content = sums[f"estimated {metal.header}"], sums[f"content {metal.header}"]
            is_unknown = (estimated == 0) & (sums["volume"] > 0)
            scale = metal.per_grade_tonne if self.has_tonnes else 1
            table[metal.header] = content / estimated
            table[self.metal_header(metal)] = (content * scale).mask(is_unknown)
            table[self.coverage_header(metal)] = (100 * estimated / sums["weight"]).round(6)
        return pd.DataFrame(table)

    def total(self, cutoff: float) -> pd.Series:
        sums = self.amounts[self.passing(cutoff) & self.counted].sum()
        return self.summarise(sums.to_frame().T).iloc[0]

    def table(self, cutoffs: Sequence[float]) -> pd.DataFrame:
        """A row for each cut-off, domain and confidence that has blocks, and for their totals.

        Columns of coverage are kept only for metals that some of those blocks lack.
        """
        domains, classes = self._labels("domain"), self._labels("confidence")
        all_domains = total_label(list(domains.categories))
        groups = domains.codes.astype(np.intp) * len(classes.categories) + classes.codes
        index = pd.MultiIndex.from_product([domains.categories, classes.categories])
        is_counted = index.get_level_values(1) != BEYOND_RANGE
        rows = {}
        for cutoff in cutoffs:
            passing = self.passing(cutoff)
            sums = self.amounts[passing].groupby(groups[passing]).sum()
            sums = sums.reindex(range(len(index)), fill_value=0).set_axis(index)
            for domain in dict.fromkeys([*domains.categories, all_domains]):
                in_domain = (index.get_level_values(0) == domain) | (domain == all_domains)
                by_class = sums[in_domain].groupby(level=1, sort=False).sum()
                listed = dict(by_class.drop(BEYOND_RANGE, errors="ignore").iterrows())
                listed[TOTAL] = sums[in_domain & is_counted].sum()
                listed |= dict(by_class[by_class.index == BEYOND_RANGE].iterrows())
                for name, row in listed.items():
                    is_grand_total = (domain, name) == (all_domains, TOTAL)
                    if domain and name and (row["volume"] or is_grand_total):
                        rows[cutoff, domain, name] = row
        table = self.summarise(pd.DataFrame(rows).T)
        coverage = table[[self.coverage_header(metal) for metal in self.metals]]
        table = table.drop(columns=coverage.columns[~(coverage < 100).any()])
        return table.reset_index(names=["cutoff", "domain", "confidence"])

    def _labels(self, column: str) -> pd.Categorical:
        """As text. Blocks that have none are labelled "", and appear only in totals."""
        if column not in self.blocks.values:
            return pd.Categorical.from_codes(np.zeros(len(self.blocks.numbers), int), [""])
        labels = pd.Categorical(self.blocks.values[column]).rename_categories(str)
        return labels.set_categories(list(dict.fromkeys([*labels.categories, ""]))).fillna("")

    def weight_text(self, weight: float) -> str:
        """As in "1,250,000 t"."""
        volume_unit = f"{self.length_unit}³" if self.length_unit else "cubic units"
        return with_unit(three_figures(weight), "t" if self.has_tonnes else volume_unit)

    def metal_text(self, metal: Metal, amount: float) -> str:
        return with_unit(three_figures(amount), metal.weight_unit if self.is_weighed(metal) else "")


def total_label(domains: Sequence[str]) -> str:
    """For the rows that add up all domains."""
    return f"{TOTAL} of all domains" if TOTAL in domains else TOTAL
