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
from gossan.service.api.reading_options import Crs
from gossan.service.setting_fields import choices, is_single_choice, placeholder
from gossan.workflows.jobs import JOBS, Job
from gossan.workflows.settings import Argument, CommaList, Input, NameOrInput, Settings
from gossan.workflows.versions.settings import FitSettings
from gossan.workflows.wells.input_settings import READING

SERVER_ONLY = ("out", "store")

DatasetReference = Annotated[str, Field(pattern=rf"^{ID}(/.+)?$", max_length=500)]

MODEL_VERSION = r"\w[\w.-]*/\d+"

BY_ID = " Give a dataset's id, or ID/FILE for one file of it."


def slug(job: Job) -> str:
    return job.name.replace(" ", "-")


@cache
def request_model(workflow: str) -> type[BaseModel]:
    """The body of a request to run a workflow."""
    settings = JOBS[workflow].settings
    fields: dict[str, Any] = {
        name: _request_field(name, field, name in settings.marked(Input))
        for name, field in settings.model_fields.items()
        if name not in SERVER_ONLY
    }
    config = Settings.model_config | {"defer_build": False}
    return create_model(settings.__name__, __config__=config, __doc__=settings.__doc__, **fields)


def _request_field(name: str, field: FieldInfo, is_input: bool) -> tuple[Any, FieldInfo]:
    field = copy.copy(field)
    if not is_input:
        return Crs if name == "crs" else field.annotation, field
    field.metadata, field.description = [], f"{field.description}{BY_ID}"
    if get_origin(field.annotation) is list:
        return Annotated[list[DatasetReference], CommaList], field
    return DatasetReference if field.is_required() else DatasetReference | None, field


def describe_form(job: Job) -> dict[str, Any]:
    """All that the workbench needs to draw a job's form."""
    settings = job.settings
    fields = []
    for name, schema in request_model(job.name).model_json_schema()["properties"].items():
        field = settings.model_fields[name]
        menu = choices(field) if is_single_choice(field) else []
        fields.append(
            {
                "name": name,
                "help": " ".join(str(field.description).split()),
                "required": field.is_required(),
                "first": name in settings.marked(Argument),
                "reading": name in READING,
                "default": schema.get("default"),
                "shown": placeholder(field),
                "choices": ROLES if name == "column" else menu,
                "widget": _widget(name, field, name in settings.marked(Input)),
            }
        )
    return {"name": slug(job), "title": job.name, "purpose": job.purpose, "fields": fields}


def _widget(name: str, field: FieldInfo, is_input: bool) -> str:
    if is_input:
        return "datasets" if get_origin(field.annotation) is list else "dataset"
    if is_single_choice(field):
        return "choice"
    if field.annotation is bool:
        return "flag"
    if name in ("variables", "elements"):
        return "columns"
    if placeholder(field) == "COLUMN|FILES":
        return "column-or-dataset"
    if placeholder(field) in ("COLUMN", "ELEMENT", "CURVE"):
        return "column"
    return "model" if name in ("model", "models") else "text"


def with_dataset_defaults(
    workflow: str, given: dict[str, Any], datasets: Datasets
) -> dict[str, Any]:
    """The settings, with what their main dataset settles: how to read it, and a model's name."""
    settings = JOBS[workflow].settings
    data_fields = [name for name in settings.marked(Argument) if name in settings.marked(Input)]
    if not data_fields:
        return given
    data_field = data_fields[0]
    dataset = datasets.get(given[data_field].partition("/")[0], data_field)
    defaults = {
        name: value for name, value in dataset.reading.items() if name in settings.model_fields
    }
    full = defaults | given
    if "column" in defaults:
        full["column"] = defaults["column"] | given.get("column", {})
    if given[data_field] == dataset.id and "file" in dataset.reading:
        full[data_field] += f"/{dataset.reading['file']}"
    if issubclass(settings, FitSettings) and not given.get("model"):
        try:
            full["name"] = checked_name(given.get("name") or name_from(dataset.name, settings.kind))
        except SettingsError as error:
            raise Problem(422, str(error), "name") from None
    return full


def with_paths(workflow: str, given: dict[str, Any], datasets: Datasets) -> dict[str, Any]:
    """The settings with their datasets' paths. Nothing else in them can name a file."""
    settings = JOBS[workflow].settings
    paths: dict[str, Any] = {}
    for field in settings.marked(Input):
        value = given.get(field)
        if isinstance(value, list):
            paths[field] = [str(datasets.path(reference, field)) for reference in value]
        elif value:
            paths[field] = str(datasets.path(value, field))
    for field in settings.marked(NameOrInput):
        text = given.get(field) or ""
        if re.fullmatch(rf"{ID}(/.+)?", text):
            paths[field] = str(datasets.path(text, field))
        elif re.search(r"[\\/:\0]|^[. ]+$", text) and not re.fullmatch(MODEL_VERSION, text):
            reason = "Give a dataset's id, a model, or a column with no slash or colon."
            raise Problem(422, reason, field)
    return given | paths
