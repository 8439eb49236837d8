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
    same = [label for label in among if key(label[0]) == key(name)]
    kin = [one for one in among if one not in same and family_of(one[0]) == (family_of(name) or "")]
    return same + sorted(kin, key=lambda label: preference(label[0]))


def factor(unit: str | None, wanted: str | None) -> float | None:
    """A unit that is not stated is taken to be the other."""
    return unit_factor(unit, wanted) if unit and wanted else 1.0


def filled(values: pd.Series, other: pd.Series, hole: np.ndarray) -> pd.Series:
    """`values`, with its blanks taken from `other` in the wells where they never coexist."""
    rivals = np.bincount(hole, values.notna() & other.notna()) > 0
    return values.fillna(other.mask(rivals[hole]))


def unified(
    curves: Mapping[Label, pd.Series], holes: pd.Series, findings: Findings
) -> tuple[dict[str, pd.Series], dict[str, str]]:
    """The curves by name, and their units. Each measurement keeps its commonest name and unit.

    One whose unit cannot be converted stays apart, with that unit in its name.
    """
    hole, left = pd.factorize(holes)[0], dict[Label, pd.Series]()
    for label, values in curves.items():
        label, values = _with_telling_unit(label, values, holes, findings)
        values = _without_dead(label[0], values, holes, findings)
        left[label] = left[label].fillna(values) if label in left else values
    order = sorted(left, key=lambda label: (-left[label].count(), label[0], label[1] or ""))
    done, units = dict[str, pd.Series](), dict[str, str]()
    for name, unit in order:
        if (values := left.pop((name, unit), None)) is None or not values.count():
            continue
        for other in stand_ins(name, left):
            if (by := factor(other[1], unit)) is None:
                continue
            if key(other[0]) == key(name) or not (values.notna() & left[other].notna()).any():
                values, unit = values.fillna(by * left.pop(other)), unit or other[1]
                if key(other[0]) != key(name) or by != 1:
                    said = f"{_called(other)} was read as {_called((name, unit))}."
                    findings.add("curve", said, "changed", "note")
            else:
                values = filled(values, by * left[other], hole)
        if key(name) in map(key, done):
            said = (
                f"{_called((name, unit))} cannot be converted, and is kept as a curve of its own."
            )
            findings.add("curve", said, "kept", "warning")
            name = f"{name} [{unit}]"
        done[name] = values
        units |= {name: unit} if unit else {}
    first = {name: at for at, (name, _) in reversed(list(enumerate(curves)))}
    return {
        name: done[name] for name in sorted(done, key=lambda n: first.get(n, len(first)))
    }, units


def _called(label: Label) -> str:
    return f"{label[0]} in {label[1]}" if label[1] else label[0]


def _with_telling_unit(
    label: Label, values: pd.Series, holes: pd.Series, findings: Findings
) -> tuple[Label, pd.Series]:
    """A density of 2,400 is in kg/m3 whether its header says so or not."""
    name, unit = label
    family = FAMILIES.get(family_of(name) or "")
    if unit or not family or not family.telling:
        return label, values
    (usual, low, high), *others = family.telling
    middle = values.groupby(holes).transform("median")
    told = middle.between(low, high)
    for other, low, high in others:
        if (own := middle.between(low, high)).any():
            values, told = values.mask(own, values * (unit_factor(other, usual) or 1)), told | own
            said = f"{name} has no unit. Its values are plainly in {other}, and were converted."
            findings.add("curve", said, "changed", "note", holes[own].drop_duplicates().to_frame())
    return (name, usual if told.any() else None), values


def _without_dead(name: str, values: pd.Series, holes: pd.Series, findings: Findings) -> pd.Series:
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
