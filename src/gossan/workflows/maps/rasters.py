"""A map's rasters and GeoPackage, each with its QGIS style, and what the report draws of them."""

import io
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from gossan.io.maps.geopackage import Layer, points, write_package
from gossan.io.maps.rasters import write_raster
from gossan.io.results.file_names import file_stems
from gossan.models.maps.layers import Transform, symbol
from gossan.spatial.maps.gridding import SurveyMask
from gossan.spatial.maps.spectra import Butterworth
from gossan.spatial.maps.survey import Survey
from gossan.views.exports.qgis import VECTOR_STYLES, raster_style
from gossan.views.maps.spectra import Summary, spectra_section
from gossan.views.maps.zoomable_map import Drawn, zoomable
from gossan.views.report.page import Links, Section

RASTERS_DRAWN = 16


@dataclass
class MapFiles:
    """Rasters are written as they come, so that only one is ever in memory."""

    survey: Survey
    ground: SurveyMask
    band: Butterworth
    maker: str
    folder: Path
    drawn: dict[str, Drawn] = field(default_factory=dict)
    spectra: dict[str, Summary] = field(default_factory=dict)
    stems: list[str] = field(default_factory=list)

    def raster(self, name: str, title: str, values: np.ndarray, draw: bool = True) -> None:
        self.stems.append(stem := file_stems([*self.stems, name])[-1])
        tags, drawn = {"title": title, "maker": self.maker}, Drawn.of(values, not self.drawn)
        # GDAL reports no error when a disk fills under a GeoTIFF, so it writes to memory.
        geotiff = io.BytesIO()
        write_raster(values, self.ground.lattice, self.survey.crs, geotiff, tags)
        (self.folder / f"{stem}.tif").write_bytes(geotiff.getbuffer())
        (self.folder / f"{stem}.qml").write_text(raster_style(drawn.stops), encoding="utf-8")
        if draw and len(self.drawn) < RASTERS_DRAWN:
            self.drawn[title] = drawn

    def element(
        self, header: str, among: list[str], grid: np.ndarray, transform: Transform
    ) -> None:
        """Its plain and filtered rasters. Logarithms are turned back, so a high-pass is a ratio."""
        name, cell, band = symbol(header, among), self.ground.lattice.cell, self.band
        title = f"{name}, clr" if transform == "clr" else header
        back = np.exp if transform == "log" else np.asarray
        self.raster(name, title, back(grid))
        ratio = ", as a ratio to the trend" * bool(band.longest and transform == "log")
        title = f"{name if ratio else title}, {band.name.replace('pass', '-pass')}{ratio}"
        self.raster(f"{name}_{band.name}", title, back(band.filtered(grid, cell)))
        self.spectra[name] = Summary.of(grid, cell, self.ground.spacing, 1000 * self.survey.metre)

    def finish(
        self, package: str, targets: Layer | None = None, samples: pd.DataFrame | None = None
    ) -> tuple[Section, Section]:
        """Write the GeoPackage. Returns the sections of the map and of the spectra."""
        survey = self.survey
        layers = {"targets": targets} if targets else {}
        layers["samples"] = points(survey.samples if samples is None else samples)
        layers["occurrences"] = points(survey.occurrences)
        layers["faults"] = (
            pd.DataFrame({"number": np.arange(len(survey.faults)) + 1}),
            survey.faults,
        )
        if survey.area is not None:
            layers["area"] = pd.DataFrame({"number": [1]}), np.array([survey.area])
        write_package(layers, VECTOR_STYLES, survey.crs, self.maker, self.folder / package)
        links = {"GeoTIFF": f"{self.stems[0]}.tif", "GeoPackage": package}
        links |= {"Targets (CSV)": "targets.csv"} if targets else {}
        guide = (
            "Pick a layer from the menu, and click the legend to switch others. Drag to pan; "
            "scroll to zoom."
        )
        figure = zoomable(self.drawn, self.ground.lattice, survey, targets)
        return Section("Map", [Links(links), guide, figure]), spectra_section(
            self.spectra, self.band, 1000 * survey.metre
        )
