"""Where, down the holes, rich rock gives way suddenly to poor rock.

A histogram cannot say: a thin body is only a shoulder on the tail of its waste, and a halo fills
the gap. So each likely cut-off is tried along the holes, and judged by its contacts.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from gossan.arrays import Floats
from gossan.compiled import compiled
from gossan.spatial.holes.intervals import TOLERANCE, gaps_between
from gossan.spatial.runs import run_numbers, run_starts

FEWEST_CONTACTS = 5

LEAST_METAL, MOST_LENGTH = 0.25, 0.9
"""The shares of the metal and of the core that the ore may have."""

ODDS_AGAINST_A_CONTACT = 3.0
"""As a logarithm: what the grades must outweigh for a contact to be placed."""

SHARP, LEAST_STEP = 0.55, 2.5
"""The least sharpness of the contacts, and the least ratio of the grades across them."""

AWAY = 6
"""The fewest samples from a contact at which the rock around the ore is measured."""


@dataclass(frozen=True)
class Parting:
    """The samples on either side of a cut-off.

    Attributes
    ----------
    ore, wall
        The typical grades just inside and just outside the contacts.
    sharpness
        The share of the contrast in log grade, between the ore and the rock around it, that comes
        within two samples of a contact.
    """

    cutoff: float
    is_ore: np.ndarray
    ore: float
    wall: float
    sharpness: float

    @property
    def is_sharp(self) -> bool:
        return self.sharpness >= SHARP and self.ore >= LEAST_STEP * self.wall


def sharpest_parting(samples: pd.DataFrame) -> Parting | None:
    """The one that has most metal behind the greatest and sharpest step in grade.

    `samples` has hole, from, to and grade, in order. None if no cut-off has enough contacts.
    """
    lengths = (samples["to"] - samples["from"]).to_numpy()
    metal = samples["grade"].to_numpy().clip(min=0) * lengths
    if not metal.any():
        return None

    def merit(parting: Parting) -> float:
        metal_share = metal[parting.is_ore].sum() / metal.sum()
        if metal_share < LEAST_METAL or lengths[parting.is_ore].sum() > MOST_LENGTH * lengths.sum():
            return 0
        return float(metal_share * (parting.ore - parting.wall) * parting.sharpness**2)

    rich = np.quantile(samples["grade"], 1 - LEAST_METAL, weights=metal, method="inverted_cdf")
    trials = [part_at(samples, rich / 1.4**step) for step in range(1, 13)]
    best = max(filter(None, trials), key=merit, default=None)
    if best is None or merit(best) <= 0:
        return None
    # Midway between the two sides, noise carries the fewest samples across.
    midway = np.sqrt(best.ore * max(best.wall, best.ore / 100))
    return part_at(samples, float(f"{midway:.2g}"))


def part_at(samples: pd.DataFrame, cutoff: float) -> Parting | None:
    logs = np.log(samples["grade"].to_numpy().clip(min=cutoff / 100))
    follows_a_gap = ~(gaps_between(samples) < TOLERANCE)
    excess, steps = logs - np.log(cutoff), np.abs(np.diff(logs))[~follows_a_gap[1:]]
    if not ((excess > 0).any() and steps.any()):
        return None
    # Each sample's log odds of being ore, if ore and waste lay equally far from the cut-off.
    noise = np.median(steps[steps > 0]) / 0.954
    contrast = 2 * excess[excess > 0].mean()
    odds = excess.clip(-contrast, contrast) * contrast / noise**2
    is_ore = _likeliest_ore(odds, follows_a_gap)

    profile = _profile_across_contacts(logs, is_ore, follows_a_gap)
    if profile is None:
        return None
    middle, ore, wall, around = profile
    sharpness = np.clip((ore - wall) / max(middle - around, 1e-9), 0, 1)
    return Parting(cutoff, is_ore, float(np.exp(ore)), float(np.exp(wall)), float(sharpness))


def _profile_across_contacts(
    logs: Floats, is_ore: np.ndarray, follows_a_gap: np.ndarray
) -> Floats | None:
    """The mean log grade in the middle of the ore, just inside it, just outside, and further out.

    The two samples at a contact are passed over, since the cut-off itself makes them differ. Ore
    that is too thin to have an inside is judged by its richest sample. Thick ore counts for more.
    """
    starts = run_starts(is_ore) | follows_a_gap
    run, first_rows = run_numbers(starts), np.flatnonzero(starts)
    run_length = np.diff(first_rows, append=len(logs))[run]
    below = np.flatnonzero(starts & ~follows_a_gap)
    above = below - 1
    ore_edge, wall_edge = np.where(is_ore[below], [below, above], [above, below])
    has_wall = run_length[wall_edge] > 1
    ore_edge, wall_edge = ore_edge[has_wall], wall_edge[has_wall]
    if len(ore_edge) < FEWEST_CONTACTS:
        return None

    inwards, thickness = ore_edge - wall_edge, run_length[ore_edge]
    has_inside = thickness > 2
    richest = np.maximum.reduceat(logs, first_rows)[run[ore_edge]]
    middle = np.where(has_inside, logs[ore_edge + inwards * (thickness // 2)], richest)
    inside = np.where(has_inside, logs[ore_edge + inwards * has_inside], richest)
    away = np.maximum(thickness // 2, AWAY).clip(max=run_length[wall_edge] - 1)
    places = [middle, inside, logs[wall_edge - inwards], logs[wall_edge - inwards * away]]
    return np.asarray(np.average(places, axis=1, weights=thickness))


@compiled
def _likeliest_ore(odds: Floats, follows_a_gap: np.ndarray) -> np.ndarray:
    """The Viterbi path. `lead` is how far the best path to ore is ahead of the best to waste."""
    lead, most = odds.copy(), ODDS_AGAINST_A_CONTACT
    for row in range(1, len(lead)):
        if not follows_a_gap[row]:
            lead[row] += min(max(lead[row - 1], -most), most)
    is_ore = lead > 0
    for row in range(len(lead) - 2, -1, -1):
        if not follows_a_gap[row + 1] and abs(lead[row]) <= most:
            is_ore[row] = is_ore[row + 1]
    return is_ore
