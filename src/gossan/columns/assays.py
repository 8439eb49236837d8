"""Assay columns: detection limits, missing codes, and how a frame carries them.

In a frame, a result below detection stands as half its limit and one above range as the limit.
A companion column, `<header>_censored`, keeps what the laboratory said: `<0.01` or `>10000`.
"""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from gossan.columns.cells import ABOVE, BELOW, MISSING_CODES, NO_RESULT, Numbers, numbers
from gossan.columns.chemistry import (
    ELEMENTS,
    OXIDES,
    PPM_PER_UNIT,
    analyte,
    concentration_unit,
    is_partial,
)
from gossan.columns.vocabulary import spaced_words
from gossan.errors import SettingsError

CENSORED = "_censored"

_SUMS = re.compile(r"(?i)(?:[thlmc]?re[eo]y?|tgc|tc|pge|[234]e)(?![^\W_])")

_EQUIVALENT = re.compile(rf"(?i)(?:{'|'.join([*OXIDES, *ELEMENTS])})[ _]?eq(?:uiv|v)?(?![^\W_])")

_DENSITY = {"density", "dens", "sg", "bd", "dbd", "gravity", "densidad", "densidade", "densite"}
_ABOUT_DENSITY = {
    "bulk", "dry", "wet", "rock", "insitu", "specific", "measured", "meas", "calc", "best", "final",
    "g", "t", "kg", "cc", "cm3", "m3", "gcc", "gcm3", "tm3", "kgm3",
}  # fmt: skip


def is_concentration(header: str) -> bool:
    """Whether a column cannot truly be negative. Loss on ignition can: iron gains weight."""
    loss = header.casefold().startswith(("loi", "ppc", "pf", "ппп"))
    stated = concentration_unit(header) in ("ppm", "ppb", "oz/t")
    is_sum = bool(_SUMS.match(header) or _EQUIVALENT.match(header))
    return not loss and (stated or analyte(header) is not None or is_sum)


def missing_codes(column: Numbers, header: str) -> NDArray[np.bool_]:
    """Cells such as -99 that stand for no result."""
    if not (negative := column.values < 0).any():
        return negative
    values = column.exact
    coded = np.isin(values, MISSING_CODES)
    if is_concentration(header):
        # -1 or -9 is a detection limit only where detected results are mostly larger.
        whole = (values <= -1) & (values == np.round(values))
        if (whole & ~coded).any() and (values > 0).any():
            coded |= whole & (-values > np.quantile(values[values > 0], 0.9))
    elif (negative := values < 0).sum() > 2 * coded.sum():
        # Among many real negatives, as in self-potential, -99 is a reading like any other.
        coded &= values < 2 * values[negative & ~coded].min()
    return coded


def stray_negatives(column: Numbers, header: str) -> NDArray[np.bool_]:
    """Negative assays that are no detection limit, as when an XRF correction overshoots.

    A laboratory's limit recurs, or is a round number among the results, or lies below them all.
    """
    stray = column.exact < 0
    if not stray.any() or not is_concentration(header) or not (column.exact > 0).any():
        return np.zeros_like(stray)
    detected = column.exact[column.exact > 0]
    stray &= ~missing_codes(column, header)
    sizes, which, counts = np.unique(-column.values[stray], return_inverse=True, return_counts=True)
    first_figures = sizes / 10 ** np.floor(np.log10(sizes))
    is_round = np.isclose(first_figures, first_figures.round()) | np.isclose(first_figures, 2.5)
    is_limit = (counts >= 3) | (sizes <= detected.min())
    is_limit |= is_round & (sizes <= np.quantile(detected, 0.9))
    stray[stray] = ~is_limit[which]
    return stray


def impossible(column: Numbers, header: str) -> NDArray[np.bool_]:
    """Grades of more than the whole sample, and densities that no rock has."""
    if analyte(header) and (unit := concentration_unit(header)):
        # A nearly pure oxide may assay a little over 100%.
        return column.exact * PPM_PER_UNIT[unit] > 1.05e6
    if not names_density(header) or not (column.values > 0).any():
        return np.zeros(len(column.values), bool)
    # In t/m³, kg/m³ or lb/ft³ alike, no rock has a tenth or ten times the usual density.
    ratio = column.exact / np.median(column.values[column.values > 0])
    return ((ratio < 0.1) | (ratio > 9)) & ~missing_codes(column, header)


