"""What a geologist can tell the model, to overrule what it would find from the logs."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

Point = Annotated[list[float], Field(min_length=3, max_length=3)]
Dip = Annotated[float, Field(ge=0, le=90)]
Bearing = Annotated[float, Field(ge=0, le=360)]

MOST_UNITS, MOST_FAULTS = 24, 30

UnitType = Literal["massive", "layer", "cover", "vein"]


class _Control(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        defer_build=True,
    )


class _Oriented(_Control):
    dip: Dip | None = None
    dip_direction: Bearing | None = None

    @model_validator(mode="after")
    def _both_angles(self) -> Self:
        if (self.dip is None) != (self.dip_direction is None):
            raise ValueError("give both dip and dip_direction, or neither")
        return self

    @property
    def angles(self) -> tuple[float, float] | None:
        if self.dip is None or self.dip_direction is None:
            return None
        return self.dip, self.dip_direction


class UnitControl(_Oriented):
    """A unit's type and trend. `ratio` is how much further it goes along its plane than across."""

    type: UnitType | None = None
    ratio: Annotated[float, Field(ge=1, le=100)] | None = None

    @model_validator(mode="after")
    def _cover_has_no_trend(self) -> Self:
        if self.type == "cover" and self.angles:
            raise ValueError("cover follows the ground, so it takes no dip")
        return self


class Fault(_Oriented):
    """A surface that splits the model: through three or more points, or one with a dip."""

    points: Annotated[list[Point], Field(min_length=1)]

    @model_validator(mode="after")
    def _fixes_a_plane(self) -> Self:
        if len(self.points) < 3 and self.angles is None:
            raise ValueError("a fault needs three points, or else a dip and dip_direction")
        return self


class Measurement(_Control):
    """The dip of `unit` at a place; or with no unit, that of the main body of rock."""

    at: Point
    dip: Dip
    dip_direction: Bearing
    unit: str | None = None


class Contact(_Oriented):
    """Places where one unit lies on another. If they are a `line`, so is the way between them."""

    above: str
    below: str
    points: Annotated[list[Point], Field(min_length=1)]
    line: bool = False


class Controls(_Control):
    """`order` lists units from the one that cuts all others."""

    units: dict[str, UnitControl] = Field(default_factory=dict)
    order: list[str] = Field(default_factory=list)
    faults: list[Fault] = Field(default_factory=list, max_length=MOST_FAULTS)
    measurements: list[Measurement] = Field(default_factory=list)
    contacts: list[Contact] = Field(default_factory=list)

    @property
    def named_units(self) -> list[str]:
        sides = [name for contact in self.contacts for name in (contact.above, contact.below)]
        measured = [measurement.unit for measurement in self.measurements if measurement.unit]
        return [*self.units, *self.order, *sides, *measured]
