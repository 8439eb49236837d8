"""Several interval tables: joining those that are parts of one, and keeping the rest apart."""

from collections.abc import Mapping
from pathlib import PurePosixPath

import pandas as pd

from gossan.arrays import XYZ
from gossan.columns.assays import CENSORED
from gossan.columns.cells import labels
from gossan.columns.chemistry import analyte, is_partial, qualifiers
from gossan.columns.roles import key
from gossan.spatial.holes.checks.links import refuse_rivals
from gossan.spatial.holes.checks.rows import PLACE
from gossan.spatial.holes.database import INTERVAL, category_columns, value_columns


def join_alike(tables: Mapping[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    """Stack tables that hold the same things for different ground, as yearly exports do."""
    groups: dict[str, list[pd.DataFrame]] = {}
    for name, rows in tables.items():
        home = next((n for n, parts in groups.items() if _continues(parts[0], rows)), None)
        if home is None:
            groups[name] = [rows]
            continue
        spelt = {_meaning(header): header for part in groups[home] for header in part}
        renamed = rows.rename(columns=lambda header: spelt.get(_meaning(header), header))  # noqa: B023
        parts = [*groups.pop(home), rows if renamed.columns.has_duplicates else renamed]
        groups[f"{home} + {name}"] = parts
    for parts in groups.values():
        refuse_rivals(parts, INTERVAL)
    return {name: _stack(parts) for name, parts in groups.items()}


def _meaning(header: str) -> object:
    """What headers share when they differ only in spelling, as `Cu_pct` and `CU %` do."""
    stem = header.removesuffix(CENSORED)
    found = analyte(stem)
    return (found, qualifiers(stem)) if found else key(stem), stem == header


def _continues(first: pd.DataFrame, second: pd.DataFrame) -> bool:
    frames = [rows.drop(columns=PLACE) for rows in (first, second)]
    # Gossan's own pseudo-logs, at two scales.
    if all("scale" in rows for rows in frames) and {*first["scale"]} != {*second["scale"]}:
        return False
    valued = all(map(value_columns, frames))
    in_first, in_second = (
        {*map(_subject, value_columns(f) or category_columns(f))} for f in frames
    )
    if not in_first & in_second or valued != any(map(value_columns, frames)):
        return False
    smaller, larger = sorted(frames, key=len)
    if _covered(smaller, larger) < 0.5:
        return valued or 2 * len(in_first & in_second) >= min(len(in_first), len(in_second))
    if not valued:
        # On the same ground, a `Code` of rock and a `Code` of alteration are different things.
        return in_first == in_second and _same_labels(*frames)
    # A second export of the same columns, or a few samples assayed again.
    same_columns = {*map(_meaning, value_columns(first))} == {*map(_meaning, value_columns(second))}
    again = len(smaller.merge(larger[INTERVAL].drop_duplicates())) > len(smaller) / 2
    flags = [name for name in larger if name.endswith(CENSORED)]
    above = larger[flags].apply(lambda column: column.str.startswith(">")).any(axis=1)
    return same_columns or (
        again and len(smaller.merge(larger.loc[above, INTERVAL])) > len(smaller) / 2
    )


def _subject(header: str) -> object:
    return (found.element, is_partial(header)) if (found := analyte(header)) else key(header)


def _covered(rows: pd.DataFrame, other: pd.DataFrame) -> float:
    """The share of `rows` whose middle lies in an interval of `other`. Neither is checked yet."""
    spans = other[INTERVAL].dropna().sort_values("from")
    middles = rows[["hole"]].assign(middle=(rows["from"] + rows["to"]) / 2).dropna()
    found = pd.merge_asof(
        middles.sort_values("middle"), spans, left_on="middle", right_on="from", by="hole"
    )
    return float((found["middle"] < found["to"]).mean()) if len(found) else 0.0


def _same_labels(first: pd.DataFrame, second: pd.DataFrame) -> bool:
    in_first, in_second = (
        {*rows[category_columns(rows)].stack().dropna()} for rows in (first, second)
    )
    return 2 * len(in_first & in_second) >= min(len(in_first), len(in_second))


def _stack(parts: list[pd.DataFrame]) -> pd.DataFrame:
    if len(parts) == 1:
        return parts[0]
    rows = pd.concat(parts, ignore_index=True)
    mixed = rows.select_dtypes(object, exclude="str")
    return rows.assign(**{name: labels(mixed[name]) for name in mixed})


def distinct_columns(tables: Mapping[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    """The tables with each column name used once; a repeat gains its table's name."""
    taken = {*PLACE, *INTERVAL, *XYZ}
    renamed = {}
    for name, rows in tables.items():
        headers = [header for header in rows if header not in (*PLACE, *INTERVAL)]
        stem = name.rpartition("[")[2].rstrip("]") if "[" in name else PurePosixPath(name).stem
        names: dict[str, str] = {}
        for header in headers:
            base = header.removesuffix(CENSORED)
            if base in names:
                names[header] = names[base] + CENSORED
            else:
                names[header] = f"{header} ({stem})" if header in taken else header
        taken.update(names.values())
        renamed[name] = rows.rename(columns=names)
    return renamed
