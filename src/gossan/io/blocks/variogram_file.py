"""variograms.json: models that a user can edit and pass back. Any null in it is fitted."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from gossan.errors import InputError, NotFoundError
from gossan.spatial.variograms.model import Structure, StructureKind, Variogram
from gossan.spatial.variograms.template import Template

CONVENTIONS = (
    "Sills are partial. Ranges are practical: major, semi-major, minor. Angles are azimuth, dip "
    "(negative down) and rake. Set a number to null to have it fitted."
)

Sill = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Range = Annotated[float, Field(gt=0)]
Angle = Annotated[float, Field(allow_inf_nan=False)]


class StrictModel(BaseModel):
    model_config = ConfigDict(
        extra="forbid", coerce_numbers_to_str=True, ser_json_inf_nan="constants"
    )


class StructureEntry(StrictModel):
    kind: StructureKind | None
    sill: Sill | None
    ranges: Range | tuple[Range | None, Range | None, Range | None] | None
    angles: tuple[Angle | None, Angle | None, Angle | None] | None = (0, 0, 0)


class VariogramEntry(StrictModel):
    """A model of a variable's grades or normal scores.

    The model for the domain "all" serves any domain that has none.
    """

    variable: str
    domain: str = "all"
    of: Literal["grades", "normal scores"] = "grades"
    nugget: Sill | None
    structures: list[StructureEntry] = Field(max_length=8)

    @property
    def templates(self) -> list[Template]:
        return [Template(**entry.model_dump()) for entry in self.structures]

    @property
    def model(self) -> Variogram | None:
        """The model, if nothing in it is left to be fitted."""
        has_null = any("null" in entry.model_dump_json() for entry in self.structures)
        if self.nugget is None or has_null:
            return None
        return Variogram(
            self.nugget, [Structure(**entry.model_dump()) for entry in self.structures]
        )


class VariogramFile(StrictModel):
    conventions: str = CONVENTIONS
    variograms: list[VariogramEntry]


def write_variograms(variograms: Sequence[VariogramEntry], path: Path) -> None:
    contents = VariogramFile(variograms=list(variograms)).model_dump()
    text = json.dumps(contents, indent=2, ensure_ascii=False)
    # Three numbers read best on one line.
    text = re.sub(r"\[\n\s+([^\s\"]+),\s+(\S+),\s+(\S+)\s+\]", r"[\1, \2, \3]", text)
    path.write_text(text + "\n", encoding="utf-8")


def read_variograms(path: Path) -> list[VariogramEntry]:
    if not path.is_file():
        raise NotFoundError(f"There is no file at {path}.")
    try:
        return VariogramFile.model_validate(json.loads(path.read_bytes())).variograms
    except ValidationError as invalid:
        fault = invalid.errors()[0]
        place = " ".join(
            str(part + 1) if isinstance(part, int) else part for part in fault["loc"][:5]
        )
        raise InputError(f"{path.name}, at {place or 'the top'}: {fault['msg']}.") from None
    except ValueError as error:
        raise InputError(f"{path.name} is not valid JSON: {error}.") from None
