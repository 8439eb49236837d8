"""Weights that undo the crowding of samples into some ground."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from gossan.arrays import Floats, Indices
from gossan.spatial.estimation.voronoi import cell_sizes
from gossan.spatial.points import SAME_PLACE

MOST_CELLS = 10_000
"""Of more samples, only this many cells are measured, and the rest copy the nearest one's."""

IN_LINE = 0.95
"""The cosine of the angle within which three neighbours show that a sample is in a hole."""

LONGEST_SAMPLE = 5
"""In median lengths. A longer step down a hole crosses ground that was not sampled."""


def cell_weights(points: Floats, size: float, holes: ArrayLike | None = None) -> Floats:
    """Weights, summing to 1, in proportion to the ground that is nearest to each sample.

    A sample in a hole stands for its length times its polygon of influence across the hole, so
    nothing counts beyond a hole's end. The samples of a regular grid weigh the same, to its edges.

    Parameters
    ----------
    size
        Samples up to this far apart always share the ground between them.
    holes
        Each sample's hole. By default, holes are recognised as lines of close samples.
    """
    steps = np.round((points - points.min(axis=0)) / SAME_PLACE)
    _, first, place, repeats = np.unique(
        steps, axis=0, return_index=True, return_inverse=True, return_counts=True
    )
    hole = None if holes is None else pd.factorize(pd.Series(holes))[0][first]
    influence = _influence(steps[first] * SAME_PLACE, size, hole) if len(first) > 1 else np.ones(1)
    return np.asarray((influence / repeats)[place] / influence.sum())


def _influence(points: Floats, size: float, hole: Indices | None) -> Floats:
    """In proportion to the volume, or on a map the area, that each distinct place stands for."""
    step = _steps_along_holes(points, hole)
    normals: Floats | None
    if step is not None:
        length = np.linalg.norm(step, axis=1)
        normals = step / length[:, None]
        length = length.clip(max=LONGEST_SAMPLE * np.median(length))
    else:
        length, normals = np.ones(len(points)), _normals_if_flat(points)
    measured = np.arange(len(points))
    if len(points) > MOST_CELLS:
        measured = np.sort(np.random.default_rng(0).choice(measured, MOST_CELLS, replace=False))
    sizes = cell_sizes(points, measured, normals, length, size)
    return np.asarray(length * sizes[KDTree(points[measured]).query(points)[1]])


def _steps_along_holes(points: Floats, hole: Indices | None) -> Floats | None:
    """From each sample to the next in its hole; None if the samples are not drilling.

    A sample with no next takes the step of the nearest that has one.
    """
    if hole is None:
        hole = np.zeros(len(points), np.intp)
        if len(points) < 4:
            return None
        distance, neighbours = KDTree(points).query(points, [2, 3, 4])
        directions = (points[neighbours] - points[:, None]) / distance[..., None]
        has_next = (np.abs((directions * directions[:, :1]).sum(axis=2)) > IN_LINE).all(axis=1)
        if has_next.mean() < 0.5:
            return None
    else:
        has_next = np.bincount(hole)[hole] > 1
        if not has_next.any():
            return None
    # A fourth coordinate sets the holes further apart than any two samples of one.
    holes_apart = np.column_stack([points, hole * 2 * np.linalg.norm(np.ptp(points, axis=0))])
    nearest = KDTree(holes_apart).query(holes_apart, [2])[1][:, 0]
    # Each takes its nearest sample's step, which does not cross a gap that this one lies beyond.
    step = (points[nearest] - points)[nearest]
    step[~has_next] = step[has_next][KDTree(points[has_next]).query(points[~has_next])[1]]
    return np.asarray(step)


def _normals_if_flat(points: Floats) -> Floats | None:
    """For each sample, the normal of the plane that they all lie near, as on a map or in a seam."""
    variances, axes = np.linalg.eigh(np.cov(points.T))
    spacing = np.median(KDTree(points).query(points, [2])[0])
    is_flat = variances[0] < max((spacing / 4) ** 2, 1e-3 * variances[1])
    return np.tile(axes[:, 0], (len(points), 1)) if is_flat else None
