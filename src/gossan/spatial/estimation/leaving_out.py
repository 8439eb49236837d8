"""Which samples a target may not use, when its sample or its hole is left out.

The neighbour search gives each sample one label, and each target one label that it skips.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np
import pandas as pd

from gossan.arrays import Indices


@dataclass(frozen=True)
class HoleLabels:
    """Labels under which a target skips every place that its hole sampled.

    A place that two holes share holds the mean of both, so it must be skipped for either, yet it
    can have only one label at a time. Holes that share a place are therefore left out in different
    rounds. `shared` has a row for each hole at each shared place.
    """

    hole_of_place: Indices
    round_of_hole: Indices
    shared: pd.DataFrame

    @classmethod
    def of(cls, hole_of_place: Indices, point_place: Indices, point_hole: Indices) -> HoleLabels:
        """`point_place` and `point_hole` have a row for each fitted point."""
        is_placed = point_place >= 0
        place, hole = point_place[is_placed], point_hole[is_placed]
        is_shared = np.isin(place, place[hole_of_place[place] != hole])
        shared = pd.DataFrame({"place": place[is_shared], "hole": hole[is_shared]})
        round_of_hole = np.zeros(point_hole.max() + 1, np.intp)
        rounds_at_place: dict[int, set[int]] = defaultdict(set)
        for code, places in shared.groupby("hole")["place"]:
            taken = set().union(*(rounds_at_place[place] for place in places))
            first_free = next(number for number in count() if number not in taken)
            round_of_hole[code] = first_free
            for shared_place in places:
                rounds_at_place[shared_place].add(first_free)
        return cls(hole_of_place, round_of_hole, shared)

    def rounds(self, target_hole: Indices) -> Iterator[tuple[np.ndarray, Indices]]:
        """For each round, which of the targets are in it, and the label of each place."""
        has_samples = (target_hole >= 0) & (target_hole < len(self.round_of_hole))
        target_round = self.round_of_hole[np.where(has_samples, target_hole, 0)]
        for number in np.unique(target_round):
            left_out = self.shared[self.round_of_hole[self.shared["hole"]] == number]
            labels = self.hole_of_place.copy()
            labels[left_out["place"]] = left_out["hole"]
            yield target_round == number, labels
