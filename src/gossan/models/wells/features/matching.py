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

_LEVEL_SHOWS_UNIT = ("gamma", "resistivity", "density", "neutron", "sonic", "caliper")
"""The measurements whose level says something of their unit."""


def aliased(wells: Wells, aliases: Mapping[str, str], variables: Sequence[str]) -> Wells:
    """With each of the headers in `aliases` as the one of a model's `variables` that it names."""
    if unknown := [name for name in aliases if key(name) not in map(key, variables)]:
        raise SettingsError(f"The model has no {unknown[0]}. It has {', '.join(variables)}.")
    names = {wells.column(split_unit(header)[0]): name for name, header in aliases.items()}
    replaced = [
        column
        for column in wells.columns
        if column not in names and key(column) in map(key, aliases)
    ]
    rows = wells.rows.drop(columns=replaced).rename(columns=names)
    units = {
        names.get(name, name): unit for name, unit in wells.units.items() if name not in replaced
    }
    return replace(wells, rows=rows, units=units)


def matched(wells: Wells, layout: Layout) -> Wells:
    """The wells with just the layout's columns, and findings of what that took."""
    rows, findings, columns = wells.rows, Findings(), {}
    given = {(split_unit(name)[0], wells.units.get(name)): rows[name] for name in wells.curves}
    hole = pd.factorize(rows["hole"])[0]
    for curve in layout.curves:
        sources = _sources_for(curve, layout, given)
        columns[curve.name] = _merge_sources(curve, sources, rows, hole, findings)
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


def _sources_for(
    curve: Curve, layout: Layout, given: Mapping[Label, pd.Series]
) -> dict[Label, pd.Series]:
    """Those of the `given` curves that may supply the model's `curve`, the best first."""
    name = split_unit(curve.name)[0]
    # A curve that is itself one of the model's does not stand in for another.
    reserved = {key(split_unit(other)[0]) for other in layout.names} - {key(name)}
    namesakes = sum(key(split_unit(other.name)[0]) == key(name) for other in layout.curves)
    return {
        (source, unit): given[source, unit]
        for source, unit in stand_ins(name, given)
        if key(source) not in reserved
        # Where the model has one name in several units, the unit tells them apart.
        if namesakes == 1 or factor(unit, curve.unit)
    }


def _merge_sources(
    curve: Curve,
    sources: Mapping[Label, pd.Series],
    rows: pd.DataFrame,
    hole: np.ndarray,
    findings: Findings,
) -> pd.Series:
    values, unconvertible = pd.Series(np.nan, rows.index), {}
    for (name, unit), source in sources.items():
        ratio = factor(unit, curve.unit)
        if ratio is None:
            unconvertible[name, unit] = source
            continue
        before, values = values.count(), filled(values, ratio * source, hole)
        if values.count() > before and (name != curve.name or ratio != 1):
            message = f"Used {name} for {curve.name}"
            if ratio != 1:
                message += f", converted from {unit}"
            findings.add("curve", f"{message}.", "changed", "note")
    for (name, unit), source in unconvertible.items():
        if filled(values, source, hole).count() > values.count():
            raise InputError(
                f"{name} is in {unit}, and the model's {curve.name} was in {curve.unit}. No fixed "
                "ratio converts them: calibrate the curve, or remove it."
            )
    return values


def check_levels(wells: Wells, layout: Layout) -> None:
    """Training wells against each other. Resistivity may truly differ by any amount."""
    for name in (curve.name for curve in layout.curves if family_of(curve.name) != "resistivity"):
        medians = wells.rows[name].groupby(wells.rows["hole"]).median()
        _check_level(
            name, medians.quantile([0.25, 0.75], "nearest").tolist(), medians, wells.findings
        )


def _check_level(name: str, usual: Sequence[float], medians: pd.Series, findings: Findings) -> None:
    low, high = usual
    if family_of(name) not in _LEVEL_SHOWS_UNIT or low <= 0 or not (medians > 0).any():
        return
    times_beyond = np.maximum(medians / high, low / medians.where(medians > 0))
    message = "The median of {} is {:.3g}, and the training wells' are {:.3g} to {:.3g}."
    # One well's resistivity may truly be far off, so it is refused only if every well's is.
    tested = times_beyond.min() if family_of(name) == "resistivity" else times_beyond.max()
    if tested > OTHER_UNIT:
        well = times_beyond.idxmax()
        raise InputError(
            f"{name} of {well} seems to be in another unit. "
            f"{message.format('it', medians[well], low, high)} State its unit, or convert it."
        )
    doubtful = medians[times_beyond > DOUBTFUL]
    reasons = [
        f"{message.format(name, median, low, high)} Is it in another unit?" for median in doubtful
    ]
    findings.add("level", reasons, "kept", "warning", doubtful.reset_index())
