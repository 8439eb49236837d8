"""What a drilling programme found: its intercepts, and the holes that have none."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gossan.models.grades.intercepts import (
    InterceptRules,
    assay_progress,
    graded_intercepts,
    included_intervals,
)
from gossan.models.grades.true_widths import host_solids, true_widths
from gossan.spatial.holes.collars import collar_details
from gossan.spatial.holes.database import Holes
from gossan.spatial.holes.passes import NORMAL
from gossan.spatial.meshes import Mesh

BARREN = "No significant intercept"
INCOMPLETE = "Assays incomplete"
AWAITED = "Awaiting assays"
UNASSAYED = "No assays"


@dataclass(frozen=True)
class DrillResults:
    """Each table has its holes' collar details.

    Attributes
    ----------
    intercepts, included
        With `true_width` and `solid` if there were solids. In `included`, `intercept` is the row
        of `intercepts` that holds the interval.
    empty_holes
        The holes with no intercept. `result` says whether each is barren or may not be.
    waiting
        For every hole, the length of its samples that have no result.
    """

    rules: InterceptRules
    intercepts: pd.DataFrame
    included: pd.DataFrame
    empty_holes: pd.DataFrame
    waiting: pd.Series


def drill_results(
    holes: Holes, samples: pd.DataFrame, rules: InterceptRules, solids: Mapping[str, Mesh]
) -> DrillResults:
    """`samples` are those of the first variable. There may be no `solids`."""
    intercepts = graded_intercepts(holes, samples, rules)
    included = included_intervals(intercepts, holes, samples, rules)
    if solids:
        hosts = host_solids(intercepts, holes, solids)
        intercepts = _with_true_widths(intercepts, hosts, holes)
        included = _with_true_widths(included, hosts.loc[included["intercept"]], holes)
    progress = assay_progress(holes, samples, rules.main)
    empty_holes = _empty_holes(progress.drop(intercepts["hole"].unique()))
    collars = collar_details(holes)
    return DrillResults(
        rules,
        intercepts.join(collars, on="hole"),
        included.join(collars, on="hole"),
        empty_holes.join(collars, on="hole"),
        progress["no_result_length"],
    )


def _with_true_widths(intervals: pd.DataFrame, hosts: pd.DataFrame, holes: Holes) -> pd.DataFrame:
    widths = true_widths(intervals, hosts[NORMAL].to_numpy(float), holes)
    return intervals.assign(true_width=widths, solid=hosts["solid"].array)


def _empty_holes(progress: pd.DataFrame) -> pd.DataFrame:
    has_results, is_waiting = progress["assayed_length"] > 0, progress["no_result_length"] > 0
    cases = [has_results & is_waiting, has_results, is_waiting]
    table = progress.rename_axis("hole").reset_index()
    table.insert(1, "result", np.select(cases, [INCOMPLETE, BARREN, AWAITED], UNASSAYED))
    return table
