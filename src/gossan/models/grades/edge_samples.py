"""Samples of a fixed length run across a contact, and so make a thin body thicker and poorer."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from gossan.arrays import Floats
from gossan.models.grades.sharp_contacts import Parting
from gossan.spatial.holes.database import INTERVAL, Holes, value_columns
from gossan.spatial.holes.intervals import (
    TOLERANCE,
    Overlay,
    gaps_between,
    in_order_down_holes,
    join_touching,
    uncovered,
)
from gossan.spatial.runs import run_ends, run_numbers, run_starts

FEWEST_EDGES = 20

CLEARLY_POORER = 0.85
"""The grade of the edge samples, as a share of that within, below which they are mixtures."""

LEAST_ORE = 0.05


@dataclass(frozen=True)
class MixedEdges:
    """The samples of ore that also hold some wall rock.

    Attributes
    ----------
    intercepts
        hole, from, to of the ore as it was sampled.
    samples
        hole, from, to of each edge sample; and the `top`, `base` and `grade` of the ore in it.
    """

    variable: str
    intercepts: pd.DataFrame
    samples: pd.DataFrame

    def narrowed(self, log: pd.DataFrame, waste: str) -> pd.DataFrame:
        """A log of hole, from, to and one label, with the wall rock of each edge as `waste`."""
        (label,) = log.columns.drop(INTERVAL)
        ore = self.samples.assign(**{"from": self.samples["top"], "to": self.samples["base"]})
        wall = uncovered(self.samples[INTERVAL], ore[INTERVAL])[INTERVAL]
        rest = uncovered(log[INTERVAL], wall)[INTERVAL]
        rest[label] = Overlay.of(rest, log).dominant(log[label])
        both = pd.concat([rest, wall.assign(**{label: waste})])
        return join_touching(in_order_down_holes(both), label)

    def unmixed(self, holes: Holes) -> Holes:
        """With each edge sample cut down to its ore."""
        return replace(
            holes, tables={name: self._ore_only(one) for name, one in holes.tables.items()}
        )

    def _ore_only(self, table: pd.DataFrame) -> pd.DataFrame:
        """Every other variable, which the wall may be richer in, takes its mean within the ore."""
        edges = table[INTERVAL].merge(self.samples, how="left").set_axis(table.index)
        is_edge, columns = edges["top"].notna(), value_columns(table)
        if not (is_edge.any() and columns):
            return table
        intercept = Overlay.of(table, self.intercepts).longest()
        within = table[columns].where((intercept >= 0) & ~is_edge, axis=0)
        usual = within.groupby(intercept).transform("mean").fillna(within.mean())
        ore = table[columns].mask(table[columns].notna() & usual.notna(), usual)
        if self.variable in columns:
            ore[self.variable] = edges["grade"]
        ore = ore.assign(**{"from": edges["top"], "to": edges["base"]})
        return table.assign(**{name: table[name].mask(is_edge, ore[name]) for name in ore})


def find_mixed_edges(core: pd.DataFrame, parting: Parting, variable: str) -> MixedEdges | None:
    """None if the samples were cut at the contacts, and so are as rich at the edge as within.

    `core` has hole, from, to and grade. No metal is changed.
    """
    is_ore, follows_a_gap = parting.is_ore, ~(gaps_between(core) < TOLERANCE)
    starts = run_starts(is_ore) | follows_a_gap
    is_top = is_ore & starts & ~follows_a_gap
    is_base = is_ore & run_ends(starts) & ~np.roll(follows_a_gap, -1)
    is_edge = is_top | is_base
    is_within = is_ore & ~is_edge
    if min(is_edge.sum(), is_within.sum()) < FEWEST_EDGES:
        return None

    # An intercept's own inside says most of its grade, and all the others' says the rest.
    run, excess = run_numbers(starts), core["grade"].to_numpy() - parting.wall
    sums = np.bincount(run, excess * is_within) + excess[is_within].mean()
    expected = (sums / (np.bincount(run, is_within) + 1))[run][is_edge]
    ratios = excess[is_edge] / expected
    mean_share = excess[is_edge].sum() / expected.sum()
    if mean_share > min(CLEARLY_POORER, 1 - 2 * ratios.std() / np.sqrt(len(ratios))):
        return None

    # No ore is richer than the richest sample.
    least_shares = (excess[is_edge] / excess.max()).clip(min=LEAST_ORE)
    shares = _scaled_to_average(ratios, mean_share, least_shares)
    edges = core[is_edge]
    wall_length = (edges["to"] - edges["from"]) * (1 - shares)
    wall_length /= np.where(is_top & is_base, 2, 1)[is_edge]
    samples = edges[INTERVAL].assign(
        top=edges["from"] + wall_length * is_top[is_edge],
        base=edges["to"] - wall_length * is_base[is_edge],
        grade=(parting.wall + excess[is_edge] / shares).clip(min=0),
    )
    intercepts = join_touching(core[is_ore][INTERVAL].assign(run=run[is_ore]), "run")
    return MixedEdges(variable, intercepts[INTERVAL], samples)


def _scaled_to_average(ratios: Floats, mean: float, least: Floats) -> Floats:
    """Each edge sample's share of ore. None can be over 1, so the rest must make up the mean."""
    low, high = 0.0, 10.0
    for _ in range(30):
        scale = (low + high) / 2
        shares = (scale * ratios).clip(least, 1)
        low, high = (scale, high) if shares.mean() < mean else (low, scale)
    return np.asarray(shares)
