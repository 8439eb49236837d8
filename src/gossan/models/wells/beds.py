"""From probabilities at every node to beds: the cheapest sequence that has none too thin."""

from collections.abc import Sequence

import numpy as np

from gossan.arrays import Floats, Indices
from gossan.compiled import compiled
from gossan.models.wells.features.log import Log

THINNEST_SHARE = 0.05
"""By default no bed is thinner than this quantile of the logged ones."""


def logged_beds(logs: Sequence[Log]) -> tuple[Indices, Indices]:
    """The class of every logged bed, and its thickness in steps."""
    beds = []
    for log in logs:
        tops = np.flatnonzero(np.diff(log.rock, prepend=-2) | np.diff(log.nodes.first, prepend=-1))
        beds.append(np.array([log.rock[tops], np.diff(tops, append=len(log))]))
    rock, steps = np.hstack(beds)
    return rock[rock >= 0], steps[rock >= 0]


def thinnest_logged(logs: Sequence[Log]) -> int:
    return int(np.quantile(logged_beds(logs)[1], THINNEST_SHARE, method="lower"))


def decode(log: Log, probabilities: Floats, costs: Floats, thinnest: int) -> Indices:
    """Each node's class. `costs[true, predicted]` is what a node costs, and `thinnest` is in steps.

    A bed at the end of a stretch may be thinner: the log has cut it off.
    """
    expected, rock = probabilities @ costs, np.empty(len(log), np.intp)
    for first in np.unique(log.nodes.first):
        stretch = slice(first, log.nodes.last[first] + 1)
        rock[stretch] = _cheapest(expected[stretch], max(thinnest, 1))
    return rock


@compiled
def _cheapest(cost: Floats, thinnest: int) -> Indices:
    """Dynamic programming. `best[n, c]` is the least cost of the first n nodes, ending in a whole
    bed of class c, and `top[n, c]` is where that bed begins."""
    count, classes = cost.shape
    total, best = np.zeros((count + 1, classes)), np.zeros((count + 1, classes))
    top, winner = np.zeros((count + 1, classes), np.intp), np.zeros(count + 1, np.intp)
    for end in range(1, count + 1):
        for rock in range(classes):
            total[end, rock] = total[end - 1, rock] + cost[end - 1, rock]
            best[end, rock] = best[end - 1, rock] + cost[end - 1, rock]
            top[end, rock] = top[end - 1, rock]
            for start in range(max(end - thinnest, 1), end if end == count else end - thinnest + 1):
                fresh = best[start, winner[start]] + total[end, rock] - total[start, rock]
                if fresh < best[end, rock] - 1e-12:
                    best[end, rock], top[end, rock] = fresh, start
        winner[end] = best[end].argmin()
    chosen, end = np.empty(count, np.intp), count
    while end > 0:
        start = int(top[end, winner[end]])
        chosen[start:end] = winner[end]
        end = start
    return chosen
