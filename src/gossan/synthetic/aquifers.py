"""Stacked aquifers between clays, as a field of made-up wells cuts them."""

from typing import NamedTuple

import numpy as np

from gossan.arrays import Floats, Indices

AQUIFER_THICKNESS = (14.0, 26.0)
"""The range of a field's usual thickness between aquitards, in metres."""

STEEPEST_GRADIENT = 0.02
"""Of the regional dip: a little over one degree."""

WAVES = 150


class Aquifers(NamedTuple):
    """Each step's aquifer, its `height` in that from 0 to 1, and whether it is in an aquitard."""

    number: Indices
    height: Floats
    is_aquitard: np.ndarray


class Strata:
    """Gently dipping and folded strata, as arrays with a row per well and a column per step.

    `xy` and `collar` are the wells' positions and heights, and `down` is each step's distance below
    the first, all in metres.
    """

    def __init__(
        self, xy: Floats, collar: Floats, down: Floats, random: np.random.Generator
    ) -> None:
        self.xy, self.down, self.random = xy, down, random
        dip_direction = random.uniform(0, 2 * np.pi)
        down_dip = xy @ [np.sin(dip_direction), np.cos(dip_direction)]
        # How far down the strata each well's first step is.
        self.start = -collar - random.uniform(0, STEEPEST_GRADIENT) * down_dip
        self.start += random.uniform(0.5, 3) * self.map_field(700)[:, 0]
        self.start -= self.start.mean()

    def field(self, across: float, thick: float) -> Floats:
        """A standard normal field that follows the bedding, with these ranges in metres."""
        waves = self.random.normal(size=(3, WAVES)) * 2 / np.array([[across], [across], [thick]])
        at_top = np.column_stack([self.xy, self.start]) @ waves
        at_top += self.random.uniform(0, 2 * np.pi, WAVES)
        summed = np.exp(1j * at_top) @ np.exp(1j * np.outer(waves[2], self.down))
        return np.asarray(summed.real * np.sqrt(2 / WAVES))

    def map_field(self, across: float) -> Floats:
        """A standard normal field that is the same all down a well, as one column."""
        phases = self.xy @ self.random.normal(size=(2, WAVES)) * 2 / across
        phases += self.random.uniform(0, 2 * np.pi, WAVES)
        return np.asarray(np.cos(phases).sum(axis=1, keepdims=True) * np.sqrt(2 / WAVES))

    def aquifers(self) -> Aquifers:
        thickness = self.random.uniform(*AQUIFER_THICKNESS)
        level = self.start[:, None] + self.down + 1.5 * self.field(500, 40)
        number, below_top = np.divmod(level + self.random.uniform(0, thickness), thickness)
        aquitard = (1.6 + 0.9 * self.field(300, 30)).clip(0)
        return Aquifers(
            (number - number.min()).astype(int), 1 - below_top / thickness, below_top < aquitard
        )
