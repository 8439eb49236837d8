"""What the blocks add up to, above each cut-off."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from gossan.arrays import Floats
from gossan.columns.chemistry import PPM_PER_UNIT, concentration_unit
from gossan.spatial.blocks.summaries import round_cutoffs, totals_above

QUANTILES = {"p10": 0.1, "p50": 0.5, "p90": 0.9}

Realisations = Mapping[str, np.ndarray]
"""For each variable, its grades: a row for each block, and a column for each realisation."""


@dataclass(frozen=True)
class GradeTonnage:
    """One variable's grade-tonnage curves, by name. Each has a row for the chosen `cutoff`.

    A curve has cutoff, volume, tonnes if known, grade and metal. Metal is in tonnes if the grade's
    unit is known too, and is otherwise grade times tonnes or volume.
    """

    variable: str
    cutoff: float
    curves: dict[str, pd.DataFrame]

    def above_cutoff(self, curve: str) -> pd.Series:
        return self.curves[curve].set_index("cutoff").loc[self.cutoff]


class Amounts(NamedTuple):
    """Of each row of the blocks. A row that is beyond range has none."""

    volumes: Floats
    tonnes: Floats | None


def usual_cutoffs(estimates: pd.DataFrame, volumes: Floats) -> dict[str, float]:
    """For each column, a cut-off that a tenth of the volume passes."""
    cutoffs = dict.fromkeys(estimates, 0.0)
    for name, grades in estimates.items():
        if (known := grades.notna().to_numpy()).any():
            tenth = np.quantile(grades[known], 0.9, weights=volumes[known], method="inverted_cdf")
            cutoffs[name] = float(f"{tenth:.2g}")
    return cutoffs


def kriged_tonnages(
    amounts: Amounts, estimates: Mapping[str, pd.DataFrame], cutoffs: Mapping[str, float]
) -> list[GradeTonnage]:
    """A curve for each table of estimates. The first table sets the range of cut-offs."""
    first = next(iter(estimates.values()))
    tonnages = []
    for name, cutoff in cutoffs.items():
        if not first[name].count():
            continue
        steps = np.union1d(round_cutoffs(first[name].to_numpy()), [cutoff])
        curves = {
            label: _curve(name, table[name].to_numpy(), amounts, steps)
            for label, table in estimates.items()
        }
        tonnages.append(GradeTonnage(name, cutoff, curves))
    return tonnages


def simulated_tonnages(
    amounts: Amounts, realisations: Realisations, cutoffs: Mapping[str, float]
) -> list[GradeTonnage]:
    """The curves P10, P50 and P90: quantiles of the realisations' curves at each cut-off."""
    tonnages = []
    for name, grades in realisations.items():
        if np.isnan(grades).all():
            continue
        steps = np.union1d(round_cutoffs(grades[:, 0]), [cutoffs[name]])
        every_curve = pd.concat(_curve(name, column, amounts, steps) for column in grades.T)
        curves = {
            label.upper(): every_curve.groupby("cutoff").quantile(share).reset_index()
            for label, share in QUANTILES.items()
        }
        tonnages.append(GradeTonnage(name, cutoffs[name], curves))
    return tonnages


def _curve(name: str, grades: np.ndarray, amounts: Amounts, cutoffs: np.ndarray) -> pd.DataFrame:
    # Cut-offs are rounded as the grades are, so that a grade equal to one passes it.
    rounded_cutoffs = cutoffs.astype(grades.dtype).astype(float)
    exact, weights = grades.astype(float), amounts.volumes
    curve = pd.DataFrame({"cutoff": cutoffs})
    curve["volume"], share = totals_above(exact, rounded_cutoffs, weights), 1.0
    if amounts.tonnes is not None:
        weights, unit = amounts.tonnes, concentration_unit(name)
        curve["tonnes"] = totals_above(exact, rounded_cutoffs, weights)
        share = PPM_PER_UNIT[unit] / 1e6 if unit else 1.0
    amount = curve.iloc[:, -1]
    metal = totals_above(exact, rounded_cutoffs, weights * exact)
    return curve.assign(grade=metal / amount.where(amount > 0), metal=metal * share)
