"""What a 3D scene shows, whichever file it is written to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from gossan.arrays import XYZ, Floats, Indices
from gossan.spatial.blocks.grid import Blocks
from gossan.spatial.holes.polylines import Polylines

SEE_THROUGH_OPACITY = 0.35


def _no_intervals(*columns: str) -> pd.DataFrame:
    return pd.DataFrame(columns=["hole", "from", "to", *columns])


@dataclass(frozen=True)
class Solid:
    """A closed mesh, which may be in several pieces, and its entry in the legend.

    Attributes
    ----------
    name, colour
        The colour is "#rrggbb".
    vertices
        A row of x, y, z for each vertex, in the project's coordinates.
    triangles
        Three rows of `vertices` for each triangle, anticlockwise as seen from outside.
    """

    name: str
    colour: str
    vertices: Floats
    triangles: Indices


@dataclass(frozen=True, kw_only=True)
class Scene:
    """Any of drill holes, pseudo-logs, blocks, solids and points, of which it needs at least one.

    Tables of holes are sorted by hole, then depth.

    Attributes
    ----------
    title, subtitle
        The subtitle names what made the scene, such as a model version.
    traces
        hole, depth, x, y, z: each hole from its top to its end, with enough points that straight
        lines between them follow the true trace. Every hole of the other tables is here.
    samples
        hole, from, to, then one column of numbers per variable; NaN where not assayed. A variable
        may have its `_censored` companion.
    leaves
        hole, from, to, rock, strength: the finest domains. `strength` is that of the boundary at
        the domain's top, from 0 to 1, and infinite where a hole or a sampled run begins. At a
        scale, a domain begins wherever strength exceeds it; its rock is the one with the greatest
        length, the earlier in `colours` on a tie.
    pseudologs
        hole, from, to, scale, rock_1, share_1, ... share_3: the logs at the exported scales.
    scale
        The exported scale to show first.
    colours
        Each pseudo-log class's colour as "#rrggbb", in the legend's order.
    class_title
        What those classes are called, such as "Rock class" or "Grade domain".
    logged, logged_colours
        hole, from, to, rock: the geologist's log, if there is one, and its colours.
    blocks
        The block model. Its column names are its labels, and the first column is shown first. A
        column shares its colour scale with the variable of `samples` that has the same name.
    cutoffs
        For a column of `blocks`, the cut-off to begin with. The scene opens at the first of them.
    solids, solid_title
        The solids in the legend's order, each with a different name, and the legend's title.
    solid_opacity
        From 0 to 1. By default solids are opaque when alone, and see-through among other layers.
    points, point_colours
        x, y, z, then any columns of numbers or classes, of which the first is shown first; and
        colours for the classes. A row without a position is not drawn.
    length_unit, crs
        Empty when unknown.
    """

    title: str
    subtitle: str = ""
    traces: pd.DataFrame = field(
        default_factory=lambda: pd.DataFrame(columns=["hole", "depth", *XYZ])
    )
    samples: pd.DataFrame = field(default_factory=_no_intervals)
    leaves: pd.DataFrame = field(default_factory=lambda: _no_intervals("rock", "strength"))
    pseudologs: pd.DataFrame = field(default_factory=lambda: _no_intervals("scale", "rock_1"))
    scale: float = 0.0
    colours: Mapping[str, str] = field(default_factory=dict)
    class_title: str = "Rock class"
    logged: pd.DataFrame | None = None
    logged_colours: Mapping[str, str] = field(default_factory=dict)
    blocks: Blocks | None = None
    cutoffs: Mapping[str, float] = field(default_factory=dict)
    solids: Sequence[Solid] = ()
    solid_title: str = "Solids"
    solid_opacity: float | None = None
    points: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=XYZ))
    point_colours: Mapping[str, str] = field(default_factory=dict)
    length_unit: str = ""
    crs: str = ""

    def __post_init__(self) -> None:
        if not (self.has_holes or self.has_blocks or self.drawn_solids or self.has_points):
            raise ValueError("A scene needs holes, blocks, solids or points, and has none.")
        names = [solid.name for solid in self.solids]
        if len(set(names)) < len(names):
            raise ValueError(f"Each solid needs a different name, but they are {names}.")

    @property
    def has_holes(self) -> bool:
        return not self.traces.empty

    @property
    def has_blocks(self) -> bool:
        return self.blocks is not None and not self.blocks.values.empty

    @property
    def has_points(self) -> bool:
        return len(self.point_xyz) > 0

    @cached_property
    def polylines(self) -> Polylines:
        return Polylines.from_frame(self.traces)

    @property
    def first_pseudologs(self) -> pd.DataFrame:
        """The pseudo-logs at the scale that is shown first."""
        scales = self.pseudologs["scale"].to_numpy(dtype=float)
        return self.pseudologs[np.isclose(scales, self.scale)]

    @property
    def drawn_solids(self) -> list[Solid]:
        """A solid may be empty, as a grade shell is when nothing reaches its cut-off."""
        return [solid for solid in self.solids if len(solid.triangles)]

    @property
    def opacity(self) -> float:
        """Of the solids."""
        if self.solid_opacity is not None:
            return self.solid_opacity
        could_hide_something = self.has_holes or self.has_blocks or self.has_points
        return SEE_THROUGH_OPACITY if could_hide_something else 1.0

    @cached_property
    def point_xyz(self) -> Floats:
        return np.asarray(self._placed_points[XYZ].to_numpy(dtype=float))

    @cached_property
    def point_values(self) -> pd.DataFrame:
        """A row for each of `point_xyz`. Points with only a position are all of one class."""
        values = self._placed_points.drop(columns=XYZ)
        return values if len(values.columns) else values.assign(Points="Point")

    @cached_property
    def _placed_points(self) -> pd.DataFrame:
        xyz = self.points[XYZ].to_numpy(dtype=float, na_value=np.nan)
        return self.points[np.isfinite(xyz).all(axis=1)]
