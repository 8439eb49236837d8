"""Choosing variables: those that follow the rock, and that the data can support."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from gossan.arrays import Floats
from gossan.columns.assays import CENSORED, find_variable, from_frame, is_concentration
from gossan.columns.cells import BELOW, Numbers
from gossan.columns.chemistry import analyte, is_partial
from gossan.columns.roles import find_roles, holds_labels, spare_coordinates
from gossan.errors import InputError, SettingsError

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
        return all(_element(header) in SUITES["ore"].split() for header in self.columns)


def candidate_columns(samples: pd.DataFrame) -> list[str]:
    """The columns that could be variables: numbers or assays, and not places or ids."""
    placing = {*find_roles(list(samples)).values(), *spare_coordinates(list(samples))}
    return [
        header
        for header, cells in samples.items()
        if is_concentration(header) or pd.api.types.is_numeric_dtype(cells)
        if header not in placing and not header.endswith(CENSORED)
    ]


def choose_variables(
    samples: pd.DataFrame,
    named: Sequence[str] | None,
    suite: Suite | None,
    max_below_detection: float,
) -> Choice:
    """The `named` variables, or else those of `suite`, or else those of the first suite that the
    data has: lithology, then ore, then any measurements at all."""
    if suite is not None and suite not in SUITES:
        raise SettingsError(f"'{suite}' is not a suite. The suites are {', '.join(SUITES)}.")
    headers = candidate_columns(samples)
    wanted = list(dict.fromkeys(find_variable(name, headers) for name in named or ()))
    columns = {header: from_frame(samples, header) for header in wanted or headers}
    left_out = dict.fromkeys(
        (h for h in headers if h not in columns), "not among the variables named"
    )
    unsupported = _unsupported(columns, max_below_detection, by_default=not wanted)
    if not any(h not in unsupported and (wanted or is_concentration(h)) for h in columns):
        # Gold alone is often mostly below detection, and is then all that there is to log.
        unsupported = _unsupported(
            columns, max(MOSTLY_BELOW, max_below_detection), by_default=not wanted
        )
    left_out |= unsupported
    usable = [header for header in columns if header not in left_out]
    of_interest = wanted
    if not wanted:
        of_interest, others = _of_suite(headers, usable, suite)
        left_out |= others
        usable = [header for header in usable if header in of_interest]
        left_out |= _redundant({header: columns[header] for header in usable})
    chosen = {header: columns[header] for header in usable if header not in left_out}
    if not chosen:
        reasons = "; ".join(f"{header}: {left_out[header]}" for header in list(columns)[:6])
        raise InputError(f"No variable can be used. {reasons or 'There is no column of numbers'}.")
    return Choice(chosen, left_out, [h for h in left_out if h in of_interest])


def _element(header: str) -> str | None:
    return found.element if (found := analyte(header)) else None


def _unsupported(
    columns: Mapping[str, Numbers], max_below: float, by_default: bool
) -> dict[str, str]:
    counts = {header: np.count_nonzero(~np.isnan(c.values)) for header, c in columns.items()}
    assays = [count for header, count in counts.items() if is_concentration(header)]
    best = max(assays or counts.values(), default=0)
    reasons = {}
    for header, column in columns.items():
        if not counts[header]:
            reasons[header] = "has no values"
            continue
        below = column.state == BELOW
        if is_concentration(header):
            below |= column.values == 0
            if by_default:
                below = max(below, column.values == _pile(column.exact), key=np.count_nonzero)
        if (share := below.sum() / counts[header]) > max_below:
            reasons[header] = (
                f"{share:.0%} below detection (--max-below-detection is {max_below:g})"
            )
        elif by_default and counts[header] < LEAST_COVERAGE * best:
            reasons[header] = f"assayed in only {counts[header]:,} of {best:,} samples"
        elif by_default and holds_labels(header):
            reasons[header] = "an id or a code"
    return reasons


def _pile(values: Floats) -> float:
    """A low value that towers over its neighbours: a detection limit written as a number."""
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    if len(distinct) <= 20:
        return np.nan
    mode = counts.argmax()
    neighbours = np.delete(counts, mode)[max(mode - 2, 0) : mode + 2]
    towers = counts[mode] > 4 * neighbours.max() and 2 * counts[:mode].sum() < counts.sum()
    return float(distinct[mode]) if towers else np.nan


def _of_suite(
    headers: list[str], usable: list[str], suite: Suite | None
) -> tuple[list[str], dict[str, str]]:
    """The headers of the suite, usable or not, and the reason against each of the others."""
    members = {name: [h for h in usable if _element(h) in SUITES[name].split()] for name in SUITES}
    if suite is not None and not members[suite]:
        raise InputError(
            f"The data has none of the {suite} suite ({SUITES[suite]}) in usable form."
        )
    # Iron alone, beside base metals, follows the sulphides rather than the rock.
    rock = len({_element(header) for header in members["lithology"]})
    chosen = suite or ("lithology" if rock > 1 or (rock and not members["ore"]) else "ore")
    if members[chosen]:
        kept = [header for header in headers if _element(header) in SUITES[chosen].split()]
    else:
        kept = list(filter(analyte, headers)) if any(map(analyte, usable)) else headers
    others = [header for header in headers if header not in kept]
    return kept, {
        h: f"not in the {chosen} suite" if analyte(h) else "not an element" for h in others
    }


def _redundant(columns: Mapping[str, Numbers]) -> dict[str, str]:
    """Second columns for one element, and columns worked out from the others."""
    reasons: dict[str, str] = {}
    fullest: dict[str, str] = {}
    for header in sorted(columns, key=lambda h: (is_partial(h), np.isnan(columns[h].values).sum())):
        first = fullest.setdefault(_element(header) or header, header)
        if first != header:
            reasons[header] = f"{first} has the same element"
    headers = [header for header in columns if header not in reasons]
    if len(headers) < 2:
        return reasons
    values = np.column_stack([columns[header].exact for header in headers])
    values = values[~np.isnan(values).any(axis=1)]
    values = np.unique(values[:: len(values) // 2000 + 1], axis=0)
    if len(values) < 10 * len(headers):
        return reasons
    # A laboratory gives three or four figures. Among those, a column with many more was calculated,
    # as silica is by difference.
    figures = values / 10 ** np.floor(np.log10(np.abs(values), where=values != 0, out=values * 0))
    unrounded = (np.abs(figures - figures.round(5)) > 1e-6).mean(axis=0) > 0.5
    unrounded &= unrounded.mean() < 0.25
    values -= values.mean(axis=0)
    for index, header in enumerate(headers[1:], 1):
        others, own = values[:, :index], values[:, index]
        misfit = own - others @ np.linalg.lstsq(others, own)[0]
        if misfit @ misfit < (0.1 if unrounded[index] else 1e-6) * (own @ own):
            reasons[header] = "worked out from other columns"
    return reasons
