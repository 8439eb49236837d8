"""The composites of one variable in one domain, with their top-cut and declustering weights."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from gossan.arrays import XYZ, Floats
from gossan.columns.assays import is_concentration
from gossan.errors import InputError
from gossan.models.grades.domaining import Domaining
from gossan.models.grades.unfolding import DomainShape
from gossan.spatial.blocks.domains import EVERYWHERE
from gossan.spatial.estimation.declustering import cell_weights

ERRATIC = 2.0
"""The coefficient of variation above which grades are cut by default."""

CUT_AT = 0.998
FEWEST_TO_CUT = 200


@dataclass(frozen=True)
class Grades:
    """The composites of one variable in one domain.

    Attributes
    ----------
    composites
        hole, from, to, x, y, z, and the variable as `value`, before any top-cut.
    cell
        The size of a declustering cell: twice the usual spacing of the holes.
    shape
        That of a sheet or a layer. Its `points` are unfolded.
    """

    variable: str
    domain: str
    composites: pd.DataFrame
    cell: float
    top_cut: float | None = None
    shape: DomainShape | None = None

    @property
    def title(self) -> str:
        return self.variable if self.domain == EVERYWHERE else f"{self.variable} in {self.domain}"

    @cached_property
    def points(self) -> Floats:
        return self.unfolded(np.ascontiguousarray(self.composites[XYZ], float))

    def unfolded(self, points: Floats) -> Floats:
        return self.shape.unfold(points) if self.shape else points

    @cached_property
    def values(self) -> Floats:
        """After the top-cut."""
        return np.array(self.composites["value"].clip(upper=self.top_cut))

    @property
    def holes(self) -> pd.Series:
        return self.composites["hole"]

    @cached_property
    def weights(self) -> Floats:
        """Declustering weights."""
        return cell_weights(self.points, self.cell, self.holes)

    @property
    def metal_cut(self) -> float:
        """The share of the declustered metal that the top-cut removes."""
        uncut = self.weights @ self.composites["value"].to_numpy()
        return float(1 - self.weights @ self.values / uncut) if self.top_cut and uncut else 0.0

    def statistics(self) -> dict[str, Any]:
        raw = self.composites["value"]
        return {
            "variable": self.variable,
            "domain": self.domain,
            "composites": len(raw),
            "holes": int(self.holes.nunique()),
            "mean": float(raw.mean()),
            "cv": float(raw.std(ddof=0) / abs(raw.mean())) if raw.mean() else None,
            "maximum": float(raw.max()),
            "top_cut": self.top_cut,
            "composites_cut": int((raw > (self.top_cut or np.inf)).sum()),
            "metal_cut": self.metal_cut,
            "declustered_mean": float(self.weights @ self.values),
        }


def variables_of(all_grades: Sequence[Grades]) -> list[str]:
    return list(dict.fromkeys(grades.variable for grades in all_grades))


def erratic_top_cut(variable: str, values: pd.Series) -> float | None:
    """The 99.8th percentile, if the grades are erratic enough to need a top-cut."""
    is_erratic = len(values) >= FEWEST_TO_CUT and values.std() > ERRATIC * values.mean()
    if is_erratic and is_concentration(variable):
        return float(f"{values.quantile(CUT_AT):.2g}") or None
    return None


def with_top_cut(
    grades: Grades, given: Mapping[str, float | None], background: Mapping[str, float]
) -> Grades:
    """With its variable's given top-cut, or else one chosen from the grades above background."""
    if grades.variable in given:
        return replace(grades, top_cut=given[grades.variable])
    values = grades.composites["value"]
    above_background = values[values > background.get(grades.variable, -np.inf) * (1 + 1e-9)]
    return replace(grades, top_cut=erratic_top_cut(grades.variable, above_background))


def split_grades(
    composites: pd.DataFrame, variables: Sequence[str], cell: float, domaining: Domaining
) -> list[Grades]:
    """One for each variable in each `domain` that has any of it."""
    all_grades = []
    for variable in variables:
        table = composites.assign(value=composites[variable]).dropna(subset="value")
        if table.empty:
            raise InputError(f"No sample of {variable} has a position.")
        for domain, part in table.groupby("domain", observed=True):
            own = part[["hole", "from", "to", *XYZ, "value"]]
            is_waste = domain == domaining.domains.outside
            shape = None if is_waste else DomainShape.of(domaining.geology, domain)
            all_grades.append(Grades(variable, domain, own, cell, shape=shape))
    return all_grades


def with_neighbours(grades: Grades, lenders: Sequence[tuple[Grades, float]]) -> Grades:
    """With those composites of other domains that lie within each one's distance of its own."""
    tree, tables = KDTree(grades.composites[XYZ]), [grades.composites.assign(value=grades.values)]
    for other, distance in lenders:
        is_near = tree.query(other.composites[XYZ])[0] <= distance
        tables.append(other.composites.assign(value=other.values)[is_near])
    return replace(grades, composites=pd.concat(tables), top_cut=None)
