"""The ground that the drilling can speak for."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from gossan.arrays import XYZ, Floats
from gossan.spatial.estimation.inverse_distance import InverseDistance, NearestNeighbour
from gossan.spatial.estimation.search import Search
from gossan.spatial.estimation.spacing import FEWEST_FOR_A_PATTERN
from gossan.spatial.holes.areas import area_numbers
from gossan.spatial.implicit.limit import Limit, usual_gap


class Reach:
    """The ground that lies beside a hole and within `distance` of it, and not beyond its end.

    Holes are stopped where the ore does, so kriging on past them would invent ore from the samples
    above. `samples` has hole, from, to, x, y, z, all in one unit. If it `fills_gaps`, it also
    has the ground between fences of holes. None of it is more than `furthest` from a sample.
    """

    def __init__(
        self, samples: pd.DataFrame, distance: float, block_size: Sequence[float], fills_gaps: bool
    ) -> None:
        sample_length = (samples["to"] - samples["from"]).median()
        rows = samples.drop_duplicates(["hole", "from"]).sort_values(["hole", "from"])
        self.points = np.ascontiguousarray(rows[XYZ], float)
        gaps = list(_wide_gaps(rows, distance)) if fills_gaps else []
        self._between_fences = [limit for _, limit in gaps]
        self.furthest = max([distance, *(0.75 * gap for gap, _ in gaps)])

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
        is_covered = beside_a_hole > 0
        for limit in self._between_fences:
            is_covered |= limit.depth_at(places) > limit.margin - limit.cell / 2
        return np.asarray(is_covered)

    def is_near(self, places: Floats) -> np.ndarray:
        """Whether each is not much further from a sample than the furthest that it covers."""
        nearest = NearestNeighbour(Search(2 * self.furthest)).fit(self.points, self.points[:, 0])
        return np.asarray(nearest.predict(places)["estimate"].notna())


def _wide_gaps(samples: pd.DataFrame, distance: float) -> Iterator[tuple[float, Limit]]:
    """For each area whose fences are too far apart for `distance`: how far, and its outline."""
    by_hole = samples.groupby("hole")
    sites = by_hole[["x", "y"]].mean()
    areas = area_numbers(sites.to_numpy(), by_hole["to"].max().max())
    for number in np.unique(areas):
        own = sites[areas == number]
        gap = usual_gap(own.to_numpy(), distance)
        if len(own) >= FEWEST_FOR_A_PATTERN and gap > 1.7 * distance:
            points = samples.loc[samples["hole"].isin(own.index), XYZ].to_numpy()
            yield gap, Limit.around(points, points, gap, distance / 2)