def names_density(header: str) -> bool:
    parts = set(spaced_words(header))
    return bool(parts & _DENSITY) and parts <= _DENSITY | _ABOUT_DENSITY


def interpret(column: Numbers, header: str) -> Numbers:
    """Blank the missing codes, and read a negative concentration as below that limit."""
    if not (column.values < 0).any() and (column.values[column.state == BELOW] > 0).all():
        return column
    stray = stray_negatives(column, header)
    values = np.where(missing_codes(column, header), np.nan, column.values)
    state = column.state.copy()
    if stray.any():
        # A small one is noise about zero. A large one is a failed reading.
        is_noise = stray & (-values <= np.quantile(column.exact[column.exact > 0], 0.9))
        values[stray], state[stray], state[is_noise] = np.nan, NO_RESULT, BELOW
    if is_concentration(header):
        state[values < 0] = BELOW
        values = np.abs(values)
    unstated = (state == BELOW) & ~(values > 0)
    if unstated.any():
        values[unstated] = values[values > 0].min() if (values > 0).any() else np.nan
    return Numbers(values, state)


def to_columns(column: Numbers, header: str) -> dict[str, object]:
    """The frame columns that carry `column`: its values, and a companion if any is censored."""
    rows = np.flatnonzero((column.state == BELOW) | (column.state == ABOVE))
    if np.isnan(limits := column.values[rows]).all():
        return {header: column.values}
    state, values = column.state[rows], column.values.copy()
    values[rows] = np.where(state == BELOW, limits / 2, limits)
    codes = np.full(len(values), -1, np.int32)
    codes[rows], distinct = pd.factorize(limits * state)
    written = [f"{'<' if limit < 0 else '>'}{abs(limit):.12g}" for limit in distinct]
    text = pa.array(written, pa.large_string()).take(pa.array(codes, mask=codes < 0))
    return {header: values, header + CENSORED: pd.array(text, dtype="str")}


def with_companions(frame: pd.DataFrame, headers: Sequence[str]) -> list[str]:
    """`headers`, and then the companion of each that has one."""
    return [*headers, *(header + CENSORED for header in headers if header + CENSORED in frame)]


def as_reported(frame: pd.DataFrame, header: str) -> Numbers:
    """A column of one of Gossan's frames, with each censored result at its limit."""
    values = frame[header].to_numpy(dtype=float, na_value=np.nan)
    plain = Numbers(values, np.zeros(len(values), np.int8))
    return with_companion(plain, frame.get(header + CENSORED))


def from_frame(frame: pd.DataFrame, header: str) -> Numbers:
    """Read a column of any frame: one of Gossan's, or a raw one with `<0.5` and -99 in it."""
    column = interpret(numbers(frame[header]), header)
    return with_companion(column, frame.get(header + CENSORED))


def with_companion(column: Numbers, companion: pd.Series | None) -> Numbers:
    if companion is None:
        return column
    written = numbers(companion, ".")
    censored = np.isin(written.state, (BELOW, ABOVE))
    return Numbers(
        np.where(censored, written.values, column.values),
        np.where(censored, written.state, column.state),
    )


def find_variable(name: str, headers: Sequence[str]) -> str:
    """The header that `name` means: itself in any case, or its element's only column."""
    matches = matching_headers(name, headers)
    if len(matches) > 1:
        matches = [header for header in matches if not is_partial(header)] or matches
    if len(matches) > 1:
        raise SettingsError(f"'{name}' could be {' or '.join(matches)}. Name one by its header.")
    if not matches:
        raise SettingsError(
            f"There is no variable '{name}'. Found: {', '.join(headers) or 'none'}."
        )
    return matches[0]


def matching_headers(name: str, headers: Sequence[str]) -> list[str]:
    """The headers that match `name` most closely."""
    if name in headers:
        return [name]
    matches = [header for header in headers if header.casefold() == name.strip().casefold()]
    # As a header, a bare `I` is no assay, but here it can only be iodine.
    wanted = analyte(ELEMENTS.get(name.strip().title(), name))
    if matches or wanted is None:
        return matches
    assayed = {header: found for header in headers if (found := analyte(header))}
    return (
        [header for header, found in assayed.items() if found == wanted and wanted.unit]
        or [header for header, found in assayed.items() if found.species == wanted.species]
        or [header for header, found in assayed.items() if found.element == wanted.element]
    )
