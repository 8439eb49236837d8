"""The variables of a mosaic: those that follow the rock, and that the data can support."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np
import pandas as pd

from gossan.arrays import Floats
from gossan.columns.assays import from_frame, is_concentration
from gossan.columns.cells import BELOW, Numbers
from gossan.columns.chemistry import analyte, is_partial
from gossan.errors import InputError, SettingsError
from gossan.models.chooser import (
    Selection,
    candidate_columns,
    is_id_or_code,
    is_interval_length,
    restates_rock,
)
from gossan.models.samples import OrderedSamples

Suite = Literal["lithology", "alteration", "ore"]

SUITES = {
    # The rock-forming elements, then those that fluids hardly move.
    "lithology": "Si Al Fe Mg Ca Na K Mn P Ti Cr Zr Nb Y Sc V Th La",
    "alteration": "K Na Ca Mg Al Fe Mn Rb Sr Ba Cs Li Tl S",
    "ore": "Cu Mo Au Ag Pb Zn Ni Co Pt Pd Sn W U Li As Sb Bi Te S",
}

MOSTLY_BELOW = 0.95

LEAST_COVERAGE = 0.5
"""A default variable is assayed in at least this share of the samples that the best one is."""


@dataclass(frozen=True)
class Choice:
    """The chosen columns by header, and why each other one was left out."""

    columns: dict[str, Numbers]
    left_out: dict[str, str]
    missed: list[str]
    """Those left out that were wanted, by name or by suite."""

    @property
    def ore_only(self) -> bool:
        """Ore metals, with no more than one rock-forming element."""
        headers = list(self.columns)
        known = {*_in_suite(headers, "ore"), *_in_suite(headers, "lithology")}
        return len(known) == len(headers) and _default_suite(headers) == "ore"


def choose_variables(
    samples: pd.DataFrame,
    named: Sequence[str] | None,
    suite: Suite | None,
    max_below_detection: float,
    barred: Mapping[str, str] | None = None,
) -> Choice:
    """Choose the `named` variables, or else those of `suite`.

    With neither, take the first suite that the data has: lithology, then ore, then any measurement.
    `barred` has the reason against each column that may not be used even if it is named.
    """
    if suite is not None and suite not in SUITES:
        raise SettingsError(f"'{suite}' is not a suite. The suites are {', '.join(SUITES)}.")
    headers = candidate_columns(samples)
    start = Selection.of(headers, named)
    columns = {header: from_frame(samples, header) for header in start.candidates}
    start = start.without({h: "not among the variables named" for h in headers if h not in columns})

    start = start.without(barred or {})

    selection = _supported(start, columns, max_below_detection)
    if not any(start.by_name or is_concentration(header) for header in selection.kept):
        # Gold alone is often mostly below detection, and is then all that there is to log.
        selection = _supported(start, columns, max(MOSTLY_BELOW, max_below_detection))

    wanted = selection.candidates
    if not selection.by_name:
        outside_suite = _outside_suite(headers, selection.kept, suite)
        wanted = [header for header in headers if header not in outside_suite]
        selection = selection.without(outside_suite)
        selection = selection.without(_repeated_elements(selection.kept, columns))
        selection = selection.without(_calculated(selection.kept, columns))
    selection.require_one("variable", headers)
    return Choice(
        columns={header: columns[header] for header in selection.kept},
        left_out=selection.left_out,
        missed=[header for header in selection.left_out if header in wanted],
    )


def giveaways(samples: pd.DataFrame, ordered: OrderedSamples, rock: pd.Series) -> dict[str, str]:
    """The reason against each column that would tell a guided mosaic the logged `rock`."""
    reasons = {}
    for header in candidate_columns(samples):
        values = pd.Series(from_frame(samples, header).values)
        reason = is_interval_length(header, values, ordered.rows)
        if reason := reason or restates_rock(header, values, rock):
            reasons[header] = reason
    return reasons


def _element(header: str) -> str | None:
    return found.element if (found := analyte(header)) else None


def _count(column: Numbers) -> int:
    return int(np.count_nonzero(~np.isnan(column.values)))


def _supported(selection: Selection, columns: Mapping[str, Numbers], max_below: float) -> Selection:
    """Leave out the columns with too few results to show a boundary."""
    assays = [column for header, column in columns.items() if is_concentration(header)]
    best_count = max(map(_count, assays or columns.values()), default=0)
    below_detection = partial(
        _is_below_detection, max_below=max_below, guess_limit=not selection.by_name
    )
    return selection.screened(
        columns,
        always=[_is_empty, below_detection],
        unless_named=[partial(_is_sparse, best_count=best_count), is_id_or_code],
    )


def _is_empty(header: str, column: Numbers) -> str | None:
    return None if _count(column) else "has no values"


def _is_below_detection(
    header: str, column: Numbers, max_below: float, guess_limit: bool
) -> str | None:
    below = column.state == BELOW
    if is_concentration(header):
        below |= column.values == 0
        if guess_limit:
            at_limit = column.values == _unmarked_detection_limit(column.exact)
            below = max(below, at_limit, key=np.count_nonzero)
    share = below.sum() / _count(column)
    if share > max_below:
        return f"{share:.0%} below detection (--max-below-detection is {max_below:g})"
    return None


def _is_sparse(header: str, column: Numbers, best_count: int) -> str | None:
    count = _count(column)
    if count < LEAST_COVERAGE * best_count:
        return f"assayed in only {count:,} of {best_count:,} samples"
    return None


def _unmarked_detection_limit(values: Floats) -> float:
    """A low value that is far commoner than the values beside it; NaN if there is none."""
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    if len(distinct) <= 20:
        return np.nan
    mode = counts.argmax()
    neighbours = np.delete(counts, mode)[max(mode - 2, 0) : mode + 2]
    is_spike = counts[mode] > 4 * neighbours.max()
    is_in_lower_half = 2 * counts[:mode].sum() < counts.sum()
    return float(distinct[mode]) if is_spike and is_in_lower_half else np.nan


def _in_suite(headers: Sequence[str], suite: Suite) -> list[str]:
    return [header for header in headers if _element(header) in SUITES[suite].split()]


def _default_suite(usable: Sequence[str]) -> Suite:
    rock_elements = {_element(header) for header in _in_suite(usable, "lithology")}
    # Iron alone, beside base metals, follows the sulphides rather than the rock.
    fewest = 2 if _in_suite(usable, "ore") else 1
    return "lithology" if len(rock_elements) >= fewest else "ore"


def _outside_suite(headers: list[str], usable: list[str], suite: Suite | None) -> dict[str, str]:
    """The reason against each header that is not in the suite."""
    also = []
    if suite is None:
        suite = _default_suite(usable)
        # One rock-forming element cannot make rock classes, but it still tells domains apart.
        also = _in_suite(usable, "lithology")
    elif not _in_suite(usable, suite):
        raise InputError(
            f"The data has none of the {suite} suite ({SUITES[suite]}) in usable form."
        )
    if _in_suite(usable, suite):
        inside = [*_in_suite(headers, suite), *also]
    elif any(analyte(header) for header in usable):
        inside = [header for header in headers if analyte(header)]
    else:
        inside = headers
    return {
        header: f"not in the {suite} suite" if analyte(header) else "not an element"
        for header in headers
        if header not in inside
    }


def _repeated_elements(headers: list[str], columns: Mapping[str, Numbers]) -> dict[str, str]:
    """The reason against all but one column of each element. The fullest total assay is kept."""
    reasons: dict[str, str] = {}
    best_of_element: dict[str, str] = {}
    for header in sorted(headers, key=lambda h: (is_partial(h), -_count(columns[h]))):
        best = best_of_element.setdefault(_element(header) or header, header)
        if best != header:
            reasons[header] = f"{best} has the same element"
    return reasons


def _calculated(headers: list[str], columns: Mapping[str, Numbers]) -> dict[str, str]:
    """The reason against each column that is a linear combination of those before it."""
    if len(headers) < 2:
        return {}
    values = np.column_stack([columns[header].exact for header in headers])
    values = values[~np.isnan(values).any(axis=1)]
    values = np.unique(values[:: len(values) // 2000 + 1], axis=0)
    if len(values) < 10 * len(headers):
        return {}
    # A laboratory gives three or four figures. Among those, a column with many more was calculated,
    # as silica is by difference.
    figures = values / 10 ** np.floor(np.log10(np.abs(values), where=values != 0, out=values * 0))
    unrounded = (np.abs(figures - figures.round(5)) > 1e-6).mean(axis=0) > 0.5
    unrounded &= unrounded.mean() < 0.25
    values -= values.mean(axis=0)
    reasons = {}
    for index, header in enumerate(headers[1:], 1):
        earlier, column = values[:, :index], values[:, index]
        residual = column - earlier @ np.linalg.lstsq(earlier, column)[0]
        tolerance = 0.1 if unrounded[index] else 1e-6
        if residual @ residual < tolerance * (column @ column):
            reasons[header] = "worked out from other columns"
    return reasons
