"""Which samples a target may not use, when its own sample or hole is left out.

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
    """Labels under which a target skips every place that its own hole sampled.

    A place that two holes share holds the mean of both, so it must be skipped for either, yet it
    can have only one label at a time. Holes that share a place are therefore left out in different
    turns. `turn` is each hole's; `shared` has a row for each hole at each shared place.
    """

    hole: Indices
    turn: Indices
    shared: pd.DataFrame

    @classmethod
    def of(cls, hole: Indices, point_place: Indices, point_hole: Indices) -> "HoleLabels":
        """`hole` is that of each distinct place. The others have a row for each fitted point."""
        is_placed = point_place >= 0
        place, own = point_place[is_placed], point_hole[is_placed]
        is_shared = np.isin(place, place[hole[place] != own])
        shared = pd.DataFrame({"place": place[is_shared], "hole": own[is_shared]})
        turn = np.zeros(point_hole.max() + 1, np.intp)
        turns_at: dict[int, set[int]] = defaultdict(set)
        for number, places in shared.groupby("hole")["place"]:
            taken = set().union(*(turns_at[one] for one in places))
            turn[number] = free = next(one for one in count() if one not in taken)
            for one in places:
                turns_at[one].add(free)
        return cls(hole, turn, shared)

    def turns(self, target_hole: Indices) -> Iterator[tuple[np.ndarray, Indices]]:
        """For each turn, which of the targets it serves, and the label of each place."""
        has_samples = (target_hole >= 0) & (target_hole < len(self.turn))
        target_turn = self.turn[np.where(has_samples, target_hole, 0)]
        for turn in np.unique(target_turn):
            due = self.shared[self.turn[self.shared["hole"]] == turn]
            labels = self.hole.copy()
            labels[due["place"]] = due["hole"]
            yield target_turn == turn, labels
