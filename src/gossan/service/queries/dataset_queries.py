"""What the service asks about uploaded files."""

from pathlib import Path
from typing import Any

from gossan.service.api.responses import DatasetCheck, Preview
from gossan.workflows import jobs


def preview(folder: Path) -> list[Preview]:
    from gossan.service.queries.dataset_contents import preview_tables

    return preview_tables(folder)


def check(path: Path, reading_options: dict[str, Any], home: Path) -> DatasetCheck:
    from gossan.service.queries.dataset_contents import check_dataset

    return check_dataset(path, reading_options, home)


def make_demo(folder: Path) -> tuple[Path, Path, Path]:
    """Folders of made-up drilling, wells and sediments, each named as its dataset will be."""
    return (
        jobs.synth_deposit(out=folder / "Demo drilling").folder,
        jobs.synth_roll_front(out=folder / "Demo wells", well_count=64, length=50).folder,
        jobs.synth_sediments(out=folder / "Demo sediments").folder,
    )
