"""From the codes of a log to the units that are modelled."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import pandas as pd

from gossan.columns.cells import labels
from gossan.columns.labels import LEFT_OUT, natural_order, spelling_key
from gossan.errors import InputError
from gossan.models.labels import as_classes
from gossan.spatial.holes.database import INTERVAL
from gossan.spatial.holes.intervals import (
    TOLERANCE,
    from_collars,
    gaps_between,
    in_order_down_holes,
    join_touching,
    uncovered,
)

Unlisted = Literal["outside", "unknown"]

OUTSIDE = "Outside"
OTHER = "Other"

MOST_LISTED, SMALL_PART = 0.7, 0.25
"""Shares of the length of the holes that a table of lenses names."""

NO_GAP = 0.05
"""In the unit of the depths. A shorter gap is only rounding."""


@dataclass(frozen=True)
class UnitLog:
    """What is modelled.

    Attributes
    ----------
    intervals
        hole, from, to, unit. Core that tells nothing is not here.
    names
        The units, in the order of the legend.
    outside
        The unit of core that the table does not list, if that is taken to be outside what it does.
    other, lumped
        The unit that stands for the scarcest codes, if there were too many; and those codes.
    """

    intervals: pd.DataFrame
    names: list[str]
    outside: str | None
    other: str | None
    lumped: list[str]


def lists_only_lenses(listed: pd.DataFrame, ends: pd.Series) -> bool:
    """Whether a table picks out some bodies, and passes over the rock around them.

    In a log, though it may have gaps, a unit usually ends against another. A listed body ends
    against nothing; or if it has zones, it is a small part of the hole and lies below the collar.
    """
    whole = from_collars(ends[ends.index.isin(listed["hole"])])
    lengths, is_left_out = listed["to"] - listed["from"], listed["code"] == LEFT_OUT
    examined = whole["to"].sum() - lengths[is_left_out].sum()
    share_listed = lengths[~is_left_out].sum() / max(examined, TOLERANCE)
    if share_listed > MOST_LISTED:
        return False
    gaps = uncovered(whole, listed)
    gaps = gaps[gaps["to"] - gaps["from"] > NO_GAP]
    hole_ends = gaps["hole"].map(ends)
    open_ends = (gaps["from"] > 0).sum() + (gaps["to"] < hole_ends - TOLERANCE).sum()
    contacts = (gaps_between(join_touching(listed[~is_left_out], "code")) <= NO_GAP).sum()
    is_buried = (gaps["from"] == 0).sum() > len(whole) / 2
    return bool(open_ends > contacts or (is_buried and share_listed < SMALL_PART))


def unit_log(
    codes: pd.DataFrame,
    ends: pd.Series,
    merge: Mapping[Any, Any],
    unlisted: Unlisted | None,
    most_units: int,
    always_kept: Collection[str] = (),
) -> UnitLog:
    """`codes` is hole, from, to and code. `ends` has the length of each hole that was examined."""
    listed = codes[labels(codes["code"]).notna()]
    intervals = listed[INTERVAL].assign(unit=as_classes(listed["code"], merge)).dropna()
    if intervals.empty:
        raise InputError("No interval with a position has a unit, so there is nothing to model.")

    lengths = (intervals["to"] - intervals["from"]).groupby(intervals["unit"]).sum()
    commonest = lengths.sort_values(ascending=False, kind="stable").index
    wanted = set(map(spelling_key, always_kept))
    by_importance = sorted(commonest, key=lambda name: spelling_key(name) not in wanted)
    lumped = by_importance[most_units - 1 :] if len(lengths) > most_units else []
    names = natural_order(set(commonest) - set(lumped))
    other = _unused(OTHER, names) if lumped else None
    if other:
        intervals.loc[intervals["unit"].isin(lumped), "unit"] = other
        names.append(other)

    outside = None
    if unlisted == "outside" or (unlisted is None and lists_only_lenses(listed, ends)):
        outside = _unused(OUTSIDE, names)
        intervals = pd.concat(
            [intervals, uncovered(from_collars(ends), listed).assign(unit=outside)]
        )
        names.append(outside)
    intervals = join_touching(in_order_down_holes(intervals), "unit")
    return UnitLog(intervals, names, outside, other, natural_order(lumped))


def _unused(name: str, taken: Collection[str]) -> str:
    while name.casefold() in map(str.casefold, taken):
        name += " rock"
    return name
