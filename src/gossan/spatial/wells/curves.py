"""One measurement under several names or units, brought into one column."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from gossan.columns.curves import FAMILIES, family_of, preference, unit_factor
from gossan.columns.roles import key
from gossan.findings import Findings

Label = tuple[str, str | None]
"""A curve's name and unit."""


def stand_ins(name: str, among: Mapping[Label, pd.Series]) -> list[Label]:
    """The curves of this name, and then the others of its family, the best first."""
    same_name = [label for label in among if key(label[0]) == key(name)]
    family = family_of(name)
    if not family:
        return same_name
    others = [label for label in among if label not in same_name and family_of(label[0]) == family]
    return same_name + sorted(others, key=lambda label: preference(label[0]))


def factor(unit: str | None, wanted: str | None) -> float | None:
    """The ratio from `unit` to `wanted`: 1 if either is unstated, None if there is none."""
    return unit_factor(unit, wanted) if unit and wanted else 1.0


def filled(values: pd.Series, other: pd.Series, hole: np.ndarray) -> pd.Series:
    """`values`, with its blanks taken from `other` in the wells where they never coexist."""
    has_both = np.bincount(hole, values.notna() & other.notna()) > 0
    return values.fillna(other.mask(has_both[hole]))


def unified(
    curves: Mapping[Label, pd.Series], holes: pd.Series, findings: Findings
) -> tuple[dict[str, pd.Series], dict[str, str]]:
    """The curves by name, and their units. Each measurement keeps its commonest name and unit.

    One whose unit cannot be converted stays apart, with that unit in its name.
    """
    hole, pending = pd.factorize(holes)[0], dict[Label, pd.Series]()
    for label, values in curves.items():
        label, values = _with_inferred_unit(label, values, holes, findings)
        values = _without_flat_wells(label[0], values, holes, findings)
        pending[label] = pending[label].fillna(values) if label in pending else values
    order = sorted(pending, key=lambda label: (-pending[label].count(), label[0], label[1] or ""))
    merged, units = dict[str, pd.Series](), dict[str, str]()
    for name, unit in order:
        values = pending.pop((name, unit), None)
        if values is None or not values.count():
            continue
        for other in stand_ins(name, pending):
            other_name, other_unit = other
            ratio = factor(other_unit, unit)
            if ratio is None:
                continue
            same_name = key(other_name) == key(name)
            if same_name or not (values.notna() & pending[other].notna()).any():
                values, unit = values.fillna(ratio * pending.pop(other)), unit or other_unit
                if not same_name or ratio != 1:
                    message = f"{_describe(other)} was read as {_describe((name, unit))}."
                    findings.add("curve", message, "changed", "note")
            else:
                values = filled(values, ratio * pending[other], hole)
        if key(name) in map(key, merged):
            message = (
                f"{_describe((name, unit))} cannot be converted, and is kept as a curve of its own."
            )
            findings.add("curve", message, "kept", "warning")
            name = f"{name} [{unit}]"
        merged[name] = values
        if unit:
            units[name] = unit
    position = {name: index for index, (name, _) in reversed(list(enumerate(curves)))}
    in_given_order = sorted(merged, key=lambda name: position.get(name, len(position)))
    return {name: merged[name] for name in in_given_order}, units


def _describe(label: Label) -> str:
    return f"{label[0]} in {label[1]}" if label[1] else label[0]


def _with_inferred_unit(
    label: Label, values: pd.Series, holes: pd.Series, findings: Findings
) -> tuple[Label, pd.Series]:
    """A density of 2,400 is in kg/m3 whether its header says so or not."""
    name, unit = label
    family = FAMILIES.get(family_of(name) or "")
    if unit or not family or not family.telling:
        return label, values
    (usual, low, high), *others = family.telling
    well_median = values.groupby(holes).transform("median")
    inferred = well_median.between(low, high)
    for other, low, high in others:
        in_other_unit = well_median.between(low, high)
        if in_other_unit.any():
            values = values.mask(in_other_unit, values * (unit_factor(other, usual) or 1))
            inferred |= in_other_unit
            message = f"{name} has no unit. Its values are plainly in {other}, and were converted."
            findings.add(
                "curve",
                message,
                "changed",
                "note",
                holes[in_other_unit].drop_duplicates().to_frame(),
            )
    return (name, usual if inferred.any() else None), values


def _without_flat_wells(
    name: str, values: pd.Series, holes: pd.Series, findings: Findings
) -> pd.Series:
    """A tool that gave one reading all down a well was not working."""
    if family_of(name) in (None, "caliper"):
        return values
    wells = values.groupby(holes).agg(["min", "max", "count"])
    dead = wells[(wells["min"] == wells["max"]) & (wells["count"] >= 30)]
    findings.add(
        "curve",
        f"{name} never varies, and was left blank.",
        "changed",
        "warning",
        dead.reset_index(),
    )
    return values.mask(holes.isin(dead.index)) if len(dead) else values
