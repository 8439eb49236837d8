"""The one neighbour search.

Targets that lie close together share most of their neighbours. So the tree is walked once for a
small group of them, to gather every sample within a trial radius; each target then picks from those
candidates by counting how many lie within a distance, which takes eight at a time and no sort.

Samples whose distances differ only by round-off are ranked by their number, so that the answer is
the same wherever the origin is.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gossan.arrays import Floats, Indices
from gossan.compiled import inlined, unmanaged
from gossan.spatial.compiled import simd
from gossan.spatial.compiled.kd_tree import FAR, Tree, leaves_near
from gossan.spatial.compiled.simd import WIDTH
from gossan.spatial.points import SAME_PLACE

LEAF_SIZE = 16
LARGEST_GROUP = 64
SPARE = 1
"""Narrowing the distance stops with at most this many samples too many."""


class Rules(NamedTuple):
    """In the space where the search is a sphere. A limit of 0 is none.

    `hole` is each sample's. A target may not use the samples whose `label` is the one it bars.
    """

    radius: float
    most: int
    per_hole: int
    per_octant: int
    hole: Indices
    holes: int
    label: Floats


class Scratch(NamedTuple):
    """The candidates of a group of targets, and room to choose among them."""

    pool: Floats
    """Rows of x, y, z and label."""
    sample: Indices
    squares: Floats
    """Squared distances from the present target; infinite for samples that it may not use."""
    chosen: Indices
    kind: Indices
    slot: Indices
    ends: Indices
    by_kind: Indices
    own_squares: Floats
    own_sample: Indices
    leaves: Indices
    box: Floats


def find_neighbours(
    tree: Tree, rules: Rules, targets: Floats, barred: Floats
) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Each target's samples, and how many it has. Targets should come in a `nearby_first` order."""
    found, counts = np.zeros((len(targets), rules.most), np.int32), np.zeros(len(targets), np.int32)
    room = len(tree.order) + 8 * WIDTH
    sample, chosen, kind, ends, by_kind, own_sample = np.empty((6, room), np.intp)
    scratch = Scratch(
        np.empty((4, room)), sample, np.empty(room), chosen, kind, np.full(max(rules.holes, 8), -1),
        ends, by_kind, np.empty(room), own_sample, np.empty(len(tree.boxes), np.intp), np.empty(6),
    )  # fmt: skip
    extent = np.linalg.norm(tree.boxes[1, 3:] - tree.boxes[1, :3])
    _search(
        tree,
        rules,
        targets,
        barred,
        max(extent / len(tree.order) ** 0.5, 1e-3),
        scratch,
        found,
        counts,
    )
    return found, counts


@unmanaged
def _search(
    tree: Tree, rules: Rules, targets: Floats, barred: Floats, trial: float, scratch: Scratch,
    found: NDArray[np.int32], counts: NDArray[np.int32],
) -> None:  # fmt: skip
    squares, sample, chosen = scratch.squares, scratch.sample, scratch.chosen
    target, last = 0, trial * trial
    while target < len(targets):
        trial = min(trial, rules.radius)
        stop = _group(targets, target, trial, scratch.box)
        size = _gather(
            tree,
            rules.label,
            scratch.box,
            trial + 4 * SAME_PLACE,
            scratch.leaves,
            scratch.pool,
            sample,
        )
        everything = trial >= rules.radius or size == len(rules.label)
        edge = (min(rules.radius, 1e100) if everything else trial) + SAME_PLACE
        widest = 0.0
        while target < stop:
            x, y, z = targets[target, 0], targets[target, 1], targets[target, 2]
            # Quotas cost by the sample, so they are first tried within the last target's reach.
            limit = (
                min(1.1 * np.sqrt(last) + SAME_PLACE, edge)
                if rules.per_hole or rules.per_octant
                else edge
            )
            while True:
                within = _measure(
                    scratch.pool,
                    size,
                    x,
                    y,
                    z,
                    barred[target],
                    limit,
                    everything and limit == edge,
                    squares,
                )
                if 0 < rules.per_hole < within >= rules.most * (limit < edge):
                    within = _thin(scratch, size, rules.per_hole, limit, rules.hole, x, y, z, False)
                if 0 < rules.per_octant < within >= rules.most * (limit < edge):
                    within = _thin(
                        scratch, size, rules.per_octant, limit, rules.hole, x, y, z, True
                    )
                if within >= rules.most or limit == edge:
                    break
                limit = min(1.4 * limit, edge) if limit < 3 * trial else edge
            if within < rules.most and not everything:
                widest, last = trial * (1.25 if 2 * within > rules.most else 1.6), 4 * trial * trial
                break
            taken, last = _nearest(squares, sample, size, rules.most, within, limit, last, chosen)
            for at in range(taken):
                found[target, at] = sample[chosen[at]]
            counts[target] = taken
            last = last if taken == rules.most else trial * trial
            widest, target = max(widest, 1.08 * np.sqrt(last)), target + 1
            if 2 * widest < trial and size > 16 * rules.most:
                break
        trial = max(widest, 0.3 * trial, 1e-3)


