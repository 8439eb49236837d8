"""The binary tree of domains, and the pseudo-logs cut from it (sections 3.4 and 3.8)."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from gossan.arrays import Floats, Indices
from gossan.errors import SettingsError

ROCKS_LISTED = 3


@dataclass(frozen=True, repr=False)
class Mosaic:
    """Classified domains down holes, at every scale.

    `DataMosaic.apply` returns one, and a fitted `DataMosaic` has one as `mosaic_`. Depths are in
    the unit of the samples.

    Attributes
    ----------
    leaves : DataFrame
        hole, from, to, rock, strength: the finest domains, in order down each hole. `strength` is
        that of the boundary at the top, and infinite where a sampled run begins.
    boundaries : DataFrame
        hole, depth, strength (0 to 1), and the signal that changes most there with its polarity:
        1 where it rises downwards, -1 where it falls.
    classes : tuple of str
        The class names, in order.
    membership : ndarray
        A row per leaf and a column per class, summing to 1: how well each class fits the leaf.
    bridged : DataFrame
        hole, from, to: the short unsampled gaps that domains span.

    Examples
    --------
    >>> import gossan
    >>> import pandas as pd
    >>> samples = pd.DataFrame({"hole": "H1", "from": range(40), "to": range(1, 41)})
    >>> samples["Cu_pct"] = [0.02] * 30 + [0.9] * 10
    >>> mosaic = gossan.DataMosaic().fit(samples).mosaic_
    >>> mosaic.pseudologs(scale=0.1)[["from", "to", "rock_1"]]
       from    to       rock_1
    0   0.0  30.0  G1 Cu 0.02%
    1  30.0  40.0   G2 Cu 0.9%
    >>> mosaic.renamed({"G2 Cu 0.9%": "Ore"}).classes
    ('G1 Cu 0.02%', 'Ore')
    """

    leaves: pd.DataFrame
    boundaries: pd.DataFrame
    classes: tuple[str, ...]
    membership: Floats
    bridged: pd.DataFrame

    @property
    def labelled(self) -> pd.DataFrame:
        """hole, from, to, prediction: the leaves and their classes."""
        return self.leaves.drop(columns="strength").rename(columns={"rock": "prediction"})

    def pseudologs(self, scale: float = 0.1) -> pd.DataFrame:
        """The domains between boundaries stronger than `scale`, each with its main rocks."""
        if not 0 <= scale <= 1:
            raise SettingsError(f"A scale is a boundary strength from 0 to 1, not {scale}.")
        first = np.flatnonzero(self.leaves["strength"] > scale)
        return self._domains(first, np.append(first[1:], len(self.leaves)), scale=float(scale))

    def renamed(self, names: Mapping[str, str]) -> Mosaic:
        """Rename some classes, as `{old: new}`. Classes that then share a name are merged."""
        if unknown := [name for name in names if name not in self.classes]:
            raise SettingsError(f"There is no class '{unknown[0]}'.")
        new = [names.get(name, name) for name in self.classes]
        code, classes = pd.factorize(pd.Index(new))
        leaves = self.leaves.assign(
            rock=self.leaves["rock"].map(dict(zip(self.classes, new, strict=True)))
        )
        membership = self.membership @ np.eye(len(classes))[code]
        return replace(self, leaves=leaves, classes=tuple(classes), membership=membership)

    def tree(self) -> pd.DataFrame:
        """Every domain of the tree, with the scales (`finest` to `coarsest`) that have it."""
        strength = np.append(self.leaves["strength"], np.inf).tolist()
        nodes = []
        # Leaves are joined across the weakest boundaries first, as in operator-precedence parsing.
        open_domains: list[int] = []
        for leaf, below in enumerate(strength[1:]):
            first, finest = leaf, 0.0
            while True:
                nodes.append((first, leaf + 1, finest, min(strength[first], below, 1)))
                if strength[first] == np.inf or strength[first] > below:
                    break
                finest, first = strength[first], open_domains.pop()
            if below < np.inf:
                open_domains.append(first)
        first, stop, finest, coarsest = np.array(sorted(nodes, key=lambda n: (n[0], -n[1]))).T
        return self._domains(first.astype(int), stop.astype(int), finest=finest, coarsest=coarsest)

    @cached_property
    def _length_above(self) -> Floats:
        """The length of each class in all the leaves before each one."""
        lengths = np.zeros((len(self.leaves) + 1, len(self.classes)))
        rock = pd.Index(self.classes).get_indexer(self.leaves["rock"])
        lengths[np.arange(1, len(lengths)), rock] = self.leaves["to"] - self.leaves["from"]
        return lengths.cumsum(axis=0)

    def _domains(self, first: Indices, stop: Indices, **scales: float | Floats) -> pd.DataFrame:
        lengths = (self._length_above[stop] - self._length_above[first]).round(6)
        columns = {
            "hole": self.leaves["hole"].array.take(first),
            "from": self.leaves["from"].to_numpy()[first],
            "to": self.leaves["to"].to_numpy()[stop - 1],
            **scales,
        }
        names, total = pd.array([*self.classes, None], dtype="str"), lengths.sum(axis=1)
        for rank in range(1, ROCKS_LISTED + 1):
            longest = np.arange(len(lengths)), lengths.argmax(axis=1)
            present = lengths[longest] > 0
            columns[f"rock_{rank}"] = names.take(np.where(present, longest[1], -1))
            columns[f"share_{rank}"] = np.where(present, lengths[longest] / total, np.nan)
            lengths[longest] = 0
        return pd.DataFrame(columns)

    def __repr__(self) -> str:
        return (
            f"<Mosaic: {self.leaves['hole'].nunique():,} holes, {len(self.boundaries):,} "
            f"boundaries, {len(self.classes)} classes>"
        )
