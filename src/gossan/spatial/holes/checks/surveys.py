"""Survey stations: which way is down, and which readings cannot be right."""

import numpy as np
import pandas as pd

from gossan.findings import Findings
from gossan.spatial.holes.checks.rows import describe, drop, name_rows
from gossan.spatial.holes.traces import angle_between, unit_vectors

SHARP_DOGLEG = 10.0
"""Degrees of turn between two stations, and per 30 m, above which a bend is doubted."""


def check_surveys(
    surveys: pd.DataFrame, collars: pd.DataFrame, metres_per_unit: float, findings: Findings
) -> pd.DataFrame:
    """At least one station for every collar, sorted by hole and depth. Dips are negative down."""
    orphan = ~surveys["hole"].isin(collars["hole"])
    surveys = drop(surveys, orphan, "orphan", "Orphan survey: the hole has no collar.", findings)
    surveys = _with_azimuths(surveys)
    for column, faulty, reason in (
        ("depth", lambda depth: ~(depth >= 0), "The station's depth is blank or negative."),
        ("dip", pd.isna, "The station's dip is blank."),
        ("dip", lambda dip: dip.abs() > 90, "The dip is beyond vertical."),
        ("azimuth", pd.isna, "The azimuth is blank, and the station is not vertical."),
    ):
        surveys = drop(surveys, faulty(surveys[column]), "survey", reason, findings)
    surveys = _without_spikes(_without_repeats(surveys, findings), metres_per_unit, findings)

    unsurveyed = _with_azimuths(collars[~collars["hole"].isin(surveys["hole"])]).assign(depth=0.0)
    unknown = ~(unsurveyed["dip"].abs() <= 90) | unsurveyed["azimuth"].isna()
    reason = "The hole has no usable survey, and is taken as vertical."
    findings.add("survey", reason, "changed", "warning", unsurveyed[unknown])
    unsurveyed.loc[unknown, ["azimuth", "dip"]] = 0.0, -90.0
    surveys = pd.concat([surveys, unsurveyed[surveys.columns]]).sort_values(["hole", "depth"])
    _note_doglegs(surveys.reset_index(drop=True), metres_per_unit, findings)
    return surveys


def _with_azimuths(stations: pd.DataFrame) -> pd.DataFrame:
    needless = stations["azimuth"].isna() & (stations["dip"].abs() == 90)
    return stations.assign(azimuth=stations["azimuth"].mask(needless, 0) % 360)


def _without_repeats(surveys: pd.DataFrame, findings: Findings) -> pd.DataFrame:
    surveys = surveys.sort_values(["hole", "depth", "dip", "azimuth"]).reset_index(drop=True)
    same = surveys.duplicated(["hole", "depth", "dip", "azimuth"])
    surveys = drop(surveys, same, "duplicate", "The station is repeated.", findings, "note")
    clash = surveys.duplicated(["hole", "depth"])
    kept = surveys.groupby(["hole", "depth"])[["file", "row"]].transform("first")[clash]
    reasons = [
        f"Duplicate station: {row} gives another direction at this depth, and is used."
        for row in name_rows(kept, surveys[clash])
    ]
    findings.add("duplicate", reasons, "dropped", "error", surveys[clash])
    return surveys[~clash]


def _without_spikes(
    surveys: pd.DataFrame, metres_per_unit: float, findings: Findings
) -> pd.DataFrame:
    """A lost sign or a mistyped azimuth: no rod turns so far, and then straight back."""
    here = unit_vectors(surveys["azimuth"].to_numpy(float), surveys["dip"].to_numpy(float))
    above, below = np.roll(here, 1, axis=0), np.roll(here, -1, axis=0)
    depths = surveys.groupby("hole")["depth"]
    span = (depths.shift(-1) - depths.shift()) * metres_per_unit
    turn = np.degrees(np.minimum(angle_between(here, above), angle_between(here, below)))
    agree = np.degrees(angle_between(above, below)) < SHARP_DOGLEG
    spike = agree & (turn > np.maximum(SHARP_DOGLEG * span / 30, 3 * SHARP_DOGLEG))
    # At either end, only a station that plainly lost its sign or was never filled in.
    place, size = depths.cumcount().to_numpy(), depths.transform("size").to_numpy()
    first, end = (place == 0)[:, None], (size > 2) & ((place == 0) | (place == size - 1))
    near, next_ = (
        np.where(first, below, above),
        np.where(first, np.roll(here, -2, 0), np.roll(here, 2, 0)),
    )
    steady, flipped, off = (
        np.degrees(angle_between(near, direction)) for direction in (next_, here * (1, 1, -1), here)
    )
    unfilled = ((surveys["azimuth"] == 0) & (surveys["dip"] == 0)).to_numpy() & (place == 0)
    spike |= (
        end
        & (steady < SHARP_DOGLEG)
        & (off > 3 * SHARP_DOGLEG)
        & ((flipped < SHARP_DOGLEG) | unfilled)
    )
    turn = np.where(end, off, turn)
    reason = "Impossible dogleg: the two nearest stations agree, and this is {turn:.0f}° from them."
    return drop(surveys.assign(turn=turn), spike, "dogleg", reason, findings).drop(columns="turn")


def _note_doglegs(surveys: pd.DataFrame, metres_per_unit: float, findings: Findings) -> None:
    direction = unit_vectors(surveys["azimuth"].to_numpy(float), surveys["dip"].to_numpy(float))
    turn = np.degrees(angle_between(direction, np.roll(direction, 1, axis=0)))
    span = surveys.groupby("hole")["depth"].diff()
    allowed = SHARP_DOGLEG * np.maximum(span * metres_per_unit / 30, 1)
    sharp = surveys.assign(turn=turn, span=span)[turn > np.minimum(allowed, 120)]
    reason = "Sharp dogleg: the hole turns {turn:.0f}° in the {span:g} above depth {depth:g}."
    findings.add("dogleg", describe(sharp, reason), "kept", "warning", sharp)