@inlined
def _group(targets: Floats, first: int, size: float, box: Floats) -> int:
    """Take targets from `first` on while their box stays small. Returns where they stop."""
    for axis in range(3):
        box[axis] = box[3 + axis] = targets[first, axis]
    stop = first + 1
    while stop < min(first + LARGEST_GROUP, len(targets)):
        sides = 0.0
        for axis in range(3):
            sides += max(box[3 + axis], targets[stop, axis]) - min(box[axis], targets[stop, axis])
        if sides > 2 * size:
            break
        for axis in range(3):
            box[axis] = min(box[axis], targets[stop, axis])
            box[3 + axis] = max(box[3 + axis], targets[stop, axis])
        stop += 1
    return stop


@unmanaged
def _gather(
    tree: Tree,
    label: Floats,
    box: Floats,
    radius: float,
    near: Indices,
    pool: Floats,
    sample: Indices,
) -> int:
    """Copy to `pool` the samples within `radius` of `box`, and return how many there are."""
    points, size = tree.points, 0
    stride = points.shape[1]
    for leaf in range(leaves_near(tree.boxes, box, radius, near)):
        first, inside = near[leaf] * LEAF_SIZE, 0
        for part in range(0, LEAF_SIZE, WIDTH):
            gap = simd.broadcast(0.0)
            for axis in range(3):
                along = simd.load(points, axis * stride + first + part)
                side = simd.greatest(simd.greatest(box[axis] - along, along - box[3 + axis]), 0.0)
                gap += side * side
            inside |= simd.bits(gap <= radius * radius) << part
        while inside:
            place = first + simd.lowest_bit(inside)
            inside &= inside - 1
            for axis in range(3):
                pool[axis, size] = points[axis, place]
            sample[size] = tree.order[place]
            pool[3, size] = label[tree.order[place]]
            size += 1
    for row in range(4):
        simd.store(pool, row * pool.shape[1] + size, FAR)
    return size


@inlined
def _measure(
    pool: Floats, size: int, x: float, y: float, z: float, barred: float, limit: float,
    final: bool, squares: Floats,
) -> int:  # fmt: skip
    """Fill `squares`, with infinity for samples that may not be used; count those within
    `limit`."""
    stride, within = pool.shape[1], 0
    # Short of the search's own edge, a sample just past the limit may yet win a tie.
    edge = limit * limit if final else np.inf
    for at in range(0, size, WIDTH):
        dx, dy = simd.load(pool, at) - x, simd.load(pool, stride + at) - y
        dz = simd.load(pool, 2 * stride + at) - z
        square = dx * dx + dy * dy + dz * dz
        allowed = simd.magnitude(simd.load(pool, 3 * stride + at) - barred) > 0.5
        square = simd.where(allowed & (square <= edge), square, np.inf)
        simd.store(squares, at, square)
        within += simd.count(square <= limit * limit)
    return within


@inlined
def _furthest(squares: Floats, sample: Indices, members: Indices, first: int, stop: int) -> int:
    """The place in `members` of the furthest, or of the highest numbered of those as far."""
    greatest = 0.0
    for at in range(first, stop):
        greatest = max(greatest, squares[members[at]])
    tied, number, place = greatest - 2 * SAME_PLACE * np.sqrt(greatest), -1, first
    for at in range(first, stop):
        if squares[members[at]] >= tied and sample[members[at]] > number:
            number, place = sample[members[at]], at
    return place


