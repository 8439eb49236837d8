"""What other holes say of a place: their rock by indicator kriging, and their assays."""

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

VIEWS = {
    "all round": (1.0, Search(max_samples=32, max_per_hole=8)),
    "at its level": (0.1, Search(max_samples=16, max_per_hole=2)),
    "at its depth": (0.1, Search(max_samples=16, max_per_hole=2)),
}
"""Each view's vertical range over its horizontal one, and its search. They suit massive, flat-lying
and weathered rock in turn, and the classifier learns which to believe."""

RANGE = 5
"""Of the indicators' one variogram, in spacings between holes."""

RARE = 0.003
"""A rock with a smaller share of the samples is not kriged."""

DISTANCES = 6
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
            (POSITION, "", axis): points[:, at] - self.samples[axis].min()
            for at, axis in enumerate(XYZ)
        }
        for view, kriging in self._engines.items():
            places = points.copy()
            if view == "at its depth":
                places[:, 2] = depth
            weights = _positive(kriging.weights(places, holes=holes)) @ _averaging(kriging)
            shares = _means(weights, self.rock)
            columns |= {(NEARBY_ROCK, "", f"{n}, {view}"): shares[n] for n in shares}
            if depth is None and view == "at its level":
                tops = (self.samples["z"] + self.samples["depth"]).to_frame("top")
                depth = np.nan_to_num(_means(weights, tops)["top"].to_numpy() - points[:, 2])
                columns[POSITION, "", "depth below nearby collars"] = depth
                assays = _means(weights, self.assays)
                columns |= {(NEARBY_ASSAYS, n, f"{n}, nearby"): assays[n] for n in assays}
        for name, nearest in self._nearest.items():
            distance = nearest.predict(points, holes=holes)["mean_distance"]
            columns[NEARBY_ROCK, "", f"{name}, distance"] = distance
        return table_of(columns)

    @cached_property
    def _engines(self) -> dict[str, Kriging]:
        engines, reach = {}, RANGE * self.spacing
        for view, (flatness, search) in VIEWS.items():
            model = Variogram(
                0.2, [Structure("exponential", 0.8, (reach, reach, reach * flatness))]
            )
            places = self.samples[["x", "y", "depth" if view == "at its depth" else "z"]].to_numpy()
            engines[view] = Kriging(model, search).fit(
                places, np.zeros(len(places)), self.samples["hole"]
            )
        return engines

    @cached_property
    def _nearest(self) -> dict[str, NearestNeighbour]:
        return {
            name: NearestNeighbour().fit(own[XYZ], np.zeros(len(own)), own["hole"])
            for name in self.rock.columns[:DISTANCES]
            for own in [self.samples[self.rock[name].to_numpy() > 0.5]]
        }


def indicators(rock: pd.Series) -> pd.DataFrame:
    shares = (
        rock.value_counts(normalize=True).sort_index().sort_values(ascending=False, kind="stable")
    )
    return pd.DataFrame({n: (rock == n).to_numpy(float) for n in shares.index[shares >= RARE]})


def _positive(weights: "scipy.sparse.csr_array") -> "scipy.sparse.csr_array":
    """Negative weights would give shares beyond 0 and 1."""
    weights.data = np.nan_to_num(weights.data).clip(0)
    return weights


def _averaging(kriging: Kriging) -> "scipy.sparse.csr_array":
    """Takes a column with a row per sample to one with a row per distinct place."""
    place = kriging.place_
    return scipy.sparse.csr_array((1 / np.bincount(place)[place], (place, np.arange(len(place)))))


def _means(weights: "scipy.sparse.csr_array", table: pd.DataFrame) -> pd.DataFrame:
    total = weights @ table.notna().to_numpy(float)
    sums = weights @ table.fillna(0).to_numpy()
    return pd.DataFrame(sums / np.where(total > 0, total, np.nan), columns=table.columns)
