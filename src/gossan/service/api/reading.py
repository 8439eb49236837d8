"""How a dataset is to be read. It is kept beside the dataset, and every job on it starts from
it."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, Field, create_model

from gossan.workflows.holes.settings import ReadingSettings


def _by_code(crs: str | None) -> str | None:
    """A CRS in PROJ's own syntax can name a file."""
    authority, _, code = (crs or "").rpartition(":")
    if crs not in (None, "local") and not (code.isdecimal() and (authority or "EPSG").isalpha()):
        raise ValueError("write it as EPSG:32719, or local")
    return crs


Crs = Annotated[str | None, AfterValidator(_by_code)]

_own: dict[str, Any] = {
    name: (Crs if name == "crs" else field.annotation, field)
    for name, field in ReadingSettings.model_fields.items()
    if name != "out"
}
ReadingOptions: Any = create_model(
    "ReadingOptions", __config__=ReadingSettings.model_config | {"defer_build": False}, **_own
)


class Reading(ReadingOptions):
    """What settles a dataset that could be read in more than one way."""

    kind: Literal["holes", "wells", "samples"] | None = Field(None, description="What it holds.")
    file: str | None = Field(None, description="The samples, where it has other files too.")


class Changes(BaseModel, extra="forbid"):
    """The files themselves never change."""

    name: Annotated[str, Field(min_length=1, max_length=100)] | None = None
    reading: Reading | None = None
