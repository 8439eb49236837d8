"""Ids and codes that differ only in case or spaces."""

from collections.abc import Mapping, Sequence

import pandas as pd

from gossan.arrays import XYZ
from gossan.columns.labels import spelling_key, usual_spellings
from gossan.findings import Findings


def unify_holes(
    collars: pd.DataFrame, tables: Sequence[pd.DataFrame], findings: Findings
) -> list[pd.DataFrame]:
    """`tables` with each hole spelt as the collar table spells it."""
    usual = usual_spellings(pd.concat([table["hole"] for table in tables]))
    usual |= usual_spellings(collars["hole"])
    # `DH1 1` and `DH11` collared at different places are two holes that merely look alike.
    sites = collars.assign(hole=collars["hole"].str.strip()).drop_duplicates(["hole"])
    sites = sites.assign(key=sites["hole"].map(spelling_key)).drop_duplicates(["key", *XYZ])
    alike = sites[sites.duplicated("key", keep=False)]
    reason = "Another collar's id differs only in case or spaces; they are kept as separate holes."
    findings.add("spelling", reason, "kept", "warning", alike)
    for key in alike["key"].unique():
        del usual[key]
    return [respell(table, "hole", usual, findings) for table in tables]


def respell(
    rows: pd.DataFrame, column: str, usual: Mapping[str, str], findings: Findings
) -> pd.DataFrame:
    """`rows` with the usual spellings, and a finding at the first use of each other one."""
    changes = {
        label: spelling
        for label in rows[column].dropna().unique()
        if (spelling := usual.get(spelling_key(label), label.strip())) != label
    }
    if not changes:
        return rows
    odd = rows[column].isin(changes)
    counts = rows.loc[odd, column].value_counts()
    first = rows[odd].drop_duplicates(column)
    reasons = [
        f"{column} '{label}' differs only in case or spaces from '{changes[label]}', "
        f"and was read as that in {counts[label]:,} row(s)."
        for label in first[column]
    ]
    findings.add("spelling", reasons, "changed", "warning", first)
    return rows.assign(**{column: rows[column].mask(odd, rows.loc[odd, column].map(changes))})