@unmanaged
def _nearest(
    squares: Floats, sample: Indices, size: int, most: int, within: int, limit: float, guess: float,
    chosen: Indices,
) -> tuple[int, float]:  # fmt: skip
    """Put in `chosen` the nearest `most` candidates, in their own order. Returns how many there
    are, and a squared distance that holds them."""
    low, high, fewer, more = 0.0, limit * limit, 0, within
    for attempt in range(400):
        if more <= most + SPARE or high - low <= 1e-9 * high:
            break
        if not low < guess < high:
            guess = (low + high) / 2
        inside = 0
        for at in range(0, size, WIDTH):
            inside += simd.count(simd.load(squares, at) <= guess)
        if inside >= most:
            high, more = guess, inside
        else:
            low, fewer = guess, inside
        if high > 4 * guess and attempt > 0:
            guess *= 3
        elif attempt < 4 and (high > 4 * guess or low == 0):
            guess *= (most + 1) / max(inside, 1)
        else:
            share = (most + 1 - fewer) / (more - fewer)
            guess = low + (high - low) * (min(max(share, 0.1), 0.9) if attempt < 6 else 0.5)

    taken = _within(squares, size, high + 2 * SAME_PLACE * np.sqrt(high), chosen)
    while taken > most:
        taken -= 1
        for at in range(_furthest(squares, sample, chosen, 0, taken + 1), taken):
            chosen[at] = chosen[at + 1]
    furthest = 0.0
    for at in range(taken):
        furthest = max(furthest, squares[chosen[at]])
    return taken, furthest


@inlined
def _within(squares: Floats, size: int, reach: float, places: Indices) -> int:
    """List the places of the squares up to `reach`, and count them."""
    taken = 0
    for first in range(0, size, 8 * WIDTH):
        inside = 0
        for at in range(first, min(first + 8 * WIDTH, size), WIDTH):
            inside |= simd.bits(simd.load(squares, at) <= reach) << (at - first)
        while inside:
            places[taken] = first + simd.lowest_bit(inside)
            inside &= inside - 1
            taken += 1
    return taken


@unmanaged
def _thin(
    scratch: Scratch,
    size: int,
    quota: int,
    limit: float,
    hole: Indices,
    x: float,
    y: float,
    z: float,
    by_octant: bool,
) -> int:
    """Keep the nearest `quota` candidates of each hole, or octant; count those within `limit`."""
    pool, sample, squares, members, kind, slot, ends, by_kind, own_squares, own_sample, _, _ = (
        scratch
    )
    count, kinds = _within(squares, size, (limit + SAME_PLACE) ** 2, members), 0
    # A counting sort by kind.
    for at in range(count):
        place = members[at]
        if by_octant:
            east, north = pool[0, place] - x > SAME_PLACE, pool[1, place] - y > SAME_PLACE
            kind[place] = east + 2 * north + 4 * (pool[2, place] - z > SAME_PLACE)
        else:
            kind[place] = hole[sample[place]]
        if slot[kind[place]] < 0:
            slot[kind[place]], ends[kinds], kinds = kinds, 0, kinds + 1
        ends[slot[kind[place]]] += 1
    total = 0
    for index in range(kinds):
        ends[index], total = total, total + ends[index]
    for at in range(count):
        index = slot[kind[members[at]]]
        by_kind[ends[index]] = members[at]
        ends[index] += 1

    first = 0
    for index in range(kinds):
        own = ends[index] - first
        slot[kind[by_kind[first]]] = -1
        if own > quota:
            nearest = np.inf
            for at in range(own):
                place = by_kind[first + at]
                own_squares[at], own_sample[at], squares[place] = (
                    squares[place],
                    sample[place],
                    np.inf,
                )
                nearest = min(nearest, own_squares[at])
            simd.store(own_squares, own, np.inf)
            guess = nearest + (limit * limit - nearest) * ((quota + 1) / own) ** 2
            _nearest(own_squares, own_sample, own, quota, own, limit + SAME_PLACE, guess, members)
            for at in range(quota):
                squares[by_kind[first + members[at]]] = own_squares[members[at]]
        first += own
    within = 0
    for at in range(0, size, WIDTH):
        within += simd.count(simd.load(squares, at) <= limit * limit)
    return within
