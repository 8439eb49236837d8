"""Where holes pass through a solid, and how its walls lie there."""

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from gossan.arrays import Floats, Indices
from gossan.spatial.holes.intervals import TOLERANCE, cut_up, from_collars
from gossan.spatial.holes.traces import Traces
from gossan.spatial.meshes import Mesh
from gossan.spatial.runs import run_ends, run_starts

CHORD = 3.0
"""Holes are followed in straight pieces of this length, in the unit of their depths."""

NORMAL = ["east", "north", "up"]
TOP_NORMAL = [f"top_{axis}" for axis in NORMAL]
BASE_NORMAL = [f"base_{axis}" for axis in NORMAL]


def passes_through(solid: Mesh, traces: Traces, ends: pd.Series) -> pd.DataFrame:
    """hole, from, to of each stretch inside the solid, sorted, for holes with the lengths `ends`.

    `TOP_NORMAL` and `BASE_NORMAL` are the outward unit normals where the hole enters and leaves.
    They are NaN where it begins or ends inside. A hole that crosses no wall has no row.
    """
    walls = _walls_crossed(solid, traces, ends)
    first = run_starts(pd.factorize(walls["hole"])[0])
    enters = walls["enters"].to_numpy(bool)
    collars = walls.loc[first & ~enters, ["hole"]].assign(depth=0.0)
    bottoms = walls.loc[run_ends(first) & enters, ["hole"]]
    bottoms["depth"] = ends.reindex(bottoms["hole"]).to_numpy()
    columns = ["hole", "depth", *NORMAL]
    tops = pd.concat([walls[enters], collars]).sort_index()[columns]
    bases = pd.concat([walls[~enters], bottoms]).sort_index()[columns]
    passes = tops.set_axis(["hole", "from", *TOP_NORMAL], axis=1).reset_index(drop=True)
    passes[["to", *BASE_NORMAL]] = bases[["depth", *NORMAL]].to_numpy(float)
    return passes


def _walls_crossed(solid: Mesh, traces: Traces, ends: pd.Series) -> pd.DataFrame:
    """hole, depth, enters and the wall's normal. Down each hole, entries and exits alternate."""
    chords = cut_up(from_collars(ends[ends.index.isin(traces.names)]), CHORD)
    top, bottom = chords["from"].to_numpy(), chords["to"].to_numpy()
    start = traces.locate(chords["hole"], top)
    step = traces.locate(chords["hole"], bottom) - start
    corners = solid.vertices[solid.triangles]
    chord, face = _near_pairs(start + step / 2, np.linalg.norm(step, axis=1), corners)
    share, normal = _intersect(start[chord], step[chord], corners[face])
    hit = np.isfinite(share)
    chord, share, normal = chord[hit], share[hit], normal[hit]

    hole, depth = pd.factorize(chords["hole"])[0][chord], top[chord] + share * (bottom - top)[chord]
    order = np.lexsort((depth, hole))
    walls = pd.DataFrame(normal / np.linalg.norm(normal, axis=1, keepdims=True), columns=NORMAL)
    walls = walls.assign(
        hole=chords["hole"].array[chord], depth=depth, enters=(normal * step[chord]).sum(axis=1) < 0
    ).iloc[order]
    # A hole that meets an edge meets several faces at once. If they disagree, it only grazes.
    place = np.cumsum(run_starts(hole[order]) | (np.diff(depth[order], prepend=0) > TOLERANCE))
    walls = walls[walls.groupby(place)["enters"].transform("nunique") == 1]
    changes = run_starts(2 * pd.factorize(walls["hole"])[0] + walls["enters"].to_numpy())
    return walls[changes].reset_index(drop=True)


def _near_pairs(middles: Floats, lengths: Floats, corners: Floats) -> tuple[Indices, Indices]:
    """The chords and faces that could meet. Faces of like size are searched together, so that a
    few large ones do not widen the search for all."""
    centres = corners.mean(axis=1)
    radii = np.linalg.norm(corners - centres[:, None], axis=2).max(axis=1)
    reach = radii + lengths.max(initial=0) / 2 + TOLERANCE
    size_class = np.ceil(np.log2(reach))
    chords = KDTree(middles)
    pairs = [np.empty((2, 0), np.intp)]
    for size in np.unique(size_class):
        faces = np.flatnonzero(size_class == size)
        tree = KDTree(centres[faces], balanced_tree=False)
        near = chords.sparse_distance_matrix(tree, reach[faces].max(), output_type="ndarray")
        pairs.append(np.stack([near["i"], faces[near["j"]]]))
    chord, face = np.concatenate(pairs, axis=1)
    return chord, face


def _intersect(start: Floats, step: Floats, corners: Floats) -> tuple[Floats, Floats]:
    """How far along each chord, from 0 to 1, it meets its face, or NaN; and the face's normal."""
    a, b, c = (corners - start[:, None]).transpose(1, 0, 2)
    normal = np.cross(b - a, c - a)
    approach = (normal * step).sum(axis=1)
    approach[approach == 0] = np.nan
    share = (normal * a).sum(axis=1) / approach
    # The barycentric weights of the point where the chord's line meets the face's plane.
    weights = [(np.cross(p, q) * step).sum(axis=1) / approach for p, q in ((a, b), (b, c), (c, a))]
    meets = np.min([*weights, share, 1 - share], axis=0) >= -1e-9
    return np.where(meets, share, np.nan), normal
