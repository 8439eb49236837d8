"""Cut-offs in a column's own unit, and whether they make sense for its grades."""

import numpy as np

from gossan.arrays import Floats
from gossan.columns.chemistry import PPM_PER_UNIT
from gossan.columns.quantities import split_grade
from gossan.errors import SettingsError
from gossan.models.grades.metals import Metal, three_figures, with_unit
from gossan.spatial.blocks.summaries import round_cutoffs
from gossan.spatial.rounding import round_up

TOO_HIGH = 10
"""A cut-off this many times the highest grade is queried."""

TOO_LOW = 300
"""So is one this many times below the 99th percentile, if it suits a larger unit."""


def read_cutoff(given: float | str, metal: Metal, grades: Floats, option: str) -> float:
    """In the metal's unit. A bare number that is absurd for the `grades` stops the job."""
    number, unit = split_grade(str(given))
    if unit is None:
        _query_if_absurd(number, metal, grades[grades > 0], option)
        return number
    if metal.unit is None:
        raise SettingsError(
            f"{option} {given} has a unit, but the header {metal.header} states none. Give a bare "
            f"number, or put the unit in the header, as in {metal.header}_ppm."
        )
    return _converted(number, unit, metal.unit)


def _converted(grade: float, unit: str, new_unit: str) -> float:
    return float(f"{grade * PPM_PER_UNIT[unit] / PPM_PER_UNIT[new_unit]:.10g}")


def _query_if_absurd(cutoff: float, metal: Metal, grades: Floats, option: str) -> None:
    if cutoff <= 0 or not len(grades):
        return
    median, rich, highest = np.quantile(grades, [0.5, 0.99, 1])
    meanings = _other_meanings(cutoff, metal, rich / TOO_LOW, highest * TOO_HIGH)
    is_impossible = metal.unit is not None and _converted(cutoff, metal.unit, "%") > 100
    if is_impossible or cutoff > highest * TOO_HIGH:
        fault = f"far above the highest grade, {metal.grade_text(three_figures(highest))}"
    elif cutoff < min(rich / TOO_LOW, median / 2) and meanings:
        fault = f"far below the median grade, {metal.grade_text(three_figures(median))}"
    else:
        return
    message = f"{option} {cutoff:g} means {metal.grade_text(cutoff)}, which is {fault}."
    if metal.unit is None:
        raise SettingsError(f"{message} Give it in the unit of the column {metal.header}.")
    if meanings:
        unit, meant = next(iter(meanings.items()))
        message += f" Did you mean {cutoff:g}{unit}, which is {with_unit(meant, metal.shown_unit)}?"
    raise SettingsError(f"{message} To keep it, write {cutoff:g}{metal.shown_unit}.")


def _other_meanings(cutoff: float, metal: Metal, low: float, high: float) -> dict[str, float]:
    """By unit, likeliest first, what the number could mean that lies from `low` to `high`."""
    if metal.unit is None:
        return {}
    usual = {"g/t": "ppm", "ppb": "ppb"} if metal.is_precious else {"%": "%", "ppm": "ppm"}
    meanings = {shown: _converted(cutoff, unit, metal.unit) for shown, unit in usual.items()}
    return {unit: meant for unit, meant in meanings.items() if low <= meant <= high}


def cutoffs_about(main: float, grades: Floats) -> list[float]:
    """Zero, the `main` cut-off, and round ones either side of it that some of the `grades` pass."""
    grades = grades[~np.isnan(grades)]
    if not len(grades):
        return [main]
    if main > 0:
        step = round_up(main / 4)
        steps = ((round(main / step) + np.arange(-2, 4)) * step).round(10)
        # Within a shell, all those would pass the same blocks.
        if (grades >= main).any() and (typical := np.median(grades[grades >= main])) > 2 * main:
            step = round_up(typical / 4)
            steps = (np.arange(1, 7) * step).round(10)
    else:
        steps = round_cutoffs(grades, 5)
    return sorted({0.0, main, *steps[steps <= grades.max()].tolist()})
