"""What the service works out from finished results, with no new fit."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any


def mosaic(path: Path) -> dict[str, Any]:
    from gossan.service.queries.mosaic_result import finest_domains

    return finest_domains(path)


def pseudologs(
    path: Path, scale: float, new_names: Mapping[str, str], new_colours: Mapping[str, str]
) -> bytes:
    from gossan.service.queries.mosaic_result import pseudologs_csv

    return pseudologs_csv(path, scale, new_names, new_colours)


def variogram(path: Path, entry: dict[str, Any]) -> list[Any]:
    from gossan.service.queries.variogram_result import figure_with_model

    return figure_with_model(path, entry)
