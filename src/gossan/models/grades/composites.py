"""The composites of one variable in one domain, and all that is settled about estimating it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from gossan.arrays import XYZ, Floats
from gossan.columns.assays import is_concentration
from gossan.errors import InputError, SettingsError
from gossan.models.validation import twin_groups
from gossan.spatial.ellipsoids import angles_of, axes
from gossan.spatial.estimation.declustering import cell_weights
from gossan.spatial.estimation.inverse_distance import InverseDistance
from gossan.spatial.estimation.kriging import Kriging
from gossan.spatial.estimation.search import Search
from gossan.spatial.variograms.model import Variogram

EVERYWHERE = "all"
"""The one domain of a model that has none."""

ERRATIC = 2.0
"""The coefficient of variation above which grades are cut by default."""

CUT_AT = 0.998
FEWEST_TO_CUT = 200

MOST_ELONGATED = 4.0
"""The default search is never thinner than this, so that it reaches the next hole in any
direction."""

VALIDATED = 20_000

TWIN_SHARE = 0.05
"""Of `Grades.cell`, which is two spacings: how close a hole must run to another to be its twin."""


@dataclass(frozen=True)
class Grades:
    """`composites` has hole, from, to, x, y, z, and the variable as `value`, before any top-cut.

    `cell` is twice the usual spacing of the holes.
    """

    variable: str
    domain: str
    composites: pd.DataFrame
    cell: float
    top_cut: float | None = None

    @property
    def title(self) -> str:
        return self.variable + ("" if self.domain == EVERYWHERE else f" in {self.domain}")

    @cached_property
    def points(self) -> Floats:
        return np.ascontiguousarray(self.composites[XYZ], float)

    @cached_property
    def values(self) -> Floats:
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
        whole = self.weights @ self.composites["value"].to_numpy()
        return float(1 - self.weights @ self.values / whole) if self.top_cut and whole else 0.0

    def cut_if_erratic(self, background: float) -> "Grades":
        """With a top-cut at the 99.8th percentile, if the assayed grades are erratic enough to need
        one."""
        assayed = self.composites["value"][self.composites["value"] > background * (1 + 1e-9)]
        return replace(self, top_cut=erratic_top_cut(self.variable, assayed))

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


def erratic_top_cut(variable: str, values: pd.Series) -> float | None:
    erratic = len(values) >= FEWEST_TO_CUT and values.std() > ERRATIC * values.mean()
    if erratic and is_concentration(variable):
        return float(f"{values.quantile(CUT_AT):.2g}") or None
    return None


def split_grades(composites: pd.DataFrame, variables: Sequence[str], cell: float) -> list[Grades]:
    """One for each variable in each `domain` that has any of it."""
    found = []
    for variable in variables:
        table = composites.assign(value=composites[variable]).dropna(subset="value")
        if table.empty:
            raise InputError(f"No sample of {variable} has a position.")
        for domain, part in table.groupby("domain", observed=True):
            found.append(
                Grades(variable, domain, part[["hole", "from", "to", *XYZ, "value"]], cell)
            )
    return found


def usual_searches(model: Variogram, reach: float, limits: Mapping[str, Any]) -> list[Search]:
    """Three widening passes with the model's anisotropy. By default the last finds any sample in
    `reach`.

    `limits` are the other arguments of a `Search`; its `ranges`, if any, are those of the first
    pass. Three of them lie along the same axes as the model's own three.
    """
    given = limits.get("ranges")
    if given and len(given) == 3:
        _refuse_crossed_search(model, given)
        shape, angles = np.array(given), model.angles
    else:
        ranges, rows = model.anisotropy()
        shape, angles = np.maximum(ranges / ranges[0], 1 / MOST_ELONGATED), angles_of(rows)
        shape *= given[0] if given else 2 * reach / np.prod(shape) ** (1 / 3)
    passes = [Search(**{**limits, "ranges": tuple(shape * k), "angles": angles}) for k in (1, 2)]
    widest = 4 if given else max(4, 1.01 * reach / shape.min())
    return [*passes, replace(passes[0], ranges=tuple(shape * widest), min_samples=1)]


def _refuse_crossed_search(model: Variogram, ranges: Sequence[float]) -> None:
    """A search that is longest on its third axis is meant to reach down, or to follow the grades.
    A fitted model lists its longest axis first, so with a steep one it would do neither."""
    structure = model.main_structure
    if structure is None or ranges[2] <= max(ranges[:2]):
        return
    is_nearer_level = abs(axes(structure.angles)[2, 2]) < np.sqrt(0.5)
    if is_nearer_level and structure.ranges[2] < max(structure.ranges):
        search, own = (",".join(f"{n:g}" for n in three) for three in (ranges, structure.ranges))
        raise SettingsError(
            f"--search {search} follows the axes of the variogram, whose ranges are {own}, and so "
            "would reach furthest sideways and across the grain. Give its ranges in that order, "
            "or fit the variogram along north, east and up with --angles 0,0,0."
        )


def cross_validate(grades: Grades, kriging: Kriging) -> tuple[dict[str, Any], pd.DataFrame]:
    """Errors in predicting composites from the other holes, and from the other composites.

    A hole is left out together with its twins. Inverse distance and the other holes' mean stand
    beside the errors. Also returns the predictions.
    """
    rows = np.arange(0, len(grades.values), len(grades.values) // VALIDATED + 1)
    length = (grades.composites["to"] - grades.composites["from"]).median()
    holes = twin_groups(grades.points, grades.holes, min(TWIN_SHARE * grades.cell, length))
    if holes.nunique() < grades.holes.nunique():
        kriging = replace(kriging).fit(grades.points, grades.values, holes)
    truth = grades.values[rows]
    plain = InverseDistance(
        [replace(one, ranges=float(np.max(one.ranges))) for one in kriging.passes]
    )
    own = pd.Series(grades.values, holes.index).groupby(holes)
    others = (len(holes) - own.transform("size")).replace(0, np.nan)
    ways: dict[str, Callable[[], Any]] = {
        "holes_out": lambda: kriging.leave_one_hole_out(rows)["estimate"],
        "inverse_distance": lambda: plain.fit(
            grades.points, grades.values, holes
        ).leave_one_hole_out(rows)["estimate"],
        "mean_alone": lambda: ((grades.values.sum() - own.transform("sum")) / others).iloc[rows],
        "samples_out": lambda: kriging.leave_one_out(rows)["estimate"],
    }
    table = pd.DataFrame({name: np.asarray(way()) for name, way in ways.items()}).assign(
        truth=truth
    )
    table = table.dropna() if table["holes_out"].count() else table
    scores: dict[str, Any] = {"composites": len(table)}
    scores |= {
        f"rmse_{name}": np.sqrt(((table[name] - table["truth"]) ** 2).mean()) for name in ways
    }
    scores["bias"] = (table["holes_out"] - table["truth"]).mean()
    if len(table) > 2 and table["holes_out"].std() > 0 and table["truth"].std() > 0:
        scores["correlation"] = table["holes_out"].corr(table["truth"])
        scores["slope"] = table["holes_out"].cov(table["truth"]) / table["holes_out"].var()
    return {name: None if pd.isna(score) else float(score) for name, score in scores.items()}, table
