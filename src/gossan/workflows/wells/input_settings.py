"""Settings that training on well logs and predicting from them share."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from gossan.workflows.holes.settings import HoleFileSettings
from gossan.workflows.settings import CommaList, Input, Settings, Shown


class WellReadingSettings(HoleFileSettings):
    labels: Annotated[Path | None, Input(), Shown("FILE")] = None
    """For logs: a table of well, from, to and labels."""

    collars: Annotated[Path | None, Input(), Shown("FILE")] = None
    """For logs: a table of well, x, y and z, or a folder with that and surveys."""

    names: Literal["header", "file"] = "header"
    """For logs: whether a well's name is the one inside its file, or that of the file."""


class SectionSettings(Settings):
    section: Annotated[list[str] | None, CommaList, Shown("WELL,WELL")] = None
    """The wells of the report's section. By default, a line across the field."""


class OreSettings(Settings):
    gamma_factor: Annotated[float | None, Field(gt=0), Shown("NUMBER")] = None
    """Per cent of radium, as uranium, in one unit of gamma. With it, ore is worked out with and
    without the oxidised zones."""

    kpp: Annotated[float, Field(gt=0)] = 1
    """The equilibrium coefficient of ore: its radium over its uranium."""

    cutoff: Annotated[float, Field(gt=0)] = 0.01
    """Per cent of uranium."""

    background: Annotated[float, Field(ge=0)] = 0
    """The gamma of barren rock, which is taken off first."""

    gamma: Annotated[str | None, Shown("CURVE")] = None
    """The gamma curve, where its name is not recognised."""

    min_width: Annotated[float, Field(ge=0)] = 0
    """The thinnest ore interval."""

    dilution: Annotated[float, Field(ge=0)] = 0
    """The most waste in a row that an ore interval may take in."""


READING = WellReadingSettings.model_fields.keys() - {"out"}
"""The settings that say how files are read, and not what is done with them."""
