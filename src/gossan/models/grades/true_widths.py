"""The width of an intercept at right angles to the solid that it lies in."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from gossan.arrays import Floats
from gossan.spatial.holes.database import Holes
from gossan.spatial.holes.intervals import side_by_side
from gossan.spatial.holes.passes import BASE_NORMAL, NORMAL, TOP_NORMAL, passes_through
from gossan.spatial.meshes import Mesh

LEAST_SHARED = 0.2
"""The share of their joint length that an intercept and a pass through a solid must have in
common. With less, the solid's walls say little about the intercept, as in a thick host rock."""

MOST_DIVERGENCE = 60.0
"""Degrees. Walls that are further from parallel give the solid no attitude."""

SURFACE_DEPTH = 1.0
"""A wall this near to the collar is the ground, which has cut the solid off."""


def host_solids(intercepts: pd.DataFrame, holes: Holes, solids: Mapping[str, Mesh]) -> pd.DataFrame:
    """For each intercept, the `solid` that matches it best, and the unit `NORMAL` to that solid's
    walls where the hole crosses them. Either is blank if there is none."""
    ends, traces = holes.ends[intercepts["hole"].unique()], holes.traces()
    spans = intercepts[["hole", "from", "to", "length"]].assign(intercept=intercepts.index)
    candidates = []
    for name, solid in solids.items():
        passes = passes_through(solid, traces, ends)
        passes[NORMAL] = _mean_normals(passes)
        passes = passes.assign(solid=name, pass_length=passes["to"] - passes["from"])
        candidates.append(side_by_side(spans, passes))
    shared = pd.concat(candidates, ignore_index=True)
    joint_length = shared["length"] + shared["pass_length"] - shared["weight"]
    shared["match"] = shared["weight"] / joint_length
    best = shared[shared["match"] >= LEAST_SHARED].sort_values("match", kind="stable")
    best = best.drop_duplicates("intercept", keep="last").set_index("intercept")
    return best[["solid", *NORMAL]].reindex(intercepts.index)


def true_widths(intervals: pd.DataFrame, normals: Floats, holes: Holes) -> Floats:
    """Each interval's extent along its normal, in the unit of the depths."""
    traces = holes.traces()
    top, bottom = (
        traces.locate(intervals["hole"], intervals[end].to_numpy()) for end in ("from", "to")
    )
    return np.asarray(np.abs(((bottom - top) * normals).sum(axis=1)) / holes.depth_scale)


def _mean_normals(passes: pd.DataFrame) -> Floats:
    """Midway between those of the two walls, or that of the only wall that the hole crosses."""
    top, base = -passes[TOP_NORMAL].to_numpy(float), passes[BASE_NORMAL].to_numpy(float)
    top[passes["from"] < SURFACE_DEPTH] = np.nan
    total = np.nansum([top, base], axis=0)
    size = np.linalg.norm(total, axis=1)
    diverge = (top * base).sum(axis=1) < np.cos(np.radians(MOST_DIVERGENCE))
    size[diverge | (size == 0)] = np.nan
    return np.asarray(total / size[:, None])
