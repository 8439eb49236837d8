"""File names, made from users' text, that every system allows."""

import re
from collections.abc import Iterable


def safe_name(name: str) -> str:
    """The last part of a path, changed as little as it can be."""
    name = re.sub(r'[\x00-\x1f\ud800-\udfff<>:"|?*]', "_", re.split(r"[\\/]", name)[-1])
    name = name.encode()[-200:].decode(errors="ignore").strip(". ") or "unnamed"
    return re.sub(r"(?i)^(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)", r"\1_", name)


def file_stems(names: Iterable[str]) -> list[str]:
    """A plain stem for each of `names`, distinct even where case is ignored."""
    stems: dict[str, str] = {}
    for name in names:
        stem = safe_name(re.sub(r"[^\w-]+", "_", name).strip("_-")[:60])
        unique, number = stem, 1
        while unique.casefold() in stems:
            number += 1
            unique = f"{stem}-{number}"
        stems[unique.casefold()] = unique
    return list(stems.values())
