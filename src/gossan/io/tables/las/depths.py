"""The depths of a LAS file: their unit, and their agreement with STRT, STOP and STEP."""

import re
from typing import Any

import numpy as np
import pandas as pd

from gossan.columns.depth_units import depth_scale
from gossan.columns.roles import METRES_PER_UNIT
from gossan.errors import InputError
from gossan.io.tables.las.header import Header
from gossan.io.tables.las.readings import Readings

NO_UNIT = ("", "none", "unitless", "unknown")

_TIMES = re.compile(r"S|MS|SEC|MIN|HR?")
_RANGE = ("STRT", "STOP", "STEP")
_FOOT = METRES_PER_UNIT["ft"]

Scale = tuple[str | None, float]
"""The unit that depths are converted to, and the factor that does it."""


def read_depths(
    name: str, index: Any, readings: Readings, header: Header
) -> tuple[pd.Series, list[str]]:
    """The depths in metres or feet, named with that unit, and any doubts about them. `index` is
    the first curve."""
    if _TIMES.fullmatch(index.unit.upper()) or "TIM" in index.mnemonic:
        raise InputError(f"{name} is logged against time ({index.mnemonic}), and not depth.")
    scale, doubts = _rows_scale(name, index, header)
    depth = pd.to_numeric(readings.columns[0], errors="coerce").replace([np.inf, -np.inf], np.nan)
    if header.null < 0 and (depth[depth != header.null] >= 0).all():
        # A log may pass through the depth 999.25, but not jump to -999.25.
        depth = depth.mask(depth == header.null)
    if not depth.count():
        raise InputError(f"{name} has no depths in its first column, {index.mnemonic}.")
    if len(depth) > 1 and (depth == depth.iat[0]).all():
        raise InputError(f"{name} has all of its readings at one depth, {depth.iat[0]}.")
    doubts += _compare_with_header(name, depth.dropna().to_numpy(), scale, readings, header)
    unit, factor = scale
    return (depth * factor).rename(f"depth ({unit})" if unit else "depth"), doubts


def _rows_scale(name: str, index: Any, header: Header) -> tuple[Scale, list[str]]:
    # In `DEPT..1IN` the second point is the unit's, but lasio gives it to the mnemonic.
    of_index = depth_scale(f".{index.unit}" if index.unit.upper().startswith("1IN") else index.unit)
    stated = {depth_scale(header.unit(mnemonic)) for mnemonic in _RANGE} - {None}
    if of_index and stated - {of_index}:
        doubt = (
            f"The depth curve is in {index.unit}, but STRT, STOP or STEP is in another unit. "
            "The curve's unit was used."
        )
        return of_index, [doubt]
    if not of_index and len(stated) > 1:
        raise InputError(f"{name} has STRT, STOP and STEP in different units, and depths in none.")
    scale = of_index or next(iter(stated), None)
    if scale is None and index.unit.strip("_-. ").casefold() not in NO_UNIT:
        raise InputError(f"{name} has its depths in '{index.unit}', which is not a known unit.")
    return scale or (None, 1), []


def _stated(header: Header, mnemonic: str, scale: Scale) -> float:
    """In the unit of the rows; NaN where the header does not say."""
    stated = header.quantity(mnemonic)
    if stated is None:
        return np.nan
    (unit, factor), (rows_unit, rows_factor) = depth_scale(stated.unit) or scale, scale
    metres = stated.value * factor * METRES_PER_UNIT[unit or "m"]
    return metres / (rows_factor * METRES_PER_UNIT[rows_unit or "m"])


def _compare_with_header(
    name: str, depth: np.ndarray, scale: Scale, readings: Readings, header: Header
) -> list[str]:
    """Headers often outlive a trimming or resampling of their rows, so a difference stops the job
    only where there is another sign that the rows are not what they seem."""
    start, stop, step = (_stated(header, item, scale) for item in _RANGE)
    steps = np.diff(depth)
    usual_step = float(np.median(np.abs(steps))) if len(steps) else np.nan
    in_order = (steps >= 0).all() or (steps <= 0).all()
    ends = np.sort([start, stop])
    leeway = abs(step) if abs(step) > 0 else np.nan_to_num(usual_step)

    def spans_ends(values: Any) -> bool:
        # STOP is often the end of the run, up to a step past the last row.
        return np.allclose([values.min(), values.max()], ends, rtol=1e-5, atol=1.5 * leeway)

    ends_differ = ends[1] > ends[0] and not spans_ends(depth)
    step_differs = abs(step) > 0 and abs(usual_step - abs(step)) > 0.1 * abs(step)
    differences = []
    if ends_differ:
        differences.append(
            f"STRT and STOP give {start:g} to {stop:g}, but the rows run from {depth[0]:g} to "
            f"{depth[-1]:g}"
        )
    if step_differs:
        differences.append(f"STEP gives {step:g}, but the rows are {usual_step:g} apart")
    difference = "; ".join(differences)

    if not readings.rows_are_plain and (step_differs or not in_order):
        raise InputError(
            f"{name} is wrapped, and its readings do not fall into rows of "
            f"{len(readings.columns)} curves: {difference or 'the depths would be out of order'}. "
            "Check ~C against the readings, or save it unwrapped."
        )
    if ends_differ:
        if readings.may_be_cut and (stop - depth[-1]) * (depth[-1] - depth[0]) > 0:
            raise InputError(
                f"{name} seems to be cut short in its last line: {difference}. Copy it again, or "
                "remove that line."
            )
        # Where they are given other units, that is a doubt already.
        in_one_unit = all(depth_scale(header.unit(item)) in (None, scale) for item in _RANGE)
        if in_one_unit and (spans_ends(depth * _FOOT) or spans_ends(depth / _FOOT)):
            raise InputError(
                f"{name} may have its depths in feet or in metres: {difference}. Correct the "
                "unit of the depth curve, or STRT and STOP."
            )
        others = (column for column in readings.columns[1:] if column.dtype == float)
        if any(np.allclose(item.iloc[[0, -1]], [start, stop]) for item in others) and not in_order:
            raise InputError(
                f"{name} does not have its depths in the first column: {difference}. Put the "
                "columns in the order of ~C, with depth first."
            )
    return [f"{difference}. The rows were used; check that none is lost."] if difference else []
