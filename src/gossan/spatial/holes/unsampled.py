"""Core that was drilled but never assayed."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from gossan.columns.assays import CENSORED, is_concentration, matching_headers
from gossan.columns.labels import names_lost_core
from gossan.spatial.holes.database import INTERVAL, Holes, category_columns
from gossan.spatial.holes.intervals import TOLERANCE, in_order_down_holes, uncovered


def background_grade(values: pd.Series) -> float:
    """A grade that stands for barren rock: the lowest result, or a hundredth of the median if
    less."""
    return float(f"{max(min(values.min(), values.median() / 100), 0):.2g}")


def never_sampled(holes: Holes, with_unassayed_holes: bool = False) -> pd.DataFrame:
    """hole, from, to of the core that someone saw and chose not to assay.

    It is not core that was lost, or sampled with no result. By default it is not a hole with no
    assay at all either, since that may be waiting for the laboratory.
    """
    assayed = _assayed(holes)
    gaps = _between(assayed, holes)
    if not with_unassayed_holes:
        gaps = gaps[gaps["hole"].isin(assayed["hole"])]
    return uncovered(gaps, of_unknown_grade(holes))


def unassayed_holes(holes: Holes) -> list[str]:
    """The holes that have a length, and no assay of any element."""
    return list(holes.ends.index[holes.ends > 0].difference(_assayed(holes)["hole"], sort=False))


def of_unknown_grade(holes: Holes, variable: str | None = None) -> pd.DataFrame:
    """hole, from, to of core that was lost or left out, and of samples with no result for
    `variable`, or for any."""
    rows = holes.no_result
    if variable is not None:
        headers = [h for h in rows["variable"].unique() if not h or matching_headers(h, [variable])]
        rows = rows[rows["variable"].isin(headers)]
    if len(holes.left_out):
        rows = pd.concat([rows, holes.left_out])
    if holes.rock is None:
        return rows[INTERVAL]
    log = holes.labelled(holes.rock)
    lost = [code for code in log[holes.rock].dropna().unique() if names_lost_core(code)]
    return pd.concat([rows[INTERVAL], log.loc[log[holes.rock].isin(lost), INTERVAL]])


def _assayed(holes: Holes) -> pd.DataFrame:
    elements = list(filter(is_concentration, holes.variables)) or holes.variables
    samples = holes.on_support_of(elements).desurvey()
    return samples.dropna(subset=elements, how="all")[INTERVAL]


def whole_holes(holes: Holes) -> pd.DataFrame:
    """hole, from, to of the assay table's intervals and of all the ground between and beyond
    them."""
    return in_order_down_holes(
        pd.concat([holes.assays[INTERVAL], _between(holes.assays[INTERVAL], holes)])
    )


def _between(assayed: pd.DataFrame, holes: Holes) -> pd.DataFrame:
    ends = holes.ends.rename_axis("hole").reset_index(name="from").assign(to=np.nan)
    rows = in_order_down_holes(pd.concat([assayed, ends], ignore_index=True))
    gaps = rows.assign(
        **{"from": rows.groupby("hole")["to"].shift(fill_value=0.0), "to": rows["from"]}
    )
    return gaps[gaps["to"] - gaps["from"] > TOLERANCE].reset_index(drop=True)


def with_only(
    holes: Holes, variables: list[str], barren: pd.DataFrame, background: Mapping[str, float]
) -> Holes:
    """The holes with just these variables, and `background` grades in the `barren` intervals.

    An element that was left out of an assayed sample stays missing, and so does one that a hole
    was never assayed for.
    """
    samples = holes.on_support_of(variables).desurvey().dropna(subset=variables, how="all")
    flags = [name + CENSORED for name in variables if name + CENSORED in samples]
    samples = samples[[*INTERVAL, *variables, *flags]].reset_index(drop=True)
    tables = {"graded": samples}
    if background:
        barren, assayed = barren.copy(), _assayed(holes)["hole"].unique()
        for name, grade in background.items():
            measured_holes = samples.loc[samples[name].notna(), "hole"].unique()
            # A hole with no assays at all is barren of what most holes are assayed for.
            skipped = ~barren["hole"].isin(assayed) & (2 * len(measured_holes) >= len(assayed))
            barren[name] = np.where(barren["hole"].isin(measured_holes) | skipped, grade, np.nan)
        # A measurement that is no assay, such as density, may lie in that ground and is kept apart.
        graded = [name for name in samples if name.removesuffix(CENSORED) in background]
        assays = samples.dropna(subset=list(background), how="all")[[*INTERVAL, *graded]]
        tables = {
            "graded": in_order_down_holes(pd.concat([assays, barren], ignore_index=True)),
            "measured": samples.drop(columns=graded),
        }
    tables |= {
        f"labels of {name}": table[[*INTERVAL, *category_columns(table)]]
        for name, table in holes.tables.items()
    }
    return replace(holes, tables=tables, support=None)
