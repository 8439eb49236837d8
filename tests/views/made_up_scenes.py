"""Scenes whose geometry and logs are known exactly."""

from collections import Counter

import numpy as np
import pandas as pd

from gossan.views.scene.contents import Scene

COLLAR = np.array([512_345.0, 7_000_000.0, 400.0])
BEND = 200.0
COLOURS = {"Basalt": "#0072b2", "Skarn": "#e69f00", "Granite": "#009e73"}
SCALES = (0.0, 0.1, 0.25, 0.6)

# from, to, rock, strength. Nothing is sampled above 10 or from 70 to 80.
LEAVES = [
    (10.0, 30.0, "Skarn", np.inf),
    (30.0, 40.0, "Granite", 0.1),
    (40.0, 70.0, "Basalt", 0.5),
    (80.0, 100.0, "Granite", np.inf),
]


def position(hole, depth):
    """Hole 007 is vertical. Hole ARC, 60 m to its north, starts down and curves east."""
    depth = np.asarray(depth, dtype=float)
    if hole == "ARC":
        offset = [BEND * (1 - np.cos(depth / BEND)), 60 + 0 * depth, -BEND * np.sin(depth / BEND)]
    else:
        offset = [0 * depth, 0 * depth, -depth]
    return COLLAR + np.stack(offset, axis=-1)


def pseudologs(leaves, colours, scales=SCALES):
    rows = []
    for scale in scales:
        for _, domain in leaves.groupby((leaves["strength"] > scale).cumsum()):
            lengths = Counter(dict.fromkeys(colours, 0.0))
            for rock, length in zip(domain["rock"], domain["to"] - domain["from"], strict=True):
                lengths[rock] += length
            rock = max(colours, key=lambda name: round(lengths[name], 9))
            top, base = domain["from"].iloc[0], domain["to"].iloc[-1]
            rows.append(
                (domain["hole"].iloc[0], top, base, scale, rock, lengths[rock] / (base - top))
            )
    return pd.DataFrame(rows, columns=["hole", "from", "to", "scale", "rock_1", "share_1"])


def made_up(holes=("007", "ARC"), leaves=LEAVES, colours=COLOURS, **fields):
    depth = np.linspace(0, 100, 201)
    traces = pd.concat(
        pd.DataFrame(position(hole, depth), columns=[*"xyz"]).assign(hole=hole, depth=depth)
        for hole in holes
    )
    leaves = pd.DataFrame(
        [(hole, *leaf) for hole in holes for leaf in leaves],
        columns=["hole", "from", "to", "rock", "strength"],
    )
    samples = pd.DataFrame(
        [
            (hole, top, top + 2, 10 ** (top / 20 - 3), top if top < 50 else np.nan)
            for hole in holes
            for top in [*range(10, 70, 2), *range(80, 100, 2)]
        ],
        columns=["hole", "from", "to", "Cu_pct", "Fe_pct"],
    )
    defaults = {"title": "Made up", "scale": 0.0, "length_unit": "m", "samples": samples}
    return Scene(
        traces=traces,
        leaves=leaves,
        pseudologs=pseudologs(leaves, colours),
        colours=colours,
        **defaults | fields,
    )
