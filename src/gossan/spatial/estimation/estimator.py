"""What every estimator shares: domains, search passes, leaving out, and work in pieces."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from gossan import parallel
from gossan.arrays import Floats, Indices
from gossan.columns.cells import labels
from gossan.columns.labels import hole_codes
from gossan.compiled import compiled
from gossan.errors import InputError, SettingsError
from gossan.findings import Findings
from gossan.spatial.compiled.kd_tree import nearby_first
from gossan.spatial.estimation.leaving_out import HoleLabels
from gossan.spatial.estimation.neighbours import Rules, find_neighbours
from gossan.spatial.estimation.samples import Samples, gathered, moved, weighted
from gossan.spatial.estimation.search import MOST_SAMPLES, Search
from gossan.spatial.points import as_coordinates, as_labels, as_values, in_three_dimensions
from gossan.spatial.requirements import FINITE, instance_of
from gossan.spatial.variograms.model import Variogram

REASONS = ("no sample in reach", "too few samples", "no samples in its domain", "ill-conditioned")
OUT_OF_REACH, TOO_FEW, NO_DOMAIN, ILL_CONDITIONED = range(4)
SOLVED = -1

SLAB = 1 << 20
"""Targets are sorted this many at a time, which bounds the memory that they need."""

PIECE, MOST_WEIGHTS = 2048, 1 << 18
"""Many targets go in larger pieces than this, up to so many weights."""

CHUNK = 50_000
"""The targets that a cluster's worker takes at a time."""

EVERY_ROW = slice(None)

SEARCHES = instance_of(Search).alone_or_listed().or_none

Counts = NDArray[np.int32]


@dataclass(frozen=True)
class Neighbourhoods:
    """Some targets, measured from the samples' origin, and the samples that each has found."""

    samples: Samples
    rows: Indices
    targets: Floats
    found: Counts
    counts: Counts


Weigh = Callable[[Neighbourhoods], tuple[Floats, Floats]]
"""Gives the weights, and a row of measures for each target that begins with NaN if it failed."""


