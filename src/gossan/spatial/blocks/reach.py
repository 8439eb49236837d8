"""The ground that the drilling can speak for."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from gossan.arrays import XYZ, Floats
from gossan.spatial.estimation.inverse_distance import InverseDistance, NearestNeighbour
from gossan.spatial.estimation.search import Search


class Reach:
    """The ground that lies beside a hole and within `distance` of it, and not beyond its end.

    Holes are stopped where the ore does, so kriging on past them would invent ore from the samples
    above. `samples` has hole, from, to, x, y, z, all in one unit.
    """

    def __init__(self, samples: pd.DataFrame, distance: float, block_size: Sequence[float]) -> None:
        sample_length = (samples["to"] - samples["from"]).median()
        rows = samples.drop_duplicates(["hole", "from"]).sort_values(["hole", "from"])
        self.points = np.ascontiguousarray(rows[XYZ], float)
        self.distance = distance

        # A marker past each end is the hole's nearest point to all the ground beyond halfway to
        # it. So the block that holds the end is in reach, and the next is not.
        is_last = (rows["hole"] != rows["hole"].shift(-1)).to_numpy()
        steps = rows.groupby("hole")[XYZ].diff().fillna({"x": 0, "y": 0, "z": -1})
        last_steps = steps.to_numpy()[is_last]
        step_lengths = np.linalg.norm(last_steps, axis=1, keepdims=True).clip(1e-9)
        markers = self.points[is_last] + (block_size[2] + sample_length) * last_steps / step_lengths

        points = np.vstack([self.points, markers])
        is_sample = np.append(np.ones(len(rows)), np.zeros(len(markers)))
        holes = pd.concat([rows["hole"], rows["hole"][is_last]])
        nearby_holes = Search(distance, max_samples=6, max_per_hole=1)
        self._nearest = NearestNeighbour(Search(distance)).fit(points, is_sample, holes)
        self._nearby = InverseDistance(nearby_holes, power=0).fit(points, is_sample, holes)

    def covers(self, places: Floats) -> np.ndarray:
        beside_a_hole = self._nearest.predict(places)["estimate"].to_numpy(copy=True)
        # Ground past the end of the nearest hole may still be beside a longer one.
        past_an_end = beside_a_hole == 0
        beside_a_hole[past_an_end] = self._nearby.predict(places[past_an_end])["estimate"]
        return np.asarray(beside_a_hole > 0)
