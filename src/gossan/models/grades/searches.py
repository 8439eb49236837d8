"""The passes in which composites are sought for a block."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from gossan.errors import SettingsError
from gossan.spatial.ellipsoids import angles_of, axes
from gossan.spatial.estimation.search import Search
from gossan.spatial.variograms.model import Variogram

MOST_ELONGATED = 4.0
"""The default search is never thinner than this, so that it reaches the next hole in any
direction."""


def usual_searches(
    model: Variogram, reach: float, ranges: Sequence[float] | None = None, **limits: Any
) -> list[Search]:
    """Three widening passes with the model's anisotropy.

    Parameters
    ----------
    reach
        Unless `ranges` are given, the last pass finds any sample within this distance.
    ranges
        Of the first pass: its longest, or all three, along the same axes as the model's three.
    limits
        The numbers of samples, as a `Search` takes them. The last pass accepts one sample.
    """
    if ranges and len(ranges) == 3:
        _refuse_crossed_search(model, ranges)
        first_ranges, angles = np.array(ranges), model.angles
    else:
        model_ranges, model_axes = model.anisotropy()
        ratios = np.maximum(model_ranges / model_ranges[0], 1 / MOST_ELONGATED)
        # By default, the ellipsoid has the volume of a sphere of twice the reach.
        longest = ranges[0] if ranges else 2 * reach / np.prod(ratios) ** (1 / 3)
        first_ranges, angles = ratios * longest, angles_of(model_axes)
    last_widening = 4 if ranges else max(4, 1.01 * reach / first_ranges.min())
    first = Search(ranges=tuple(first_ranges), angles=angles, **limits)
    return [
        first,
        replace(first, ranges=tuple(first_ranges * 2)),
        replace(first, ranges=tuple(first_ranges * last_widening), min_samples=1),
    ]


def _refuse_crossed_search(model: Variogram, ranges: Sequence[float]) -> None:
    """A search that is longest on its third axis is meant to reach down, or to follow the grades.
    A fitted model lists its longest axis first, so with a steep one it would do neither."""
    structure = model.main_structure
    if structure is None or ranges[2] <= max(ranges[:2]):
        return
    third_axis_is_flat = abs(axes(structure.angles)[2, 2]) < np.sqrt(0.5)
    if third_axis_is_flat and structure.ranges[2] < max(structure.ranges):
        raise SettingsError(
            f"--search {_listed(ranges)} follows the axes of the variogram, whose ranges are "
            f"{_listed(structure.ranges)}, and so would reach furthest sideways and across the "
            "grain. Give its ranges in that order, or fit the variogram along north, east and up "
            "with --angles 0,0,0."
        )


def _listed(ranges: Sequence[float]) -> str:
    return ",".join(f"{length:g}" for length in ranges)
