"""Core that was drilled but never assayed."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from gossan.columns.assays import is_concentration
from gossan.columns.labels import hole_codes
from gossan.spatial.holes import INTERVAL, Holes, category_columns, value_columns
from gossan.spatial.intervals import TOLERANCE


def background_grade(values: pd.Series) -> float:
    """A grade that stands for barren rock: the lowest result, or a hundredth of the median if
    less."""
    return float(f"{max(min(values.min(), values.median() / 100), 0):.2g}")


def never_assayed(holes: Holes) -> pd.DataFrame:
    """hole, from, to of the ground, from each collar to its hole's end, with no assay of any
    element."""
    samples = holes.desurvey()
    elements = [name for name in value_columns(samples) if is_concentration(name)]
    assayed = samples.dropna(subset=elements or value_columns(samples), how="all")[INTERVAL]
    return _between(assayed, holes)


def whole_holes(holes: Holes) -> pd.DataFrame:
    """hole, from, to of the assay table's intervals and of all the ground between and beyond
    them."""
    return _in_order(pd.concat([holes.assays[INTERVAL], _between(holes.assays[INTERVAL], holes)]))


def _between(assayed: pd.DataFrame, holes: Holes) -> pd.DataFrame:
    ends = holes.ends.rename_axis("hole").reset_index(name="from").assign(to=np.nan)
    rows = _in_order(pd.concat([assayed, ends], ignore_index=True))
    gaps = rows.assign(
        **{"from": rows.groupby("hole")["to"].shift(fill_value=0.0), "to": rows["from"]}
    )
    return gaps[gaps["to"] - gaps["from"] > TOLERANCE].reset_index(drop=True)


def with_only(holes: Holes, variables: list[str], background: Mapping[str, float]) -> Holes:
    """The holes with just these variables, and `background` grades wherever nothing was assayed.

    An element that was left out of an assayed sample stays missing, and so does one that a hole
    was never assayed for.
    """
    samples = holes.desurvey()[[*INTERVAL, *variables]].dropna(subset=variables, how="all")
    if background:
        barren, assayed = never_assayed(holes), _assayed_holes(holes)
        for name, grade in background.items():
            own = samples.loc[samples[name].notna(), "hole"].unique()
            # A hole with no assays at all is barren of what most holes are assayed for.
            skipped = ~barren["hole"].isin(assayed) & (2 * len(own) >= len(assayed))
            barren[name] = np.where(barren["hole"].isin(own) | skipped, grade, np.nan)
        # A measurement that is no assay, such as density, may lie in that ground and is kept apart.
        assays = samples.dropna(subset=list(background), how="all")[[*INTERVAL, *background]]
        graded = _in_order(pd.concat([assays, barren], ignore_index=True))
        tables = {"graded": graded, "measured": samples.drop(columns=list(background))}
    else:
        tables = {"graded": samples.reset_index(drop=True)}
    tables |= {
        f"labels of {name}": table[[*INTERVAL, *category_columns(table)]]
        for name, table in holes.tables.items()
    }
    return replace(holes, tables=tables)


def _assayed_holes(holes: Holes) -> np.ndarray:
    assays = holes.assays
    return np.asarray(assays.dropna(subset=value_columns(assays), how="all")["hole"].unique())


def _in_order(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.iloc[np.lexsort((rows["from"], hole_codes(rows["hole"])[0]))].reset_index(drop=True)
