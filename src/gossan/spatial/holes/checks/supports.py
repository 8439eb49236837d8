"""One element on two sets of intervals: raw assays beside their composites, or gold by the metre
beside a multi-element table that has gold too. The raw assays keep the ground."""

import re
from collections.abc import Callable, Mapping
from itertools import permutations

import numpy as np
import pandas as pd

from gossan.columns.assays import CENSORED
from gossan.columns.chemistry import analyte, conversion, is_partial
from gossan.columns.vocabulary import spaced_words
from gossan.findings import Findings
from gossan.spatial.holes.checks.intervals import check_intervals
from gossan.spatial.holes.checks.rows import PLACE, drop
from gossan.spatial.holes.database import INTERVAL, value_columns
from gossan.spatial.holes.intervals import TOLERANCE, Overlay

AGREEMENT = 0.02
"""The share by which a rounded composite may differ from the mean of its samples."""

SAME_GRADE = 1.5
"""Two laboratory assays of the same ground average within this factor."""

_GIVES_WAY = "The row is a composite, and its ground has samples of its own."


def raw_assays_first(
    tables: Mapping[str, pd.DataFrame],
    marked_as_composites: Callable[[pd.DataFrame], pd.Series],
    wanted: str | None,
    findings: Findings,
) -> dict[str, pd.DataFrame]:
    """The unchecked tables, less the composites that would compete with raw assays.

    The table that the user `wanted` gives way to none.
    """
    tables = {
        name: _without_marked(rows, marked_as_composites(rows), findings)
        for name, rows in tables.items()
    }
    for raw, other in permutations(list(tables), 2):
        if raw not in tables or other not in tables:
            continue
        if (
            is_partial(raw)
            or is_partial(other)
            or (wanted and wanted.casefold() in other.casefold())
        ):
            continue
        shared = _shared_elements(tables[raw], tables[other])
        if shared and _gives_way(other, tables[other], raw, tables[raw], shared):
            tables[raw], tables[other] = _handed_over(tables[raw], tables[other], shared, findings)
            if tables[other].empty:
                del tables[other]
    return tables


