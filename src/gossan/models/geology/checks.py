"""A fitted model's solids against its logs, and its confidence through its volume."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from gossan.arrays import XYZ, Floats
from gossan.models.geology.model import GeologicalModel
from gossan.spatial.blocks.grid import Blocks, Grid
from gossan.spatial.holes.database import INTERVAL
from gossan.spatial.holes.intervals import cut_up
from gossan.spatial.implicit.contours import is_inside
from gossan.spatial.implicit.grids import nodes_of
from gossan.spatial.meshes import Mesh

STEP, MOST_STEPS = 1.0, 300_000
"""Logs are checked at the middles of pieces this long, in their depth unit."""

NO_SOLID = "no solid"

BLOCKS = 60_000

POINTS, SHORT = 100_000, 0.85
"""How many points measure the volumes, and the share of one below which a solid is short."""


def unhonoured(model: GeologicalModel, solids: Mapping[str, Mesh]) -> pd.DataFrame:
    """hole, from, to and unit of each interval that is not wholly in its own solid, with the length
    that is `missed`, and the solid that most of that length lies in `instead`."""
    log = model.log_.intervals.reset_index(drop=True)
    step = max(STEP, (log["to"] - log["from"]).sum() / MOST_STEPS)
    pieces = cut_up(log.assign(interval=log.index), step)
    points, units = model.drilling_.middles(pieces), pieces["unit"].to_numpy()

    found = np.full(len(pieces), NO_SOLID, object)
    for name, mesh in solids.items():
        own = np.flatnonzero(units == name)
        found[own[is_inside(mesh, points[own])]] = name
    for name, mesh in solids.items():
        astray = np.flatnonzero((found == NO_SOLID) & (units != name))
        found[astray[is_inside(mesh, points[astray])]] = name

    expected = np.where(units == model.outside_, NO_SOLID, units)
    missed = pieces.assign(instead=found, missed=pieces["to"] - pieces["from"])[found != expected]
    lengths = missed.groupby(["interval", "instead"], as_index=False)["missed"].sum()
    by_interval = lengths.sort_values("missed").groupby("interval")
    table = log.join(by_interval.agg({"missed": "sum", "instead": "last"}), how="inner")
    return table[[*INTERVAL, "unit", "missed", "instead"]].round({"missed": 3})


def short_of_volume(model: GeologicalModel, solids: Mapping[str, Mesh]) -> dict[str, float]:
    """Each solid that clearly lacks some of the volume that the model predicts, with the share
    that it has. The predicted volume is counted at random points."""
    random = np.random.default_rng(0)
    predicted, variance = np.zeros((2, len(model.class_names_)))
    for area in model.areas_:
        limit = area.limit
        near = nodes_of(limit.axes)[limit.depths > -limit.cell]
        points = random.choice(near, POINTS) + random.uniform(-0.5, 0.5, (POINTS, 3)) * limit.cell
        points = points[area.contains(points)]
        units = area.predict(points, np.zeros(len(points))).unit
        counts, each = (
            np.bincount(units, minlength=len(predicted)),
            len(near) * limit.cell**3 / POINTS,
        )
        predicted += counts * each
        variance += counts * each**2
    least = dict(zip(model.class_names_, SHORT * (predicted - 3 * np.sqrt(variance)), strict=True))
    return {
        name: mesh.volume / predicted[model.class_names_.index(name)]
        for name, mesh in solids.items()
        if mesh.volume < least[name]
    }


def confidence_blocks(model: GeologicalModel) -> Blocks:
    """Cubes that fill the model, each with the `unit` at its centre and its `confidence`."""
    limits = [area.limit for area in model.areas_]
    volume = sum((limit.depths > 0).sum() * limit.cell**3 for limit in limits)
    size = float(f"{(volume / BLOCKS) ** (1 / 3):.2g}")
    centres = []
    for area in model.areas_:
        axes = [np.arange(axis[0] // size, axis[-1] / size) * size for axis in area.limit.axes]
        nodes: Floats = nodes_of(axes).reshape(-1, 3) + size / 2
        centres.append(nodes[area.contains(nodes)])
    points = np.vstack(centres)
    if not len(points):
        points = model.areas_[0].logs.middles[:1] // size * size + size / 2

    low = points.min(axis=0) - size / 2
    counts = np.round(np.ptp(points, axis=0) / size).astype(int) + 1
    grid = Grid(tuple(low.tolist()), (size, size, size), tuple(counts.tolist()))
    numbers = np.unique(grid.containing(points))
    found = model.classify(grid.centres(numbers))
    unit = pd.Categorical(found["prediction"], model.class_names_)
    return Blocks(grid, numbers, pd.DataFrame({"unit": unit, "confidence": found["confidence"]}))


def block_table(blocks: Blocks) -> pd.DataFrame:
    centres = pd.DataFrame(blocks.grid.centres(blocks.numbers), columns=XYZ)
    return centres.join(blocks.values).round({"confidence": 3})
