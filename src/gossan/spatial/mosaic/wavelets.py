"""Boundaries from the continuous wavelet transform (Hill, Pearce and Stromberg, 2021, 3.1 to 3.5).

A zero of the second-order derivative-of-Gaussian transform is a peak of the first-order one, so
zero paths are followed as ridges of the first-order transform, from the smallest scale upwards.
Mirror padding without end is a cosine series, so the transform needs no padding; and since a
wider wavelet passes fewer terms, each octave is evaluated on half the points of the one before.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import gamma

import numpy as np
import pandas as pd
from scipy import fft

from gossan.arrays import Floats, Indices
from gossan.compiled import compiled
from gossan.spatial.mosaic.sampled_runs import FEWEST_SAMPLES, Boundaries, SampledRuns

VOICES = 4
"""Scales per octave: 1/δj in equation 5."""

NYQUIST_SCALE = 2.0
"""The smallest scale, in steps."""

FLAT = 1e-6
"""Coefficients of standardised signals that differ by less than this are round-off."""

MOST_STEPS_PER_SAMPLE = 20


@dataclass(frozen=True)
class Series:
    """One signal over one unbroken span, as cosine coefficients of its regular resampling."""

    signal: int
    run: int
    top: float
    length: float
    smallest_scale: float
    cosines: Floats

    @property
    def points(self) -> int:
        """Enough points, at half the smallest scale apart, to hold all that the wavelet passes."""
        return 1 << max(int(np.ceil(np.log2(2 * self.length / self.smallest_scale) - 1e-9)), 4)


def resample(
    sampled_runs: SampledRuns, signals: Floats, min_scale: float | None
) -> Iterator[Series]:
    """Each unbroken span of each signal, interpolated to its hole's usual sample length."""
    middle, run = sampled_runs.middle, sampled_runs.run
    for index, signal in enumerate(np.ascontiguousarray(signals.T)):
        for first, stop in zip(*sampled_runs.assayed_spans(signal), strict=True):
            if stop - first < FEWEST_SAMPLES:
                continue
            top = sampled_runs.top[first]
            length = sampled_runs.bottom[stop - 1] - top
            steps = round(length / sampled_runs.step[run[first]])
            steps = min(max(steps, FEWEST_SAMPLES), MOST_STEPS_PER_SAMPLE * (stop - first))
            grid = top + (np.arange(steps) + 0.5) * (length / steps)
            regular = np.interp(grid, middle[first:stop], signal[first:stop])
            scale = max(min_scale or 0, NYQUIST_SCALE * length / steps)
            yield Series(index, run[first], top, length, scale, fft.dct(regular) / steps)


def transform(group: list[Series], halving: bool = True) -> Iterator[tuple[Floats, Floats]]:
    """For series with equal `points`: each scale in turn, and the first-order coefficients at it.

    The coefficients are those of equations 1, 2 and 4 times the root of the step, which makes
    holes with different steps comparable. They lie at the middles of equal parts of each series.
    """
    points = group[0].points
    cosines = np.zeros((len(group), points))
    for row, series in zip(cosines, group, strict=True):
        terms = series.cosines[1 : points + 1]
        row[: len(terms)] = terms
    length = np.array([series.length for series in group])
    smallest = np.array([series.smallest_scale for series in group])
    # Equation 6: scales run up to the length of the series.
    for level in range(max(int(VOICES * np.log2((length / smallest).max())), 0) + 1):
        begins_octave = level > 0 and level % VOICES == 0
        if halving and begins_octave and points > 32:
            points //= 2
        scale = smallest * 2 ** (level / VOICES)
        yield scale, fft.dst(_sine_terms(cosines, scale, length, points), 3, overwrite_x=True)


def zero_paths(sampled_runs: SampledRuns, signals: Floats, min_scale: float | None) -> pd.DataFrame:
    """One row per zero path: signal, run, depth, polarity, and two measures of strength.

    `coefficient` is the greatest first-order coefficient on the path, and `scale` is the greatest
    scale that it reaches (Witkin, 1983).
    """
    groups: dict[int, list[Series]] = {}
    for series in resample(sampled_runs, signals, min_scale):
        groups.setdefault(series.points, []).append(series)
    columns = ["signal", "run", "depth", "polarity", "coefficient", "scale"]
    paths = [np.empty((0, len(columns))), *map(_trace, groups.values())]
    return pd.DataFrame(np.vstack(paths), columns=columns).astype({"signal": int, "run": int})


def _trace(group: list[Series]) -> Floats:
    signal, run, top, length = np.array([(s.signal, s.run, s.top, s.length) for s in group]).T
    levels = transform(group)
    scale, coefficients = next(levels)
    row, start, polarity = _ridges(coefficients)
    place, largest_coefficient, largest_scale = start.copy(), np.zeros(len(row)), np.zeros(len(row))
    alive = _follow(
        coefficients,
        scale,
        np.arange(len(row)),
        row,
        polarity,
        place,
        largest_coefficient,
        largest_scale,
    )
    for scale, coefficients in levels:
        alive = alive[scale[row[alive]] <= length[row[alive]]]
        alive = _follow(
            coefficients, scale, alive, row, polarity, place, largest_coefficient, largest_scale
        )
    depth = top[row] + start * length[row]
    return np.column_stack(
        [signal[row], run[row], depth, polarity, largest_coefficient, largest_scale]
    )


