"""Each workflow's settings as the API takes them: with dataset ids where it has paths."""

import copy
import re
from functools import cache
from typing import Annotated, Any, get_origin

from pydantic import BaseModel, Field, create_model
from pydantic.fields import FieldInfo

from gossan.columns.roles import ROLES
from gossan.errors import SettingsError
from gossan.registry.names import checked_name, name_from
from gossan.service.api.datasets import ID, Datasets
from gossan.service.api.problems import Problem
from gossan.service.api.reading import Crs
from gossan.workflows.jobs import JOBS, Job
from gossan.workflows.settings import Argument, CommaList, Input, NameOrInput, Settings, Shown
from gossan.workflows.versions.settings import FitSettings
from gossan.workflows.wells.input_settings import READING

SERVER_ONLY = ("out", "store")

Reference = Annotated[str, Field(pattern=rf"^{ID}(/.+)?$", max_length=500)]

BY_ID = " Give a dataset's id, or ID/FILE for one file of it."


def slug(job: Job) -> str:
    return job.name.replace(" ", "-")


@cache
def form_of(name: str) -> type[BaseModel]:
    settings = JOBS[name].settings
    fields: dict[str, Any] = {
        own: _field(own, field, own in settings.marked(Input))
        for own, field in settings.model_fields.items()
        if own not in SERVER_ONLY
    }
    config = Settings.model_config | {"defer_build": False}
    return create_model(settings.__name__, __config__=config, __doc__=settings.__doc__, **fields)


def _field(name: str, field: FieldInfo, is_input: bool) -> tuple[Any, FieldInfo]:
    kind: Any = field.annotation
    field = copy.copy(field)
    if is_input:
        several = get_origin(kind) is list
        kind = (
            Annotated[list[Reference], CommaList]
            if several
            else Reference
            if field.is_required()
            else Reference | None
        )
        field.metadata, field.description = [], f"{field.description}{BY_ID}"
    return Crs if name == "crs" else kind, field


def described(job: Job) -> dict[str, Any]:
    """All that the workbench needs to draw a job's form."""
    settings, schema = job.settings, form_of(job.name).model_json_schema()["properties"]
    fields = []
    for name, own in schema.items():
        field = settings.model_fields[name]
        shown = next((mark.text for mark in field.metadata if isinstance(mark, Shown)), "")
        options = own.get("anyOf", [own])
        choices = [choice for one in options for choice in one.get("enum", ())]
        fields.append(
            {
                "name": name,
                "help": " ".join(str(field.description).split()),
                "required": field.is_required(),
                "first": name in settings.marked(Argument),
                "reading": name in READING,
                "default": own.get("default"),
                "shown": shown,
                "choices": ROLES if name == "column" else choices,
                "widget": _widget(name, shown, name in settings.marked(Input), options[0], choices),
            }
        )
    return {"name": slug(job), "title": job.name, "purpose": job.purpose, "fields": fields}


def _widget(
    name: str, shown: str, is_input: bool, schema: dict[str, Any], choices: list[str]
) -> str:
    kinds = {
        "datasets": is_input and schema.get("type") == "array",
        "dataset": is_input,
        "choice": bool(choices),
        "flag": schema.get("type") == "boolean",
        "columns": name in ("variables", "elements"),
        "column-or-dataset": shown == "COLUMN|FILES",
        "column": shown in ("COLUMN", "ELEMENT", "CURVE"),
        "model": name in ("model", "models"),
    }
    return next((widget for widget, fits in kinds.items() if fits), "text")


def completed(name: str, given: dict[str, Any], datasets: Datasets) -> dict[str, Any]:
    """The settings, with what their main dataset settles: how to read it, and a model's name."""
    settings = JOBS[name].settings
    main = [own for own in settings.marked(Argument) if own in settings.marked(Input)]
    if not main:
        return given
    dataset = datasets.get(given[main[0]].partition("/")[0], main[0])
    reading = {own: said for own, said in dataset.reading.items() if own in settings.model_fields}
    full = reading | given
    if "column" in reading:
        full["column"] = reading["column"] | given.get("column", {})
    if given[main[0]] == dataset.id and "file" in dataset.reading:
        full[main[0]] += f"/{dataset.reading['file']}"
    if issubclass(settings, FitSettings) and not given.get("model"):
        try:
            full["name"] = checked_name(given.get("name") or name_from(dataset.name, settings.kind))
        except SettingsError as error:
            raise Problem(422, str(error), "name") from None
    return full


def with_paths(name: str, given: dict[str, Any], datasets: Datasets) -> dict[str, Any]:
    """The settings with their datasets' paths. Nothing else in them can name a file."""
    settings, paths = JOBS[name].settings, dict[str, Any]()
    for field in settings.marked(Input):
        if isinstance(value := given.get(field), list):
            paths[field] = [str(datasets.path(one, field)) for one in value]
        elif value:
            paths[field] = str(datasets.path(value, field))
    for field in settings.marked(NameOrInput):
        if re.fullmatch(rf"{ID}(/.+)?", text := given.get(field) or ""):
            paths[field] = str(datasets.path(text, field))
        elif re.search(r"[\\/:\0]|^[. ]+$", text):
            raise Problem(422, "Give a dataset's id, or a column with no slash or colon.", field)
    return given | paths
