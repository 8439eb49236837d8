"""Solids and points around the made-up holes, and scenes of any choice of layers."""

from itertools import product

import numpy as np
import pandas as pd

from gossan.views.scene.contents import Scene, Solid
from tests.views.made_up_blocks import made_up_blocks
from tests.views.made_up_scenes import COLLAR, made_up

SOLID_COLOURS = {"Halo": "#cc0000", "Core": "#00cc44", "Дайка <&>": "#5500cc"}
POINT_COLOURS = {"Contact": "#00bbbb", "Vein": "#dd00aa"}
HALO, CORE, DYKE = SOLID_COLOURS
AWKWARD_HEADER = 'Au "µg/g" <2 & more'

# Clear of the blocks and holes, to their east. The core lies within the halo.
HALO_CENTRE = COLLAR + np.array([100, 20, -50])
DYKE_CENTRE = COLLAR + np.array([160, 20, -50])
POINTS = COLLAR + np.array([[200, 0, -10], [200, 30, -50], [210, 60, -90]])


def box(name, centre, size):
    corners = np.array(list(product((-0.5, 0.5), repeat=3)))
    faces = np.array(
        [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]
    )
    triangles = faces[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
    return Solid(name, SOLID_COLOURS[name], centre + corners * size, triangles)


def scene_of(*layers, **fields):
    """Of any of "holes", "blocks", "solids" and "points". The last point has no position."""
    holes = made_up()
    points = pd.DataFrame([*POINTS, [np.nan, 0, 0]], columns=[*"xyz"])
    points["Kind"] = ["Contact", "Vein", "Vein", "Vein"]
    points[AWKWARD_HEADER] = [1.0, np.nan, 3.0, 2.0]
    hole_fields = ("traces", "leaves", "pseudologs", "colours")
    keywords = {
        "holes": {name: getattr(holes, name) for name in hole_fields},
        "blocks": {"blocks": made_up_blocks()},
        "solids": {
            "solids": [
                box(HALO, HALO_CENTRE, 60),
                box(CORE, HALO_CENTRE, 20),
                box(DYKE, DYKE_CENTRE, [10, 80, 100]),
            ]
        },
        "points": {"points": points, "point_colours": POINT_COLOURS},
    }
    chosen = {name: value for layer in layers for name, value in keywords[layer].items()}
    return Scene(title="Made up", length_unit="m", **chosen | fields)