def combine(
    sampled_runs: SampledRuns, paths: pd.DataFrame, strength: Floats, signals: int
) -> Boundaries:
    """Join boundaries within one step of a stronger one to it, in quadrature (section 3.5)."""
    order = np.lexsort((paths["depth"], paths["run"]))
    order = order[strength[order] > 0]
    run, depth = paths["run"].to_numpy()[order], paths["depth"].to_numpy()[order]
    strength = strength[order]
    # Each signal's strongest boundary has strength 1, and round-off must not choose among them.
    strongest_first = np.argsort(-strength.round(9), kind="stable")
    strongest = _strongest_nearby(run, depth, sampled_runs.step, strongest_first)
    kept, member_of = np.unique(strongest, return_inverse=True)
    change = np.zeros((len(kept), signals))
    signed = strength * paths["polarity"].to_numpy()[order]
    np.add.at(change, (member_of, paths["signal"].to_numpy()[order]), signed)
    return Boundaries(
        run[kept],
        depth[kept].round(4),
        np.sqrt(np.bincount(member_of, strength**2)),
        change,
        mixed=np.zeros(len(sampled_runs.top), bool),
    )


_NORM = np.sqrt(2 * np.pi / gamma(1.5))


@compiled
def _sine_terms(cosines: Floats, scale: Floats, length: Floats, points: int) -> Floats:
    terms = np.zeros((len(cosines), points))
    for row in range(len(cosines)):
        unit = np.pi * scale[row] / length[row]
        # The inverse transform doubles every term.
        gain = -_NORM * np.sqrt(scale[row]) / 2
        for k in range(min(points - 1, int(7 / unit))):
            frequency = unit * (k + 1)
            terms[row, k] = gain * cosines[row, k] * frequency * np.exp(-frequency * frequency / 2)
    return terms


@compiled
def _peak(values: Floats, at: int, polarity: float) -> tuple[float, float]:
    """The place (0 to 1) and height of the parabola's top through a peak and its neighbours."""
    # Beyond either end the mirrored signal's slope has the opposite sign.
    here = polarity * values[at]
    above = polarity * values[at - 1] if at > 0 else -here
    below = polarity * values[at + 1] if at + 1 < len(values) else -here
    bend = 2 * here - above - below
    shift = (below - above) / (2 * bend) if bend > FLAT else 0.0
    return (at + 0.5 + shift) / len(values), here + (below - above) * shift / 4


@compiled
def _ridges(coefficients: Floats) -> tuple[Indices, Floats, Floats]:
    """The row, place and sign of every steepest point.

    The flattest points between two steps are zeros too, but are not boundaries.
    """
    rows, points = coefficients.shape
    row, place = np.empty(rows * points, np.intp), np.empty(rows * points)
    polarity = np.empty(rows * points)
    found = 0
    for index in range(rows):
        values = coefficients[index]
        for at in range(points):
            sign = 1.0 if values[at] > 0 else -1.0
            here = sign * values[at]
            if here < 10 * FLAT or (at > 0 and sign * values[at - 1] > here - FLAT):
                continue
            # An even ramp has a flat-topped ridge, and its boundary belongs in the middle.
            last = at
            while last + 1 < points and abs(sign * values[last + 1] - here) <= FLAT:
                last += 1
            if last + 1 == points or sign * values[last + 1] < here:
                row[found], polarity[found] = index, sign
                flat_middle = ((at + last) / 2 + 0.5) / points
                place[found] = _peak(values, at, sign)[0] if last == at else flat_middle
                found += 1
    return row[:found], place[:found], polarity[:found]


@compiled
def _follow(
    coefficients: Floats,
    scale: Floats,
    alive: Indices,
    row: Indices,
    polarity: Floats,
    place: Floats,
    largest_coefficient: Floats,
    largest_scale: Floats,
) -> Indices:
    """Move the paths that are `alive` to their ridges at this scale. Return those that continue.

    A path whose ridge has vanished climbs to a neighbour's. Of two on one ridge, the one that
    moved further has ended.
    """
    points = coefficients.shape[1]
    path_on_ridge = np.full(coefficients.shape, -1, np.int32)
    peak, height = np.empty(len(alive)), np.zeros(len(alive))
    for index in range(len(alive)):
        path = alive[index]
        values, sign = coefficients[row[path]], polarity[path]
        at = min(int(place[path] * points), points - 1)
        while at + 1 < points and sign * (values[at + 1] - values[at]) > 0:
            at += 1
        while at > 0 and sign * (values[at - 1] - values[at]) > 0:
            at -= 1
        peak[index], height[index] = _peak(values, at, sign)
        moved = abs(peak[index] - place[path])
        other = path_on_ridge[row[path], at]
        changed_sign = sign * values[at] <= 0
        other_is_closer = other >= 0 and abs(peak[other] - place[alive[other]]) <= moved + 1e-9
        if changed_sign or other_is_closer:
            height[index] = 0
        else:
            path_on_ridge[row[path], at] = index
            if other >= 0:
                height[other] = 0
    survivors = np.empty(len(alive), np.intp)
    count = 0
    for index in range(len(alive)):
        if height[index] > 0:
            path = alive[index]
            place[path], largest_scale[path] = peak[index], scale[row[path]]
            largest_coefficient[path] = max(largest_coefficient[path], height[index])
            survivors[count] = path
            count += 1
    return survivors[:count]


@compiled
def _strongest_nearby(
    run: Indices, depth: Floats, step: Floats, strongest_first: Indices
) -> Indices:
    """For each boundary, the strongest one within a step of it that it is joined to."""
    strongest = np.full(len(depth), -1, np.intp)
    for boundary in strongest_first:
        if strongest[boundary] >= 0:
            continue
        for direction in (-1, 1):
            near = boundary
            while (
                0 <= near < len(depth)
                and run[near] == run[boundary]
                and abs(depth[near] - depth[boundary]) <= step[run[boundary]] * (1 + 1e-9)
            ):
                if strongest[near] < 0:
                    strongest[near] = boundary
                near += direction
    return strongest
