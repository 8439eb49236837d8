"""A map's rasters and GeoPackage, each with its QGIS style, and what the report draws of them."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from gossan.io.maps import geopackage
from gossan.io.maps.rasters import write_raster
from gossan.io.results.file_names import file_stems
from gossan.layers import Layer, LayerKind
from gossan.models.maps.layers import Transform, symbol
from gossan.spatial.maps.gridding import SurveyMask
from gossan.spatial.maps.spectra import Butterworth
from gossan.spatial.maps.survey import Survey
from gossan.views.exports.qgis import VECTOR_STYLES, raster_style
from gossan.views.maps.spectra import SpectrumSummary, spectra_section
from gossan.views.maps.zoomable_map import ShownRaster, zoomable_figure
from gossan.views.report.page import Links, Section
from gossan.workflows.outcome import Outcome

RASTERS_DRAWN = 16

# The manifest gives each table of the GeoPackage the same name, with a capital.
VECTOR_KINDS: dict[str, LayerKind] = {
    "targets": "polygons",
    "samples": "points",
    "occurrences": "points",
    "faults": "lines",
    "area": "polygons",
}


@dataclass
class MapFiles:
    """Writes a map's files. Rasters are written as they come, so that only one is ever in memory.

    `caption` names the maker in each file's metadata, and `sources` are for the manifest.
    """

    survey: Survey
    mask: SurveyMask
    band: Butterworth
    caption: str
    folder: Path
    sources: Sequence[str] = ()
    stems: list[str] = field(default_factory=list, init=False)
    _layers: list[Layer] = field(default_factory=list, init=False)
    _pictures: dict[str, ShownRaster] = field(default_factory=dict, init=False)
    _spectra: dict[str, SpectrumSummary] = field(default_factory=dict, init=False)

    def raster(self, name: str, title: str, values: np.ndarray, draw: bool = True) -> None:
        """Write one raster. With `draw`, the report's map shows it too."""
        stem = file_stems([*self.stems, name])[-1]
        is_first_drawn = not self._pictures
        picture = ShownRaster.of(values, is_first_drawn)
        # GDAL reports no error when a disk fills under a GeoTIFF, so it writes to memory.
        geotiff, tags = io.BytesIO(), {"title": title, "maker": self.caption}
        write_raster(values, self.mask.lattice, self.survey.crs, geotiff, tags)
        (self.folder / f"{stem}.tif").write_bytes(geotiff.getbuffer())
        (self.folder / f"{stem}.qml").write_text(raster_style(picture.stops), encoding="utf-8")

        self.stems.append(stem)
        files = [f"{stem}.tif", f"{stem}.qml"]
        self._layers.append(Layer(title, "raster", files, sources=self.sources))
        if draw and len(self._pictures) < RASTERS_DRAWN:
            self._pictures[title] = picture

    def element(
        self, header: str, all_headers: list[str], grid: np.ndarray, transform: Transform
    ) -> None:
        """Write an element's plain and filtered rasters.

        Logarithms are turned back into concentrations, so a high-pass raster is a ratio.
        """
        name, cell, band = symbol(header, all_headers), self.mask.lattice.cell, self.band
        untransformed = np.exp if transform == "log" else np.asarray
        title = f"{name}, clr" if transform == "clr" else header
        self.raster(name, title, untransformed(grid))

        filter_name = band.name.replace("pass", "-pass")
        if band.longest and transform == "log":
            filtered_title = f"{name}, {filter_name}, as a ratio to the trend"
        else:
            filtered_title = f"{title}, {filter_name}"
        self.raster(f"{name}_{band.name}", filtered_title, untransformed(band.filtered(grid, cell)))
        self._spectra[name] = SpectrumSummary.of(
            grid, cell, self.mask.spacing, 1000 * self.survey.metre
        )

    def finish(
        self, package: str, samples: pd.DataFrame, targets: geopackage.Layer | None = None
    ) -> Outcome:
        """Write the GeoPackage. The outcome has all the layers, and the report's map."""
        tables = self._vector_tables(samples, targets)
        path = self.folder / package
        geopackage.write_package(tables, VECTOR_STYLES, self.survey.crs, self.caption, path)
        vector_layers = [
            self._vector_layer(name, package) for name, (table, _) in tables.items() if len(table)
        ]

        links = {"GeoTIFF": f"{self.stems[0]}.tif", "GeoPackage": package}
        if targets:
            links["Targets (CSV)"] = "targets.csv"
        guide = (
            "Pick a layer from the menu, and click the legend to switch others. Drag to pan; "
            "scroll to zoom."
        )
        figure = zoomable_figure(self._pictures, self.mask.lattice, self.survey, targets)
        return Outcome(
            layers=[*self._layers, *vector_layers],
            sections=[Section("Map", [Links(links), guide, figure])],
        )

    def describe_spectra(self) -> Outcome:
        section = spectra_section(self._spectra, self.band, 1000 * self.survey.metre)
        return Outcome(sections=[section])

    def _vector_tables(
        self, samples: pd.DataFrame, targets: geopackage.Layer | None
    ) -> dict[str, geopackage.Layer]:
        faults, area = self.survey.faults, self.survey.area
        tables = {"targets": targets} if targets else {}
        tables["samples"] = geopackage.points(samples)
        tables["occurrences"] = geopackage.points(self.survey.occurrences)
        tables["faults"] = pd.DataFrame({"number": np.arange(len(faults)) + 1}), faults
        if area is not None:
            tables["area"] = pd.DataFrame({"number": [1]}), np.array([area])
        return tables

    def _vector_layer(self, name: str, package: str) -> Layer:
        files = [package, "targets.csv"] if name == "targets" else [package]
        has_scores = name in ("targets", "samples")
        sources = self.sources if has_scores else ()
        return Layer(name.capitalize(), VECTOR_KINDS[name], files, sources=sources)
