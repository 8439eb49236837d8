"""`gossan models`: the commands that look after a store and write no result folder."""

import argparse
import signal
import webbrowser
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from gossan.errors import SettingsError
from gossan.workflows.settings import pairs
from gossan.workflows.versions.settings import PredictSettings, StoreSettings

if TYPE_CHECKING:
    from gossan.registry.registry import Registry


def add_commands(commands: Any) -> None:
    def command(
        name: str, action: Callable[..., str], model: bool = False
    ) -> argparse.ArgumentParser:
        parser: argparse.ArgumentParser = commands.add_parser(
            name, help=action.__doc__, description=action.__doc__
        )
        parser.set_defaults(command=lambda store, **given: action(_registry(store), **given))
        if model:
            parser.add_argument("model", metavar="MODEL", help=_help(PredictSettings, "model"))
        parser.add_argument("--store", metavar="DIR|URL", help=_help(StoreSettings, "store"))
        return parser

    command("list", _list).add_argument("name", metavar="NAME", nargs="?", help="Only this model.")
    command("show", _show, model=True)
    promote = command("promote", _promote, model=True)
    promote.add_argument(
        "--as", dest="alias", metavar="NAME", default="champion", help="Default: champion."
    )
    promote.add_argument("--undo", action="store_true", help="Restore the alias's previous holder.")
    relabel = command("relabel", _relabel, model=True)
    relabel.add_argument(
        "--rename",
        metavar="OLD=NEW",
        action="append",
        help="A class's new name. Classes of a mosaic that are given one name are merged.",
    )
    relabel.add_argument(
        "--colour", metavar="NAME=#RRGGBB", action="append", help="A class's new colour."
    )
    export = command("export", _export, model=True)
    export.add_argument("file", metavar="FILE", nargs="?", help="Default: NAME-3.gossan.")
    export.add_argument("--out", metavar="FILE", help="The same as FILE.")
    data = export.add_mutually_exclusive_group()
    data.add_argument(
        "--with-data",
        action="store_const",
        const=True,
        help="Include the samples, logged rock or occurrences that the version carries.",
    )
    data.add_argument(
        "--without-data",
        dest="with_data",
        action="store_const",
        const=False,
        help="Leave them out. A version that carries any needs one of these two options.",
    )
    restore = command("import", _import)
    restore.add_argument("file", metavar="FILE", help="A file that export wrote.")
    restore.add_argument("--name", help="By default, the name that it was fitted with.")
    ui = command("ui", _ui)
    ui.add_argument("--port", type=_port, default=5000, help="Default: 5000.")
    ui.add_argument("--no-browser", action="store_true", help="Only print the address.")


def _help(settings: type[StoreSettings], name: str) -> str | None:
    return settings.model_fields[name].description


def _port(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 65536:
        raise argparse.ArgumentTypeError("a port is a number from 1 to 65535")
    return int(text)


def _registry(store: str | None) -> Registry:
    from gossan.registry.registry import Registry

    return Registry(store)


def _list(registry: Registry, name: str | None) -> str:
    """List the versions, with their main scores."""
    from gossan.registry.listing import listing

    return listing(registry.versions(name)) or f"There are no models in {registry.location}."


def _show(registry: Registry, model: str) -> str:
    """Print a version's card: its data, settings and scores."""
    version = registry.resolve(model)
    aliases = f", known as {', '.join(version.aliases)}" if version.aliases else ""
    card = repr(registry.show(version))
    return f"{version.as_meant_by(model)} in {registry.location}{aliases}\n\n{card}"


def _promote(registry: Registry, model: str, alias: str, undo: bool) -> str:
    """Make a version the champion, or undo that."""
    if undo:
        restored = registry.undo_promotion(model, alias)
        return f"{restored} is the {alias} again." if restored else f"There is no {alias} now."
    version = registry.resolve(model)
    previous = registry.promote(version, alias)
    if previous and previous.number == version.number:
        return f"{version} was already the {alias}."
    option = "" if alias == "champion" else f" --as {alias}"
    replaced = f", in place of {previous}" if previous else ""
    return (
        f"{version} is now the {alias}{replaced}. "
        f'To undo: gossan models promote "{version.name}"{option} --undo'
    )


def _relabel(
    registry: Registry, model: str, rename: list[str] | None, colour: list[str] | None
) -> str:
    """Make a new version whose classes have other names or colours, or are merged."""
    old = registry.resolve(model)
    new = registry.relabel(old, _pairs("--rename", rename), _pairs("--colour", colour))
    lines = [
        f"{new} is {old}, relabelled. Its classes: {', '.join(registry.show(new).record.classes)}.",
        f'For reports, scenes and files with these names: gossan predict "{new}" DATA',
    ]
    if (meant := registry.resolve(new.name)).number != new.number:
        lines.append(
            f'{meant} is still the champion. To change that: gossan models promote "{new}"'
        )
    return "\n".join(lines)


def _pairs(option: str, given: list[str] | None) -> dict[str, str]:
    try:
        found = [pair for text in given or () for pair in pairs(text)]
    except ValueError as error:
        raise SettingsError(f"{option}: {error}.") from None
    if len(dict(found)) < len(set(found)):
        raise SettingsError(f"{option} names one class twice.")
    return dict(found)


def _export(
    registry: Registry, model: str, file: str | None, out: str | None, with_data: bool | None
) -> str:
    """Write a version as a single file."""
    from gossan.registry.bundle import Bundle

    version = registry.resolve(model)
    path = registry.export(version, file or out, with_data=with_data)
    exported = Bundle.from_file(path)
    message = f"Exported {version.as_meant_by(model)} to {path}"
    if exported.record.without_data:
        return f"{message}, without its data. {exported.kind.without_data}"
    return f"{message}, with {exported.kind.carries}." if with_data else f"{message}."


def _import(registry: Registry, file: str, name: str | None) -> str:
    """Register an exported version in this store."""
    return f"{file} is {registry.import_(file, name)} in {registry.location}."


def _ui(registry: Registry, port: int, no_browser: bool) -> str:
    """Open MLflow's own pages on the store."""
    from gossan.registry.stores.ui import HOST, serving
    from gossan.service.cli.terminal import print_safely

    def announce(address: str, ending: str) -> None:
        print_safely(f"MLflow's pages are at {address}/#/models{ending}")
        if not no_browser:
            webbrowser.open(f"{address}/#/models")

    if registry.location.database is None:
        announce(str(registry.location), "")
        return ""
    # So that being told to stop also stops the server.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with serving(registry, port) as server:
        announce(f"http://{HOST}:{port}", " (Ctrl+C stops them).")
        server.wait()
    return "The server has stopped."
