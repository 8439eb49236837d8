"""The values of whole parent blocks, from those of their sub-blocks."""

from collections.abc import Sequence

import numpy as np

from gossan.arrays import Floats, Indices
from gossan.spatial.blocks.grid import Blocks


class ParentBlocks:
    """Each method gives a value for each of `numbers`, the blocks that have any row."""

    def __init__(self, blocks: Blocks) -> None:
        self._values = blocks.values
        self._shares = blocks.volumes / blocks.grid.volume
        self.numbers, self._parent = np.unique(blocks.numbers, return_inverse=True)
        self.domains: Sequence[str] = []
        self._domain = np.full(len(blocks.numbers), -1)
        if "domain" in blocks.values:
            self.domains = [str(name) for name in blocks.values["domain"].cat.categories]
            self._domain = blocks.values["domain"].cat.codes.to_numpy()

    def mean(self, column: str, domain: int | None = None) -> Floats:
        """By volume, over the part that has an estimate and is in any `domain` given; or NaN."""
        values = self._values[column].to_numpy(float, na_value=np.nan)
        rows = np.isfinite(values)
        if domain is not None:
            rows &= self._domain == domain
        with np.errstate(invalid="ignore"):
            return self._sum(values * self._shares, rows) / self._sum(self._shares, rows)

    def share(self, domain: int) -> Floats:
        """Of the whole block's volume, so shares add up to less than 1 where some is air."""
        return self._sum(self._shares, self._domain == domain)

    def main_domain(self) -> Indices:
        """The one with the greatest share, or -1 if there is none."""
        main, greatest = np.full(len(self.numbers), -1), np.zeros(len(self.numbers))
        for domain in range(len(self.domains)):
            share = self.share(domain)
            main[share > greatest] = domain
            greatest = np.maximum(greatest, share)
        return main

    def _sum(self, values: Floats, rows: np.ndarray) -> Floats:
        return np.bincount(self._parent[rows], values[rows], len(self.numbers)).astype(float)
