"""Part of a database: the holes and the core that meet a condition."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from fnmatch import fnmatchcase

import numpy as np
import pandas as pd

from gossan.arrays import Floats
from gossan.columns.expressions.conditions import parse_condition
from gossan.columns.expressions.expression import Expression
from gossan.columns.expressions.operations import Value, is_text
from gossan.columns.labels import natural_order, spelling_key
from gossan.errors import InputError, SettingsError
from gossan.findings import Findings
from gossan.spatial.holes.database import INTERVAL, Holes
from gossan.spatial.holes.intervals import (
    TOLERANCE,
    Overlay,
    cut_at_every_edge,
    cut_up,
    from_collars,
    join_touching,
    uncovered,
)
from gossan.spatial.holes.named_columns import NamedColumn, columns_of

LABELS_SHOWN = 12
MOST_PIECES = 1_000_000
"""Of core without samples, when a condition asks where it is."""


def without_holes(holes: Holes, patterns: Collection[str]) -> Holes:
    """Each pattern is a hole's name in any case, in which * stands for anything."""
    if not patterns:
        return holes
    # A hole whose rows were all faulty is only in the findings.
    known = {*holes.ends.index, *holes.findings.to_frame()["hole"]} - {""}
    keys = {name: spelling_key(name) for name in known}
    names: set[str] = set()
    for pattern in map(str, patterns):
        wanted = spelling_key(pattern).replace("[", "[[]")
        matches = {pattern} & known or {n for n, key in keys.items() if fnmatchcase(key, wanted)}
        if not matches:
            raise SettingsError(f"There is no hole '{pattern}' to exclude. {_examples(known)}")
        names |= matches
    cause = "--exclude-holes"
    kept = _without(holes, names, cause)
    _refuse_emptied(holes, kept, f"{cause} {','.join(map(str, patterns))} leaves nothing.")
    _count(holes, kept, cause)
    return kept


def meeting(holes: Holes, where: str) -> Holes:
    """The core where the condition is true. The rest is of unknown grade and rock."""
    condition, cause = parse_condition(where), f'--where "{where}"'
    columns = columns_of(condition, holes)
    is_by_hole = all(column.varies_by == "hole" for column in columns.values())
    pieces = from_collars(holes.ends) if is_by_hole else _pieces(holes, columns.values())
    inputs = {name: _compared(column, pieces, holes) for name, column in columns.items()}
    absent = _absent_labels(condition, columns, inputs, holes)
    truth = condition.evaluate(inputs, len(pieces))
    pieces = pieces.assign(is_kept=truth == 1)

    names = holes.ends.index.difference(pieces.loc[pieces["is_kept"], "hole"])
    kept = _without(holes, names, cause)
    if not is_by_hole:
        runs = join_touching(pieces[~pieces["hole"].isin(names)], "is_kept")
        kept = _without_core(kept, runs.loc[~runs["is_kept"], INTERVAL], cause)
    _refuse_emptied(holes, kept, " ".join([f"{cause} keeps nothing.", *absent]))
    _count(holes, kept, cause, pieces, truth)
    for reason in absent:
        kept.findings.add("selection", reason, "kept", "warning")
    return kept


def _pieces(holes: Holes, columns: Collection[NamedColumn]) -> pd.DataFrame:
    """Whole holes, cut wherever any of the columns may change.

    A sample has one position, its middle. Other core is placed in pieces as long as a sample.
    """
    whole = from_collars(holes.ends[holes.ends > 0])
    names = dict.fromkeys(column.table for column in columns if column.varies_by == "row")
    tables = [holes.tables[name][INTERVAL] for name in names]
    if any(column.varies_by == "position" for column in columns):
        samples = holes.assays[INTERVAL] if holes.tables else whole[:0]
        usual = float((samples["to"] - samples["from"]).median()) if len(samples) else 1.0
        length = max(usual, whole["to"].sum() / MOST_PIECES)
        tables += [samples, cut_up(uncovered(whole, samples), length)]
    return cut_at_every_edge([whole, *tables])


def _compared(column: NamedColumn, pieces: pd.DataFrame, holes: Holes) -> Value:
    """A result above range is more than its limit, though it stands as the limit."""
    values, is_above = column.on(pieces, holes), column.censored(pieces, holes)[1]
    return np.where(is_above, values * (1 + 1e-9), values) if is_above.any() else values


def _absent_labels(
    condition: Expression,
    columns: Mapping[str, NamedColumn],
    inputs: Mapping[str, Value],
    holes: Holes,
) -> list[str]:
    """A sentence for each label that its column never has. An unknown hole is an error."""
    labels = {name: {*pd.unique(values)} for name, values in inputs.items() if is_text(values)}
    keys = {name: set(map(spelling_key, found)) for name, found in labels.items()}
    hole_keys = set(map(spelling_key, [*holes.ends.index, *holes.findings.to_frame()["hole"]]))
    sentences = []
    for name, label in condition.labels_sought():
        header = columns[name].header
        if header == "hole" and spelling_key(label) not in hole_keys:
            raise SettingsError(f"There is no hole '{label}'. {_examples(labels[name])}")
        if header != "hole" and name in labels and label and spelling_key(label) not in keys[name]:
            sentences.append(f"{header} is never '{label}'. {_examples(labels[name])}")
    return sentences


