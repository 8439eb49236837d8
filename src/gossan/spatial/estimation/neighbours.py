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
SURPLUS = 1
"""Narrowing the distance stops with at most this many samples too many."""

BY_HOLE, BY_OCTANT = False, True


class Rules(NamedTuple):
    """A search, in the space where it is a sphere. A quota of 0 is no quota.

    `hole` and `label` are each sample's. A target may not use samples with the label it excludes.
    """

    radius: float
    max_samples: int
    per_hole: int
    per_octant: int
    hole: Indices
    hole_count: int
    label: Floats


class Scratch(NamedTuple):
    """The candidates of a group of targets, and room to choose among them."""

    candidates: Floats
    """Rows of x, y, z and label."""
    sample: Indices
    """Each candidate's number among the samples."""
    squares: Floats
    """Squared distances from the present target; infinite for samples that it may not use."""
    chosen: Indices
    leaves: Indices
    box: Floats

    # For quotas, candidates are sorted into buckets: their holes, or their octants.
    bucket: Indices
    bucket_slot: Indices
    """Each bucket's place in `bucket_ends`, or -1 while it is empty."""
    bucket_ends: Indices
    by_bucket: Indices
    bucket_squares: Floats
    bucket_sample: Indices


def find_neighbours(
    tree: Tree, rules: Rules, targets: Floats, excluded: Floats
) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Each target's samples, and how many it has. Targets should come in a `nearby_first` order."""
    found = np.zeros((len(targets), rules.max_samples), np.int32)
    counts = np.zeros(len(targets), np.int32)
    capacity = len(tree.order) + 8 * WIDTH
    sample, chosen, bucket, bucket_ends, by_bucket, bucket_sample = np.empty((6, capacity), np.intp)
    scratch = Scratch(
        candidates=np.empty((4, capacity)),
        sample=sample,
        squares=np.empty(capacity),
        chosen=chosen,
        leaves=np.empty(len(tree.boxes), np.intp),
        box=np.empty(6),
        bucket=bucket,
        bucket_slot=np.full(max(rules.hole_count, 8), -1),
        bucket_ends=bucket_ends,
        by_bucket=by_bucket,
        bucket_squares=np.empty(capacity),
        bucket_sample=bucket_sample,
    )
    extent = np.linalg.norm(tree.boxes[1, 3:] - tree.boxes[1, :3])
    trial_radius = max(extent / len(tree.order) ** 0.5, 1e-3)
    _search(tree, rules, targets, excluded, trial_radius, scratch, found, counts)
    return found, counts


@unmanaged
def _search(
    tree: Tree, rules: Rules, targets: Floats, excluded: Floats, trial_radius: float,
    scratch: Scratch, found: NDArray[np.int32], counts: NDArray[np.int32],
) -> None:  # fmt: skip
    """Fill `found` and `counts`. The trial radius adapts, and affects only the speed."""
    candidates, squares = scratch.candidates, scratch.squares
    sample, chosen = scratch.sample, scratch.chosen
    wanted = rules.max_samples
    target = 0
    # The squared distance that held the last target's samples is a good guess at the next one's.
    last_square = trial_radius * trial_radius
    while target < len(targets):
        trial_radius = min(trial_radius, rules.radius)
        group_end = _group_targets(targets, target, trial_radius, scratch.box)
        size = _gather_candidates(
            tree, rules.label, scratch.box, trial_radius + 4 * SAME_PLACE,
            scratch.leaves, candidates, sample,
        )  # fmt: skip
        has_all_in_reach = trial_radius >= rules.radius or size == len(rules.label)
        edge = (min(rules.radius, 1e100) if has_all_in_reach else trial_radius) + SAME_PLACE
        next_radius = 0.0
        while target < group_end:
            x, y, z = targets[target, 0], targets[target, 1], targets[target, 2]
            limit = edge
            if rules.per_hole or rules.per_octant:
                # Quotas cost by the sample, so they are first tried within the last target's reach.
                limit = min(1.1 * np.sqrt(last_square) + SAME_PLACE, edge)
            while True:
                at_edge = limit == edge
                is_final = has_all_in_reach and at_edge
                within = _measure_distances(
                    candidates, size, x, y, z, excluded[target], limit, is_final, squares
                )
                if _needs_quota(rules.per_hole, within, wanted, at_edge):
                    within = _apply_quota(
                        scratch, size, rules.per_hole, limit, rules.hole, x, y, z, BY_HOLE
                    )
                if _needs_quota(rules.per_octant, within, wanted, at_edge):
                    within = _apply_quota(
                        scratch, size, rules.per_octant, limit, rules.hole, x, y, z, BY_OCTANT
                    )
                if within >= wanted or at_edge:
                    break
                limit = min(1.4 * limit, edge) if limit < 3 * trial_radius else edge

            if within < wanted and not has_all_in_reach:
                # Gather again from further out, starting with this target.
                next_radius = trial_radius * (1.25 if 2 * within > wanted else 1.6)
                last_square = 4 * trial_radius * trial_radius
                break
            taken, last_square = _choose_nearest(
                squares, sample, size, wanted, within, limit, last_square, chosen
            )
            for index in range(taken):
                found[target, index] = sample[chosen[index]]
            counts[target] = taken
            if taken != wanted:
                last_square = trial_radius * trial_radius
            next_radius = max(next_radius, 1.08 * np.sqrt(last_square))
            target += 1
            has_too_many_candidates = 2 * next_radius < trial_radius and size > 16 * wanted
            if has_too_many_candidates:
                break
        trial_radius = max(next_radius, 0.3 * trial_radius, 1e-3)


