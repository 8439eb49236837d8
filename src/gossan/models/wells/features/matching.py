"""New wells' curves, found under the names and in the units that a model expects."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from gossan.arrays import XYZ
from gossan.columns.cells import labels as labels_of
from gossan.columns.curves import family_of, split_unit
from gossan.columns.roles import key
from gossan.errors import InputError, SettingsError
from gossan.findings import Findings
from gossan.models.wells.features.layout import Curve, Layout
from gossan.spatial.wells.curves import Label, factor, filled, stand_ins
from gossan.spatial.wells.database import READING, Wells

OTHER_UNIT, DOUBTFUL = 10, 2.5
"""A well's median this many times beyond all the training wells' is refused, or doubted."""

_STEADY = ("gamma", "resistivity", "density", "neutron", "sonic", "caliper")
"""The measurements whose level says something of their unit."""


def aliased(wells: Wells, aliases: Mapping[str, str], variables: Sequence[str]) -> Wells:
    """With each of the headers in `aliases` as the one of a model's `variables` that it names."""
    if unknown := [name for name in aliases if key(name) not in map(key, variables)]:
        raise SettingsError(f"The model has no {unknown[0]}. It has {', '.join(variables)}.")
    names = {wells.column(split_unit(header)[0]): name for name, header in aliases.items()}
    rivals = [own for own in wells.columns if own not in names and key(own) in map(key, aliases)]
    rows = wells.rows.drop(columns=rivals).rename(columns=names)
    units = {names.get(name, name): u for name, u in wells.units.items() if name not in rivals}
    return replace(wells, rows=rows, units=units)


def matched(wells: Wells, layout: Layout) -> Wells:
    """The wells with just the layout's columns, and findings of what that took."""
    rows, findings, columns = wells.rows, Findings(), {}
    given = {(split_unit(name)[0], wells.units.get(name)): rows[name] for name in wells.curves}
    hole, own = pd.factorize(rows["hole"])[0], {key(split_unit(n)[0]) for n in layout.names}
    for curve in layout.curves:
        name = split_unit(curve.name)[0]
        # A curve that the model knows in its own right does not stand in for another.
        labels = [one for one in stand_ins(name, given) if key(one[0]) not in own - {key(name)}]
        apart = sum(key(split_unit(one.name)[0]) == key(name) for one in layout.curves) > 1
        labels = [one for one in labels if not apart or factor(one[1], curve.unit)]
        columns[curve.name] = _gathered(
            curve, {one: given[one] for one in labels}, rows, hole, findings
        )
        _check_level(
            curve.name, curve.usual, columns[curve.name].groupby(rows["hole"]).median(), findings
        )
    if not any(values.count() for values in columns.values()):
        raise InputError(
            f"None of the model's curves ({', '.join(columns)}) is among these: "
            f"{', '.join(wells.columns)}. Name them with --alias CURVE=HEADER."
        )
    for name in layout.strata:
        found = [header for header in wells.columns if key(header) == key(name)]
        columns[name] = labels_of(rows[found[0]]) if found else pd.Series(None, rows.index, "str")
    spans = (rows["depth"] * wells.metres).groupby(rows["hole"]).agg(["min", "max"])
    beyond = spans[(spans["min"] > layout.depths[1]) | (spans["max"] < layout.depths[0])]
    reason = (
        "It lies wholly outside the training wells' {:.0f} to {:.0f} m. Is its depth unit right?"
    )
    findings.add("level", reason.format(*layout.depths), "kept", "warning", beyond.reset_index())
    table = pd.concat([rows[[*READING, *XYZ]], pd.DataFrame(columns)], axis=1)
    units = {curve.name: curve.unit for curve in layout.curves if curve.unit}
    return replace(wells, rows=table, units=units, findings=findings)


def _gathered(
    curve: Curve,
    sources: Mapping[Label, pd.Series],
    rows: pd.DataFrame,
    hole: np.ndarray,
    findings: Findings,
) -> pd.Series:
    values, others = pd.Series(np.nan, rows.index), {}
    for (name, unit), source in sources.items():
        if (by := factor(unit, curve.unit)) is None:
            others[name, unit] = source
            continue
        before, values = values.count(), filled(values, by * source, hole)
        if values.count() > before and (name != curve.name or by != 1):
            said = f"Used {name} for {curve.name}" + f", converted from {unit}" * (by != 1)
            findings.add("curve", f"{said}.", "changed", "note")
    for (name, unit), source in others.items():
        if filled(values, source, hole).count() > values.count():
            raise InputError(
                f"{name} is in {unit}, and the model's {curve.name} was in {curve.unit}. No fixed "
                "ratio converts them: calibrate the curve, or remove it."
            )
    return values


def check_levels(wells: Wells, layout: Layout) -> None:
    """Training wells against each other. Resistivity may truly differ by any amount."""
    for name in (one.name for one in layout.curves if family_of(one.name) != "resistivity"):
        medians = wells.rows[name].groupby(wells.rows["hole"]).median()
        _check_level(
            name, medians.quantile([0.25, 0.75], "nearest").tolist(), medians, wells.findings
        )


def _check_level(name: str, usual: Sequence[float], medians: pd.Series, findings: Findings) -> None:
    low, high = usual
    if family_of(name) not in _STEADY or low <= 0 or not (medians > 0).any():
        return
    beyond = np.maximum(medians / high, low / medians.where(medians > 0))
    said = "The median of {} is {:.3g}, and the training wells' are {:.3g} to {:.3g}."
    if (beyond.min() if family_of(name) == "resistivity" else beyond.max()) > OTHER_UNIT:
        well = beyond.idxmax()
        raise InputError(
            f"{name} of {well} seems to be in another unit. "
            f"{said.format('it', medians[well], low, high)} State its unit, or convert it."
        )
    odd = medians[beyond > DOUBTFUL]
    reasons = [f"{said.format(name, one, low, high)} Is it in another unit?" for one in odd]
    findings.add("level", reasons, "kept", "warning", odd.reset_index())
