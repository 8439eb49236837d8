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
from gossan.models.chooser import candidate_columns, variable_names
from gossan.models.labels import GivenLabels, labels_of
from gossan.models.mosaic import class_names, clustering
from gossan.models.mosaic.signals import Setting, SignalRecipe, Signals, fewest_assays, plan
from gossan.models.mosaic.variables import Suite, choose_variables
from gossan.models.ranges import Ranges
from gossan.models.samples import OrderedSamples, in_hole_order, matched_columns
from gossan.progress import step
from gossan.spatial.holes.intervals import Overlay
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
from gossan.spatial.runs import runs_of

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
        In the holes' depth unit: the smallest wavelet scale, or for "refined" the thinnest unit.
    weights
        How much each variable counts towards boundaries, by name. The default is 1.
    max_below_detection
        Variables with a greater share of results below detection are left out.
    estimator
        Any scikit-learn clusterer or classifier, in place of k-means.
    seed
        For k-means.

    Attributes
    ----------
    mosaic_, boundaries_
        The fitted holes' domains, and their boundaries.
    classes_, profiles_
        The classes, and each class's median of each variable.
    variables_, left_out_
        The headers used, and why each other was not.
    ranges_
        The lowest and highest value of each variable.
    grade_domains_
        Whether the variables are all ore metals, so that the classes are grades and not rocks.

    Examples
    --------
    Ten metres of felsic rock lie above ten of mafic rock.

    >>> import gossan
    >>> import pandas as pd
    >>> samples = pd.DataFrame({"hole": "DH1", "from": range(20), "to": range(1, 21)})
    >>> samples["Si_pct"] = [33, 32] * 5 + [22, 23] * 5
    >>> samples["Mg_pct"] = [1.0, 1.1] * 5 + [8.0, 7.9] * 5
    >>> mosaic = gossan.DataMosaic(classes=2).fit(samples)
    >>> mosaic.pseudologs(0.5)[["from", "to"]].to_numpy().tolist()
    [[0.0, 10.0], [10.0, 20.0]]
    """

    given_labels_: GivenLabels | None = None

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

    @property
    def classes_(self) -> list[Any]:
        if self.given_labels_ is None:
            return self.class_names_
        return list(self.given_labels_.restore(pd.Series(self.class_names_)).tolist())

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
                self.scales_ = FittedScales()
                units, features, assayed = self._finest_units(ordered, signals)
            with step("Classifying domains"):
                logged = None if y is None else labels_of(samples, y)
                unit_labels = None if logged is None else _unit_labels(logged, ordered, units)
                self._fit_classes(units, features, assayed, signals, unit_labels)
                self.given_labels_ = None
                if logged is not None and self._learns_labels:
                    self.given_labels_ = GivenLabels.of(self.class_names_, logged, {})
            self.mosaic_ = self._build_mosaic(ordered.sampled_runs, units, features, assayed)
        self.boundaries_ = self.mosaic_.boundaries
        self.fit_id_ = uuid.uuid4().hex
        return self

    def apply(self, samples: pd.DataFrame) -> Mosaic:
        """The mosaic of new holes, with the fitted classes and the same meaning of scale."""
        with _THREADS.limit(limits=1):
            ordered, signals = self.signals(samples)
            return self._build_mosaic(ordered.sampled_runs, *self._finest_units(ordered, signals))

    def pseudologs(self, scale: float = 0.1, samples: pd.DataFrame | None = None) -> pd.DataFrame:
        """The logs at `scale` (0 to 1) of the fitted holes, or of new `samples`."""
        check_is_fitted(self)
        if samples is None and not hasattr(self, "mosaic_"):
            raise SettingsError("A stored mosaic has no holes of its own: pass samples.")
        return (self.mosaic_ if samples is None else self.apply(samples)).pseudologs(scale)

    def predict(self, samples: pd.DataFrame, scale: float = 0.0) -> NDArray[Any]:
        """Each row's class at `scale`; None for a row outside the sampled ground."""
        logs = self.pseudologs(scale, samples)
        rocks = Overlay.of(in_hole_order(samples).rows, logs).dominant(logs["rock_1"])
        if self.given_labels_ is not None:
            return self.given_labels_.restore(pd.Series(rocks))
        return np.asarray(rocks.to_numpy(object, na_value=None))

    def signals(self, samples: pd.DataFrame) -> tuple[OrderedSamples, Signals]:
        """The assayed rows of `samples` in hole order, and their signals."""
        check_is_fitted(self)
        columns = matched_columns(samples, self.ranges_)
        ordered = in_hole_order(samples).assayed_in(columns, fewest_assays(self.recipe_.transform))
        return ordered, self.recipe_.apply(ordered.take(columns))

    @property
    def _learns_labels(self) -> bool:
        return self.estimator is not None and is_classifier(self.estimator)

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
        named = variable_names(self.variables)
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
        self.ranges_ = Ranges.of(
            ordered.take({header: columns[header] for header in self.variables_})
        )
        self.left_out_ = {
            header: why for header, why in choice.left_out.items() if header not in columns
        }
        self.missed_ = [header for header in choice.missed if header not in columns]
        self.weights_ = self._signal_weights()
        return ordered, signals

    def _signal_weights(self) -> Floats:
        sources = self.recipe_.sources
        if self.weights and self.recipe_.transform == "ilr":
            raise SettingsError("Weights cannot go with ilr, whose coordinates mix variables.")
        weights = np.ones(len(sources))
        for name, weight in (self.weights or {}).items():
            weights[sources.index(find_variable(name, sources))] = weight
        return weights

    def _find_boundaries(self, ordered: OrderedSamples, curves: Floats) -> Boundaries:
        """Boundaries with strengths from 0 to 1, measured against the fitted holes' strongest."""
        scales, sampled_runs = self.scales_, ordered.sampled_runs
        curves = sampled_runs.bridge(curves)
        # How many of the fitted holes' depth units make one of these holes'.
        depth_factor = 1.0
        if ordered.depth_unit and self.depth_unit_:
            depth_factor = METRES_PER_UNIT[ordered.depth_unit] / METRES_PER_UNIT[self.depth_unit_]
        min_scale = None if self.min_scale is None else self.min_scale / depth_factor
        if self.method == "refined":
            curves *= self.weights_
            if scales.noise is None:
                scales.noise = merging.sample_noise(sampled_runs, curves)
            found = merging.merged_boundaries(sampled_runs, curves, scales.noise, min_scale)
        else:
            paths = wavelets.zero_paths(sampled_runs, curves, min_scale)
            strength = paths["coefficient" if self.method == "paper" else "scale"].to_numpy()
            if scales.strongest_by_signal is None:
                scales.strongest_by_signal = np.zeros(curves.shape[1])
                np.maximum.at(scales.strongest_by_signal, paths["signal"], strength)
            strongest = np.where(scales.strongest_by_signal > 0, scales.strongest_by_signal, np.inf)
            strength = strength * (self.weights_ / strongest)[paths["signal"]]
            found = wavelets.combine(sampled_runs, paths, strength, curves.shape[1])
        if scales.strongest is None:
            scales.strongest = float(found.strength.max()) if len(found.strength) else 1.0
        gain = depth_factor if self.method == "witkin" else np.sqrt(depth_factor)
        return replace(found, strength=np.minimum(found.strength * gain / scales.strongest, 1))

    def _finest_units(
        self, ordered: OrderedSamples, signals: Signals
    ) -> tuple[FinestUnits, Floats, NDArray[np.bool_]]:
        """The finest units, their features, and which features are assayed and not imputed."""
        boundaries = self._find_boundaries(ordered, signals.curves)
        units = FinestUnits.between(ordered.sampled_runs, boundaries)
        unmixed = np.where(signals.assayed & ~boundaries.mixed[:, None], signals.features, np.nan)
        features = units.medians(unmixed)
        assayed = ~np.isnan(features)
        if not assayed.all():
            features = np.where(assayed, features, units.medians(signals.features))
        variability = units.variability(signals.features)
        if self.scales_.variability is None:
            self.scales_.variability = float(np.percentile(variability, VARIABLE_PERCENTILE))
        is_variable = variability > self.scales_.variability + 1e-9
        return units, units.with_extremes(features, unmixed, is_variable), assayed

    def _fit_classes(
        self,
        units: FinestUnits,
        features: Floats,
        assayed: NDArray[np.bool_],
        signals: Signals,
        logged: pd.Series | None,
    ) -> None:
        """Fit, order and name the classes. `codes_` is what the assigner calls each of them."""
        self.assigner_: clustering.Centres | clustering.EstimatorClasses
        if self.estimator is None:
            usual = clustering.USUAL_GRADES if self.grade_domains_ else clustering.USUAL_CLASSES
            thickness = units.bottom - units.top
            self.assigner_ = clustering.Centres.fit(
                features, thickness, self.classes, usual, self.seed
            )
        else:
            self.assigner_ = clustering.EstimatorClasses.fit(self.estimator, features, logged)
        found = self.assigner_.assign(features, assayed)

        unit, offset = runs_of(units.stop - units.first)
        values = pd.DataFrame(signals.values[units.first[unit] + offset], columns=self.variables_)
        profiles = values.groupby(found[unit]).median()
        if self._learns_labels:
            self.grade_domains_ = False
            names = list(self.assigner_.labels)  # type: ignore[union-attr]
            profiles = profiles.reindex(range(len(names)))
        elif self.grade_domains_:
            profiles = profiles.sort_values(self.variables_)
            names = class_names.by_grade(profiles)
        else:
            lengths = pd.Series(units.bottom - units.top).groupby(found).sum()
            profiles = profiles.loc[lengths.sort_values(ascending=False, kind="stable").index]
            names = class_names.by_chemistry(profiles, self.recipe_.parts)
        self.codes_, self.class_names_ = profiles.index.to_numpy(), names
        self.profiles_ = profiles.set_axis(pd.Index(names, name="rock"))
        if isinstance(self.assigner_, clustering.Centres):
            # A centre that is nearest to no unit has no name, so later units must not join it.
            self.assigner_ = replace(self.assigner_, centres=self.assigner_.centres[self.codes_])
            self.codes_ = np.arange(len(names))

    def _build_mosaic(
        self,
        sampled_runs: SampledRuns,
        units: FinestUnits,
        features: Floats,
        assayed: NDArray[np.bool_],
    ) -> Mosaic:
        rock = pd.Index(self.codes_).get_indexer(self.assigner_.assign(features, assayed))
        classes = tuple(self.class_names_)
        if (rock < 0).any():
            classes += ("other",)
        if isinstance(self.assigner_, clustering.Centres):
            membership = self.assigner_.membership(features, assayed)
        else:
            membership = np.eye(len(classes))[rock]
        frame = _unit_intervals(sampled_runs, units)
        frame = frame.assign(rock=pd.array(classes, "str").take(rock % len(classes)))
        frame["strength"] = units.strength
        # The top of a sampled run has infinite strength, and is no boundary between rocks.
        inner = np.isfinite(units.strength)
        leading = np.abs(units.change[inner]).argmax(axis=1)
        boundaries = frame.loc[inner, ["hole", "from", "strength"]].rename(
            columns={"from": "depth"}
        )
        boundaries["signal"] = pd.array(self.recipe_.names, "str").take(leading)
        boundaries["polarity"] = np.where(units.change[inner, leading] > 0, 1, -1)
        return Mosaic(
            frame, boundaries.reset_index(drop=True), classes, membership, sampled_runs.bridged
        )


def _unit_intervals(sampled_runs: SampledRuns, units: FinestUnits) -> pd.DataFrame:
    return pd.DataFrame(
        {"hole": sampled_runs.names[units.hole], "from": units.top, "to": units.bottom}
    )


def _unit_labels(logged: pd.Series, ordered: OrderedSamples, units: FinestUnits) -> pd.Series:
    """The label that covers most of each unit."""
    overlay = Overlay.of(
        _unit_intervals(ordered.sampled_runs, units), ordered.rows.iloc[ordered.order]
    )
    return pd.Series(overlay.dominant(labels(logged).iloc[ordered.order]))
