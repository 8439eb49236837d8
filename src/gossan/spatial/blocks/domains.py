"""Which domain is this point in? Each source of domains answers through one protocol."""

from collections.abc import Callable, Collection, Mapping
from typing import Protocol

import numpy as np
import pandas as pd

from gossan.arrays import XYZ, Floats
from gossan.columns.labels import names_no_rock, natural_order
from gossan.errors import InputError
from gossan.spatial.estimation.inverse_distance import NearestNeighbour
from gossan.spatial.estimation.search import Search

EVERYWHERE = "all"
"""The one domain of a model that has no others."""

Solid = Callable[[Floats], np.ndarray]
"""Says which of some points are inside a closed shape."""


class Domains(Protocol):
    """A division of all space into named domains."""

    @property
    def outside(self) -> str | None:
        """The domain of the points that the source does not cover; None if it covers them all."""

    def domain_at(self, points: Floats) -> pd.Categorical:
        """The domain of each row of x, y, z. The categories are all the domains, in order."""


class Everywhere:
    """One domain."""

    outside = None

    def domain_at(self, points: Floats) -> pd.Categorical:
        return pd.Categorical.from_codes(np.zeros(len(points), np.int8), [EVERYWHERE])


class MeshDomains:
    """A point is in the first of the solids that holds it."""

    def __init__(self, solids: Mapping[str, Solid]) -> None:
        self._solids = solids
        self.outside = name_for_outside(solids)

    def domain_at(self, points: Floats) -> pd.Categorical:
        codes = np.full(len(points), len(self._solids))
        for code, contains in reversed(list(enumerate(self._solids.values()))):
            codes[contains(points)] = code
        return pd.Categorical.from_codes(codes, [*self._solids, self.outside])


class RockBlockDomains:
    """A point is in the rock of the block that holds it, or of a block next to that."""

    def __init__(self, centres: Floats, block_size: Floats, rocks: pd.Series) -> None:
        self._block_size = block_size
        self._rocks = natural_order(rocks.unique())
        self.outside = name_for_outside(self._rocks)
        codes = pd.Index(self._rocks).get_indexer(rocks)
        # Distances are in blocks.
        self._nearest = NearestNeighbour(Search(1.5)).fit(centres / block_size, codes)

    def domain_at(self, points: Floats) -> pd.Categorical:
        codes = self._nearest.predict(points / self._block_size)["estimate"]
        codes = codes.fillna(len(self._rocks)).astype(int)
        return pd.Categorical.from_codes(codes, [*self._rocks, self.outside])


class LoggedDomains:
    """A point is in the domain of the nearest composite that has a label in `column`."""

    outside = None

    def __init__(self, composites: pd.DataFrame, column: str) -> None:
        self._labels = natural_order(rock_labels(composites[column]))
        if not self._labels:
            raise InputError(f"No composite has a label in {column}.")
        codes = pd.Index(self._labels).get_indexer(composites[column])
        places = composites[XYZ].round(4).assign(code=codes)
        # Samples at one place are averaged, and a mean of two codes is no code.
        places = places[places["code"] >= 0].sort_values("code").drop_duplicates(XYZ)
        self._nearest = NearestNeighbour().fit(places[XYZ], places["code"])

    def domain_at(self, points: Floats) -> pd.Categorical:
        codes = self._nearest.predict(points)["estimate"].astype(int)
        return pd.Categorical.from_codes(codes, self._labels)


def rock_labels(logged: pd.Series) -> list[str]:
    """The distinct labels of a log, without those such as "no core" that name no rock."""
    return [label for label in logged.dropna().unique() if not names_no_rock(label)]


def name_for_outside(taken: Collection[str]) -> str:
    return "outside them" if "outside" in taken else "outside"
