"""What the blocks add up to, above each cut-off."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gossan.columns.chemistry import PPM_PER_UNIT, concentration_unit
from gossan.errors import SettingsError
from gossan.models.grades.empty_blocks import EmptyBlocks
from gossan.spatial.blocks.summaries import grade_volume, round_cutoffs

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


def choose_cutoffs(estimates: pd.DataFrame, given: Sequence[float] | None) -> dict[str, float]:
    """For each column in turn a given cut-off, or else one that a tenth of the blocks pass."""
    if given and len(given) > len(estimates.columns):
        raise SettingsError("--cutoff has more grades than there are variables.")
    usual = {
        name: float(f"{np.nan_to_num(estimates[name].quantile(0.9)):.2g}") for name in estimates
    }
    return usual | dict(zip(estimates.columns, given or (), strict=False))


def kriged_tonnages(
    blocks: EmptyBlocks, estimates: Mapping[str, pd.DataFrame], cutoffs: Mapping[str, float]
) -> list[GradeTonnage]:
    """A curve for each table of estimates. The first table sets the range of cut-offs."""
    first = next(iter(estimates.values()))
    tonnages = []
    for name, cutoff in cutoffs.items():
        if not first[name].count():
            continue
        steps = np.union1d(round_cutoffs(first[name].to_numpy()), [cutoff])
        curves = {
            label: _curve(name, table[name].to_numpy(), blocks, steps)
            for label, table in estimates.items()
        }
        tonnages.append(GradeTonnage(name, cutoff, curves))
    return tonnages


def simulated_tonnages(
    blocks: EmptyBlocks, realisations: Realisations, cutoffs: Mapping[str, float]
) -> list[GradeTonnage]:
    """The curves P10, P50 and P90: quantiles of the realisations' curves at each cut-off."""
    tonnages = []
    for name, grades in realisations.items():
        if np.isnan(grades).all():
            continue
        steps = np.union1d(round_cutoffs(grades[:, 0]), [cutoffs[name]])
        every_curve = pd.concat(_curve(name, column, blocks, steps) for column in grades.T)
        curves = {
            label.upper(): every_curve.groupby("cutoff").quantile(share).reset_index()
            for label, share in QUANTILES.items()
        }
        tonnages.append(GradeTonnage(name, cutoffs[name], curves))
    return tonnages


def _curve(name: str, grades: np.ndarray, blocks: EmptyBlocks, cutoffs: np.ndarray) -> pd.DataFrame:
    # Cut-offs are rounded as the grades are, so that a grade equal to one passes it.
    rounded_cutoffs = cutoffs.astype(grades.dtype).astype(float)
    curve = grade_volume(grades.astype(float), blocks.grid.volume, rounded_cutoffs)
    curve["cutoff"] = cutoffs
    amount = curve["volume"]
    if blocks.tonnes:
        curve.insert(2, "tonnes", curve["volume"] / blocks.grid.volume * blocks.tonnes)
        unit = concentration_unit(name)
        amount = curve["tonnes"] * (PPM_PER_UNIT[unit] / 1e6 if unit else 1)
    return curve.assign(metal=(amount * curve["grade"]).fillna(0))
