"""The `gossan` command. Its options are generated from the jobs' settings."""

import argparse
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, NoReturn, get_origin

from pydantic import ValidationError
from pydantic.fields import FieldInfo

from gossan import __version__
from gossan.errors import SettingsError
from gossan.service.cli import model_commands
from gossan.service.job_process import EXPECTED_ERRORS, error_message, on_cluster_if_given
from gossan.service.options import ServeOptions
from gossan.service.setting_fields import choices, placeholder
from gossan.workflows import repeat
from gossan.workflows.grades.settings import VariogramSettings
from gossan.workflows.holes.selection_settings import Repeatable
from gossan.workflows.jobs import JOBS, Job
from gossan.workflows.settings import Argument
from gossan.workflows.versions.settings import StoreSettings
from gossan.workflows.wells.input_settings import READING

GROUPS = {
    "models": "Look after the registered models.",
    "train": "Learn from logged holes or wells.",
    "synth": "Make up a project whose truth is known.",
}


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(allow_abbrev=False, **options)
        # So that `--missing -99,-1` is a value, as `--missing -99` is.
        self._negative_number_matcher = re.compile(r"^-[\d.]")

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}\nSee {self.prog} --help.\n")


def main(arguments: Sequence[str] | None = None) -> int:
    given = vars(build_parser().parse_args(arguments))
    command = given.pop("command")

    from gossan.service.cli import terminal

    try:
        result = command(**given)
    except EXPECTED_ERRORS as error:
        terminal.print_safely(f"gossan: {error_message(error)}", sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    terminal.print_safely(str(result))
    return int(getattr(result, "failed", False))


def build_parser() -> Parser:
    parser = Parser(
        prog="gossan",
        description="Drill holes, well logs and stream sediments to 3D models and maps.",
    )
    parser.add_argument("--version", action="version", version=f"gossan {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    groups = {"": commands}
    for job in JOBS.values():
        group, _, name = job.name.rpartition(" ")
        if group not in groups:
            group_parser = _add_command(commands, group, GROUPS[group])
            groups[group] = group_parser.add_subparsers(metavar="COMMAND", required=True)
        _add_job(_add_command(groups[group], name, job.purpose), job)
    model_commands.add_commands(groups["models"])
    _add_repeat(commands)
    _add_serve(commands)
    return parser


def _add_command(commands: Any, name: str, purpose: str) -> Parser:
    parser: Parser = commands.add_parser(name, help=purpose, description=purpose)
    return parser


def _add_repeat(commands: Any) -> None:
    purpose = "Repeat a job from its settings.toml, and say if an input has changed."
    parser = _add_command(commands, "run", purpose)
    parser.set_defaults(command=_repeat)
    parser.add_argument("file", metavar="SETTINGS", help="A settings.toml, or its result folder.")
    for name in ("out", "store"):
        _add_option(parser, name, StoreSettings.model_fields[name])
    _add_option(parser, "variogram", VariogramSettings.model_fields["variogram"])
    _add_scheduler(parser)


def _add_serve(commands: Any) -> None:
    parser = _add_command(commands, "serve", str(ServeOptions.__doc__))
    parser.set_defaults(command=partial(_serve, parser))
    for name, field in ServeOptions.model_fields.items():
        _add_option(parser, name, field)


def _serve(parser: argparse.ArgumentParser, /, **given: Any) -> str:
    try:
        options = ServeOptions(**given)
    except ValidationError as invalid:
        fault = invalid.errors()[0]
        parser.error(f"{_flag(str(fault['loc'][0]))}: {fault['msg']}.")
    from gossan.service.serve import serve

    return serve(options)


@contextmanager
def _job_surroundings(scheduler: str | None) -> Iterator[None]:
    from gossan.service.cli.terminal import progress_bars

    with progress_bars(), on_cluster_if_given(scheduler):
        yield


def _add_scheduler(parser: argparse.ArgumentParser) -> None:
    field = ServeOptions.model_fields["scheduler"]
    parser.add_argument("--scheduler", metavar="ADDRESS", help=field.description)


def _run(
    parser: argparse.ArgumentParser, job: Job, /, scheduler: str | None, **given: Any
) -> object:
    try:
        settings = job.settings.parse(given)
    except SettingsError as error:
        name, _, reason = str(error).partition(": ")
        by_position = name in job.settings.marked(Argument)
        parser.error(f"{name.upper() if by_position else _flag(name)}: {reason}")
    with _job_surroundings(scheduler):
        return job.run(settings)


def _repeat(scheduler: str | None, **given: Any) -> object:
    with _job_surroundings(scheduler):
        return repeat.run(**given)


def _add_job(parser: argparse.ArgumentParser, job: Job) -> None:
    parser.set_defaults(command=partial(_run, parser, job))
    _add_scheduler(parser)
    reading_group = parser.add_argument_group("reading the files")
    for name, field in job.settings.model_fields.items():
        if name in job.settings.marked(Argument):
            nargs = "+" if get_origin(field.annotation) is list else None
            parser.add_argument(name, metavar=name.upper(), nargs=nargs, help=_help(field))
        else:
            _add_option(reading_group if name in READING else parser, name, field)


def _add_option(group: argparse._ActionsContainer, name: str, field: FieldInfo) -> None:
    if field.annotation is bool:
        group.add_argument(
            _flag(name), action="store_true", default=argparse.SUPPRESS, help=field.description
        )
        return
    adds_up = get_origin(field.annotation) is dict or Repeatable() in field.metadata
    group.add_argument(
        _flag(name),
        action="append" if adds_up else "store",
        metavar=placeholder(field) or "|".join(choices(field)) or None,
        required=field.is_required(),
        default=argparse.SUPPRESS,
        help=_help(field),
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
