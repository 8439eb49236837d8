"""Areas: groups of holes that lie too far apart to share a model, a section or a plan."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from gossan.arrays import Floats, Indices
from gossan.spatial.estimation.spacing import FEWEST_FOR_A_PATTERN, distances_between_sites

NARROWEST_GAP, WIDEST_GAP = 2_000, 10_000
"""Limits, in the coordinates' unit, on the undrilled distance that separates two areas."""


def area_numbers(sites: Floats, longest_hole: float) -> Indices:
    """The area of the hole at each x, y of `sites`. Area 0 has the most holes."""
    gap = max(NARROWEST_GAP, 2 * longest_hole)
    if len(sites) >= FEWEST_FOR_A_PATTERN:
        gap = max(gap, 5 * float(np.median(distances_between_sites(sites))))
    group = _linked_groups(sites, min(gap, WIDEST_GAP))
    by_size = np.argsort(-np.bincount(group), kind="stable")
    return np.asarray(np.argsort(by_size)[group])


def _linked_groups(sites: Floats, gap: float) -> Indices:
    """Number the groups of sites that steps shorter than `gap` can join."""
    # One site stands for each small cell, or dense drilling would make millions of pairs.
    cells, cell = np.unique(np.round(10 * sites / gap), axis=0, return_inverse=True)
    pairs = KDTree(cells).query_pairs(10, output_type="ndarray")
    links = coo_array((np.ones(len(pairs)), tuple(pairs.T)), shape=(len(cells), len(cells)))
    return np.asarray(connected_components(links, directed=False)[1][cell], np.intp)
