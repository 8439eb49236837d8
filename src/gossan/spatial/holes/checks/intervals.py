"""Intervals that are inverted, repeated, overlapping, apart, or past the end of their hole."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gossan.arrays import Indices
from gossan.columns.assays import CENSORED
from gossan.columns.labels import hole_codes
from gossan.errors import InputError
from gossan.findings import Findings
from gossan.spatial.holes.checks.rows import PLACE, describe, drop, name_rows
from gossan.spatial.holes.database import INTERVAL, category_columns, value_columns
from gossan.spatial.holes.intervals import TOLERANCE, Overlay, along_holes

MAX_DEPTH = 100_000


def refuse_upside_down(rows: pd.DataFrame) -> None:
    """A table whose intervals all run backwards has something other than depths."""
    spans = rows[["from", "to"]].dropna()
    if len(spans) > 1 and (spans["to"] < spans["from"]).mean() > 0.9:
        cause = (
            "look negative-down. Write them as positive distances down the hole"
            if (spans["from"] <= 0).all()
            else "look like elevations, or from and to are swapped. Write them as distances down "
            "the hole, or name them with --column from=HEADER,to=HEADER"
        )
        raise InputError(f"{rows['file'].iat[0]}: its depths {cause}.")


def check_intervals(rows: pd.DataFrame, ends: pd.Series, findings: Findings) -> pd.DataFrame:
    """The table sorted by hole and depth, with no ground counted twice."""
    rows = rows.assign(**{end: rows[end].round(6) for end in ("from", "to")})
    blank = rows["from"].isna() | rows["to"].isna()
    rows = drop(rows, blank, "depth", "From or to is not a number.", findings)
    reason = "Inverted or empty interval: to ({to:g}) is not greater than from ({from:g})."
    rows = drop(rows, rows["to"] <= rows["from"], "inverted", reason, findings)
    reason = f"The interval {{from:g}}–{{to:g}} is not between depths 0 and {MAX_DEPTH:,}."
    rows = drop(rows, (rows["from"] < 0) | (rows["to"] > MAX_DEPTH), "depth", reason, findings)

    rows = _sorted(rows)
    tangled = _tangled(rows)
    if tangled.any():
        untangled = _share_out(_merge_twins(rows[tangled], findings), findings)
        rows = _sorted(pd.concat([rows[~tangled], untangled]))

    place = rows[[*PLACE, *INTERVAL]]
    stated = np.append(ends.to_numpy(float), np.nan)[hole_codes(place["hole"], ends.index)[0]]
    place = place.assign(above=place.groupby("hole")["to"].shift(), stated=stated)
    gaps = place[place["from"] > place["above"] + TOLERANCE]
    findings.add("gap", describe(gaps, "Gap from {above:g} to {from:g}."), "kept", "note", gaps)
    past = place[place["to"] > place["stated"] + 0.011]
    reason = "The interval {from:g}–{to:g} runs past the hole's end at {stated:g}."
    findings.add("past-end", describe(past, reason), "kept", "error", past)
    return rows


def _sorted(rows: pd.DataFrame) -> pd.DataFrame:
    order = np.argsort(along_holes(hole_codes(rows["hole"])[0], rows["from"]), kind="stable")
    in_order = (np.diff(order) == 1).all()
    return (rows if in_order else rows.iloc[order]).reset_index(drop=True)


def _tangled(rows: pd.DataFrame) -> pd.Series:
    """Which of the sorted rows overlap another."""
    reach = rows.groupby("hole")["to"].cummax().groupby(rows["hole"]).shift()
    overlaps_above = rows["from"] < reach
    return overlaps_above | overlaps_above.shift(-1, fill_value=False)


def _content(rows: pd.DataFrame) -> tuple[list[str], list[str]]:
    """The columns that say something of the ground, and those whose absence makes a row blank."""
    rows = rows.drop(columns=PLACE)
    values, categories = value_columns(rows), category_columns(rows)
    return values + categories, values or categories


def _merge_twins(rows: pd.DataFrame, findings: Findings) -> pd.DataFrame:
    """One row for each from and to. The fullest wins, then the lowest; the rest fill its blanks."""
    content, _ = _content(rows)
    flags = [name for name in rows if name.endswith(CENSORED)]
    rows = _with_reassays(rows, flags)
    others = [name for name in rows if name not in (*content, *PLACE)]
    ranks = rows[content + others].set_axis(range(1, len(content + others) + 1), axis=1)
    ranks[0] = rows[content].isna().sum(axis=1)
    rows = rows.loc[ranks.sort_values(sorted(ranks.columns), kind="stable").index]
    # A blank companion is itself a statement: that the value beside it was detected.
    for flag in flags:
        detected = rows[flag].isna() & rows[flag.removesuffix(CENSORED)].notna()
        rows[flag] = rows[flag].mask(detected, "")
    merged = rows.groupby(INTERVAL, sort=False).transform("first").join(rows[INTERVAL])
    merged[flags] = merged[flags].mask(merged[flags] == "")

    twin = rows.duplicated(INTERVAL)
    differs = (rows[content].notna() & (rows[content] != merged[content])).any(axis=1)
    for clash, reason in (
        (True, "Rows overlap exactly, with different values: {} is used and row {} is not."),
        (False, "Rows overlap exactly, and agree: {} and row {} were merged."),
    ):
        lost = rows[twin & (differs == clash)]
        pairs = zip(name_rows(merged.loc[lost.index], lost), lost["row"], strict=True)
        reasons = [reason.format(*pair) for pair in pairs]
        findings.add("overlap", reasons, "dropped", "error" if clash else "warning", lost)
    return merged.loc[~twin, rows.columns]


def _with_reassays(rows: pd.DataFrame, flags: list[str]) -> pd.DataFrame:
    """A result above range gives way to a twin's measured one that is at least as great."""
    for flag in flags:
        values = rows[flag.removesuffix(CENSORED)]
        measured = (
            values.where(rows[flag].isna()).groupby([rows[c] for c in INTERVAL]).transform("max")
        )
        better = rows[flag].str.startswith(">") & (measured >= values)
        rows = rows.assign(
            **{values.name: values.mask(better, measured), flag: rows[flag].mask(better)}
        )
    return rows


