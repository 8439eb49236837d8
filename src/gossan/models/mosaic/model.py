"""Data Mosaic (Hill, Pearce and Stromberg, 2021): multiscale, classified logs from assays."""

import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, Self, get_args

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, is_classifier
from sklearn.utils.validation import check_is_fitted
from threadpoolctl import ThreadpoolController

from gossan.arrays import Floats
from gossan.columns.assays import find_variable
from gossan.columns.cells import labels
from gossan.columns.roles import METRES_PER_UNIT
from gossan.errors import SettingsError
from gossan.models.mosaic import class_names
from gossan.models.mosaic import clustering as classing
from gossan.models.mosaic.signals import Setting, SignalRecipe, Signals, fewest_assays, plan
from gossan.models.ranges import Ranges
from gossan.models.samples import OrderedSamples, in_hole_order, matched_columns
from gossan.models.variables import Suite, candidate_columns, choose_variables
from gossan.progress import step
from gossan.spatial.holes.intervals import Overlay, runs_of
from gossan.spatial.mosaic import merging, wavelets
from gossan.spatial.mosaic.finest_units import VARIABLE_PERCENTILE, FinestUnits
from gossan.spatial.mosaic.hierarchy import Mosaic
from gossan.spatial.mosaic.sampled_runs import Boundaries, SampledRuns
from gossan.spatial.requirements import (
    COUNT,
    NOT_NEGATIVE,
    POSITIVE,
    SEED,
    instance_of,
    number_between,
    one_of,
)

MosaicMethod = Literal["refined", "paper", "witkin"]

_THREADS = ThreadpoolController()


@dataclass
class FittedScales:
    """What the fitted holes set, so that a scale means the same in new ones. None until then."""

    noise: float | None = None
    strongest_by_signal: Floats | None = None
    strongest: float | None = None
    variability: float | None = None


