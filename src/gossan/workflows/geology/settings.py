"""Settings of the job that models geology."""

import json
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from gossan.models.geology.controls import (
    MOST_UNITS,
    Contact,
    Fault,
    Measurement,
    UnitControl,
)
from gossan.workflows.grades.block_settings import Length
from gossan.workflows.holes.settings import ReadingSettings
from gossan.workflows.settings import Argument, CommaList, Input, Pairs, Shown, pairs
from gossan.workflows.versions.settings import FitSettings


def _from_json(value: object) -> object:
    """The command line and the forms give as JSON what settings.toml has as tables."""
    if not isinstance(value, str):
        return value
    try:
        given = json.loads(value)
    except json.JSONDecodeError:
        raise ValueError("give it as JSON here, or as tables in settings.toml") from None
    return [given] if isinstance(given, dict) else given


def _unit_controls(value: object) -> object:
    """As `Vein=vein,Soil=cover`, as JSON, or as tables."""
    if isinstance(value, str | list):
        text = value if isinstance(value, str) else ",".join(map(str, value))
        value = json.loads(text) if text.lstrip().startswith("{") else dict(pairs(text))
    if not isinstance(value, dict):
        return value
    return {
        name: {"type": control.strip().casefold()} if isinstance(control, str) else control
        for name, control in value.items()
    }


def _cutoffs(value: object) -> object:
    """As `Cu=0.3,0.5` or `Cu=0.3,Cu=0.5`."""
    if isinstance(value, dict):
        return {name: own if isinstance(own, list) else [own] for name, own in value.items()}
    if not isinstance(value, str | list):
        return value
    cutoffs: dict[str, list[str]] = {}
    for name, text in pairs(value):
        cutoffs.setdefault(name, []).extend(text.split(","))
    return cutoffs


def _lines(value: object) -> object:
    return [line.split(":") for line in value.split(",")] if isinstance(value, str) else value


Json = BeforeValidator(_from_json)
Cutoffs = Annotated[list[Annotated[float, Field(gt=0)]], Field(min_length=1, max_length=12)]
Line = Annotated[list[float], Field(min_length=4, max_length=4)]


class GeologySettings(FitSettings, ReadingSettings):
    """Model the geology between the holes as closed solids, and score it on unseen holes."""

    kind = "geology"

    holes: Annotated[Path, Argument(), Input()]
    """Drill-hole data; or a result folder with pseudo-logs, or with predicted rock or zones."""

    target: Annotated[str | None, Shown("COLUMN")] = None
    """The logged column to model. By default, the column of rock types."""

    shells: Annotated[dict[str, Cutoffs], BeforeValidator(_cutoffs), Shown("Cu=0.3,0.5")] = Field(
        default_factory=dict, max_length=1
    )
    """Model nested grade shells of one element instead, at cut-offs in its column's unit."""

    scale: Annotated[float | None, Field(ge=0, le=1)] = None
    """For pseudo-logs, the scale to model. By default, the one that their report opens with."""

    merge: Annotated[dict[str, str], Pairs, Shown("CODE=UNIT")] = Field(default_factory=dict)
    """Codes that count as another unit. CODE= leaves a code's core out."""

    lookup: Annotated[Path | None, Input(), Shown("FILE")] = None
    """A table of codes and their units, for merges too many to type."""

    max_units: Annotated[int, Field(ge=2, le=60)] = MOST_UNITS
    """Beyond this many, the scarcest codes are lumped as Other."""

    unlisted: Literal["outside", "unknown"] | None = None
    """What core with no code means. By default it is outside the units if the table lists only
    some lenses, and otherwise unknown."""

    topography: Annotated[Path | None, Input(), Shown("FILE")] = None
    """The ground, as a raster, a mesh or a table of x, y, z. By default it joins the collars."""

    units: Annotated[
        dict[str, UnitControl], BeforeValidator(_unit_controls), Shown("UNIT=TYPE")
    ] = Field(default_factory=dict)
    """A unit's type: massive, layer, cover or vein. In settings.toml, also its dip, dip_direction
    and ratio."""

    order: Annotated[list[str], CommaList, Shown("A,B,C")] = Field(default_factory=list)
    """Units, from the one that cuts all others."""

    faults: Annotated[list[Fault], Json, Shown("JSON")] = Field(default_factory=list)
    """Faults that split the model. Each has three points, or fewer and a dip and dip_direction."""

    fault_surfaces: Annotated[list[Path], CommaList, Input(), Shown("FILES")] = Field(
        default_factory=list
    )
    """More faults, each as a mesh in OBJ, STL, PLY or VTK."""

    measurements: Annotated[list[Measurement], Json, Shown("JSON")] = Field(default_factory=list)
    """Structural measurements. Each is at a point, has a dip and dip_direction, and may name a
    unit."""

    contacts: Annotated[list[Contact], Json, Shown("JSON")] = Field(default_factory=list)
    """More contacts. Each has the units above and below it, and points, which may be a line."""

    resolution: Annotated[Length | None, Shown("LENGTH")] = None
    """The size of the finest triangles. By default it suits the spacing and number of the holes."""

    sections: Annotated[list[Line], BeforeValidator(_lines), Shown("X0:Y0:X1:Y1,...")] = Field(
        default_factory=list, max_length=100
    )
    """The two ends of each section. By default, sections follow the drill fences."""

    levels: Annotated[list[float], CommaList, Shown("Z,Z,...")] = Field(
        default_factory=list, max_length=100
    )
    """The elevations of level plans. By default, a few through the best-drilled depths."""

    folds: Annotated[int, Field(ge=2, le=20)] = 5
    """How many groups of whole holes are held out in turn."""

    seed: Annotated[int, Field(ge=0, lt=2**31)] = 0
    """The seed of the folds."""

    @model_validator(mode="after")
    def _one_thing_to_model(self) -> Self:
        if self.target and self.shells:
            raise ValueError("give a target or shells, and not both")
        if any(line[:2] == line[2:] for line in self.sections):
            raise ValueError("the two ends of a section must differ")
        return self
