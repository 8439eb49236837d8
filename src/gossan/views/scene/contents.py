"""What a 3D scene shows, whichever file it is written to."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import pandas as pd

from gossan.spatial.blocks.grid import Blocks


def _no_intervals(*columns: str) -> pd.DataFrame:
    return pd.DataFrame(columns=["hole", "from", "to", *columns])


@dataclass(frozen=True, kw_only=True)
class Scene:
    """Drill holes with pseudo-logs, a block model or both. Frames are sorted by hole, then depth.

    Attributes
    ----------
    title, subtitle
        The subtitle names what made the scene, such as a model version.
    traces
        hole, depth, x, y, z: each hole from its top to its end, with enough points that straight
        lines between them follow the true trace. Every hole of the other frames is here.
    leaves
        hole, from, to, rock, strength: the finest domains. `strength` is that of the boundary at
        the leaf's top, from 0 to 1, and infinite where a hole or a sampled stretch begins. At a
        scale, a domain begins wherever strength exceeds it; its rock is the one with the greatest
        length, the earlier in `colours` on a tie.
    pseudologs
        hole, from, to, scale, rock_1, share_1, ... share_3: the logs at the exported scales.
    scale
        The exported scale to show first.
    colours
        Each class's colour as "#rrggbb", in the legend's order.
    class_title
        What the classes are called, such as "Rock class" or "Grade domain".
    samples
        hole, from, to, then one column of numbers per variable; NaN where not assayed.
    logged, logged_colours
        hole, from, to, rock: the geologist's log, if there is one, and its colours.
    blocks
        The block model. Its column names are its labels, and the first column is shown first. A
        column shares its colour scale with the variable of `samples` that has the same name.
    cutoffs
        For a column of `blocks`, the cut-off to begin with. The scene opens at the first of them.
    length_unit, crs
        Empty when unknown.
    """

    title: str
    traces: pd.DataFrame
    samples: pd.DataFrame
    leaves: pd.DataFrame = field(default_factory=lambda: _no_intervals("rock", "strength"))
    pseudologs: pd.DataFrame = field(default_factory=lambda: _no_intervals("scale", "rock_1"))
    scale: float = 0.0
    colours: Mapping[str, str] = field(default_factory=dict)
    class_title: str = "Rock class"
    subtitle: str = ""
    logged: pd.DataFrame | None = None
    logged_colours: Mapping[str, str] = field(default_factory=dict)
    blocks: Blocks | None = None
    cutoffs: Mapping[str, float] = field(default_factory=dict)
    length_unit: str = ""
    crs: str = ""
