"""Uranium ore from gamma logs: how much is only radium left in oxidised rock, and how much of the
rest can be leached."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gossan.spatial.holes.database import INTERVAL
from gossan.spatial.holes.intercepts import find_intercepts
from gossan.spatial.holes.intervals import TOLERANCE, Overlay

_PREDICTED = ["predicted", "overestimate_avoided", "leachable", "impermeable"]
_LOGGED = ["logged", "logged_leachable", "logged_impermeable"]
_CHECKS = ["written_off", "missed"]
_FIGURES_THAT_NEED = {
    "grade": ["gamma_alone", *_PREDICTED, *_LOGGED, *_CHECKS],
    "prediction": [*_PREDICTED, *_CHECKS],
    "truth": [*_LOGGED, *_CHECKS],
}


@dataclass(frozen=True)
class InterceptRule:
    """`cutoff` is per cent of uranium. The thinnest intercept, and the most waste in a row that one
    may take in, are in the wells' depth unit."""

    cutoff: float
    min_width: float = 0.0
    dilution: float = 0.0


@dataclass(frozen=True)
class Ore:
    """`intervals` are the intercepts of each case, and `wells` each well's grade-thickness.

    The cases are `gamma_alone`; `predicted`, in which oxidised rock has no uranium; and `logged`,
    the same with the logged zones wherever there are any. Each of the last two is divided into the
    `leachable` part, in permeable rock, and the `impermeable` part. `written_off` is the
    grade-thickness that was called oxidised but logged otherwise, and `missed` the reverse.

    `ungauged` is the length with no gamma, and `ungauged_in_ore` the part of that which touches
    ore. Its grade is unknown, so an intercept that it bounds is `open`, and a figure for a well
    that has any is a minimum. A figure is blank for a well that lacks the gamma, the prediction or
    the labels for it.
    """

    intervals: pd.DataFrame
    wells: pd.DataFrame

    @classmethod
    def of(cls, readings: pd.DataFrame, codes: Mapping[str, str], rule: InterceptRule) -> Ore:
        """`readings` has hole, from, to, grade, prediction and truth. `codes` has the class name of
        each of permeable, impermeable and oxidised rock that the wells have."""
        meanings = {name: meaning for meaning, name in codes.items()}
        predicted = readings["prediction"].map(meanings)
        zones = {"gamma_alone": None, "predicted": predicted}
        is_labelled = readings["truth"].notna()
        if is_labelled.any():
            zones["logged"] = readings["truth"].map(meanings).where(is_labelled, predicted)
        intercepts = {case: _intercepts(readings, zone, rule) for case, zone in zones.items()}

        wells = _grade_thickness_by_well(intercepts, pd.Index(readings["hole"].unique()))
        if (logged := zones.get("logged")) is not None:
            wells = wells.join(_mistakes(readings, predicted, logged, rule.cutoff))
        has_column = readings.groupby("hole")[list(_FIGURES_THAT_NEED)].count() > 0
        for column, figures in _FIGURES_THAT_NEED.items():
            wells.loc[~has_column[column], wells.columns.intersection(figures)] = np.nan

        known = [
            table[table["hole"].isin(wells[case].dropna().index)]
            for case, table in intercepts.items()
        ]
        intervals = pd.concat(known, keys=list(intercepts), names=["case"]).reset_index("case")
        columns = [*INTERVAL, "thickness", "grade", "grade_thickness", "case"]
        columns += ["leachable", "impermeable", "ungauged", "open"]
        wells = wells.join(_ungauged(readings, rule.cutoff)).reset_index(names="hole")
        return cls(intervals[columns].reset_index(drop=True), wells)


def _intercepts(
    readings: pd.DataFrame, zone: pd.Series | None, rule: InterceptRule
) -> pd.DataFrame:
    """The intercepts, each with its thickness, grade and grade-thickness.

    `zone` is permeable, impermeable or oxidised at each reading, if that is taken into account.
    """
    grade = readings["grade"] if zone is None else readings["grade"].mask(zone == "oxidised", 0)
    samples = readings[INTERVAL].assign(grade=grade)
    gauged, blank = samples[grade.notna()], samples[grade.isna()]
    intercepts = find_intercepts(gauged, "grade", rule.cutoff, 0, rule.dilution, unknown=blank)

    overlay, thickness = Overlay.of(intercepts, samples), intercepts["to"] - intercepts["from"]
    mean, gauged_length = overlay.mean(grade.to_numpy())
    intercepts = intercepts.assign(
        thickness=thickness.round(6),
        grade=mean,
        grade_thickness=mean * gauged_length,
        ungauged=(thickness - gauged_length).round(6).abs(),
        open=_ends_against(intercepts, blank),
    )
    if zone is not None:
        for part, host in {"leachable": "permeable", "impermeable": "impermeable"}.items():
            mean, length = overlay.mean((grade * (zone == host)).to_numpy())
            intercepts[part] = mean * length
    # An open intercept may be wider than was measured, so it cannot be called too thin.
    return intercepts[(thickness >= rule.min_width - TOLERANCE) | intercepts["open"]]


