"""recipe.toml: the parameters of synthetic boreholes."""

import tomllib
from pathlib import Path

import tomli_w
from pydantic import BaseModel, ValidationError

from gossan.errors import InputError, NotFoundError


def read_recipe[Schema: BaseModel](path: Path, model: type[Schema]) -> Schema:
    if not path.is_file():
        raise NotFoundError(f"There is no file at {path}.")
    try:
        return model.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except (tomllib.TOMLDecodeError, UnicodeError) as error:
        raise InputError(f"{path.name} is not valid TOML: {error}.") from None
    except ValidationError as invalid:
        fault = invalid.errors()[0]
        place = "".join(f", {name}" for name in fault["loc"])
        raise InputError(
            f"{path.name}{place}: {fault['msg'].removeprefix('Value error, ')}."
        ) from None


def write_recipe(recipe: BaseModel, path: Path) -> None:
    path.write_text(tomli_w.dumps(recipe.model_dump(mode="json")), encoding="utf-8")
