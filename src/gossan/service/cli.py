"""The `gossan` command. Its options are generated from the jobs' settings."""

import argparse
import re
import sys
from collections.abc import Sequence
from typing import Any, Literal, NoReturn, get_args, get_origin

from pydantic.fields import FieldInfo

from gossan import __version__
from gossan.errors import GossanError, SettingsError
from gossan.workflows.jobs import JOBS, Job
from gossan.workflows.settings.base import Argument, Settings, Shown
from gossan.workflows.settings.holes import ReadingSettings

GROUPS = {"synth": "Make up a project whose truth is known."}


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(allow_abbrev=False, **options)
        # So that `--missing -99,-1` is a value, as `--missing -99` is.
        self._negative_number_matcher = re.compile(r"^-[\d.]")

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}\nSee {self.prog} --help.\n")


def main(arguments: Sequence[str] | None = None) -> int:
    given = vars(build_parser().parse_args(arguments))
    job, parser = given.pop("job"), given.pop("parser")
    try:
        settings = job.settings.parse(given)
    except SettingsError as error:
        name, _, reason = str(error).partition(": ")
        parser.error(f"{_flag(name)}: {reason}" if name in job.settings.model_fields else error)

    from gossan.service import terminal

    try:
        with terminal.progress_bars():
            result = job.run(settings)
    except (GossanError, OSError, MemoryError) as error:
        terminal.say(f"gossan: {error or 'There is not enough memory.'}", sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    terminal.say(repr(result))
    return int(result.failed)


def build_parser() -> Parser:
    parser = Parser(prog="gossan", description="Drill holes to multiscale 3D pseudo-logs.")
    parser.add_argument("--version", action="version", version=f"gossan {__version__}")
    menus = {"": parser.add_subparsers(metavar="COMMAND", required=True)}
    for job in JOBS.values():
        group, _, name = job.name.rpartition(" ")
        if group not in menus:
            entry = menus[""].add_parser(group, help=GROUPS[group], description=GROUPS[group])
            menus[group] = entry.add_subparsers(metavar="KIND", required=True)
        _add_job(menus[group].add_parser(name, help=job.purpose, description=job.purpose), job)
    return parser


def _add_job(parser: argparse.ArgumentParser, job: Job) -> None:
    parser.set_defaults(job=job, parser=parser)
    model: type[Settings] = job.settings
    reading = parser.add_argument_group("reading the files")
    for name, field in model.model_fields.items():
        text = _help(field)
        if name in model.marked(Argument):
            parser.add_argument(name, metavar=name.upper(), help=text)
            continue
        choices = _choices(field.annotation)
        shown = next((mark.text for mark in field.metadata if isinstance(mark, Shown)), None)
        (reading if name in ReadingSettings.__annotations__ else parser).add_argument(
            _flag(name),
            action="append" if get_origin(field.annotation) is dict else "store",
            metavar="|".join(choices) or shown,
            required=field.is_required(),
            default=argparse.SUPPRESS,
            help=text,
        )


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _help(field: FieldInfo) -> str:
    text = str(field.description).replace("%", "%%")
    if field.is_required() or field.default_factory or field.default is None:
        return text
    default = (
        ",".join(map(str, field.default)) if isinstance(field.default, list) else field.default
    )
    return f"{text} Default: {default}."


def _choices(annotation: Any) -> list[str]:
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    return [choice for member in get_args(annotation) for choice in _choices(member)]
