"""variograms.json: models that a user can edit and pass back. A number set to null is fitted
again."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from gossan.errors import InputError, NotFoundError
from gossan.spatial.variograms.fitting import Template
from gossan.spatial.variograms.model import Structure, StructureKind, Variogram

CONVENTIONS = (
    "Sills are partial. Ranges are practical: major, semi-major, minor. Angles are azimuth, dip "
    "(negative down) and rake. Set a number to null to have it fitted."
)

Sill = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Range = Annotated[float, Field(gt=0)]
Angle = Annotated[float, Field(allow_inf_nan=False)]


class Strict(BaseModel):
    model_config = ConfigDict(
        extra="forbid", coerce_numbers_to_str=True, ser_json_inf_nan="constants"
    )


class StructureEntry(Strict):
    kind: StructureKind | None
    sill: Sill | None
    ranges: Range | tuple[Range | None, Range | None, Range | None] | None
    angles: tuple[Angle | None, Angle | None, Angle | None] | None = (0, 0, 0)


class VariogramEntry(Strict):
    """A model of a variable's grades or normal scores. The domain "all" serves any without its
    own."""

    variable: str
    domain: str = "all"
    of: Literal["grades", "normal scores"] = "grades"
    nugget: Sill | None
    structures: list[StructureEntry] = Field(max_length=8)

    @property
    def templates(self) -> list[Template]:
        return [Template(**one.model_dump()) for one in self.structures]

    @property
    def model(self) -> Variogram | None:
        """The model, if nothing in it is left to be fitted."""
        if self.nugget is None or any("null" in one.model_dump_json() for one in self.structures):
            return None
        return Variogram(self.nugget, [Structure(**one.model_dump()) for one in self.structures])


class File(Strict):
    conventions: str = CONVENTIONS
    variograms: list[VariogramEntry]


def write_variograms(variograms: Sequence[VariogramEntry], path: Path) -> None:
    text = json.dumps(File(variograms=list(variograms)).model_dump(), indent=2, ensure_ascii=False)
    # Three numbers read best on one line.
    text = re.sub(r"\[\n\s+([^\s\"]+),\s+(\S+),\s+(\S+)\s+\]", r"[\1, \2, \3]", text)
    path.write_text(text + "\n", encoding="utf-8")


def read_variograms(path: Path) -> list[VariogramEntry]:
    if not path.is_file():
        raise NotFoundError(f"There is no file at {path}.")
    try:
        return File.model_validate(json.loads(path.read_bytes())).variograms
    except ValidationError as invalid:
        fault = invalid.errors()[0]
        place = " ".join(
            str(part + 1) if isinstance(part, int) else part for part in fault["loc"][:5]
        )
        raise InputError(f"{path.name}, at {place or 'the top'}: {fault['msg']}.") from None
    except ValueError as error:
        raise InputError(f"{path.name} is not valid JSON: {error}.") from None
