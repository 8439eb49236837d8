"""Keeping the server's folders out of the text that the service sends."""

import json
import re
import sys
import tempfile
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from urllib.parse import quote

from markupsafe import escape

import gossan
from gossan.registry.stores.location import Location

# A path is whole where no other path, word or base64 text runs into it or on from it.
_STARTS = r"(?:file://|sqlite:///|(?<![\w+./\\-]))"
_ENDS = r"(?![\w-]|\.\w)"
_SLASH = r"(?:/|\\\\?)"

_DATASET_OR_RESULT = rf"(?:datasets{_SLASH}\w+|jobs{_SLASH}\w+(?:{_SLASH}result)?){_SLASH}"


def without_service_folders(text: str, home: Path | str, store: str | None) -> str:
    """Name each file from its dataset or result, and do not say where the store is."""
    folders = [(str(home), "the service's folder")]
    if store:
        place = _pattern(store)
        # "Registered as m/1 in STORE." and "The store at STORE is empty." read well without it.
        text = re.sub(rf'(?: in | at ){place}(?!{_SLASH})| --store "{place}"', "", text)
        database = Location.of(store).database
        folders.append((str(database.parent) if database else store, "the model store"))
    return _shortened(text, folders)


def without_any_folder(text: str, home: Path, store: str | None) -> str:
    """For errors and logs, which can also name programs and temporary files."""
    installed = [str(Path(gossan.__file__).parents[1]), sys.prefix, sys.base_prefix, *sys.path]
    others = [*installed, tempfile.gettempdir()]
    # A folder that is its own parent is the root, or the current one, and tells nothing.
    folders = [(str(path), "a folder") for path in map(Path, others) if path != path.parent]
    return _shortened(without_service_folders(text, home, store), folders)


def _shortened(text: str, folders: Iterable[tuple[str, str]]) -> str:
    """Cut each folder off the paths inside it, and put its stand-in where it stands alone."""
    # The longest first, since one may lie inside another.
    for folder, stand_in in sorted(folders, key=lambda pair: -len(pair[0])):
        if any(spelling in text for spelling in _spellings(folder)):
            text = re.sub(rf"{_pattern(folder)}{_SLASH}(?:{_DATASET_OR_RESULT})?", "", text)
            text = re.sub(_pattern(folder), stand_in, text)
    return text


def _pattern(folder: str) -> str:
    return f"{_STARTS}(?:{'|'.join(map(re.escape, _spellings(folder)))}){_ENDS}"


@lru_cache(64)
def _spellings(folder: str) -> list[str]:
    """As it is, and as JSON, TOML, HTML and addresses write it."""
    quoted = json.dumps(folder, ensure_ascii=False)[1:-1]
    spellings = {folder, quoted, str(escape(folder)), str(escape(quoted)), quote(folder)}
    return sorted(spellings, key=len, reverse=True)
