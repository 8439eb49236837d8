"""Finding the wells that are one well under several names."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from gossan.models.wells.features.log import Log
from gossan.models.wells.features.windows import MAIN_CURVES

RUN = 48
"""A signature is the rises and falls over this many steps. No unit or depth shift changes them."""

SHARED = 0.1
SAME_SITE = 1.0
"""In metres."""

MOST_READINGS = 10_000_000

ALIKE = 0.8
"""Wells whose curves rise and fall together this well are compared reading by reading."""


def groups_of(logs: Sequence[Log]) -> list[str]:
    """For each log, the name of the first that has the same readings or stands on the same spot."""
    count = len(logs)
    marks = [np.unique(_signatures(log)) for log in logs]
    sizes = np.array(list(map(len, marks)))
    mark = np.unique(np.concatenate(marks), return_inverse=True)[1]
    has = sparse.csr_array(
        (np.ones(len(mark)), (np.arange(count).repeat(sizes), mark)), (count, len(mark) + 1)
    )
    shared = (has @ has.T).tocoo()
    same = shared.data >= np.maximum(SHARED * np.minimum(sizes[shared.row], sizes[shared.col]), 30)
    pairs = [np.column_stack([shared.row, shared.col])[same]]
    pairs += [_correlated(logs, curve) for curve in range(min(3, logs[0].curves.shape[1]))]

    sites = np.array([log.site for log in logs])
    placed = np.flatnonzero(~np.isnan(sites[:, 0]))
    # Where most wells share a few spots, the coordinates are those of a field or a map sheet.
    if len(np.unique(sites[placed].round(), axis=0)) > len(placed) / 3:
        pairs.append(placed[KDTree(sites[placed]).query_pairs(SAME_SITE, output_type="ndarray")])
    first, second = np.vstack(pairs).T
    links = sparse.coo_array((np.ones(len(first)), (first, second)), (count, count))
    group = sparse.csgraph.connected_components(links, directed=False)[1]
    return [logs[at].name for at in np.unique(group, return_index=True)[1][group]]


def _signatures(log: Log) -> np.ndarray:
    """Only of runs that turn often, since smooth ones recur by chance."""
    found = [np.zeros(0, np.int64)]
    for number, curve in enumerate(log.curves.T[:MAIN_CURVES] if len(log) > RUN else ()):
        rising = (np.diff(curve) > 1e-5).astype(np.int64)
        code = np.convolve(rising, 1 << np.arange(RUN), "valid")
        found.append(code[np.bitwise_count(code ^ (code >> 1)) >= RUN // 4] * MAIN_CURVES + number)
    return np.concatenate(found)


def _correlated(logs: Sequence[Log], curve: int) -> np.ndarray:
    """Pairs in which, at the depths that they share, one's curve is the other's on another step."""
    top, bottom = min(log.nodes.depth[0] for log in logs), max(log.nodes.depth[-1] for log in logs)
    step = np.median(np.concatenate([np.diff(log.nodes.depth[:50]) for log in logs]))
    depths = np.arange(top, bottom, max(4 * step, (bottom - top) * len(logs) / MOST_READINGS))
    rises = np.array(
        [np.diff(log.nodes.curve_at(depths, log.curves[:, curve])) for log in logs], np.float32
    )
    known, rises = (~np.isnan(rises)).astype(np.float32), np.nan_to_num(np.arcsinh(rises))
    squares = rises**2 @ known.T
    alike = (rises @ rises.T > ALIKE * np.sqrt(squares * squares.T)) & (known @ known.T >= 20)
    pairs = np.argwhere(np.triu(alike, 1))
    return np.asarray(pairs[np.array([_same(logs[a], logs[b], curve) for a, b in pairs], bool)])


def _same(log: Log, other: Log, curve: int) -> bool:
    """Whether they differ by much less than either does from one step to the next."""
    ours, theirs = (
        log.curves[:, curve],
        other.nodes.curve_at(log.nodes.depth, other.curves[:, curve]),
    )
    steps, apart = (
        np.fmax(np.abs(np.diff(ours)), np.abs(np.diff(theirs))),
        np.abs(ours - theirs)[1:],
    )
    return bool(np.sum(apart < 0.5 * steps) > 0.55 * np.sum(~np.isnan(apart)))