@inlined
def _needs_quota(quota: int, within: int, wanted: int, at_edge: bool) -> bool:
    """With too few samples and room to widen, the limit will grow, so a quota would be wasted."""
    may_exceed_quota = 0 < quota < within
    has_enough_samples = within >= wanted
    return may_exceed_quota and (has_enough_samples or at_edge)


@inlined
def _group_targets(targets: Floats, first: int, radius: float, box: Floats) -> int:
    """Take targets from `first` on while their box stays small. Returns where they stop."""
    for axis in range(3):
        box[axis] = box[3 + axis] = targets[first, axis]
    stop = first + 1
    while stop < min(first + LARGEST_GROUP, len(targets)):
        sides = 0.0
        for axis in range(3):
            sides += max(box[3 + axis], targets[stop, axis]) - min(box[axis], targets[stop, axis])
        if sides > 2 * radius:
            break
        for axis in range(3):
            box[axis] = min(box[axis], targets[stop, axis])
            box[3 + axis] = max(box[3 + axis], targets[stop, axis])
        stop += 1
    return stop


@unmanaged
def _gather_candidates(
    tree: Tree,
    label: Floats,
    box: Floats,
    radius: float,
    leaves: Indices,
    candidates: Floats,
    sample: Indices,
) -> int:
    """Copy to `candidates` the samples within `radius` of `box`, and return how many there are."""
    points, size = tree.points, 0
    stride = points.shape[1]
    for leaf in range(leaves_near(tree.boxes, box, radius, leaves)):
        first, inside_bits = leaves[leaf] * LEAF_SIZE, 0
        for part in range(0, LEAF_SIZE, WIDTH):
            squared_gap = simd.broadcast(0.0)
            for axis in range(3):
                along = simd.load(points, axis * stride + first + part)
                side = simd.greatest(simd.greatest(box[axis] - along, along - box[3 + axis]), 0.0)
                squared_gap += side * side
            inside_bits |= simd.bits(squared_gap <= radius * radius) << part
        while inside_bits:
            place = first + simd.lowest_bit(inside_bits)
            inside_bits &= inside_bits - 1
            for axis in range(3):
                candidates[axis, size] = points[axis, place]
            sample[size] = tree.order[place]
            candidates[3, size] = label[tree.order[place]]
            size += 1
    for row in range(4):
        simd.store(candidates, row * candidates.shape[1] + size, FAR)
    return size


@inlined
def _measure_distances(
    candidates: Floats, size: int, x: float, y: float, z: float, excluded: float, limit: float,
    is_final: bool, squares: Floats,
) -> int:  # fmt: skip
    """Fill `squares`, with infinity for unusable samples, and count those within `limit`."""
    stride, within = candidates.shape[1], 0
    # Short of the search's edge, a sample just past the limit may yet win a tie.
    edge = limit * limit if is_final else np.inf
    for at in range(0, size, WIDTH):
        dx, dy = simd.load(candidates, at) - x, simd.load(candidates, stride + at) - y
        dz = simd.load(candidates, 2 * stride + at) - z
        square = dx * dx + dy * dy + dz * dz
        allowed = simd.magnitude(simd.load(candidates, 3 * stride + at) - excluded) > 0.5
        square = simd.where(allowed & (square <= edge), square, np.inf)
        simd.store(squares, at, square)
        within += simd.count(square <= limit * limit)
    return within


@inlined
def _furthest(squares: Floats, sample: Indices, members: Indices, first: int, stop: int) -> int:
    """The place in `members` of the furthest, or of the highest numbered of those that tie."""
    greatest = 0.0
    for at in range(first, stop):
        greatest = max(greatest, squares[members[at]])
    tie_from = greatest - 2 * SAME_PLACE * np.sqrt(greatest)
    highest_sample, place = -1, first
    for at in range(first, stop):
        if squares[members[at]] >= tie_from and sample[members[at]] > highest_sample:
            highest_sample, place = sample[members[at]], at
    return place


