"""The options for reading a dataset. They are kept beside it, and every job starts from them."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, Field, create_model

from gossan.workflows.holes.settings import HoleFileSettings


def _refuse_unless_code(crs: str | None) -> str | None:
    """A CRS in PROJ's own syntax can name a file."""
    authority, _, code = (crs or "").rpartition(":")
    is_code = code.isdecimal() and (authority or "EPSG").isalpha()
    if crs not in (None, "local") and not is_code:
        raise ValueError("write it as EPSG:32719, or local")
    return crs


Crs = Annotated[str | None, AfterValidator(_refuse_unless_code)]

_fields: dict[str, Any] = {
    name: (Crs if name == "crs" else field.annotation, field)
    for name, field in HoleFileSettings.model_fields.items()
    if name != "out"
}
ReadingOptions: Any = create_model(
    "ReadingOptions", __config__=HoleFileSettings.model_config | {"defer_build": False}, **_fields
)


class DatasetReadingOptions(ReadingOptions):
    """What settles a dataset that could be read in more than one way."""

    kind: Literal["holes", "wells", "samples"] | None = Field(None, description="What it holds.")
    file: str | None = Field(None, description="The samples, where it has other files too.")


class DatasetChanges(BaseModel, extra="forbid"):
    """The files themselves never change."""

    name: Annotated[str, Field(min_length=1, max_length=100)] | None = None
    reading: DatasetReadingOptions | None = None