def _ends_against(intercepts: pd.DataFrame, others: pd.DataFrame) -> np.ndarray:
    def edges(table: pd.DataFrame, end: str) -> pd.MultiIndex:
        return pd.MultiIndex.from_arrays([table["hole"], table[end].round(6)])

    at_top = edges(intercepts, "from").isin(edges(others, "to"))
    return np.asarray(at_top | edges(intercepts, "to").isin(edges(others, "from")))


def _grade_thickness_by_well(
    intercepts: Mapping[str, pd.DataFrame], holes: pd.Index
) -> pd.DataFrame:
    def total(case: str, column: str = "grade_thickness") -> pd.Series:
        return intercepts[case].groupby("hole")[column].sum().reindex(holes, fill_value=0.0)

    totals = {
        "gamma_alone": total("gamma_alone"),
        "predicted": total("predicted"),
        "overestimate_avoided": total("gamma_alone") - total("predicted"),
        "leachable": total("predicted", "leachable"),
        "impermeable": total("predicted", "impermeable"),
    }
    if "logged" in intercepts:
        totals |= {
            "logged": total("logged"),
            "logged_leachable": total("logged", "leachable"),
            "logged_impermeable": total("logged", "impermeable"),
        }
    return pd.DataFrame(totals)


def _mistakes(
    readings: pd.DataFrame, predicted: pd.Series, logged: pd.Series, cutoff: float
) -> pd.DataFrame:
    grade = readings["grade"]
    metal = (grade * (readings["to"] - readings["from"])).where(grade >= cutoff, 0)
    called_oxidised, is_oxidised = predicted == "oxidised", logged == "oxidised"
    mistakes = {
        "written_off": metal.where(called_oxidised & ~is_oxidised, 0),
        "missed": metal.where(is_oxidised & ~called_oxidised, 0),
    }
    return pd.DataFrame(mistakes).groupby(readings["hole"]).sum()


def _ungauged(readings: pd.DataFrame, cutoff: float) -> pd.DataFrame:
    grades, holes = readings["grade"].groupby(readings["hole"]), readings["hole"]
    length = (readings["to"] - readings["from"]) * readings["grade"].isna()
    beside_ore = (grades.ffill() >= cutoff) | (grades.bfill() >= cutoff)
    return (
        pd.DataFrame({"ungauged": length, "ungauged_in_ore": length * beside_ore})
        .groupby(holes)
        .sum()
    )


def carried_to_next_reading(rows: pd.DataFrame, column: str) -> pd.Series:
    """A curve on a coarser step than its table has blanks that are only between its readings. Each
    takes the reading above it."""
    values, hole = rows[column], rows["hole"]
    read_at = rows["from"].where(values.notna())
    above, below = read_at.groupby(hole).ffill(), read_at.groupby(hole).bfill()
    steps = read_at - above.groupby(hole).shift()
    is_on_step = below - above < 1.5 * steps.groupby(hole).transform("median")
    return values.fillna(values.groupby(hole).ffill().where(is_on_step))


def with_absent_rows(readings: pd.DataFrame, all_rows: pd.DataFrame) -> pd.DataFrame:
    """With a blank reading in each gap that none of `all_rows` is in, as between two runs."""
    gaps = readings[["hole"]].assign(
        **{"from": readings.groupby("hole")["to"].shift(), "to": readings["from"]}
    )
    gaps = gaps[gaps["to"] - gaps["from"] > TOLERANCE]
    gaps = gaps[Overlay.of(gaps, all_rows).longest() < 0]
    # Each gap has the index of the reading below it.
    return pd.concat([gaps, readings]).sort_index(kind="stable").reset_index(drop=True)


def uranium_grade(gamma: pd.Series, factor: float, kpp: float, background: float) -> pd.Series:
    """Radium, as the uranium that it would balance, over the equilibrium coefficient."""
    return (gamma - background).clip(lower=0) * factor / kpp