@unmanaged
def _choose_nearest(
    squares: Floats, sample: Indices, size: int, wanted: int, within: int, limit: float,
    guess: float, chosen: Indices,
) -> tuple[int, float]:  # fmt: skip
    """Put in `chosen` the nearest `wanted` candidates, unsorted. Returns how many there are, and
    a squared distance that holds them.

    That distance is bracketed between `low` and `high`, starting from `guess`, until it holds at
    most `SURPLUS` candidates too many. Those are then dropped one by one, furthest first.
    """
    low, high, count_at_low, count_at_high = 0.0, limit * limit, 0, within
    for attempt in range(400):
        if count_at_high <= wanted + SURPLUS or high - low <= 1e-9 * high:
            break
        if not low < guess < high:
            guess = (low + high) / 2
        inside = 0
        for at in range(0, size, WIDTH):
            inside += simd.count(simd.load(squares, at) <= guess)
        if inside >= wanted:
            high, count_at_high = guess, inside
        else:
            low, count_at_low = guess, inside
        high_is_far = high > 4 * guess
        if high_is_far and attempt > 0:
            guess *= 3
        elif attempt < 4 and (high_is_far or low == 0):
            # Suppose that the count is in proportion to the squared distance.
            guess *= (wanted + 1) / max(inside, 1)
        else:
            # Interpolate between the ends, and bisect if that is slow to converge.
            share = (wanted + 1 - count_at_low) / (count_at_high - count_at_low)
            guess = low + (high - low) * (min(max(share, 0.1), 0.9) if attempt < 6 else 0.5)

    taken = _list_within(squares, size, high + 2 * SAME_PLACE * np.sqrt(high), chosen)
    while taken > wanted:
        taken -= 1
        for at in range(_furthest(squares, sample, chosen, 0, taken + 1), taken):
            chosen[at] = chosen[at + 1]
    furthest = 0.0
    for at in range(taken):
        furthest = max(furthest, squares[chosen[at]])
    return taken, furthest


@inlined
def _list_within(squares: Floats, size: int, squared_limit: float, places: Indices) -> int:
    """List the places of the squares up to `squared_limit`, and count them."""
    taken = 0
    for first in range(0, size, 8 * WIDTH):
        inside_bits = 0
        for at in range(first, min(first + 8 * WIDTH, size), WIDTH):
            inside_bits |= simd.bits(simd.load(squares, at) <= squared_limit) << (at - first)
        while inside_bits:
            places[taken] = first + simd.lowest_bit(inside_bits)
            inside_bits &= inside_bits - 1
            taken += 1
    return taken


@unmanaged
def _apply_quota(
    scratch: Scratch, size: int, quota: int, limit: float, hole: Indices,
    x: float, y: float, z: float, by_octant: bool,
) -> int:  # fmt: skip
    """Keep the nearest `quota` candidates of each hole, or octant; count those within `limit`."""
    candidates, sample, squares = scratch.candidates, scratch.sample, scratch.squares
    members, by_bucket = scratch.chosen, scratch.by_bucket
    bucket, slot, ends = scratch.bucket, scratch.bucket_slot, scratch.bucket_ends
    bucket_squares, bucket_sample = scratch.bucket_squares, scratch.bucket_sample
    member_count = _list_within(squares, size, (limit + SAME_PLACE) ** 2, members)

    # A counting sort by bucket.
    bucket_count = 0
    for at in range(member_count):
        place = members[at]
        if by_octant:
            is_east = candidates[0, place] - x > SAME_PLACE
            is_north = candidates[1, place] - y > SAME_PLACE
            is_above = candidates[2, place] - z > SAME_PLACE
            bucket[place] = is_east + 2 * is_north + 4 * is_above
        else:
            bucket[place] = hole[sample[place]]
        if slot[bucket[place]] < 0:
            slot[bucket[place]] = bucket_count
            ends[bucket_count] = 0
            bucket_count += 1
        ends[slot[bucket[place]]] += 1
    total = 0
    for index in range(bucket_count):
        ends[index], total = total, total + ends[index]
    for at in range(member_count):
        index = slot[bucket[members[at]]]
        by_bucket[ends[index]] = members[at]
        ends[index] += 1

    # In each bucket that is over its quota, rule out every candidate and restore the nearest.
    first = 0
    for index in range(bucket_count):
        bucket_size = ends[index] - first
        slot[bucket[by_bucket[first]]] = -1
        if bucket_size > quota:
            nearest = np.inf
            for at in range(bucket_size):
                place = by_bucket[first + at]
                bucket_squares[at], bucket_sample[at] = squares[place], sample[place]
                squares[place] = np.inf
                nearest = min(nearest, bucket_squares[at])
            simd.store(bucket_squares, bucket_size, np.inf)
            guess = nearest + (limit * limit - nearest) * ((quota + 1) / bucket_size) ** 2
            _choose_nearest(
                bucket_squares, bucket_sample, bucket_size, quota, bucket_size,
                limit + SAME_PLACE, guess, members,
            )  # fmt: skip
            for at in range(quota):
                squares[by_bucket[first + members[at]]] = bucket_squares[members[at]]
        first += bucket_size

    within = 0
    for at in range(0, size, WIDTH):
        within += simd.count(simd.load(squares, at) <= limit * limit)
    return within