def _examples(labels: Collection[str]) -> str:
    ordered = natural_order(filter(None, labels))
    more = f" and {len(ordered) - LABELS_SHOWN:,} more" if len(ordered) > LABELS_SHOWN else ""
    return f"Found: {', '.join(ordered[:LABELS_SHOWN]) or 'none'}{more}."


def _without(holes: Holes, names: Collection[str], cause: str) -> Holes:
    """With no trace of these holes, but for a finding each in place of those that they had."""

    def others(table: pd.DataFrame) -> pd.DataFrame:
        return table[~table["hole"].isin(names)].reset_index(drop=True) if len(table) else table

    findings = Findings()
    for (check, action, severity), rows in others(holes.findings.to_frame()).groupby(
        ["check", "action", "severity"], sort=False
    ):
        findings.add(check, rows["reason"], action, severity, rows)
    gone = pd.DataFrame({"hole": natural_order(names)})
    findings.add("left_out", f"The hole was left out by {cause}.", "dropped", "note", gone)
    return replace(
        holes.without(names),
        collars=others(holes.collars),
        surveys=others(holes.surveys),
        points=others(holes.points),
        listed=others(holes.listed),
        no_result=others(holes.no_result),
        left_out=others(holes.left_out),
        findings=findings,
    )


def _without_core(holes: Holes, removed: pd.DataFrame, cause: str) -> Holes:
    """Rows are cut where `removed` starts and ends. A hole ends where the last of its core does."""
    removed = removed.reset_index(drop=True)
    lengths = (removed["to"] - removed["from"]).groupby(removed["hole"], sort=False).sum()
    reasons = [f"{_length(length, holes)} of core was left out by {cause}." for length in lengths]
    holes.findings.add("left_out", reasons, "dropped", "note", lengths.index.to_frame())

    is_last = removed["to"] > holes.ends.reindex(removed["hole"]).to_numpy() - TOLERANCE
    new_ends = removed[is_last].set_index("hole")["from"].reindex(holes.collars["hole"]).to_numpy()
    ends = holes.collars["end"].mask(new_ends < holes.collars["end"], new_ends)
    left_out = pd.concat([holes.left_out, removed[~is_last]])
    return replace(
        holes,
        collars=holes.collars.assign(end=ends),
        tables={name: _clipped(table, removed) for name, table in holes.tables.items()},
        listed=_not_within(holes.listed, removed),
        no_result=_not_within(holes.no_result, removed),
        left_out=uncovered(left_out, removed[:0]),
    )


def _clipped(table: pd.DataFrame, removed: pd.DataFrame) -> pd.DataFrame:
    pieces = uncovered(table, removed)
    content = table.drop(columns=INTERVAL).iloc[Overlay.of(pieces, table).longest()]
    return pd.concat([pieces, content.reset_index(drop=True)], axis=1)[table.columns]


def _not_within(rows: pd.DataFrame, removed: pd.DataFrame) -> pd.DataFrame:
    """The rows may be faulty, and may overlap."""
    if rows.empty:
        return rows
    sound = rows[rows["to"] > rows["from"]]
    lost = Overlay.of(sound, removed).mean(np.ones(len(removed)))[1]
    is_within = lost > sound["to"] - sound["from"] - TOLERANCE
    return rows.drop(sound.index[is_within]).reset_index(drop=True)


def _refuse_emptied(before: Holes, after: Holes, message: str) -> None:
    if after.ends.empty or (before.tables and after.assays.empty):
        raise InputError(message)


def _count(
    before: Holes,
    after: Holes,
    cause: str,
    pieces: pd.DataFrame | None = None,
    truth: Floats | None = None,
) -> None:
    """Add a finding to `after` that sums up what was left out."""
    counts = [f"{len(before.ends) - len(after.ends):,} of {len(before.ends):,} holes"]
    if before.tables:
        samples = len(before.assays)
        kept = len(np.unique(Overlay.of(after.assays, before.assays).longest()))
        counts.append(f"{samples - kept:,} of {samples:,} samples")
    reason = f"{cause} left out {' and '.join(counts)}"
    if pieces is not None and truth is not None:
        lengths = pieces["to"] - pieces["from"]
        reason += f": {_length(lengths[truth != 1].sum(), before)} of core, which counts as unknown"
        if blank := lengths[np.isnan(truth)].sum():
            reason += (
                f". In {_length(blank, before)} of it a value was blank; "
                '"or blank(COLUMN)" would keep that'
            )
    after.findings.add("selection", f"{reason}.", "dropped", "note")


def _length(length: float, holes: Holes) -> str:
    return f"{round(length, 1):,.10g} {holes.depth_unit or 'm'}"
