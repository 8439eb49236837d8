"""Finding the wells that are one well under several names."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from gossan.models.wells.features.log import Log
from gossan.models.wells.features.windows import MAIN_CURVES

SIGNATURE_STEPS = 48
"""A signature is the rises and falls over this many steps. No unit or depth shift changes them."""

LEAST_SHARED_SIGNATURES = 0.1
SAME_SITE = 1.0
"""In metres."""

MOST_READINGS = 10_000_000

LEAST_CORRELATION = 0.8
"""Wells whose curves rise and fall together this well are compared reading by reading."""


def groups_of(logs: Sequence[Log]) -> list[str]:
    """For each log, the name of the first that has the same readings or is at the same site."""
    pairs = [_shared_signatures(logs), _same_site(logs)]
    pairs += [_resampled_copies(logs, curve) for curve in range(min(3, logs[0].curves.shape[1]))]
    first, second = np.vstack(pairs).T
    links = sparse.coo_array((np.ones(len(first)), (first, second)), (len(logs), len(logs)))
    group = sparse.csgraph.connected_components(links, directed=False)[1]
    first_of_group = np.unique(group, return_index=True)[1]
    return [logs[index].name for index in first_of_group[group]]


def _shared_signatures(logs: Sequence[Log]) -> np.ndarray:
    """The pairs of logs that have many signatures in common."""
    signatures = [np.unique(_signatures(log)) for log in logs]
    counts = np.array(list(map(len, signatures)))
    row = np.arange(len(logs)).repeat(counts)
    column = np.unique(np.concatenate(signatures), return_inverse=True)[1]
    has_signature = sparse.csr_array((np.ones(len(row)), (row, column)), (len(logs), len(row) + 1))
    shared = (has_signature @ has_signature.T).tocoo()
    fewer = np.minimum(counts[shared.row], counts[shared.col])
    is_copy = shared.data >= np.maximum(LEAST_SHARED_SIGNATURES * fewer, 30)
    return np.asarray(np.column_stack([shared.row, shared.col])[is_copy])


def _same_site(logs: Sequence[Log]) -> np.ndarray:
    """The pairs of logs that are within `SAME_SITE` of each other in plan."""
    sites = np.array([log.site for log in logs])
    placed = np.flatnonzero(~np.isnan(sites[:, 0]))
    # Where most wells share a few sites, the coordinates are those of a field or a map sheet.
    if len(np.unique(sites[placed].round(), axis=0)) <= len(placed) / 3:
        return np.empty((0, 2), np.intp)
    return np.asarray(placed[KDTree(sites[placed]).query_pairs(SAME_SITE, output_type="ndarray")])


def _signatures(log: Log) -> np.ndarray:
    """A number for each window of each curve, whose bits say where the curve rises."""
    signatures = [np.zeros(0, np.int64)]
    if len(log) <= SIGNATURE_STEPS:
        return signatures[0]
    for number, curve in enumerate(log.curves.T[:MAIN_CURVES]):
        rising = (np.diff(curve) > 1e-5).astype(np.int64)
        bits = np.convolve(rising, 1 << np.arange(SIGNATURE_STEPS), "valid")
        # Smooth windows recur by chance, so only those that turn often are kept.
        turns = np.bitwise_count(bits ^ (bits >> 1))
        signatures.append(bits[turns >= SIGNATURE_STEPS // 4] * MAIN_CURVES + number)
    return np.concatenate(signatures)


def _resampled_copies(logs: Sequence[Log], curve: int) -> np.ndarray:
    """The pairs of logs that have the same curve at the same depths, but on another step."""
    top, bottom = min(log.nodes.depth[0] for log in logs), max(log.nodes.depth[-1] for log in logs)
    step = np.median(np.concatenate([np.diff(log.nodes.depth[:50]) for log in logs]))
    depths = np.arange(top, bottom, max(4 * step, (bottom - top) * len(logs) / MOST_READINGS))
    rises = np.array(
        [np.diff(log.nodes.curve_at(depths, log.curves[:, curve])) for log in logs], np.float32
    )
    known, rises = (~np.isnan(rises)).astype(np.float32), np.nan_to_num(np.arcsinh(rises))
    squares = rises**2 @ known.T
    alike = (rises @ rises.T > LEAST_CORRELATION * np.sqrt(squares * squares.T)) & (
        known @ known.T >= 20
    )
    pairs = np.argwhere(np.triu(alike, 1))
    return np.asarray(pairs[np.array([_is_copy(logs[a], logs[b], curve) for a, b in pairs], bool)])


def _is_copy(log: Log, other: Log, curve: int) -> bool:
    """Whether two curves differ by much less than either changes from one step to the next."""
    values = log.curves[:, curve]
    other_values = other.nodes.curve_at(log.nodes.depth, other.curves[:, curve])
    steps = np.fmax(np.abs(np.diff(values)), np.abs(np.diff(other_values)))
    difference = np.abs(values - other_values)[1:]
    return bool(np.sum(difference < 0.5 * steps) > 0.55 * np.sum(~np.isnan(difference)))
