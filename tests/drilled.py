"""Holes through ground that a test describes with a formula."""

import numpy as np
import pandas as pd
import pyvista as pv

import gossan
from gossan.spatial.implicit.contours import is_inside
from gossan.spatial.meshes import Mesh

ORIGIN = np.array([512_000.0, 7_004_000.0, 0.0])


def tables(unit_at, count=7, spacing=40, depth=120, dip=-90, ground=None, seed=0):
    """A collar table and a log of `count` by `count` holes, which lean east. `unit_at` takes x, y
    and z from the middle of the grid, where the ground is at 0."""
    steps = (np.arange(count) - (count - 1) / 2) * spacing
    plan = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
    plan += np.random.default_rng(seed).uniform(-4, 4, plan.shape)
    collars = np.column_stack([plan, ground(*plan.T) if ground else np.zeros(len(plan))])
    heading = np.array([np.cos(np.radians(dip)), 0, np.sin(np.radians(dip))])
    depths, rows = np.arange(0, depth, 0.1), []
    names = [f"H{seed}-{number}" for number in range(len(plan))]
    for name, collar in zip(names, collars, strict=True):
        units = unit_at(*(collar + (depths[:, None] + 0.05) * heading).T)
        tops = np.flatnonzero(np.append(True, units[1:] != units[:-1]))
        bottoms = np.append(depths[tops[1:]], depth)
        rows += [(name, *row) for row in zip(depths[tops], bottoms, units[tops], strict=True)]
    collar = pd.DataFrame(collars + ORIGIN, columns=list("xyz"))
    return {
        "collar": collar.assign(hole=names, azimuth=90, dip=dip, max_depth=depth),
        "log": pd.DataFrame(rows, columns=["hole", "from", "to", "rock"]).round(2),
    }


def assayed(grade_at, length=1.0, noise=0.2, **drilling):
    """As `tables`, with samples of one `length`. `grade_at` takes x, y and z."""
    collar = tables(lambda x, y, z: np.full(len(x), "rock"), **drilling)["collar"]
    tops = pd.DataFrame({"from": np.arange(0, collar["max_depth"][0], length)})
    rows = collar.merge(tops, how="cross")
    depths = rows[["from"]].to_numpy() + (np.arange(10) + 0.5) / 10 * length
    x, y, z = (rows[list("xyz")].to_numpy() - ORIGIN).T[..., None]
    dip = np.radians(rows[["dip"]].to_numpy())
    grades = grade_at(x + depths * np.cos(dip), y + 0 * depths, z + depths * np.sin(dip))
    scatter = np.random.default_rng(0).lognormal(-(noise**2) / 2, noise, len(rows))
    assay = rows[["hole", "from"]].assign(to=rows["from"] + length)
    return {"collar": collar, "assay": assay.assign(Zn_pct=grades.mean(axis=1) * scatter)}


def box(low, high):
    surface = pv.Box(np.column_stack([low, high]).ravel()).triangulate()
    return Mesh(np.array(surface.points, float), np.array(surface.regular_faces))


def fitted(made, **settings):
    return gossan.GeologicalModel(**settings).fit(gossan.read_holes(made), "rock")


def places(reach=110, top=-1, bottom=-110, count=40_000):
    """Random points among the holes, in the project's coordinates."""
    low, high = (-reach, -reach, bottom), (reach, reach, top)
    return np.random.default_rng(1).uniform(low, high, (count, 3)) + ORIGIN


def overlap(modelled, unit_at, unit, points):
    """`modelled` is a model or a solid."""
    true = unit_at(*(points - ORIGIN).T) == unit
    is_model = isinstance(modelled, gossan.GeologicalModel)
    found = modelled.predict(points) == unit if is_model else is_inside(modelled, points)
    return (true & found).sum() / (true | found).sum()


def lens(x, y, z):
    """An ellipsoid of half-axes 95, 80 and 7, which dips east."""
    across = z + 55 + 0.3 * x
    return np.where((x / 95) ** 2 + (y / 80) ** 2 + (across / 7) ** 2 < 1, "Ore", "Host")


LENS_VOLUME = 4 / 3 * np.pi * 95 * 80 * 7


def beds(x, y, z):
    """Folded beds, of which the sand pinches out to the east."""
    level = z + 50 - 15 * np.sin(x / 60)
    sand = np.clip(-x / 10, 0, None)
    return np.select([level > sand, level > 0, level > -4], ["Shale", "Sand", "Coal"], "Clay")
