"""The one CRS that a map is made in, and every input brought into it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyproj
import shapely

from gossan.errors import InputError
from gossan.findings import Findings
from gossan.io.maps.features import PlacedTable, none_unless
from gossan.spatial.projection import known_crs, plane_for

MAX_DISTORTION = 0.05
"""A projection that stretches distances by more, as Web Mercator does, is not mapped in."""


@dataclass(frozen=True)
class MapCrs:
    """`crs` is the map's, and `stated` that of inputs which carry none. Either may be unknown."""

    crs: Any
    stated: Any
    local: bool

    @classmethod
    def of(
        cls,
        samples: PlacedTable,
        others: Sequence[PlacedTable],
        stated: str | None,
        findings: Findings,
    ) -> MapCrs:
        local = stated == "local"
        given = None if local or stated is None else known_crs(stated).to_2d()
        if not (given or local or samples.crs or samples.in_degrees):
            given = _geographic_crs_of_others(samples, others, findings)
        source = cls(None, given, local).input_crs(
            samples.table.name, samples.crs, _bounds(samples), samples.in_degrees
        )
        if source is None:
            return cls(None, None, local)
        if given and given.is_projected and source.is_geographic:
            source, points = given, _reprojected(samples.geometry, source, given)
        else:
            points = samples.geometry
        longitude, latitude = shapely.get_coordinates(_reprojected(points, source, "EPSG:4326")).T
        if not np.isfinite(longitude).any():
            raise InputError(f"The coordinates of {samples.table.name} are not in {source.name}.")
        if source.is_projected:
            scales = pyproj.Proj(source).get_factors(np.median(longitude), np.median(latitude))
            distortion = max(abs(scales.meridional_scale - 1), abs(scales.parallel_scale - 1))
            if distortion < MAX_DISTORTION:
                return cls(source, given, local)
        return cls(plane_for(longitude, latitude), given, local)

    @property
    def name(self) -> str | None:
        if not self.crs:
            return None
        code = self.crs.to_authority(min_confidence=90)
        return ":".join(code) if code else str(self.crs.to_wkt())

    @property
    def metre(self) -> float:
        """A metre, in the map's unit."""
        return 1 / self.crs.axis_info[0].unit_conversion_factor if self.crs else 1.0

    def input_crs(
        self, name: str, carried: Any, bounds: Sequence[float], in_degrees: bool = False
    ) -> Any:
        """An input's CRS: its own, or the stated one. A missing one is never guessed.

        A map has no heights, so of a compound CRS none_unless the horizontal part counts.
        """
        stated, fits_degrees = self.stated, _within_globe(bounds)
        if in_degrees:
            crs = stated if stated and stated.is_geographic else pyproj.CRS("EPSG:4326")
        else:
            crs = pyproj.CRS(carried).to_2d() if carried else stated
        if crs and not (crs.is_geographic or crs.is_projected):
            crs = None
        if crs and crs.is_geographic and not fits_degrees:
            raise InputError(
                f"The coordinates of {name} should be degrees, but lie outside the globe."
            )
        if fits_degrees and not self.local and not (crs and crs.is_geographic):
            raise InputError(
                f"The coordinates of {name} look like degrees. Say so with --crs EPSG:4326, or "
                "call their columns longitude and latitude. If they are lengths, use --crs local."
            )
        return crs

    def matching_crs(
        self, name: str, carried: Any, bounds: Sequence[float], in_degrees: bool = False
    ) -> Any:
        """`input_crs`, which must be known if that of the samples is, and unknown if it is not."""
        crs = self.input_crs(name, carried, bounds, in_degrees)
        if (crs is None) != (self.crs is None):
            lacking, having = (name, "the samples") if crs is None else ("the samples", name)
            raise InputError(
                f"There is a CRS for {having}, but none for {lacking}. State it with --crs, as in "
                f"--crs {':'.join((crs or self.crs).to_authority() or ('EPSG', '32640'))}."
            )
        return crs

    def geometry(self, placed: PlacedTable) -> np.ndarray:
        crs = self.matching_crs(placed.table.name, placed.crs, _bounds(placed), placed.in_degrees)
        return _reprojected(placed.geometry, crs, self.crs)


def _bounds(placed: PlacedTable) -> Sequence[float]:
    """Of all but a few strays."""
    points = shapely.get_coordinates(placed.geometry)
    if not len(points):
        raise InputError(f"{placed.table.name} has nothing with coordinates.")
    return list(np.quantile(points, [0.02, 0.98], axis=0, method="nearest").ravel())


def _within_globe(bounds: Sequence[float]) -> bool:
    return bool((np.abs(bounds) <= (360, 90, 360, 90)).all())


def _geographic_crs_of_others(
    samples: PlacedTable, others: Sequence[PlacedTable], findings: Findings
) -> Any:
    """Samples in degrees are in the geographic CRS of another input that lies among them."""
    box = shapely.box(*_bounds(samples))
    if not _within_globe(box.bounds):
        return None
    for other in others:
        crs = pyproj.CRS("EPSG:4326") if other.in_degrees else other.crs
        if crs and crs.is_geographic and shapely.intersects(box, other.geometry).any():
            reason = f"The coordinates are degrees, like those of {other.table.name} ({crs.name})."
            findings.add("crs", reason, "kept", "note", file=samples.table.name)
            return crs
    return None


def _reprojected(geometry: np.ndarray, source: Any, target: Any) -> np.ndarray:
    """None for what has no place in `target`."""
    if source is None or source == target:
        return geometry
    move = pyproj.Transformer.from_crs(source, target, always_xy=True).transform
    moved = shapely.transform(geometry, move, interleaved=False)
    return none_unless(moved, np.isfinite(shapely.bounds(moved)).all(axis=1))
