"""Where a job writes what a model made, and how those files are headed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from gossan.layers import Layer, LayerKind


@dataclass(frozen=True)
class ModelCredit:
    """The model behind a result. `version`, such as "mosaic/3", is None if no store took it."""

    version: str | None
    fit_id: str

    @property
    def caption(self) -> str:
        """For scenes, and for the metadata of files."""
        if self.version:
            return f"Model {self.version}"
        return f"Model of fit {self.fit_id}" if self.fit_id else ""

    @property
    def sources(self) -> list[str]:
        """For the manifest's layers."""
        return [self.version] if self.version else []


@dataclass(frozen=True)
class Destination:
    """The result `folder`, with the `title` and the `credit` that its scenes and files carry."""

    folder: Path
    title: str
    credit: ModelCredit

    def layer(
        self,
        name: str,
        kind: LayerKind,
        files: Sequence[str],
        legend: Mapping[str, str] | None = None,
    ) -> Layer:
        """A layer that the model made, held in those of `files` that have been written."""
        written = [file for file in files if (self.folder / file).exists()]
        return Layer(name, kind, written, dict(legend or {}), self.credit.sources)

    def file_names(self) -> set[str]:
        """What has been written so far, for the report to link to."""
        return {path.name for path in self.folder.iterdir()}
