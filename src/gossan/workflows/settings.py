"""What the settings of all jobs share."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self, get_args, get_origin

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    ValidationError,
    ValidationInfo,
    field_validator,
)

from gossan.errors import SettingsError

HOME = "recorded_in"
"""The key of settings.toml that says where it was written, so that a project can move."""

HASHES = "input_sha256"
"""The table of settings.toml that records the input files."""


@dataclass(frozen=True)
class Argument:
    """Marks a setting that is given by position and not by name."""


@dataclass(frozen=True)
class Input:
    """Marks a setting that names a file or folder which the job reads."""


@dataclass(frozen=True)
class NameOrInput:
    """Marks a setting that names either a column or files."""


@dataclass(frozen=True)
class Shown:
    """How help shows a setting's value, as in `ROLE=HEADER`."""

    text: str


def _items(value: object) -> object:
    if isinstance(value, str):
        return [item.strip() for item in value.split(",") if item.strip()]
    return [value] if isinstance(value, int | float | Path) else value


def pairs(value: str | list[str]) -> list[tuple[str, str]]:
    """Each name and value in `a=1,b=2`."""
    # A header may hold a comma, so only one that comes before a `name=` separates pairs.
    items: list[str] = []
    for part in ",".join([value] if isinstance(value, str) else value).split(","):
        if "=" in part:
            items.append(part)
        elif items:
            items[-1] += f",{part}"
        else:
            raise ValueError(f"'{part}' is not of the form NAME=VALUE")
    return [(name.strip(), text) for name, _, text in (item.partition("=") for item in items)]


def _pairs(value: object) -> object:
    return dict(pairs(value)) if isinstance(value, str | list) else value


def _headers(value: object) -> object:
    """A role that is named twice has either header, since tables may differ."""
    if not isinstance(value, str | list):
        return value
    headers: dict[str, str] = {}
    for role, header in pairs(value):
        headers[role] = f"{headers[role]}|{header}" if headers.get(role) and header else header
    return headers


def choices_of(annotation: Any) -> list[str]:
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    return [choice for member in get_args(annotation) for choice in choices_of(member)]


CommaList = BeforeValidator(_items)
Pairs = BeforeValidator(_pairs)
Headers = BeforeValidator(_headers)


class Settings(BaseModel):
    """A job's options, wherever they come from: Python, the command line or settings.toml."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        defer_build=True,
        use_attribute_docstrings=True,
    )

    former_names: ClassVar[dict[str, str]] = {}
    """Settings that stored results and job records have under another name."""

    out: Annotated[Path | None, Shown("DIR")] = None
    """The result folder. The default is gossan-JOB, in the current folder."""

    @field_validator("*", mode="before")
    @classmethod
    def _choice_in_any_case(cls, value: object, info: ValidationInfo) -> object:
        choices = choices_of(cls.model_fields[str(info.field_name)].annotation)
        return value.strip().casefold() if choices and isinstance(value, str) else value

    @classmethod
    def parse(cls, given: dict[str, Any]) -> Self:
        try:
            renamed = {cls.former_names.get(name, name): value for name, value in given.items()}
            return cls.model_validate(renamed)
        except ValidationError as invalid:
            raise SettingsError.from_validation(invalid, cls.model_fields) from None

    @classmethod
    def marked(cls, mark: type) -> list[str]:
        """The names of the settings that carry `mark`."""
        fields = cls.model_fields.items()
        return [name for name, field in fields if any(isinstance(m, mark) for m in field.metadata)]

    @property
    def inputs(self) -> dict[str, Any]:
        """Those that are given: each a path, or a list of them."""
        return {name: getattr(self, name) for name in self.marked(Input) if getattr(self, name)}

    @property
    def input_paths(self) -> list[Path]:
        named = (
            part
            for name in self.marked(NameOrInput)
            for part in (getattr(self, name) or "").split(",")
            if part
        )
        files = [path for path in map(Path, named) if path.exists()]
        return [path for given in self.inputs.values() for path in _listed(given)] + files

    def with_inputs(self, moved: Callable[[Path], Path]) -> Self:
        paths = {
            name: list(map(moved, given)) if isinstance(given, list) else moved(given)
            for name, given in self.inputs.items()
        }
        return self.model_copy(update=paths)


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
