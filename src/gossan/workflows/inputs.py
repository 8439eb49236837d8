"""What every job says of the files that it read."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from gossan.views.report.page import Section, Table
from gossan.workflows.outcome import Outcome

FileAccounts = Sequence[Mapping[str, Any]]
"""For each file, what it was taken for and how many of its rows were used."""


def row_counts(files: FileAccounts) -> dict[str, int]:
    return {
        fate: sum(file[f"rows_{fate}"] for file in files) for fate in ("read", "used", "dropped")
    }


def rows_sentence(files: FileAccounts) -> str:
    return "{read:,} rows read: {used:,} used, {dropped:,} dropped.".format_map(row_counts(files))


def describe_other_inputs(paths: Iterable[Path | None]) -> Outcome:
    """The checksums of files beside the main data, such as a variogram or a topography."""
    hashes = {}
    for path in filter(None, paths):
        with path.open("rb") as file:
            hashes[path.name] = hashlib.file_digest(file, "sha256").hexdigest()
    return Outcome(hashes=hashes)


def describe_files(files: FileAccounts) -> Outcome:
    """The report's last section: how each file was read."""
    table = pd.DataFrame(files)
    table["roles"] = [
        ", ".join(f"{role} = {header}" for role, header in roles.items())
        for roles in table["roles"]
    ]
    shown = table[["file", "kind", "rows_read", "rows_used", "rows_dropped", "roles"]]
    headers = ["File", "Read as", "Rows", "Used", "Dropped", "Columns"]
    advice = "To settle a column, use --column [TABLE:]ROLE=HEADER."
    section = Section("How the files were read", [Table(shown.set_axis(headers, axis=1)), advice])
    return Outcome(sections=[section])
