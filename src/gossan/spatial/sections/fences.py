"""Finding the lines along which an area was drilled.

Seen end on, a fence's holes fall on one spot. So the bearing of the fences is the one along which
the drilling looks most like a comb, and the comb's teeth are the fences.
"""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.signal import find_peaks

from gossan.arrays import Floats
from gossan.spatial.sections.areas import POINTS_PER_HOLE, Area
from gossan.spatial.sections.plane import heading

BEARINGS = np.arange(0, 180, 0.25)

FENCE_WIDTH = 0.12
"""How far holes stray from their fence, as a standard deviation in hole spacings."""

CLEAR_CONTRAST = 1.5
"""Fences are this many times as sharp as the median bearing. Scattered holes seldom are."""

SQUARE = 1.3
"""Two lengths count as equal if their ratio is less than this."""


@dataclass(frozen=True)
class Fences:
    """Parallel lines through an area.

    Attributes
    ----------
    bearing
        Of the lines, in degrees clockwise from north.
    offsets
        Each line's position along `heading(bearing + 90)`, in increasing order.
    holes
        About how many holes lie on each.
    """

    bearing: float
    offsets: Floats
    holes: Floats

    @property
    def gap(self) -> float:
        """The usual distance between neighbours."""
        return float(np.median(np.diff(self.offsets))) if len(self.offsets) > 1 else np.inf


def offsets_across(area: Area, bearing: float) -> Floats:
    return np.asarray(area.points[:, :2] @ heading(bearing + 90))


def long_axis(points: Floats) -> tuple[float, bool]:
    """Its bearing, and whether the points spread clearly further that way than across it."""
    variances, axes = np.linalg.eigh(np.cov(points[:, :2].T))
    is_elongated = variances[1] > max(SQUARE**2 * variances[0], 1e-6)
    return float(np.degrees(np.arctan2(*axes[:, 1])) % 180), bool(is_elongated)


def drilling_azimuth(area: Area) -> float | None:
    """The bearing, up to 180°, that inclined holes share; None if they are few or disagree."""
    east, north = (area.holes[:, -1, :2] - area.holes[:, 0, :2]).T
    # Doubling the angles makes holes that were drilled in opposite directions agree.
    reach = np.hypot(east, north)
    total = np.sum(reach * np.exp(2j * np.arctan2(east, north)))
    if abs(total) <= max(0.6 * reach.sum(), 0.1 * area.hole_lengths.sum()):
        return None
    return float(np.degrees(np.angle(total)) / 2 % 180)


def find_fences(area: Area, preferred: float) -> Fences | None:
    """None if the holes are scattered. On a square grid, the lines nearer to `preferred`."""
    contrast = np.array([_contrast(area, bearing) for bearing in BEARINGS])
    usual = np.median(contrast)
    # Many holes make the contrast steady, so that a lesser peak is beyond chance too.
    beyond_chance = usual + 10 * np.median(np.abs(contrast - usual))
    is_clear = contrast >= np.clip(beyond_chance, 1.15 * usual, CLEAR_CONTRAST * usual)
    if (azimuth := drilling_azimuth(area)) is not None:
        is_clear &= _angle_between(BEARINGS, azimuth) < 15
    if not is_clear.any():
        return None
    sharpest = _fences_at(area, BEARINGS[np.argmax(contrast * is_clear)])
    is_crossing = is_clear & (_angle_between(BEARINGS, sharpest.bearing) > 80)
    if not is_crossing.any():
        return sharpest
    crossing = _fences_at(area, BEARINGS[np.argmax(contrast * is_crossing)])
    close, wide = sorted([sharpest, crossing], key=lambda fences: fences.gap)
    if wide.gap >= SQUARE * close.gap:
        return wide
    return min(sharpest, crossing, key=lambda one: float(_angle_between(one.bearing, preferred)))


def _angle_between(bearings: Floats | float, other: float) -> Floats:
    """Between lines, so from 0 to 90 degrees."""
    return np.asarray(np.abs((bearings - other + 90) % 180 - 90))


def _profile(area: Area, bearing: float) -> tuple[Floats, Floats]:
    """The drilling seen end on: the middles of bins half a fence wide, and the holes in each."""
    offsets = offsets_across(area, bearing)
    step = max(FENCE_WIDTH * area.spacing / 2, np.ptp(offsets) / 4000)
    # There is room at both ends for the widest smoothing.
    padding = round(8 / FENCE_WIDTH)
    bins = np.round((offsets - offsets.min()) / step).astype(np.intp) + padding
    holes = np.bincount(bins, minlength=bins.max() + padding) / POINTS_PER_HOLE
    return offsets.min() + step * (np.arange(len(holes)) - padding), holes


def _contrast(area: Area, bearing: float) -> float:
    """How much more crowded the drilling is within a fence's width than within a spacing."""
    holes = _profile(area, bearing)[1]
    sharp, blurred = gaussian_filter1d(holes, 2), gaussian_filter1d(holes, 2 / FENCE_WIDTH)
    return float(sharp @ sharp / (blurred @ blurred))


def _fences_at(area: Area, bearing: float) -> Fences:
    """The fences at about this bearing, which is then fitted to their holes."""
    middles, holes = _profile(area, bearing)
    step = middles[1] - middles[0]
    peaks = find_peaks(gaussian_filter1d(holes, 3), distance=max(0.6 * area.spacing / step, 1))[0]
    offsets, plan = offsets_across(area, bearing), area.points[:, :2]
    fences = [plan[np.abs(offsets - middle) <= 5 * step] for middle in middles[peaks]]
    fewest = min(0.3 * max(map(len, fences)), 2 * POINTS_PER_HOLE)
    fences = [points for points in fences if len(points) >= fewest]

    fitted, is_line = long_axis(np.vstack([points - points.mean(axis=0) for points in fences]))
    bearing = round(fitted, 2) % 180 if is_line else float(bearing)
    positions = np.array([np.median(points @ heading(bearing + 90)) for points in fences])
    counts = np.array([len(points) / POINTS_PER_HOLE for points in fences])
    return Fences(bearing, np.sort(positions), counts[np.argsort(positions)])
