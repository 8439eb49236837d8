"""Search passes: each is tried, in pieces on threads, on the targets that the last left short."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gossan import parallel
from gossan.arrays import Floats, Indices
from gossan.errors import SettingsError
from gossan.spatial.compiled.kd_tree import nearby_first
from gossan.spatial.estimation.neighbours import Rules, find_neighbours
from gossan.spatial.estimation.samples import Samples, relative_positions, transformed
from gossan.spatial.estimation.search import MOST_SAMPLES, Search
from gossan.spatial.variograms.model import Variogram

SMALLEST_PIECE = 2048
"""In targets. Many targets go in larger pieces, of up to `MOST_WEIGHTS` weights."""

MOST_WEIGHTS = 1 << 18

Counts = NDArray[np.int32]


@dataclass(frozen=True)
class Neighbourhoods:
    """A piece of the targets, measured from the samples' origin, and the samples that each found.

    `found` has a row of sample numbers for each target, of which the first `counts` are in use.
    """

    samples: Samples
    rows: Indices
    targets: Floats
    found: Counts
    counts: Counts
    pass_number: int


@dataclass(frozen=True)
class SearchPasses:
    """The searches of one domain's samples.

    Attributes
    ----------
    model
        Gives the searches their default anisotropy.
    labels, excluded
        A label for each sample, and for each target the label of the samples that it may not use.
    use
        Is given each piece of targets that found enough samples, on any thread.
    """

    samples: Samples
    searches: Sequence[Search]
    model: Variogram | None
    dimensions: int
    hole_count: int
    targets: Floats
    labels: Indices
    excluded: Indices | None
    use: Callable[[Neighbourhoods], None]

    def run(self, rows: Indices) -> tuple[Indices, Counts]:
        """Returns those of the targets' `rows` that no search satisfied, and their counts."""
        counts = np.zeros(len(rows), np.int32)
        for pass_number, search in enumerate(self.searches, 1):
            if len(rows):
                counts = self._run_pass(search, pass_number, rows)
                short = np.flatnonzero(counts < search.min_samples)
                rows, counts = rows[short], counts[short]
        return rows, counts

    def _run_pass(self, search: Search, pass_number: int, rows: Indices) -> Counts:
        samples = self.samples
        to_sphere, radius = search.ellipsoid(self.model, self.dimensions)
        rules = self._rules(search, radius)
        tree = samples.tree(to_sphere)
        order = nearby_first(self.targets, rows, to_sphere)
        all_counts = np.empty(len(rows), np.int32)

        def search_piece(piece: slice) -> None:
            piece_rows = rows.take(order[piece])
            targets = relative_positions(self.targets, piece_rows, samples.origin)
            if self.excluded is None:
                excluded = np.full(len(piece_rows), -1.0)
            else:
                excluded = self.excluded[piece_rows].astype(float)
            found, counts = find_neighbours(tree, rules, transformed(targets, to_sphere), excluded)
            all_counts[order[piece]] = counts
            has_enough = counts >= search.min_samples
            if not has_enough.all():
                piece_rows, targets = piece_rows[has_enough], targets[has_enough]
                found, counts = found[has_enough], counts[has_enough]
            self.use(Neighbourhoods(samples, piece_rows, targets, found, counts, pass_number))

        size = max(min(len(order) // 32, MOST_WEIGHTS // rules.max_samples), SMALLEST_PIECE)
        parallel.map_threads("Estimating", search_piece, parallel.slices(len(order), size))
        return all_counts

    def _rules(self, search: Search, radius: float) -> Rules:
        max_samples = min(search.max_samples, len(self.samples.values))
        if max_samples > MOST_SAMPLES:
            raise SettingsError(f"A search can use at most {MOST_SAMPLES:,} samples.")
        return Rules(
            radius=radius,
            max_samples=int(max_samples),
            per_hole=int(search.max_per_hole or 0),
            per_octant=int(search.max_per_octant or 0),
            hole=self.samples.hole,
            hole_count=self.hole_count,
            label=self.labels.astype(float),
        )