class DataMosaic(BaseEstimator):  # type: ignore[misc]
    """Find boundaries down holes at every scale, and classify the domains between them.

    Parameters
    ----------
    variables
        Headers or elements. By default, those of `suite`.
    alr
        The denominator for additive log-ratios.
    classes
        How many classes k-means makes. By default, the number of well-separated groups where the
        data has such, and otherwise 8, or 5 for grade domains.
    suite
        "lithology", "alteration" or "ore". By default, lithology where the data has it.
    transform
        "auto" takes centred log-ratios of five or more elements and logs of fewer, or of ore
        metals, and leaves other measurements as they are. Or "alr", "clr", "ilr", "log", "none".
    method
        "refined" puts boundaries on sample edges and ranks them by least squares. "paper" takes
        them from the wavelet transform's zero paths, with the greatest coefficient as strength;
        "witkin" takes the greatest scale as strength instead.
    min_scale
        In units of depth: the smallest wavelet scale, or for "refined" the thinnest unit.
    weights
        How much each variable counts towards boundaries, by name. The default is 1.
    max_below_detection
        Variables with a greater share of results below detection are left out.
    estimator
        Any scikit-learn clusterer or classifier, in place of k-means.

    Attributes
    ----------
    mosaic_, boundaries_
        The fitted holes' domains, and their boundaries.
    classes_, profiles_
        The class names, and each class's median of each variable.
    variables_, left_out_
        The headers used, and why each other was not.
    ranges_
        The lowest and highest value of each variable.
    grade_domains_
        Whether the variables are all ore metals, so that the classes are grades and not rocks.
    """

    def __init__(
        self,
        variables: Sequence[str] | None = None,
        alr: str | None = None,
        classes: int | None = None,
        *,
        suite: Suite | None = None,
        transform: Setting = "auto",
        method: MosaicMethod = "refined",
        min_scale: float | None = None,
        weights: Mapping[str, float] | None = None,
        max_below_detection: float = 0.2,
        estimator: Any = None,
        seed: int = 0,
    ) -> None:
        self.variables = variables
        self.alr = alr
        self.classes = classes
        self.suite = suite
        self.transform = transform
        self.method = method
        self.min_scale = min_scale
        self.weights = weights
        self.max_below_detection = max_below_detection
        self.estimator = estimator
        self.seed = seed

    def fit(self, samples: pd.DataFrame, y: str | ArrayLike | None = None) -> Self:
        """Fit to a frame of hole, from, to and variables.

        `y`, a column name or a label for each row, is for an `estimator` that is a classifier.
        """
        self._check_settings()
        # Products of a few columns are slower on several threads, and can differ in the last bit.
        with _THREADS.limit(limits=1):
            with step("Preparing signals"):
                ordered, signals = self._fit_signals(samples)
            with step("Finding boundaries"):
                self.yardsticks_ = FittedScales()
                leaves, features, assayed = self._leaves(ordered, signals)
            with step("Classifying domains"):
                logged = None if y is None else self._leaf_labels(samples, y, ordered, leaves)
                self._fit_classes(leaves, features, assayed, signals, logged)
            self.mosaic_ = self._mosaic(ordered.stretches, leaves, features, assayed)
        self.boundaries_ = self.mosaic_.boundaries
        self.fit_id_ = uuid.uuid4().hex
        return self

    def apply(self, samples: pd.DataFrame) -> Mosaic:
        """The mosaic of new holes, with the fitted classes and the same meaning of scale."""
        with _THREADS.limit(limits=1):
            ordered, signals = self.signals(samples)
            return self._mosaic(ordered.stretches, *self._leaves(ordered, signals))

    def pseudologs(self, scale: float = 0.1, samples: pd.DataFrame | None = None) -> pd.DataFrame:
        """The logs at `scale` (0 to 1) of the fitted holes, or of new `samples`."""
        check_is_fitted(self)
        if samples is None and not hasattr(self, "mosaic_"):
            raise SettingsError("A stored mosaic has no holes of its own: pass samples.")
        return (self.mosaic_ if samples is None else self.apply(samples)).pseudologs(scale)

    def predict(self, samples: pd.DataFrame, scale: float = 0.0) -> NDArray[np.object_]:
        """Each row's class at `scale`; None for a row outside the sampled ground."""
        logs = self.pseudologs(scale, samples)
        rocks = Overlay.of(in_hole_order(samples).rows, logs).dominant(logs["rock_1"])
        return np.asarray(rocks.to_numpy(object, na_value=None))

    def signals(self, samples: pd.DataFrame) -> tuple[OrderedSamples, Signals]:
        """The assayed rows of `samples` in hole order, and their signals."""
        check_is_fitted(self)
        columns = matched_columns(samples, self.ranges_)
        ordered = in_hole_order(samples).assayed_in(columns, fewest_assays(self.recipe_.transform))
        return ordered, self.recipe_.apply(ordered.take(columns))

    def _check_settings(self) -> None:
        one_of(get_args(MosaicMethod)).check(method=self.method)
        one_of(get_args(Setting)).check(transform=self.transform)
        one_of(get_args(Suite)).or_none.check(suite=self.suite)
        instance_of(str).or_none.check(alr=self.alr)
        COUNT.or_none.check(classes=self.classes)
        POSITIVE.or_none.check(min_scale=self.min_scale)
        number_between(0, 1).check(max_below_detection=self.max_below_detection)
        SEED.or_none.check(seed=self.seed)
        instance_of(Mapping).or_none.check(weights=self.weights)
        NOT_NEGATIVE.listed().check(weights=list((self.weights or {}).values()))

    def _fit_signals(self, samples: pd.DataFrame) -> tuple[OrderedSamples, Signals]:
        ordered = in_hole_order(samples)
        named = self.variables.split(",") if isinstance(self.variables, str) else self.variables
        choice = choose_variables(samples, named, self.suite, self.max_below_detection)
        columns, denominator = dict(choice.columns), None
        if self.alr is not None:
            denominator = find_variable(self.alr, candidate_columns(samples))
            columns |= choose_variables(
                samples, [denominator], None, self.max_below_detection
            ).columns
        self.grade_domains_ = choice.ore_only and self.alr is None
        parts, transform = plan(columns, self.transform, denominator, self.grade_domains_)
        ordered = ordered.assayed_in(columns, fewest_assays(transform))
        self.recipe_, signals = SignalRecipe.fit(ordered.take(columns), parts, transform)
        self.variables_, self.depth_unit_ = list(self.recipe_.variables), ordered.depth_unit
        self.ranges_ = Ranges.of(ordered.take({h: columns[h] for h in self.variables_}))
        self.left_out_ = {h: why for h, why in choice.left_out.items() if h not in columns}
        self.missed_ = [header for header in choice.missed if header not in columns]
        self.weights_ = np.ones(len(self.recipe_.sources))
        for name, weight in (self.weights or {}).items():
            if self.recipe_.transform == "ilr":
                raise SettingsError("Weights cannot go with ilr, whose coordinates mix variables.")
            sources = self.recipe_.sources
            self.weights_[sources.index(find_variable(name, sources))] = weight
        return ordered, signals

    def _boundaries(self, ordered: OrderedSamples, curves: Floats) -> Boundaries:
        """Boundaries with strengths from 0 to 1, measured against the fitted holes' strongest."""
        sticks, stretches = self.yardsticks_, ordered.stretches
        curves = stretches.bridge(curves)
        # The fitted holes' depth units in one of these holes'.
        stretch = 1.0
        if ordered.depth_unit and self.depth_unit_:
            stretch = METRES_PER_UNIT[ordered.depth_unit] / METRES_PER_UNIT[self.depth_unit_]
        min_scale = self.min_scale and self.min_scale / stretch
        if self.method == "refined":
            curves *= self.weights_
            if sticks.noise is None:
                sticks.noise = merging.sample_noise(stretches, curves)
            found = merging.merged_boundaries(stretches, curves, sticks.noise, min_scale)
        else:
            paths = wavelets.zero_paths(stretches, curves, min_scale)
            strength = paths["coefficient" if self.method == "paper" else "scale"].to_numpy()
            if sticks.strongest_by_signal is None:
                sticks.strongest_by_signal = np.zeros(curves.shape[1])
                np.maximum.at(sticks.strongest_by_signal, paths["signal"], strength)
            unit = np.where(sticks.strongest_by_signal > 0, sticks.strongest_by_signal, np.inf)
            strength = strength * (self.weights_ / unit)[paths["signal"]]
            found = wavelets.combine(stretches, paths, strength, curves.shape[1])
        if sticks.strongest is None:
            sticks.strongest = float(found.strength.max()) if len(found.strength) else 1.0
        gain = stretch if self.method == "witkin" else np.sqrt(stretch)
        return replace(found, strength=np.minimum(found.strength * gain / sticks.strongest, 1))

    def _leaves(
        self, ordered: OrderedSamples, signals: Signals
    ) -> tuple[FinestUnits, Floats, NDArray[np.bool_]]:
        """The leaves, the features that stand for each, and which of those rest on assays."""
        boundaries = self._boundaries(ordered, signals.curves)
        leaves = FinestUnits.between(ordered.stretches, boundaries)
        pure = np.where(signals.assayed & ~boundaries.mixed[:, None], signals.features, np.nan)
        features = leaves.medians(pure)
        assayed = ~np.isnan(features)
        if not assayed.all():
            features = np.where(assayed, features, leaves.medians(signals.features))
        variability = leaves.variability(signals.features)
        if self.yardsticks_.variability is None:
            self.yardsticks_.variability = float(np.percentile(variability, VARIABLE_PERCENTILE))
        variable = variability > self.yardsticks_.variability + 1e-9
        return leaves, leaves.with_extremes(features, pure, variable), assayed

    @staticmethod
    def _leaf_labels(
        samples: pd.DataFrame, y: str | ArrayLike, ordered: OrderedSamples, leaves: FinestUnits
    ) -> pd.Series:
        logged = labels(samples[y] if isinstance(y, str) else pd.Series(y)).iloc[ordered.order]
        frame = _leaf_frame(ordered.stretches, leaves)
        return pd.Series(Overlay.of(frame, ordered.rows.iloc[ordered.order]).dominant(logged))

    def _fit_classes(
        self,
        leaves: FinestUnits,
        features: Floats,
        assayed: NDArray[np.bool_],
        signals: Signals,
        logged: pd.Series | None,
    ) -> None:
        """Fit, order and name the classes. `codes_` is what the assigner calls each of them."""
        self.assigner_: classing.Centres | classing.Estimated
        if self.estimator is None:
            usual = classing.USUAL_GRADES if self.grade_domains_ else classing.USUAL_CLASSES
            thickness = leaves.bottom - leaves.top
            self.assigner_ = classing.Centres.fit(
                features, thickness, self.classes, usual, self.seed
            )
        else:
            self.assigner_ = classing.Estimated.fit(self.estimator, features, logged)
        found = self.assigner_.assign(features, assayed)

        leaf, place = runs_of(leaves.stop - leaves.first)
        values = pd.DataFrame(signals.values[leaves.first[leaf] + place], columns=self.variables_)
        profiles = values.groupby(found[leaf]).median()
        if self.estimator is not None and is_classifier(self.estimator):
            self.grade_domains_ = False
            names = list(self.assigner_.labels)  # type: ignore[union-attr]
            profiles = profiles.reindex(range(len(names)))
        elif self.grade_domains_:
            profiles = profiles.sort_values(self.variables_)
            names = class_names.by_grade(profiles)
        else:
            lengths = pd.Series(leaves.bottom - leaves.top).groupby(found).sum()
            profiles = profiles.loc[lengths.sort_values(ascending=False, kind="stable").index]
            names = class_names.by_chemistry(profiles, self.recipe_.parts)
        self.codes_, self.classes_ = profiles.index.to_numpy(), names
        self.profiles_ = profiles.set_axis(pd.Index(names, name="rock"))
        if isinstance(self.assigner_, classing.Centres):
            # A centre that won no leaf has no name, and must not win one later.
            self.assigner_ = replace(self.assigner_, centres=self.assigner_.centres[self.codes_])
            self.codes_ = np.arange(len(names))

    def _mosaic(
        self,
        stretches: SampledRuns,
        leaves: FinestUnits,
        features: Floats,
        assayed: NDArray[np.bool_],
    ) -> Mosaic:
        rock = pd.Index(self.codes_).get_indexer(self.assigner_.assign(features, assayed))
        classes = (*self.classes_, *["other"] * bool((rock < 0).any()))
        if isinstance(self.assigner_, classing.Centres):
            membership = self.assigner_.membership(features, assayed)
        else:
            membership = np.eye(len(classes))[rock]
        frame = _leaf_frame(stretches, leaves)
        frame = frame.assign(rock=pd.array(classes, "str").take(rock % len(classes)))
        frame["strength"] = leaves.strength
        inner = np.isfinite(leaves.strength)
        leading = np.abs(leaves.change[inner]).argmax(axis=1)
        boundaries = frame.loc[inner, ["hole", "from", "strength"]].rename(
            columns={"from": "depth"}
        )
        boundaries["signal"] = pd.array(self.recipe_.names, "str").take(leading)
        boundaries["polarity"] = np.where(leaves.change[inner, leading] > 0, 1, -1)
        return Mosaic(
            frame, boundaries.reset_index(drop=True), classes, membership, stretches.bridged
        )


def _leaf_frame(stretches: SampledRuns, leaves: FinestUnits) -> pd.DataFrame:
    return pd.DataFrame(
        {"hole": stretches.names[leaves.hole], "from": leaves.top, "to": leaves.bottom}
    )