def with_ground_of(rows: pd.DataFrame, other: pd.DataFrame) -> pd.DataFrame:
    """Checked `rows`, plus a blank one for each piece of `other` that they do not cover."""
    covered = Overlay.of(other, rows).mean(np.ones(len(rows)))[1]
    extra = other.loc[covered < other["to"] - other["from"] - TOLERANCE, [*PLACE, *INTERVAL]]
    if extra.empty:
        return rows
    return _sorted(_divide(pd.concat([rows, extra], ignore_index=True))[0])


def _share_out(rows: pd.DataFrame, findings: Findings) -> pd.DataFrame:
    """Give shared ground to one row: one with values before a blank, then the shorter, then the
    upper."""
    blank = rows[_content(rows)[1]].isna().all(axis=1)
    rows = rows.iloc[np.lexsort((rows["from"], (rows["to"] - rows["from"]).round(6), blank))]
    pieces, survives, rival = _divide(rows)
    for kept in (True, False):
        losing = (rival >= 0) & (survives == kept)
        losers, winners = rows[losing], rows.iloc[rival[losing]]
        reasons = [
            f"{loser} overlaps {name} {span}, which keeps the ground that they share."
            for loser, name, span in zip(
                describe(losers, "Row {row} ({from:g}–{to:g})"),
                name_rows(winners, losers),
                describe(winners, "({from:g}–{to:g})"),
                strict=True,
            )
        ]
        findings.add("overlap", reasons, "changed" if kept else "dropped", "error", losers)
    return pieces


def _divide(rows: pd.DataFrame) -> tuple[pd.DataFrame, NDArray[np.bool_], Indices]:
    """The pieces left when earlier rows keep shared ground, the rows with any, and rivals."""
    hole = hole_codes(rows["hole"])[0]
    ends = [along_holes(hole, rows[end].to_numpy()) for end in ("from", "to")]
    cuts = np.unique(ends)
    first, stop = np.searchsorted(cuts, ends)
    owner, rival = _claim(first, stop, len(cuts))

    changes = np.flatnonzero(np.diff(owner, prepend=-1))
    top, bottom = changes[:-1], changes[1:]
    top, bottom = top[owner[top] >= 0], bottom[owner[top] >= 0]
    pieces = rows.iloc[owner[top]].assign(**{"from": cuts.imag[top], "to": cuts.imag[bottom]})

    return pieces, np.isin(np.arange(len(rows)), owner), rival


def _claim(first: Indices, stop: Indices, pieces: int) -> tuple[Indices, Indices]:
    """Let each row in turn claim what is left of its pieces.

    Returns each piece's owner, and for each row one that got there before it; -1 for none.
    """
    owner, rival = [-1] * pieces, [-1] * len(first)
    skip_to = list(range(1, pieces + 1))
    for row, (piece, end) in enumerate(zip(first.tolist(), stop.tolist(), strict=True)):
        while piece < end:
            if owner[piece] < 0:
                owner[piece] = row
            else:
                rival[row] = owner[piece]
            following = skip_to[piece]
            skip_to[piece] = max(following, end)
            piece = following
    return np.array(owner), np.array(rival)
