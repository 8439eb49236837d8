"""Features from other holes: their rock by indicator kriging, and their assays."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import scipy

from gossan.arrays import XYZ, Floats
from gossan.models.rocks.features import NEARBY_ASSAYS, NEARBY_ROCK, POSITION, Features, table_of
from gossan.spatial.estimation.inverse_distance import NearestNeighbour
from gossan.spatial.estimation.kriging import Kriging
from gossan.spatial.estimation.search import Search
from gossan.spatial.variograms.model import Structure, Variogram

NEIGHBOURHOODS = {
    "all round": (1.0, Search(max_samples=32, max_per_hole=8)),
    "at its level": (0.1, Search(max_samples=16, max_per_hole=2)),
    "at its depth": (0.1, Search(max_samples=16, max_per_hole=2)),
}
"""The ratio of vertical to horizontal range, and the search. The three suit massive, flat-lying and
weathered rock in turn, and the classifier learns which to rely on."""

RANGE_IN_SPACINGS = 5
"""The range of the variogram that all the indicators share, in hole spacings."""

LEAST_KRIGED_SHARE = 0.003
"""A rock with a smaller share of the samples is not kriged."""

ROCKS_WITH_DISTANCE = 6
"""The distance to the nearest sample is given for this many of the commonest rocks."""


@dataclass(frozen=True)
class NeighbourFeatures:
    """`samples` has hole, x, y, z and depth, in one unit. `rock` has a column of indicators for
    each rock, the commonest first, and `assays` one for each variable; both have a row per
    sample."""

    samples: pd.DataFrame
    rock: pd.DataFrame
    assays: pd.DataFrame
    spacing: float

    def of_samples(self, targets: pd.DataFrame) -> Features:
        """For samples with hole, x, y, z and depth. Each one's own hole is left out."""
        points, holes = targets[XYZ].to_numpy(), targets["hole"]
        return self._features(points, holes, targets["depth"].to_numpy())

    def of_places(self, points: Floats, holes: pd.Series | None = None) -> Features:
        """For places where nothing is known but the position. `holes` are left out, if given."""
        return self._features(points, holes, None)

    def _features(self, points: Floats, holes: pd.Series | None, depth: Floats | None) -> Features:
        columns: dict[tuple[str, str, str], object] = {
            (POSITION, "", axis): points[:, index] - self.samples[axis].min()
            for index, axis in enumerate(XYZ)
        }
        for neighbourhood, kriging in self._krigings.items():
            places = points.copy()
            if neighbourhood == "at its depth":
                places[:, 2] = depth
            weights = _without_negatives(kriging.weights(places, holes=holes)) @ _averaging_matrix(
                kriging
            )
            shares = _weighted_means(weights, self.rock)
            columns |= {(NEARBY_ROCK, "", f"{n}, {neighbourhood}"): shares[n] for n in shares}
            if depth is None and neighbourhood == "at its level":
                tops = (self.samples["z"] + self.samples["depth"]).to_frame("top")
                depth = np.nan_to_num(
                    _weighted_means(weights, tops)["top"].to_numpy() - points[:, 2]
                )
                columns[POSITION, "", "depth below nearby collars"] = depth
                assays = _weighted_means(weights, self.assays)
                columns |= {(NEARBY_ASSAYS, n, f"{n}, nearby"): assays[n] for n in assays}
        for name, nearest in self._nearest.items():
            distance = nearest.predict(points, holes=holes)["mean_distance"]
            columns[NEARBY_ROCK, "", f"{name}, distance"] = distance
        return table_of(columns)

    @cached_property
    def _krigings(self) -> dict[str, Kriging]:
        krigings, horizontal_range = {}, RANGE_IN_SPACINGS * self.spacing
        for neighbourhood, (flatness, search) in NEIGHBOURHOODS.items():
            model = Variogram(
                0.2,
                [
                    Structure(
                        "exponential",
                        0.8,
                        (horizontal_range, horizontal_range, horizontal_range * flatness),
                    )
                ],
            )
            places = self.samples[
                ["x", "y", "depth" if neighbourhood == "at its depth" else "z"]
            ].to_numpy()
            krigings[neighbourhood] = Kriging(model, search).fit(
                places, np.zeros(len(places)), self.samples["hole"]
            )
        return krigings

    @cached_property
    def _nearest(self) -> dict[str, NearestNeighbour]:
        searches = {}
        for name in self.rock.columns[:ROCKS_WITH_DISTANCE]:
            samples = self.samples[self.rock[name].to_numpy() > 0.5]
            searches[name] = NearestNeighbour().fit(
                samples[XYZ], np.zeros(len(samples)), samples["hole"]
            )
        return searches


def indicators(rock: pd.Series, order: Sequence[str] | None = None) -> pd.DataFrame:
    """A column of 0 and 1 for each rock that is common enough to krige, the commonest first.

    Rocks that are equally common are in `order`, which by default is that of their names.
    """
    shares = rock.value_counts(normalize=True).sort_index()
    if order is not None:
        shares = shares.reindex(order, fill_value=0)
    shares = shares.sort_values(ascending=False, kind="stable")
    return pd.DataFrame(
        {n: (rock == n).to_numpy(float) for n in shares.index[shares >= LEAST_KRIGED_SHARE]}
    )


def _without_negatives(weights: scipy.sparse.csr_array) -> scipy.sparse.csr_array:
    """Negative weights would give shares beyond 0 and 1."""
    weights.data = np.nan_to_num(weights.data).clip(0)
    return weights


def _averaging_matrix(kriging: Kriging) -> scipy.sparse.csr_array:
    """Takes a column with a row per sample to one with a row per distinct place."""
    place = kriging.place_
    return scipy.sparse.csr_array((1 / np.bincount(place)[place], (place, np.arange(len(place)))))


def _weighted_means(weights: scipy.sparse.csr_array, table: pd.DataFrame) -> pd.DataFrame:
    total = weights @ table.notna().to_numpy(float)
    sums = weights @ table.fillna(0).to_numpy()
    return pd.DataFrame(sums / np.where(total > 0, total, np.nan), columns=table.columns)