def split_by_support(tables: Mapping[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    """A table whose elements were assayed on different intervals becomes one for each set, called
    `TABLE: HEADER`. Otherwise its rows would be taken for overlaps."""
    split: dict[str, pd.DataFrame] = {}
    for name, rows in tables.items():
        _, *others = _elements_by_support(rows) or [[]]
        parts = {}
        for headers in others:
            columns = [c for c in rows if c.removesuffix(CENSORED) in headers]
            part = rows[[*PLACE, *INTERVAL, *columns]].dropna(subset=headers, how="all")
            rows = rows.drop(columns=columns)
            is_left_blank = rows[list(_assays(rows).values())].isna().all(axis=1)
            rows = rows[~(rows.index.isin(part.index) & is_left_blank)]
            parts[f"{name}: {headers[0]}"] = part
        split |= {name: rows} | parts
    return split


def _elements_by_support(rows: pd.DataFrame) -> list[list[str]]:
    """The assay columns, in sets that each share their intervals."""
    counts = rows[list(filter(analyte, value_columns(rows.drop(columns=PLACE))))].count()
    counts = counts[counts > 0].sort_values(ascending=False, kind="stable")
    if len(counts) < 2 or counts.iat[0] == len(rows):
        return [list(counts.index)]
    sets: list[list[str]] = []
    fullest: list[pd.DataFrame] = []
    for header in counts.index:
        for headers, checked in zip(sets, fullest, strict=True):
            apart = rows.loc[rows[header].notna() & rows[headers[0]].isna(), INTERVAL].dropna()
            if 2 * len(apart) < counts[header] or _share_across(apart, checked) < 0.5:
                headers.append(header)
                break
        else:
            sets.append([header])
            fullest.append(_checked(rows, [header]))
    # Another column of one element is a re-assay or a resplit, and stays with the first.
    first = {_species(header) for header in sets[0]}
    again = [headers for headers in sets[1:] if {*map(_species, headers)} <= first]
    return [headers for headers in sets if headers not in again]


def _species(header: str) -> str | None:
    return found.species if (found := analyte(header)) else None


def _share_across(spans: pd.DataFrame, checked: pd.DataFrame) -> float:
    """The share of the spans that overlap a row of `checked` without being its very interval."""
    overlapping = (Overlay.of(spans, checked).mean(np.ones(len(checked)))[1] > TOLERANCE).sum()
    return float(overlapping - len(spans.round(6).merge(checked[INTERVAL]))) / len(spans)


def _assays(rows: pd.DataFrame) -> dict[str, str]:
    """Each species that a table has, with its first column."""
    headers = [h for h in value_columns(rows.drop(columns=PLACE)) if not is_partial(h)]
    return {found.species: header for header in reversed(headers) if (found := analyte(header))}


def _shared_elements(raw: pd.DataFrame, other: pd.DataFrame) -> dict[str, str]:
    """The columns of `other` that `raw` has too, in some of the same holes, with their twins."""
    in_raw, in_other = _assays(raw), _assays(other)
    shared = {header: in_raw[species] for species, header in in_other.items() if species in in_raw}
    return shared if shared and {*raw["hole"].unique()} & {*other["hole"].unique()} else {}


def _checked(rows: pd.DataFrame, headers: list[str]) -> pd.DataFrame:
    measured = rows[[*PLACE, *INTERVAL, *headers]].dropna(subset=headers, how="all")
    return check_intervals(measured, pd.Series(dtype=float), Findings())


def _usual_length(rows: pd.DataFrame) -> float:
    return float((rows["to"] - rows["from"]).median())


def _is_named_composite(name: str, rows: pd.DataFrame) -> bool:
    in_name = any(re.fullmatch(r"\d*m?comp(s|osit\w*)?\d*m?", w) for w in spaced_words(name))
    return in_name or any(f"{header}_length" in rows for header in _assays(rows).values())


def _is_mean_of(rows: pd.DataFrame, header: str, source: pd.DataFrame, its_header: str) -> bool:
    """Whether the rows' values are the length-weighted means of the source's."""
    means = Overlay.of(rows, source).mean(source[its_header].to_numpy())[0]
    values = rows[header].to_numpy() * (conversion(header, its_header) or 1)
    both = ~np.isnan(means + values)
    close = np.isclose(values, means, AGREEMENT, AGREEMENT * np.abs(source[its_header]).median())
    return bool(both.any() and close[both].mean() > 0.95)


def _gives_way(
    name: str, rows: pd.DataFrame, raw_name: str, raw: pd.DataFrame, shared: Mapping[str, str]
) -> bool:
    is_named, raw_is_named = _is_named_composite(name, rows), _is_named_composite(raw_name, raw)
    if is_named != raw_is_named:
        return is_named
    header, raw_header = next(iter(shared.items()))
    has_other_elements = len(_assays(rows)) > len(shared)
    rows, raw = _checked(rows, [header]), _checked(raw, [raw_header])
    covered = Overlay.of(rows, raw).mean(np.ones(len(raw)))[1] > TOLERANCE
    same_intervals = len(rows[INTERVAL].merge(raw[INTERVAL]))
    if same_intervals == covered.sum():
        return False
    if _is_mean_of(rows, header, raw, raw_header):
        # Pieces of samples are each the other's mean, and then the whole samples are the raw ones.
        is_mutual = _is_mean_of(raw, raw_header, rows, header)
        return not is_mutual or len(rows) >= len(raw)
    is_coarser = _usual_length(rows[covered]) > 1.2 * _usual_length(raw)
    if not (has_other_elements and is_coarser) or _is_mean_of(raw, raw_header, rows, header):
        return False
    # A visual estimate or a field reading of the same element is no raw assay.
    means = Overlay.of(rows, raw).mean(raw[raw_header].to_numpy())[0][covered]
    own_mean = rows[header][covered].mean() * (conversion(header, raw_header) or 1)
    return bool(own_mean / SAME_GRADE < means.mean() < own_mean * SAME_GRADE)


def _is_covered(rows: pd.DataFrame, raw: pd.DataFrame) -> pd.Series:
    """Which rows lose their ground to the checked `raw`. A long composite that was only partly
    split again keeps the rest."""
    spans = rows[INTERVAL].dropna()
    overlay = Overlay.of(spans, raw)
    covered, length = overlay.mean(np.ones(len(raw)))[1], spans["to"] - spans["from"]
    raw_length = overlay.mean((raw["to"] - raw["from"]).to_numpy())[0]
    loses = (covered > length - 1e-3) | ((covered > 1e-3) & (length <= raw_length))
    return loses.reindex(rows.index, fill_value=False)


def _without_marked(rows: pd.DataFrame, marked: pd.Series, findings: Findings) -> pd.DataFrame:
    headers = list(_assays(rows).values())
    if not marked.any() or not headers:
        return rows
    # A composite may be the only source of some element, and then stays.
    loses = marked.copy()
    for header in headers:
        loses &= rows[header].isna() | _is_covered(rows, _checked(rows[~marked], [header]))
    return drop(rows, loses, "composite", _GIVES_WAY, findings, "note")


def _handed_over(
    raw: pd.DataFrame, other: pd.DataFrame, shared: Mapping[str, str], findings: Findings
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """`raw` with the shared elements for the ground that only `other` has; and the rest of
    `other`."""
    checked = _checked(raw, list(shared.values()))
    header, raw_header = next(iter(shared.items()))
    loses = _is_covered(other, checked)
    if _is_mean_of(other.dropna(subset=INTERVAL), header, checked, raw_header):
        # A composite holds no more than its samples do, even where they have gaps.
        spans = other[INTERVAL].dropna()
        touches = Overlay.of(spans, checked).mean(np.ones(len(checked)))[1] > 1e-3
        loses |= pd.Series(touches, spans.index).reindex(other.index, fill_value=False)
    columns = [name for header in shared for name in (header, header + CENSORED) if name in other]
    kept = other.loc[~loses, [*PLACE, *INTERVAL, *columns]].dropna(subset=list(shared), how="all")
    raw = pd.concat([raw, kept], ignore_index=True) if len(kept) else raw
    if len(_assays(other)) == len(shared):
        findings.add("composite", _GIVES_WAY, "dropped", "note", other[loses])
        return raw, other[:0]
    reason = (
        f"{', '.join(shared)} here is on longer intervals than in {raw['file'].iat[0]}, and is "
        "used only where that has none."
    )
    findings.add("composite", reason, "changed", "note", file=other["file"].iat[0])
    return raw, other.drop(columns=columns)
