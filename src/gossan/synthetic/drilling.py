"""Where made-up holes are collared, and how they wander."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from gossan.arrays import Floats
from gossan.spatial.holes.traces import unit_vectors
from gossan.spatial.runs import runs_of
from gossan.synthetic.fields import grid_nodes

STEP_OUT = 1.6
"""Holes are drilled up to this many spacings beyond the target, so the outermost are barren."""


@dataclass(frozen=True)
class DrillPattern:
    """Fences of holes. Each fence runs along `azimuth`, and its holes are aimed that way.

    Angles are in degrees, with `dip` negative downwards, and spacings are in metres.
    """

    azimuth: float
    dip: float
    fence_spacing: float
    hole_spacing: float

    @property
    def direction(self) -> Floats:
        return np.asarray(unit_vectors(np.array([self.azimuth]), np.array([self.dip]))[0])

    def cover(self, target: Floats, count: int | None) -> tuple[Floats, DrillPattern]:
        """The east and north of collars that surround the `target` points, and their pattern.

        A `count` of holes is spread over the same ground, at whatever spacing that takes.
        """
        axes = unit_vectors(self.azimuth + np.array([90.0, 0.0]), np.zeros(2))[:, :2]
        spacings = np.array([self.fence_spacing, self.hole_spacing])
        at_surface = target - np.outer(target[:, 2] / self.direction[2], self.direction)
        shadow = at_surface[:, :2] @ axes.T / spacings
        centre = (shadow.min(axis=0) + shadow.max(axis=0)) / 2
        reach = np.ptp(shadow, axis=0).max() / 2 + STEP_OUT
        tree = KDTree(shadow - centre)

        def nodes_and_distances(step: float) -> tuple[Floats, Floats]:
            last = np.ceil(reach / step) + 1
            axis = np.arange(-last, last + 1) * step
            nodes = grid_nodes(axis, axis)
            return nodes, tree.query(nodes)[0]

        usual_count = int((nodes_and_distances(1)[1] < STEP_OUT).sum())
        count = count or usual_count
        step = float(np.sqrt(usual_count / count))
        nodes, distances = nodes_and_distances(step)
        chosen = nodes[np.sort(np.argsort(distances, kind="stable")[:count])]
        return (chosen + centre) * spacings @ axes, DrillPattern(
            self.azimuth, self.dip, self.fence_spacing * step, self.hole_spacing * step
        )


def hole_names(count: int, seed: int) -> list[str]:
    """Names that differ between seeds, so that two deposits' holes can be told apart."""
    prefix = f"GD{seed}-" if seed else "GD"
    return [f"{prefix}{number:03}" for number in range(1, count + 1)]


def wandering_surveys(
    collar: pd.DataFrame,
    random: np.random.Generator,
    *,
    aim: tuple[float, float],
    aim_error: tuple[float, float],
    drift: tuple[float, float],
    wander: float,
) -> pd.DataFrame:
    """A station every 30 m down to each collar's `end`.

    The pairs are of azimuth and dip, in degrees. From one station to the next a hole turns by
    `drift` on average, with a standard deviation of `wander`.
    """
    hole, station = runs_of((collar["end"].to_numpy() // 30 + 1).astype(np.intp))
    turned = pd.DataFrame(random.normal(drift, wander, (len(hole), 2))).groupby(hole).cumsum()
    azimuth, dip = (random.normal(aim, aim_error, (len(collar), 2))[hole] + turned.to_numpy()).T
    survey = pd.DataFrame({"hole": collar["hole"].array.take(hole), "depth": 30.0 * station})
    return survey.assign(azimuth=(azimuth % 360).round(1), dip=dip.clip(-90).round(1))
