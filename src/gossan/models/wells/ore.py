"""Uranium ore from gamma logs, and how much of it is only radium left in oxidised rock."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from gossan.spatial.holes.database import INTERVAL
from gossan.spatial.holes.intercepts import find_intercepts
from gossan.spatial.holes.intervals import Overlay

_CHECKS = ["written_off", "missed"]
_NEEDS = {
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
    ) -> "Ore":
        """`readings` has hole, from, to, grade, prediction and truth."""
        grade, said = readings["grade"], readings["prediction"] == oxidised
        cases = {"gamma_alone": grade, "predicted": grade.mask(said, 0)}
        if readings["truth"].count():
            known = (readings["truth"] == oxidised).where(readings["truth"].notna(), said)
            cases["logged"] = grade.mask(known, 0)
        tables, wells = [], pd.DataFrame(index=pd.Index(readings["hole"].unique(), name="hole"))
        for case, grades in cases.items():
            samples = readings[INTERVAL].assign(grade=grades)
            found = find_intercepts(samples, "grade", cutoff, min_width, dilution)
            mean, length = Overlay.of(found, samples).mean(grades.to_numpy())
            found["thickness"] = (found["to"] - found["from"]).round(6)
            found["grade"] = mean * length / found["thickness"]
            tables.append(found.assign(grade_thickness=mean * length, case=case))
            wells[case] = tables[-1].groupby("hole")["grade_thickness"].sum()
        wells = wells.fillna(0.0)
        wells.insert(2, "overestimate_avoided", wells["gamma_alone"] - wells["predicted"])
        if "logged" in cases:
            metal = np.where(grade >= cutoff, grade * (readings["to"] - readings["from"]), 0)
            for name, wrong in {"written_off": said & ~known, "missed": known & ~said}.items():
                wells[name] = (metal * wrong).groupby(readings["hole"]).sum()
        has = readings.groupby("hole")[["grade", "prediction", "truth"]].count() > 0
        for needed, figures in _NEEDS.items():
            wells.loc[~has[needed], wells.columns.intersection(figures)] = np.nan
        intervals = pd.concat(tables, ignore_index=True)
        stated = [
            not np.isnan(wells.at[h, c])
            for h, c in zip(intervals["hole"], intervals["case"], strict=True)
        ]
        return cls(
            intervals[np.array(stated, bool)], wells.join(_ungauged(readings, cutoff)).reset_index()
        )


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
