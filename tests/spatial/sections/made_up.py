"""LoggedTraces patterns and solids whose sections are known."""

import numpy as np
import pandas as pd
from manifold3d import Manifold

from gossan.spatial.holes.traces import unit_vectors
from gossan.spatial.meshes import Mesh
from gossan.spatial.sections.plane import heading

HOME = np.array([512_000.0, 7_345_000.0, 0.0])


def holes_at(sites, azimuth=0.0, dip=-90.0, length=200.0, top=400.0, prefix="H"):
    """Straight holes at `sites`, which are in plan and measured from HOME."""
    count = len(sites)
    collars = np.column_stack([sites, np.full(count, top)]) + HOME
    toes = collars + length * unit_vectors(np.resize(azimuth, count), np.resize(dip, count))
    traces = pd.DataFrame(np.stack([collars, toes], axis=1).reshape(-1, 3), columns=list("xyz"))
    names = np.repeat([f"{prefix}{number}" for number in range(count)], 2)
    return traces.assign(hole=names, depth=np.tile([0, length], count))


def grid(bearing, fences, gap, holes, spacing, jitter=0.0):
    fence, hole = np.indices((fences, holes)).reshape(2, -1, 1)
    sites = fence * gap * heading(bearing + 90) + hole * spacing * heading(bearing)
    return sites + np.random.default_rng(0).normal(0, jitter, sites.shape)


def box(low, high):
    return Manifold.cube(tuple(np.subtract(high, low))).translate(low)


def as_mesh(solid):
    mesh = solid.to_mesh64()
    return Mesh(np.array(mesh.vert_properties) + HOME, np.array(mesh.tri_verts, np.intp))


def area_of(rings):
    shifted = [(ring - ring[0]).T for ring in rings]
    return sum(x @ np.roll(y, -1) - y @ np.roll(x, -1) for x, y in shifted) / 2