class Estimator:
    """An estimate is a weighted sum of nearby samples. A subclass says how they are weighed."""

    search: Search | Sequence[Search] | None
    top_cut: float | None
    measures: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        self._check_settings()

    def _check_settings(self) -> None:
        SEARCHES.check(search=self.search)
        FINITE.or_none.check(top_cut=None if self.top_cut == np.inf else self.top_cut)

    def fit(
        self,
        coordinates: ArrayLike,
        values: ArrayLike,
        holes: ArrayLike | None = None,
        domains: ArrayLike | None = None,
    ) -> Self:
        """Take the samples: two or three columns of coordinates, and values, NaN where not sampled.

        Samples at one place are merged to their mean. Those of one of `domains` estimate only
        targets in the same one.
        """
        self._check_settings()
        coordinates = as_coordinates(coordinates, values)
        self.points_, self.dimensions_ = in_three_dimensions(coordinates), coordinates.shape[1]
        given = as_values(values, len(self.points_))
        if np.isnan(given).all():
            raise InputError("There is no sample with a value.")
        if holes is None and any(search.max_per_hole for search in self.passes):
            raise SettingsError("A search with max_per_hole needs fit(..., holes=).")
        self.values_ = given if self.top_cut is None else np.minimum(given, self.top_cut)
        self.hole_, self.holes_ = np.arange(len(given)), None
        if holes is not None:
            self.hole_, self.holes_ = _codes(holes, len(given), "hole")
        self.domain_, self.domains_ = np.zeros(len(given), np.intp), None
        if domains is not None:
            self.domain_, self.domains_ = _codes(domains, len(given), "domain")

        self.samples_: dict[int, Samples] = {}
        self._hole_labels: dict[int, HoleLabels] = {}
        self.place_ = np.full(len(given), -1)
        for domain in np.flatnonzero(np.bincount(self.domain_, ~np.isnan(given))).tolist():
            rows = slice(None) if domains is None else self.domain_ == domain
            samples = Samples.of(self.points_[rows], self.values_[rows], self.hole_[rows])
            self.samples_[domain], self.place_[rows] = samples, samples.place
            if holes is not None:
                self._hole_labels[domain] = HoleLabels.of(
                    samples.hole, samples.place, self.hole_[rows]
                )
        self.merged_ = int((~np.isnan(given)).sum()) - sum(
            len(s.values) for s in self.samples_.values()
        )
        self.findings_ = Findings()
        if self.merged_:
            reason = (
                f"{self.merged_:,} sample(s) lay at the place of another, and were averaged with "
                "it."
            )
            self.findings_.add("coincident", reason, "changed", "warning")
        return self

    def predict(
        self,
        targets: ArrayLike,
        domains: ArrayLike | None = None,
        *,
        holes: ArrayLike | None = None,
    ) -> pd.DataFrame:
        """A row for each target: its estimate, or else the `reason` that there is none.

        With `holes`, no target uses the samples of its own hole.
        """
        points, domain = self._targets(targets, domains)
        return self._estimate(self._weigher(), points, domain, self._own(holes, len(points)), True)

    def leave_one_out(self, rows: Indices | slice = EVERY_ROW) -> pd.DataFrame:
        """The estimate at every fitted point, sampled or not, without the sample at that place."""
        self._require_fit()
        return self._estimate(
            self._weigher(), self.points_[rows], self.domain_[rows], self.place_[rows]
        )

    def leave_one_hole_out(self, rows: Indices | slice = EVERY_ROW) -> pd.DataFrame:
        """The estimate at every fitted point, from the other holes only.

        A sample at the same place as one of the hole's own is left out with it.
        """
        self._require_fit()
        if self.holes_ is None:
            raise SettingsError("Leaving out holes needs fit(..., holes=).")
        return self._estimate(
            self._weigher(), self.points_[rows], self.domain_[rows], self.hole_[rows], by_hole=True
        )

    def _weigher(self) -> Weigh:
        raise NotImplementedError

    def _finish(
        self, around: Neighbourhoods, weights: Floats, measures: Floats, sums: Floats
    ) -> Floats:
        """The estimates, from the weighted sums."""
        return sums

    @property
    def _anisotropy(self) -> Variogram | None:
        return None

    @property
    def passes(self) -> Sequence[Search]:
        search = self.search or Search()
        return [search] if isinstance(search, Search) else search

    def _own(self, holes: ArrayLike | None, count: int) -> Indices | None:
        if holes is not None and self.holes_ is None:
            raise SettingsError("Leaving out holes needs fit(..., holes=).")
        return None if holes is None else _codes(holes, count, "hole", self.holes_)[0]

    def _require_fit(self) -> None:
        if not hasattr(self, "samples_"):
            raise SettingsError("Call fit before asking for estimates.")

    def _targets(self, targets: ArrayLike, domains: ArrayLike | None) -> tuple[Floats, Indices]:
        self._require_fit()
        points = in_three_dimensions(as_coordinates(targets, dimensions=self.dimensions_))
        if (domains is None) != (self.domains_ is None):
            raise SettingsError("Give domains to both fit and predict, or to neither.")
        if domains is None:
            return points, np.broadcast_to(np.intp(0), len(points))
        return points, _codes(domains, len(points), "domain", self.domains_)[0]

    def _estimate(
        self,
        weigh: Weigh,
        targets: Floats,
        domain: Indices,
        barred: Indices | None = None,
        by_hole: bool = False,
    ) -> pd.DataFrame:
        count = len(targets)
        if parallel.on_a_cluster() and count > CHUNK:
            chunks = [
                (targets[rows], domain[rows], None if barred is None else barred[rows])
                for rows in parallel.slices(count, CHUNK)
            ]
            parts = parallel.map_cluster(
                "Estimating", lambda own: self._estimate(weigh, *own, by_hole), chunks
            )
            return pd.concat(parts, ignore_index=True)
        names = ["estimate", *self.measures, "mean_distance"]
        figures, tallies = np.full((len(names), count), np.nan), np.zeros((3, count), np.int16)
        reason = np.full(count, NO_DOMAIN, np.int8)

        def record(around: Neighbourhoods, number: int) -> None:
            samples, rows = around.samples, around.rows
            weights, measures = weigh(around)
            sums, distance, holes = weighted(
                samples.points,
                samples.values,
                samples.hole,
                0 if self.holes_ is None else len(self.holes_),
                around.targets,
                around.found,
                around.counts,
                weights,
            )
            estimates = self._finish(around, weights, measures, sums)
            own = np.ascontiguousarray(measures[:, : len(self.measures)])
            _record(
                rows,
                estimates,
                own,
                distance,
                around.counts,
                holes,
                number,
                figures,
                tallies,
                reason,
            )

        for rows, counts in self._search(record, targets, domain, barred, by_hole):
            tallies[0, rows], reason[rows] = counts, np.where(counts, TOO_FEW, OUT_OF_REACH)
        columns: dict[str, Any] = dict(
            zip([*names, "samples", "holes", "pass"], [*figures, *tallies], strict=True)
        )
        columns["reason"] = pd.Categorical.from_codes(reason, REASONS, validate=False)
        return pd.DataFrame(columns, copy=False)

    def _search(
        self,
        use: Callable[[Neighbourhoods, int], None],
        targets: Floats,
        domain: Indices,
        barred: Indices | None = None,
        by_hole: bool = False,
    ) -> Iterator[tuple[Indices, Counts]]:
        """Pass each piece of targets that find enough samples to `use`, with the number of the
        search that found them. Yields the rows that no search satisfied, and how many samples they
        had."""
        for slab in parallel.slices(len(targets), SLAB):
            for code, samples in self.samples_.items():
                rows = np.arange(slab.start, slab.stop)
                rows = rows if self.domains_ is None else rows[domain[slab] == code]
                for own, label in self._labels(code, rows, barred, by_hole):
                    yield self._widen(use, samples, targets, own, barred, label)

    def _labels(
        self, domain: int, rows: Indices, barred: Indices | None, by_hole: bool
    ) -> Iterator[tuple[Indices, Indices]]:
        """Groups of `rows`, each with the samples' labels that its `barred` values refer to."""
        if barred is not None and by_hole:
            for is_served, label in self._hole_labels[domain].turns(barred[rows]):
                yield rows[is_served], label
        else:
            yield rows, np.arange(len(self.samples_[domain].values))

    def _widen(
        self,
        use: Callable[[Neighbourhoods, int], None],
        samples: Samples,
        targets: Floats,
        rows: Indices,
        barred: Indices | None,
        label: Indices,
    ) -> tuple[Indices, Counts]:
        """Try each search on the rows that those before it left short."""
        counts = np.zeros(len(rows), np.int32)
        for number, search in enumerate(self.passes, 1):
            if len(rows):
                given = samples, search, targets, rows, barred, label
                counts = self._pass(lambda around, n=number: use(around, n), *given)
                short = np.flatnonzero(counts < search.min_samples)
                rows, counts = rows[short], counts[short]
        return rows, counts

    def _pass(
        self,
        use: Callable[..., None],
        samples: Samples,
        search: Search,
        targets: Floats,
        rows: Indices,
        barred: Indices | None,
        label: Indices,
    ) -> Counts:
        matrix, radius = search.ellipsoid(self._anisotropy, self.dimensions_)
        most = min(search.max_samples, len(samples.values))
        if most > MOST_SAMPLES:
            raise SettingsError(f"A search can use at most {MOST_SAMPLES:,} samples.")
        quotas = int(search.max_per_hole or 0), int(search.max_per_octant or 0)
        holes = len(self.holes_) if self.holes_ is not None else 0
        rules = Rules(radius, int(most), *quotas, samples.hole, holes, label.astype(float))
        tree, tally = samples.tree(matrix), np.empty(len(rows), np.int32)
        order = nearby_first(targets, rows, matrix)

        def work(piece: slice) -> None:
            own = rows.take(order[piece])
            places = gathered(targets, own, samples.origin)
            bars = np.full(len(own), -1.0) if barred is None else barred[own].astype(float)
            found, counts = find_neighbours(tree, rules, moved(places, matrix), bars)
            tally[order[piece]] = counts
            if not (enough := counts >= search.min_samples).all():
                own, places = own[enough], places[enough]
                found, counts = found[enough], counts[enough]
            use(Neighbourhoods(samples, own, places, found, counts))

        size = max(min(len(order) // 32, MOST_WEIGHTS // most), PIECE)
        parallel.map_threads("Estimating", work, parallel.slices(len(order), size))
        return tally


@compiled
def _record(
    rows: Indices, estimates: Floats, measures: Floats, distance: Floats, counts: Counts,
    holes: Floats, number: int, figures: Floats, tallies: np.ndarray, reason: np.ndarray,
) -> None:  # fmt: skip
    """Put a piece's results in their rows. Compiled, so that other threads need not wait."""
    for at, row in enumerate(rows):
        failed = np.isnan(estimates[at])
        figures[0, row], figures[-1, row] = estimates[at], distance[at]
        for which in range(measures.shape[1]):
            if not (failed or np.isinf(measures[at, which])):
                figures[1 + which, row] = measures[at, which]
        tallies[0, row], tallies[1, row], tallies[2, row] = counts[at], holes[at], number
        reason[row] = ILL_CONDITIONED if failed else SOLVED


def _codes(
    given: ArrayLike, count: int, what: str, names: pd.Index | None = None
) -> tuple[Indices, pd.Index]:
    code, distinct = as_labels(given, count, what, allow_blanks=names is not None)
    renumbered, names = hole_codes(labels(pd.Series(distinct)), names)
    return np.append(renumbered, -1)[code], names
