"""From assays to composites that each lie in one domain."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from gossan.arrays import XYZ
from gossan.columns.assays import is_concentration
from gossan.errors import InputError
from gossan.models.grades.domaining import DOMAIN, Domaining
from gossan.spatial.blocks.domains import EVERYWHERE
from gossan.spatial.holes.database import Holes
from gossan.spatial.holes.unsampled import background_grade, with_only

Unsampled = Literal["background", "ignore"]
"""The two treatments of core that was never assayed."""

SHORTEST = 0.25
"""A composite sampled over less than this share of the usual length is too slight to use."""

NEGLIGIBLE = 0.005
"""With less of the drilling unassayed, only one treatment of it is worked out."""

_DOMAIN_LOG = "log of domains"
"""The column in which the domains are logged, while the holes are composited."""


@dataclass(frozen=True)
class Compositor:
    """Composites holes, once for each treatment of their unassayed core.

    Attributes
    ----------
    lengths
        The variables, by the length of their composites in the unit of the depths.
    unassayed
        hole, from, to of the core that was never assayed.
    background
        Each variable's grade in that core, under the treatment "background".
    """

    lengths: Mapping[float, list[str]]
    unassayed: pd.DataFrame
    background: Mapping[str, float]
    treatments: list[Unsampled]

    @property
    def barren(self) -> pd.DataFrame:
        """The core that the model counts as background."""
        return self.unassayed if self.treatments[0] == "background" else self.unassayed[:0]

    def composite(self, holes: Holes, domaining: Domaining) -> dict[Unsampled, pd.DataFrame]:
        """For each treatment, a table with every variable and the `domain` of each row."""
        within = None
        if domaining.edges:
            holes = domaining.edges.unmixed(holes)
        if domaining.log is not None:
            within, log = _DOMAIN_LOG, domaining.log.rename(columns={DOMAIN: _DOMAIN_LOG})
            holes = replace(holes, tables={**holes.tables, within: log})
        names = domaining.domains.domain_at(np.empty((0, 3))).categories
        tables: dict[Unsampled, pd.DataFrame] = {}
        for treatment in self.treatments:
            table = self._table(holes, within, {} if treatment == "ignore" else self.background)
            labels = table.pop(within) if within else [EVERYWHERE] * len(table)
            table[DOMAIN] = pd.Categorical(labels, names)
            tables[treatment] = table
        return tables

    def _table(self, holes: Holes, within: str | None, fill: Mapping[str, float]) -> pd.DataFrame:
        parts = []
        for length, variables in self.lengths.items():
            background = {name: grade for name, grade in fill.items() if name in variables}
            filled = with_only(holes, variables, self.unassayed, background)
            table = filled.composite(length, "equal", within).dropna(subset=XYZ)
            for name in variables:
                sampled_length = table[f"{name}_length"]
                enough = min(SHORTEST * length, sampled_length.median())
                table[name] = table[name].where(sampled_length >= enough)
            parts.append(table.dropna(subset=variables, how="all"))
        return pd.concat(parts, ignore_index=True)


def usual_lengths(
    holes: Holes, variables: list[str], by_metal: bool = False
) -> dict[float, list[str]]:
    """The variables by the length of their composites: about two samples of their table.

    `by_metal` goes by the samples that hold the metal, since ore is often sampled more finely.
    """
    lengths: dict[float, list[str]] = {}
    for table in holes.tables.values():
        in_table = [name for name in variables if name in table]
        if not in_table:
            continue
        measured = table.dropna(subset=in_table, how="all")
        if measured.empty:
            raise InputError(f"No sample has a result for {' or '.join(in_table)}.")
        sampled = measured["to"] - measured["from"]
        usual, metal = sampled.median(), sampled * measured[in_table[0]].fillna(0).clip(lower=0)
        if by_metal and metal.any():
            usual = min(usual, np.quantile(sampled, 0.5, weights=metal, method="inverted_cdf"))
        length = float(f"{2 * usual:.2g}")
        lengths.setdefault(length, []).extend(in_table)
    return lengths


def usual_background(samples: pd.DataFrame, variables: list[str]) -> dict[str, float]:
    """Only a concentration has a background grade. A density, say, does not."""
    return {
        name: background_grade(samples[name])
        for name in variables
        if is_concentration(name) and samples[name].count()
    }


def treatments_to_compare(
    chosen: Unsampled, unassayed_share: float, background: Mapping[str, float]
) -> list[Unsampled]:
    """The treatment for the model itself; then the other, if that would make a difference."""
    if not (unassayed_share and background):
        return ["ignore"]
    if unassayed_share < NEGLIGIBLE:
        return [chosen]
    return [chosen, "ignore" if chosen == "background" else "background"]
