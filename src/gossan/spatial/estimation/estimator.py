"""What every estimator shares: fitting by domain, predicting, scoring and leaving out."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from gossan import parallel
from gossan.arrays import Floats, Indices
from gossan.columns.cells import labels
from gossan.columns.labels import hole_codes
from gossan.errors import InputError, SettingsError
from gossan.findings import Findings
from gossan.spatial.estimation.estimates import EstimateRecorder, Estimates
from gossan.spatial.estimation.leaving_out import HoleLabels
from gossan.spatial.estimation.parameters import Parameters
from gossan.spatial.estimation.passes import Counts, Neighbourhoods, SearchPasses
from gossan.spatial.estimation.samples import Samples, neighbourhood_sums
from gossan.spatial.estimation.search import SEARCHES, Search
from gossan.spatial.points import as_coordinates, as_labels, as_values, in_three_dimensions
from gossan.spatial.requirements import FINITE
from gossan.spatial.variograms.model import Variogram

TARGETS_PER_SORT = 1 << 20
"""This bounds the memory that sorting the targets needs."""

TARGETS_PER_CLUSTER_TASK = 50_000

EVERY_ROW = slice(None)

Weigh = Callable[[Neighbourhoods], tuple[Floats, Floats]]
"""Gives the weights, and a row of measures for each target that begins with NaN if it failed."""


class Estimator(Parameters):
    """An estimate is a weighted sum of nearby samples. A subclass says how they are weighted."""

    search: Search | Sequence[Search] | None
    top_cut: float | None

    measures: ClassVar[tuple[str, ...]] = ()
    """The columns that a subclass adds to its results."""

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
        """Take the samples. Those at one place are merged to their mean.

        Parameters
        ----------
        coordinates
            East, north and any elevation, in one unit of length. A frame's are found by header.
        values
            One for each sample, or NaN where it was not sampled.
        holes
            Each sample's hole, for a search's `max_per_hole` and for leaving holes out.
        domains
            Each sample's domain. It is then used only for targets in the same one.
        """
        self._check_settings()
        coordinates = as_coordinates(coordinates, values)
        self.points_, self.dimensions_ = in_three_dimensions(coordinates), coordinates.shape[1]
        count = len(self.points_)
        uncut = as_values(values, count)
        if np.isnan(uncut).all():
            raise InputError("There is no sample with a value.")
        if holes is None and any(search.max_per_hole for search in self.passes):
            raise SettingsError("A search with max_per_hole needs fit(..., holes=).")
        self.values_ = uncut if self.top_cut is None else np.minimum(uncut, self.top_cut)
        self.hole_codes_, self.hole_names_ = np.arange(count), None
        if holes is not None:
            self.hole_codes_, self.hole_names_ = _encode(holes, count, "hole")
        self.domain_codes_, self.domain_names_ = np.zeros(count, np.intp), None
        if domains is not None:
            self.domain_codes_, self.domain_names_ = _encode(domains, count, "domain")
        self._merge_by_domain()
        return self

    def _merge_by_domain(self) -> None:
        """Give each domain that has values its distinct samples, and count those merged away."""
        has_value = ~np.isnan(self.values_)
        self.samples_: dict[int, Samples] = {}
        self._hole_labels: dict[int, HoleLabels] = {}
        self.place_ = np.full(len(has_value), -1)
        for domain in np.flatnonzero(np.bincount(self.domain_codes_, has_value)).tolist():
            rows = EVERY_ROW if self.domain_names_ is None else self.domain_codes_ == domain
            holes = self.hole_codes_[rows]
            samples = Samples.of(self.points_[rows], self.values_[rows], holes)
            self.samples_[domain], self.place_[rows] = samples, samples.place
            if self.hole_names_ is not None:
                self._hole_labels[domain] = HoleLabels.of(samples.hole, samples.place, holes)
        distinct = sum(len(samples.values) for samples in self.samples_.values())
        self.merged_ = int(has_value.sum()) - distinct
        self.findings_ = Findings()
        if self.merged_:
            reason = (
                f"{self.merged_:,} sample(s) lay at the place of another, and were averaged with "
                "it."
            )
            self.findings_.add("coincident", reason, "changed", "warning")

    def predict(
        self,
        targets: ArrayLike,
        domains: ArrayLike | None = None,
        *,
        holes: ArrayLike | None = None,
    ) -> pd.DataFrame:
        """Estimate the value at each target.

        Parameters
        ----------
        targets
            Coordinates like those of the samples.
        domains
            Each target's domain, if the samples have domains.
        holes
            Each target's hole, whose samples it will not use.

        Returns
        -------
        DataFrame
            A row per target, with its `estimate` or else the `reason` that there is none. NumPy
            and scikit-learn read it as the estimates alone.
        """
        points, domain = self._checked_targets(targets, domains)
        excluded = self._excluded_holes(holes, len(points))
        return self._estimate(self._weigher(), points, domain, excluded, by_hole=True)

    def score(
        self,
        targets: ArrayLike,
        values: ArrayLike,
        domains: ArrayLike | None = None,
        *,
        sample_weight: ArrayLike | None = None,
    ) -> float:
        """R² of the estimates at `targets`, against those of their true `values` that are not NaN.

        Every such target must get an estimate, or a short search would win by skipping hard ones.
        """
        from sklearn.metrics import r2_score

        results = self.predict(targets, domains)
        truth = as_values(values, len(results))
        has_value = ~np.isnan(truth)
        reasons = results["reason"][has_value].dropna()
        if len(reasons):
            raise SettingsError(
                f"{len(reasons):,} target(s) have no estimate to score: {reasons.mode()[0]}."
            )
        if sample_weight is not None:
            sample_weight = as_values(sample_weight, len(truth))[has_value]
        estimates = results["estimate"][has_value]
        return float(r2_score(truth[has_value], estimates, sample_weight=sample_weight))

    def leave_one_out(self, rows: Indices | slice = EVERY_ROW) -> pd.DataFrame:
        """The estimate at every fitted point, sampled or not, without the sample at that place."""
        self._require_fit()
        points, domain = self.points_[rows], self.domain_codes_[rows]
        return self._estimate(self._weigher(), points, domain, self.place_[rows])

    def leave_one_hole_out(self, rows: Indices | slice = EVERY_ROW) -> pd.DataFrame:
        """The estimate at every fitted point, from the other holes only.

        Another hole's sample at the same place as one of this hole's is left out with it.
        """
        self._require_fit()
        self._require_holes()
        points, domain = self.points_[rows], self.domain_codes_[rows]
        return self._estimate(self._weigher(), points, domain, self.hole_codes_[rows], by_hole=True)

    @property
    def passes(self) -> Sequence[Search]:
        """The searches, in the order in which they are tried."""
        search = self.search or Search()
        return [search] if isinstance(search, Search) else search

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import RegressorTags

        tags = super().__sklearn_tags__()
        tags.estimator_type, tags.regressor_tags = "regressor", RegressorTags()
        return tags

    def _weigher(self) -> Weigh:
        raise NotImplementedError

    def _estimates_from_sums(
        self, around: Neighbourhoods, weights: Floats, measures: Floats, sums: Floats
    ) -> Floats:
        return sums

    @property
    def _search_model(self) -> Variogram | None:
        """The variogram whose anisotropy the searches take by default."""
        return None

    @property
    def _hole_count(self) -> int:
        return 0 if self.hole_names_ is None else len(self.hole_names_)

    def _require_fit(self) -> None:
        if not hasattr(self, "samples_"):
            raise SettingsError("Call fit before asking for estimates.")

    def _require_holes(self) -> None:
        if self.hole_names_ is None:
            raise SettingsError("Leaving out holes needs fit(..., holes=).")

    def _excluded_holes(self, holes: ArrayLike | None, count: int) -> Indices | None:
        if holes is None:
            return None
        self._require_holes()
        return _encode(holes, count, "hole", self.hole_names_)[0]

    def _checked_targets(
        self, targets: ArrayLike, domains: ArrayLike | None
    ) -> tuple[Floats, Indices]:
        """Each target's position, and the code of its domain."""
        self._require_fit()
        points = in_three_dimensions(as_coordinates(targets, dimensions=self.dimensions_))
        if (domains is None) != (self.domain_names_ is None):
            raise SettingsError("Give domains to both fit and predict, or to neither.")
        if domains is None:
            return points, np.broadcast_to(np.intp(0), len(points))
        return points, _encode(domains, len(points), "domain", self.domain_names_)[0]

    def _estimate(
        self,
        weigh: Weigh,
        targets: Floats,
        domain: Indices,
        excluded: Indices | None = None,
        by_hole: bool = False,
    ) -> Estimates:
        """`excluded` is the sample, or if `by_hole` the hole, that each target may not use."""
        if parallel.on_a_cluster() and len(targets) > TARGETS_PER_CLUSTER_TASK:
            tasks = [
                (targets[rows], domain[rows], None if excluded is None else excluded[rows])
                for rows in parallel.slices(len(targets), TARGETS_PER_CLUSTER_TASK)
            ]
            parts = parallel.map_cluster(
                "Estimating", lambda task: self._estimate(weigh, *task, by_hole), tasks
            )
            return Estimates(pd.concat(parts, ignore_index=True))

        recorder = EstimateRecorder(len(targets), self.measures)

        def estimate_piece(around: Neighbourhoods) -> None:
            samples = around.samples
            weights, measures = weigh(around)
            sums, mean_distance, hole_counts = neighbourhood_sums(
                samples.points, samples.values, samples.hole, self._hole_count,
                around.targets, around.found, around.counts, weights,
            )  # fmt: skip
            estimates = self._estimates_from_sums(around, weights, measures, sums)
            recorder.add(around, estimates, measures, mean_distance, hole_counts)

        for rows, counts in self._search(estimate_piece, targets, domain, excluded, by_hole):
            recorder.add_unestimated(rows, counts)
        return recorder.to_frame()

    def _search(
        self,
        use: Callable[[Neighbourhoods], None],
        targets: Floats,
        domain: Indices,
        excluded: Indices | None,
        by_hole: bool,
    ) -> Iterator[tuple[Indices, Counts]]:
        """Give `use` each piece of targets that find enough samples.

        Yields the rows that no search satisfied, and how many samples they had.
        """
        for batch in parallel.slices(len(targets), TARGETS_PER_SORT):
            for code, samples in self.samples_.items():
                rows = np.arange(batch.start, batch.stop)
                if self.domain_names_ is not None:
                    rows = rows[domain[batch] == code]
                for group, sample_labels in self._label_groups(code, rows, excluded, by_hole):
                    passes = SearchPasses(
                        samples=samples,
                        searches=self.passes,
                        model=self._search_model,
                        dimensions=self.dimensions_,
                        hole_count=self._hole_count,
                        targets=targets,
                        labels=sample_labels,
                        excluded=excluded,
                        use=use,
                    )
                    yield passes.run(group)

    def _label_groups(
        self, domain: int, rows: Indices, excluded: Indices | None, by_hole: bool
    ) -> Iterator[tuple[Indices, Indices]]:
        """Groups of `rows`, each with the samples' labels that its `excluded` values refer to."""
        if excluded is not None and by_hole:
            for in_round, sample_labels in self._hole_labels[domain].rounds(excluded[rows]):
                yield rows[in_round], sample_labels
        else:
            yield rows, np.arange(len(self.samples_[domain].values))


def _encode(
    given: ArrayLike, count: int, what: str, names: pd.Index | None = None
) -> tuple[Indices, pd.Index]:
    """Each label's place among `names`, or -1; and the names, by default those of the labels."""
    codes, distinct = as_labels(given, count, what, allow_blanks=names is not None)
    renumbered, names = hole_codes(labels(pd.Series(distinct)), names)
    return np.append(renumbered, -1)[codes], names
