"""The kinds of made-up ore body: the size, attitude, rocks and drilling of each."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from gossan.arrays import Floats
from gossan.synthetic.drilling import DrillPattern
from gossan.synthetic.faulted import FaultedBeds
from gossan.synthetic.fields import Field, random_surface
from gossan.synthetic.geology import Geology, Plane
from gossan.synthetic.sheets import Sheet

NEAR_VERTICAL = -88.0


@dataclass(frozen=True)
class BodyKind:
    """`densities` has each unit in the geology's order, with its t/m³ when it holds no zinc.

    `grade` is the ore's expected mean, in per cent zinc.
    """

    title: str
    draw: Callable[[Generator], tuple[Geology, DrillPattern]]
    densities: Mapping[str, float]
    ore: str
    grade: float


def _seam(random: Generator) -> tuple[Geology, DrillPattern]:
    sheet = _sheet(random, dips=(0, 4), radii=(210, 160), thickness=9, bluntness=10, relief=3)
    return _buried(sheet, 60), _square_pattern(sheet.plane, NEAR_VERTICAL, random)


def _lens(random: Generator) -> tuple[Geology, DrillPattern]:
    sheet = _sheet(random, dips=(30, 55), radii=(200, 145), thickness=1, bluntness=2, relief=3)
    # A lens is known by its greatest thickness, which its uneven shape would leave to chance.
    greatest = 2 * np.abs(sheet.restore(sheet.target())[:, 2]).max()
    scale = random.uniform(17, 19) / greatest
    lens = replace(sheet, thickness=lambda local: scale * sheet.thickness(local))
    return _buried(lens, 55), _square_pattern(lens.plane, -65, random)


def _vein(random: Generator) -> tuple[Geology, DrillPattern]:
    sheet = _sheet(random, dips=(70, 86), radii=(220, 135), thickness=4, bluntness=10, relief=2.5)
    return _buried(sheet, 85), _square_pattern(sheet.plane, -52, random)


def _fold(random: Generator) -> tuple[Geology, DrillPattern]:
    """Upright folds, whose axes plunge down the dip of the sheet's plane."""
    sheet = _sheet(random, dips=(2, 12), radii=(230, 160), thickness=12, bluntness=10, relief=3)
    amplitude, wavelength = random.uniform(30, 42), random.uniform(280, 360)
    wavenumber, phase = 2 * np.pi / wavelength, random.uniform(0, 2 * np.pi)

    def middle(local: Floats) -> Floats:
        return sheet.middle(local) + amplitude * np.sin(wavenumber * local[:, 0] + phase)

    def thickness(local: Floats) -> Floats:
        # The limbs keep their true thickness, so they are thicker as measured from the plane.
        slope = amplitude * wavenumber * np.cos(wavenumber * local[:, 0] + phase)
        return np.asarray(sheet.thickness(local) * np.hypot(1, slope))

    folded = replace(sheet, middle=middle, thickness=thickness)
    return _buried(folded, 45), _square_pattern(folded.plane, NEAR_VERTICAL, random)


def _stock(random: Generator) -> tuple[Geology, DrillPattern]:
    sheet = _sheet(random, dips=(0, 20), radii=(230, 125), thickness=190, bluntness=2.5, relief=12)
    pattern = replace(_square_pattern(sheet.plane, -70, random), fence_spacing=100)
    return _buried(sheet, 40), pattern


def _faulted(random: Generator) -> tuple[Geology, DrillPattern]:
    bedding = Plane(np.array([0, 0, -70.0]), random.uniform(4, 8), random.uniform(0, 360))
    fault_point = np.append(random.uniform(-30, 30, 2), -110)
    fault = Plane(fault_point, random.uniform(55, 70), random.uniform(0, 360))
    bearing = random.uniform(0, 2 * np.pi)
    thickening = 0.08 * np.array([np.sin(bearing), np.cos(bearing)])
    unevenness = random_surface(1.5, 110, random)

    def wedge(points: Floats) -> Floats:
        return np.asarray(6 + points[:, :2] @ thickening + unevenness(points))

    beds = FaultedBeds(
        bedding,
        relief=random_surface(3, 160, random),
        thicknesses=(wedge, _varying(24, random), _varying(10, random)),
        fault=fault,
        slip=random.uniform(25, 38),
        half_width=170,
        depth=195,
    )
    spacing = random.uniform(42, 48)
    return beds, DrillPattern(90, NEAR_VERTICAL, spacing, spacing)


def _sheet(
    random: Generator,
    *,
    dips: tuple[float, float],
    radii: tuple[float, float],
    thickness: float,
    bluntness: float,
    relief: float,
) -> Sheet:
    """A sheet centred on the origin, that strikes in any direction."""
    plane = Plane(np.zeros(3), random.uniform(*dips), random.uniform(0, 360))
    length, width = random.uniform(0.9, 1.1, 2) * radii
    lobes = random.uniform(0.02, (0.08, 0.07, 0.04)) * np.exp(2j * np.pi * random.random(3))
    middle = random_surface(relief, 130, random)
    return Sheet(
        plane, (length, width), tuple(lobes), bluntness, middle, _varying(thickness, random)
    )


def _varying(thickness: float, random: Generator) -> Field:
    logarithm = random_surface(0.18, 80, random)
    return lambda points: thickness * np.exp(logarithm(points))


def _buried(sheet: Sheet, cover: float) -> Sheet:
    """The sheet, lowered until its highest point is `cover` metres below mean ground level."""
    centre = sheet.plane.point - (0, 0, sheet.target()[:, 2].max() + cover)
    return replace(sheet, plane=replace(sheet.plane, point=centre))


def _square_pattern(plane: Plane, dip: float, random: Generator) -> DrillPattern:
    """Holes aimed against the plane's dip, so that they cross it."""
    spacing = random.uniform(42, 48)
    return DrillPattern((plane.dip_direction + 180) % 360, dip, spacing, spacing)


_BEDS = {"Sandstone": 2.45, "Conglomerate": 2.55, "Shale": 2.6, "Sulphide": 3.0, "Limestone": 2.7}

KINDS = {
    "seam": BodyKind("flat seam", _seam, {"Shale": 2.6, "Sulphide": 3.0}, "Sulphide", 6),
    "lens": BodyKind("dipping lens", _lens, {"Rhyolite": 2.65, "Sulphide": 3.3}, "Sulphide", 8),
    "vein": BodyKind("steep vein", _vein, {"Granite": 2.65, "Vein": 2.8}, "Vein", 9),
    "fold": BodyKind("folded seam", _fold, {"Schist": 2.75, "Sulphide": 3.1}, "Sulphide", 6),
    "faulted": BodyKind("faulted sequence", _faulted, _BEDS, "Sulphide", 5),
    "stock": BodyKind("stock", _stock, {"Andesite": 2.7, "Porphyry": 2.65}, "Porphyry", 2.5),
}
