"""From probabilities at every node to beds: the cheapest sequence that has none too thin."""

from collections.abc import Sequence

import numpy as np

from gossan.arrays import Floats, Indices
from gossan.compiled import compiled
from gossan.models.wells.features.log import Log
from gossan.spatial.runs import run_bounds, run_starts

THINNEST_SHARE = 0.05
"""By default no bed is thinner than this quantile of the logged ones."""


def logged_beds(logs: Sequence[Log]) -> tuple[Indices, Indices]:
    """The class of every logged bed, and its thickness in steps."""
    beds = []
    for log in logs:
        first, stop = run_bounds(run_starts(log.rock, log.nodes.first))
        beds.append(np.array([log.rock[first], stop - first]))
    rock, steps = np.hstack(beds)
    return rock[rock >= 0], steps[rock >= 0]


def thinnest_logged(logs: Sequence[Log]) -> int:
    return int(np.quantile(logged_beds(logs)[1], THINNEST_SHARE, method="lower"))


def decode(log: Log, probabilities: Floats, costs: Floats, thinnest: int) -> Indices:
    """Each node's class. `costs[true, predicted]` is what a node costs, and `thinnest` is in steps.

    A bed beside a gap or at an end may be thinner: the log has cut it off.
    """
    expected_cost, rock = probabilities @ costs, np.empty(len(log), np.intp)
    for first, stop in zip(*run_bounds(run_starts(log.nodes.first)), strict=True):
        rock[first:stop] = _cheapest(expected_cost[first:stop], max(thinnest, 1))
    return rock


@compiled
def _cheapest(cost: Floats, thinnest: int) -> Indices:
    """Dynamic programming. `best[n, c]` is the least cost of the first n nodes, ending in a whole
    bed of class c, and `top[n, c]` is where that bed begins."""
    count, classes = cost.shape
    total, best = np.zeros((count + 1, classes)), np.zeros((count + 1, classes))
    top, best_rock = np.zeros((count + 1, classes), np.intp), np.zeros(count + 1, np.intp)
    for end in range(1, count + 1):
        for rock in range(classes):
            total[end, rock] = total[end - 1, rock] + cost[end - 1, rock]
            best[end, rock] = best[end - 1, rock] + cost[end - 1, rock]
            top[end, rock] = top[end - 1, rock]
            for start in range(max(end - thinnest, 1), end if end == count else end - thinnest + 1):
                with_new_bed = best[start, best_rock[start]] + total[end, rock] - total[start, rock]
                if with_new_bed < best[end, rock] - 1e-12:
                    best[end, rock], top[end, rock] = with_new_bed, start
        best_rock[end] = best[end].argmin()
    chosen, end = np.empty(count, np.intp), count
    while end > 0:
        start = int(top[end, best_rock[end]])
        chosen[start:end] = best_rock[end]
        end = start
    return chosen
