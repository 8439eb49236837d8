"""Kriging every variable into the blocks, domain by domain."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from gossan.arrays import Floats
from gossan.columns.assays import is_concentration
from gossan.models.grades.composites import Grades, variables_of
from gossan.models.grades.empty_blocks import EmptyBlocks
from gossan.spatial.estimation.estimates import NO_DOMAIN, OUT_OF_REACH, REASONS
from gossan.spatial.estimation.kriging import Kriging

DISCRETISATION = (3, 3, 3)

MEASURES = ("variance", "slope", "efficiency", "mean_distance")
COUNTS = ("samples", "holes", "pass")

_NO_REASON = -1
"""The code of a block that has an estimate, or that was never tried."""


@dataclass(frozen=True)
class KrigedBlocks:
    """The estimates, and how far each can be trusted.

    Attributes
    ----------
    values
        A row for each block. The variables come first. Then each has its MEASURES and COUNTS, as
        in `Cu_variance`, and in `Cu_reason` the reason for a missing estimate.
    negative_counts
        For each variable, how many estimates were below zero, and were set to zero.
    """

    values: pd.DataFrame
    negative_counts: dict[str, int]


def krige_blocks(
    blocks: EmptyBlocks, all_grades: Sequence[Grades], krigings: Sequence[Kriging]
) -> KrigedBlocks:
    """Each of the grades has a kriging that is fitted to it."""
    variables = variables_of(all_grades)
    columns = _blank_columns(blocks, all_grades)
    for grades, kriging in zip(all_grades, krigings, strict=True):
        name = grades.variable
        support = blocks.support(grades)
        for rows, centres in blocks.blocks_in_domain(grades, all_grades):
            kriged = _krige(kriging, support, centres)
            columns[name][rows] = kriged["estimate"]
            columns[f"{name}_reason"][rows] = kriged["reason"].cat.codes
            for measure in (*MEASURES, *COUNTS):
                columns[f"{name}_{measure}"][rows] = kriged[measure]

    negative_counts = dict.fromkeys(variables, 0)
    for name in filter(is_concentration, variables):
        is_negative = columns[name] < 0
        columns[name][is_negative] = 0
        negative_counts[name] = int(is_negative.sum())
    columns |= _reasons(columns, variables)
    return KrigedBlocks(pd.DataFrame(columns, copy=False), negative_counts)


def krige_estimates(
    blocks: EmptyBlocks, all_grades: Sequence[Grades], krigings: Sequence[Kriging]
) -> pd.DataFrame:
    """As `krige_blocks`, but keeping only the estimates, which take a sixth of the memory."""
    pairs = zip(all_grades, krigings, strict=True)
    table = blocks.estimates(
        all_grades, [partial(_krige, kriging, blocks.support(grades)) for grades, kriging in pairs]
    )
    for name in filter(is_concentration, table.columns):
        table[name] = table[name].clip(lower=0)
    return table


def _krige(kriging: Kriging, support: list[float], centres: Floats) -> pd.DataFrame:
    """Negative weights can carry an estimate above every composite, where no rock need be."""
    kriged = kriging.predict(centres, block=support, discretisation=DISCRETISATION)
    highest = max(float(kriging.values_.max()), kriging.mean or -np.inf)
    kriged["estimate"] = kriged["estimate"].clip(upper=highest)
    return kriged


def _blank_columns(blocks: EmptyBlocks, all_grades: Sequence[Grades]) -> dict[str, Any]:
    count, variables = len(blocks), variables_of(all_grades)
    columns: dict[str, Any] = {name: np.full(count, np.nan, np.float32) for name in variables}
    for name in variables:
        columns |= {f"{name}_{measure}": np.full(count, np.nan, np.float32) for measure in MEASURES}
        columns |= {f"{name}_{counted}": np.zeros(count, np.int16) for counted in COUNTS}
        sampled_domains = [grades.domain for grades in all_grades if grades.variable == name]
        is_sampled = blocks.domain.isin(sampled_domains)
        columns[f"{name}_reason"] = np.where(is_sampled, _NO_REASON, NO_DOMAIN).astype(np.int8)
    return columns


def _reasons(columns: dict[str, Any], variables: list[str]) -> dict[str, pd.Categorical]:
    """The reasons in words. A block that one variable reaches, and another does not, gains one."""
    is_out_of_reach = {
        name: np.isnan(columns[name]) & (columns[f"{name}_reason"] == _NO_REASON)
        for name in variables
    }
    is_reached_by_any = ~np.logical_and.reduce(list(is_out_of_reach.values()))
    reasons = {}
    for name in variables:
        codes = columns[f"{name}_reason"].copy()
        codes[is_reached_by_any & is_out_of_reach[name]] = OUT_OF_REACH
        reasons[f"{name}_reason"] = pd.Categorical.from_codes(codes, REASONS)
    return reasons
