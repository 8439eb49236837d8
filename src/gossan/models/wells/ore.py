"""Uranium ore from gamma logs, and how much of it is only radium left in oxidised rock."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from gossan.spatial.holes.database import INTERVAL
from gossan.spatial.holes.intercepts import find_intercepts
from gossan.spatial.holes.intervals import Overlay

_CHECKS = ["written_off", "missed"]
_FIGURES_THAT_NEED = {
    "grade": ["gamma_alone", "predicted", "overestimate_avoided", "logged", *_CHECKS],
    "prediction": ["predicted", "overestimate_avoided", *_CHECKS],
    "truth": ["logged", *_CHECKS],
}


@dataclass(frozen=True)
class Ore:
    """`intervals` are the intercepts of each case, and `wells` each well's grade-thickness.

    The cases are `gamma_alone`; `predicted`, in which oxidised rock has no uranium; and `logged`,
    the same with the logged zones wherever there are any. `written_off` is the grade-thickness
    that was called oxidised but logged otherwise, and `missed` the reverse. `ungauged` is the
    length with no gamma, and `ungauged_in_ore` the part of that which touches ore.

    A figure is blank for a well that lacks the gamma, the prediction or the labels for it.
    """

    intervals: pd.DataFrame
    wells: pd.DataFrame

    @classmethod
    def of(
        cls, readings: pd.DataFrame, oxidised: str, cutoff: float, min_width: float, dilution: float
    ) -> Ore:
        """`readings` has hole, from, to, grade, prediction and truth."""
        grade, is_labelled = readings["grade"], readings["truth"].notna()
        predicted_oxidised = readings["prediction"] == oxidised
        logged_oxidised = (readings["truth"] == oxidised).where(is_labelled, predicted_oxidised)
        cases = {"gamma_alone": grade, "predicted": grade.mask(predicted_oxidised, 0)}
        if is_labelled.any():
            cases["logged"] = grade.mask(logged_oxidised, 0)

        tables, wells = [], pd.DataFrame(index=pd.Index(readings["hole"].unique(), name="hole"))
        for case, grades in cases.items():
            intercepts = _intercepts(
                readings[INTERVAL].assign(grade=grades), cutoff, min_width, dilution
            )
            tables.append(intercepts.assign(case=case))
            wells[case] = intercepts.groupby("hole")["grade_thickness"].sum()
        wells = wells.fillna(0.0)
        wells.insert(2, "overestimate_avoided", wells["gamma_alone"] - wells["predicted"])
        if "logged" in cases:
            metal = (grade * (readings["to"] - readings["from"])).where(grade >= cutoff, 0)
            mistakes = {
                "written_off": predicted_oxidised & ~logged_oxidised,
                "missed": logged_oxidised & ~predicted_oxidised,
            }
            for name, is_wrong in mistakes.items():
                wells[name] = metal.where(is_wrong, 0).groupby(readings["hole"]).sum()

        has_column = readings.groupby("hole")[list(_FIGURES_THAT_NEED)].count() > 0
        for column, figures in _FIGURES_THAT_NEED.items():
            wells.loc[~has_column[column], wells.columns.intersection(figures)] = np.nan
        intervals = pd.concat(tables, ignore_index=True)
        has_figure = [
            not np.isnan(wells.at[hole, case])
            for hole, case in zip(intervals["hole"], intervals["case"], strict=True)
        ]
        wells = wells.join(_ungauged(readings, cutoff)).reset_index()
        return cls(intervals[np.array(has_figure, bool)], wells)


def _intercepts(
    samples: pd.DataFrame, cutoff: float, min_width: float, dilution: float
) -> pd.DataFrame:
    """The intercepts, each with its thickness, grade and grade-thickness."""
    intercepts = find_intercepts(samples, "grade", cutoff, min_width, dilution)
    mean, length = Overlay.of(intercepts, samples).mean(samples["grade"].to_numpy())
    intercepts["thickness"] = (intercepts["to"] - intercepts["from"]).round(6)
    intercepts["grade"] = mean * length / intercepts["thickness"]
    return intercepts.assign(grade_thickness=mean * length)


def _ungauged(readings: pd.DataFrame, cutoff: float) -> pd.DataFrame:
    grades, holes = readings["grade"].groupby(readings["hole"]), readings["hole"]
    length = (readings["to"] - readings["from"]) * readings["grade"].isna()
    beside_ore = (grades.ffill() >= cutoff) | (grades.bfill() >= cutoff)
    return (
        pd.DataFrame({"ungauged": length, "ungauged_in_ore": length * beside_ore})
        .groupby(holes)
        .sum()
    )


def uranium_grade(gamma: pd.Series, factor: float, kpp: float, background: float) -> pd.Series:
    """Radium, as the uranium that it would balance, over the equilibrium coefficient."""
    return (gamma - background).clip(lower=0) * factor / kpp
