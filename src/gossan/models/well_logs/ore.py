"""Uranium ore from gamma logs, and how much of it is only radium left in oxidised rock."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from gossan.spatial.holes import INTERVAL
from gossan.spatial.intercepts import find_intercepts
from gossan.spatial.intervals import Overlay


@dataclass(frozen=True)
class Ore:
    """`intervals` are the intercepts of each case, and `wells` each well's grade-thickness.

    The cases are `gamma_alone`; `predicted`, in which oxidised rock has no uranium; and `logged`,
    the same with the logged zones wherever there are any. `written_off` is the grade-thickness
    that was called oxidised but logged otherwise, and `missed` the reverse.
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
        return cls(pd.concat(tables, ignore_index=True), wells.reset_index())


def uranium_grade(gamma: pd.Series, factor: float, kpp: float, background: float) -> pd.Series:
    """Radium, as the uranium that it would balance, over the equilibrium coefficient."""
    return (gamma - background).clip(lower=0) * factor / kpp
