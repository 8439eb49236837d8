"""The layers of a result. summary.json lists them, as its manifest, under `layers`."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

LayerKind = Literal["intervals", "solids", "blocks", "raster", "points", "lines", "polygons"]


@dataclass(frozen=True)
class Layer:
    """One thing that a result holds, and that can be drawn.

    Attributes
    ----------
    name
        As a geologist would list it, such as "Pseudo-logs".
    files
        The files that hold it, by their paths within the result folder. The first is the one to
        read; the others are the same layer for other software.
    legend
        Each class's colour as "#rrggbb", in order. Empty for a layer of numbers.
    sources
        The model versions that it was made from, such as "project-mosaic/3". The input files of
        the whole result are under `input_sha256`.
    """

    name: str
    kind: LayerKind
    files: Sequence[str]
    legend: Mapping[str, str] = field(default_factory=dict)
    sources: Sequence[str] = ()

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"files": list(self.files), "sources": list(self.sources)}


def layers_in(summary: Mapping[str, Any]) -> list[Layer]:
    """Those that a result's summary lists. One written by Gossan 0.1.0 lists none."""
    return [Layer(**entry) for entry in summary.get("layers", ()) if isinstance(entry, Mapping)]
