"""Which domain is this point in? Each source of domains answers through one protocol."""

from collections.abc import Collection, Mapping
from typing import Protocol

import numpy as np
import pandas as pd

from gossan.arrays import Floats
from gossan.columns.labels import natural_order
from gossan.spatial.estimation.inverse_distance import NearestNeighbour
from gossan.spatial.estimation.search import Search
from gossan.spatial.meshes import Mesh

EVERYWHERE = "all"
"""The one domain of a model that has no others."""


class Domains(Protocol):
    """A division of all space into named domains."""

    @property
    def outside(self) -> str | None:
        """The domain of the points that the source does not cover; None if it covers them all."""

    @property
    def solids(self) -> Mapping[str, Mesh]:
        """The surfaces at which blocks are split. With none, a block is in its centre's domain."""

    def domain_at(self, points: Floats) -> pd.Categorical:
        """The domain of each row of x, y, z. The categories are all the domains, in order."""


class Everywhere:
    """One domain."""

    def __init__(self) -> None:
        self.outside, self.solids = None, dict[str, Mesh]()

    def domain_at(self, points: Floats) -> pd.Categorical:
        return pd.Categorical.from_codes(np.zeros(len(points), np.int8), [EVERYWHERE])


class MeshDomains:
    """A point is in the first of the solids that holds it."""

    def __init__(self, solids: Mapping[str, Mesh]) -> None:
        self.solids, self.outside = solids, name_for_outside(solids)

    def domain_at(self, points: Floats) -> pd.Categorical:
        # VTK is slow to import, and most jobs have no mesh.
        from gossan.spatial.implicit.contours import is_inside

        codes = np.full(len(points), len(self.solids))
        for code, mesh in reversed(list(enumerate(self.solids.values()))):
            codes[is_inside(mesh, points)] = code
        return pd.Categorical.from_codes(codes, [*self.solids, self.outside])


class RockBlockDomains:
    """A point is in the rock of the block that holds it, or of a block next to that."""

    def __init__(self, centres: Floats, block_size: Floats, rocks: pd.Series) -> None:
        self._block_size = block_size
        self._rocks = natural_order(rocks.unique())
        self.outside, self.solids = name_for_outside(self._rocks), dict[str, Mesh]()
        codes = pd.Index(self._rocks).get_indexer(rocks)
        # Distances are in blocks.
        self._nearest = NearestNeighbour(Search(1.5)).fit(centres / block_size, codes)

    def domain_at(self, points: Floats) -> pd.Categorical:
        codes = self._nearest.predict(points / self._block_size)["estimate"]
        codes = codes.fillna(len(self._rocks)).astype(int)
        return pd.Categorical.from_codes(codes, [*self._rocks, self.outside])


def name_for_outside(taken: Collection[str]) -> str:
    return "outside them" if "outside" in map(str.casefold, taken) else "outside"
