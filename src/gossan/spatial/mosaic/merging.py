"""Boundaries on sample edges, ranked by least-squares merging.

First, a run of steps that all go the same way is one contact, placed at its largest step. The
samples inside the run are mixtures of the rocks on either side: they go with the nearer one and
carry no weight. Then neighbouring units are merged, cheapest first. A boundary's
strength is the root of the squared error that removing it adds: the change across it times the
root of the units' thickness, just as the wavelet coefficient of a step is.
"""

import heapq

import numpy as np
from numpy.typing import NDArray

from gossan.arrays import Floats, Indices
from gossan.compiled import compiled, inlined
from gossan.spatial.mosaic.sampled_runs import FEWEST_SAMPLES, Boundaries, SampledRuns

PLATEAU = 0.15
"""A step under this share of a contact's largest step ends the contact."""

NOISE_MULTIPLE = 2.0
"""A boundary must explain this many times the squared error of a typical sample."""

ROUND_OFF = 1e-12


def sample_noise(sampled_runs: SampledRuns, signals: Floats) -> float:
    """The squared error of a typical sample about its unit, from the median step between two."""
    sizes = steps_at_edges(sampled_runs, signals)[1]
    sizes = np.delete(sizes, sampled_runs.starts[:-1])
    return float(np.median(sizes**2) / 2) if len(sizes) >= 20 else 0.0


def merged_boundaries(
    sampled_runs: SampledRuns, signals: Floats, noise: float, min_thickness: float | None
) -> Boundaries:
    """The boundaries that stand above `noise`, none closer together than `min_thickness`."""
    steps, sizes = steps_at_edges(sampled_runs, signals)
    same_direction = np.append(False, np.einsum("ij,ij->i", steps[1:], steps[:-1]) > 0)
    contact, mixed = _contacts(sizes, same_direction, np.argsort(-sizes, kind="stable"))

    thickness = sampled_runs.bottom - sampled_runs.top
    assayed = ~np.isnan(signals)
    run = sampled_runs.run
    # A short sample is as good an assay as a usual one, and was often cut short at a contact.
    weights = assayed * (np.maximum(thickness, sampled_runs.step[run]) * ~mixed)[:, None]
    spans = np.zeros((2, *signals.shape), np.int32)
    for index, signal in enumerate(signals.T):
        first, stop = sampled_runs.assayed_spans(signal)
        spans[:, assayed[:, index], index] = np.repeat([first, stop], stop - first, axis=1)
    cost = _merge(
        sampled_runs.starts,
        contact,
        _cumulative(thickness),
        _cumulative(weights),
        _cumulative(np.where(assayed, signals, 0) * weights),
        spans,
        min_thickness or 0.0,
    )
    floor = (NOISE_MULTIPLE * noise + ROUND_OFF) * sampled_runs.step[run]
    edge = np.flatnonzero(cost > floor)
    return Boundaries(run[edge], sampled_runs.top[edge], np.sqrt(cost[edge]), steps[edge], mixed)


def steps_at_edges(sampled_runs: SampledRuns, signals: Floats) -> tuple[Floats, Floats]:
    """The change at each sample's top edge, and its size; zero where nothing can be compared."""
    steps = np.diff(signals, axis=0, prepend=signals[:1])
    steps[~(np.abs(steps) > 1e-9)] = 0
    steps[sampled_runs.starts[:-1]] = 0
    return steps, np.sqrt(np.einsum("ij,ij->i", steps, steps))


def _cumulative(values: Floats) -> Floats:
    totals = np.zeros((len(values) + 1, *values.shape[1:]))
    np.cumsum(values, axis=0, out=totals[1:])
    return totals


@compiled
def _contacts(
    sizes: Floats, same_direction: NDArray[np.bool_], largest_first: Indices
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Which top edges are contacts, and which samples are mixed.

    `onward[i]` says that the step at edge `i` goes the same way as the one above it.
    """
    count = len(sizes)
    contact, mixed = np.zeros(count, np.bool_), np.zeros(count, np.bool_)
    claimed = np.zeros(count, np.bool_)
    for peak in largest_first:
        if claimed[peak] or sizes[peak] == 0:
            continue
        contact[peak] = claimed[peak] = True
        for direction in (-1, 1):
            edge, further = peak, peak + direction
            while (
                0 <= further < count and not claimed[further] and same_direction[max(edge, further)]
            ):
                claimed[further] = mixed[min(edge, further)] = True
                if sizes[further] < PLATEAU * sizes[peak]:
                    break
                edge, further = further, further + direction
    return contact, mixed


@inlined
def _cost(
    top: int, edge: int, bottom: int, weight: Floats, total: Floats,
    spans: NDArray[np.int32],
) -> float:  # fmt: skip
    """The squared error added by merging samples `top` to `edge` with `edge` to `bottom`.

    `weight` and `total` are cumulative sums. A signal counts only within its unbroken span.
    """
    cost = 0.0
    for signal in range(weight.shape[1]):
        first, stop = max(top, spans[0, edge, signal]), min(bottom, spans[1, edge, signal])
        if first >= edge or stop <= edge:
            continue
        upper = weight[edge, signal] - weight[first, signal]
        lower = weight[stop, signal] - weight[edge, signal]
        if upper > 0 and lower > 0:
            change = (total[stop, signal] - total[edge, signal]) / lower
            change -= (total[edge, signal] - total[first, signal]) / upper
            cost += change * change * upper * lower / (upper + lower)
    return cost


@compiled
def _merge(
    starts: Indices,
    contact: NDArray[np.bool_],
    depth: Floats,
    weight: Floats,
    total: Floats,
    spans: NDArray[np.int32],
    min_thickness: float,
) -> Floats:
    """The cost at which each contact is merged away; never less than that of an earlier merge."""
    count = len(contact)
    # `above` and `below` link the remaining contacts. A queued cost that is not the contact's
    # current one is out of date, and is skipped.
    merged_at, current_cost = np.zeros(count), np.full(count + 1, np.nan)
    above, below = np.empty(count + 1, np.intp), np.empty(count + 1, np.intp)
    for run in range(len(starts) - 1):
        first, stop = starts[run], starts[run + 1]
        if stop - first < FEWEST_SAMPLES:
            continue
        last = first
        pending = []
        for edge in range(first + 1, stop + 1):
            if edge == stop or contact[edge]:
                above[edge], below[last], last = last, edge, edge
                pending.append(edge)
        queue = [(0.0, first)]
        highest = 0.0
        while queue:
            for edge in pending:
                if first < edge < stop:
                    top, bottom = above[edge], below[edge]
                    cost = _cost(top, edge, bottom, weight, total, spans)
                    thinner = min(depth[edge] - depth[top], depth[bottom] - depth[edge])
                    # Units that are too thin go first, in the same order, and leave no boundary.
                    current_cost[edge] = -1 / (1 + cost) if thinner < min_thickness - 1e-6 else cost
                    heapq.heappush(queue, (current_cost[edge], edge))
            pending.clear()
            cost, edge = heapq.heappop(queue)
            if cost == current_cost[edge]:
                highest = max(highest, cost)
                merged_at[edge], current_cost[edge] = highest, np.nan
                below[above[edge]], above[below[edge]] = below[edge], above[edge]
                pending.append(above[edge])
                pending.append(below[edge])
                if not queue:
                    queue.append((np.inf, first))
    return merged_at
