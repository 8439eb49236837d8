"""The user's controls for one area, by the numbers of its units."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from gossan.errors import SettingsError
from gossan.models.geology.controls import Measurement, UnitControl


@dataclass(frozen=True)
class Overrides:
    """What overrules the search.

    Attributes
    ----------
    measurements
        Under None are those of the main body of rock.
    drawn
        The units on either side of the contacts that were added.
    nested
        Whether each unit lies inside the next.
    """

    units: dict[int, UnitControl] = field(default_factory=dict)
    order: Sequence[int] = ()
    measurements: dict[int | None, list[Measurement]] = field(default_factory=dict)
    drawn: Collection[int] = ()
    nested: bool = False

    def groups(self, units: Sequence[int]) -> tuple[list[tuple[int, ...]], tuple[int, ...]]:
        """The units of each series that the controls call for, and of those the main series.

        That has the layers, and the units that have no control.
        """
        groups: dict[object, tuple[int, ...]] = {}
        for unit in units:
            kind = self.units[unit].type if unit in self.units else None
            has_control = unit in self.units or unit in self.order or unit in self.measurements
            key: object = None
            if kind == "cover":
                key = kind
            elif has_control and kind != "layer":
                key = unit
            groups[key] = (*groups.get(key, ()), unit)
        return list(groups.values()), groups.get(None, ())

    def control_of(self, units: Sequence[int]) -> UnitControl:
        """All that was given for any of the units, which share a series."""
        given: dict[str, object] = {}
        for control in (self.units[unit] for unit in units if unit in self.units):
            for name, value in control.model_dump(exclude_none=True).items():
                if given.setdefault(name, value) != value:
                    raise SettingsError(
                        f"Units of type {control.type} share one shape, so their {name} must agree."
                    )
        return UnitControl.model_validate(given)
