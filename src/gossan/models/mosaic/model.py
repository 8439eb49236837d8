"""Data Mosaic (Hill, Pearce and Stromberg, 2021): multiscale, classified logs from assays."""

import uuid
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace
from typing import Any, Self, get_args

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, is_classifier
from sklearn.utils.validation import check_is_fitted
from threadpoolctl import ThreadpoolController

from gossan.arrays import Floats, Indices
from gossan.columns.assays import find_variable
from gossan.columns.cells import Numbers, as_text
from gossan.columns.roles import METRES_PER_UNIT
from gossan.errors import SettingsError
from gossan.models.chooser import candidate_columns, variable_names
from gossan.models.labels import GivenLabels, labels_of, merge_then_rename, renamed_colours
from gossan.models.mosaic.boundaries import BoundaryFinder, FittedScales, MosaicMethod
from gossan.models.mosaic.clustering import USUAL_CLASSES, USUAL_GRADES, Centres, EstimatorClasses
from gossan.models.mosaic.domains import DescribedUnits, build_mosaic, intervals_of, likely_units
from gossan.models.mosaic.found_classes import Clusters, named_profiles, unit_labels
from gossan.models.mosaic.guide import Features, Guide, fit_and_read_unseen
from gossan.models.mosaic.laboratories import Laboratories
from gossan.models.mosaic.logged_samples import LoggedSamples
from gossan.models.mosaic.measured import medians_by, with_zeros_censored
from gossan.models.mosaic.signals import Setting, SignalRecipe, Signals, fewest_assays, plan
from gossan.models.mosaic.variables import Suite, choose_variables, giveaways
from gossan.models.ranges import Ranges
from gossan.models.samples import OrderedSamples, in_hole_order, matched_columns
from gossan.progress import step
from gossan.spatial.holes.intervals import Overlay
from gossan.spatial.mosaic.finest_units import FinestUnits
from gossan.spatial.mosaic.hierarchy import Mosaic
from gossan.spatial.requirements import (
    COUNT,
    NOT_NEGATIVE,
    POSITIVE,
    SEED,
    TRUE_OR_FALSE,
    instance_of,
    number_between,
    one_of,
)

_THREADS = ThreadpoolController()


class DataMosaic(BaseEstimator):  # type: ignore[misc]
    """Find boundaries down holes at every scale, and classify the domains between them.

    Parameters
    ----------
    variables
        Headers or elements. By default, those of `suite`.
    alr
        The denominator for additive log-ratios.
    classes
        By default, the number of well-separated groups where the data has such, and otherwise 8,
        or 5 for grade domains.
    guided
        Learn contacts and rocks from the labels that `fit` is given. A boundary's strength is then
        how likely it is to be a logged contact, and the classes are the logged rocks.
    merge
        For a guided mosaic, the class of some logged codes, as `{code: class}`.
    level
        The columns that name a sample's laboratory or digestion. By default, any whose header
        says so. With an empty list, nothing is levelled.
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
        Any scikit-learn clusterer or classifier, in place of the clustering.
    seed
        For the clustering, or a guided mosaic's trees and folds.

    Attributes
    ----------
    mosaic_, boundaries_
        The fitted holes' domains, and their boundaries. A guided mosaic gives each logged hole
        those that it predicts from the other holes.
    classes_, profiles_
        The classes, and each class's median of each variable.
    variables_, left_out_
        The headers used, and why each other was not.
    ranges_
        The lowest and highest value of each variable.
    grade_domains_
        Whether the variables are ore metals, so that the classes are grades and not rocks.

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
    # What the clustering or the log called each class, before any renaming, and its name now.
    fitted_names_: list[str]
    current_names_: list[str]
    colours_: dict[str, str]
    # Each code or name that a user has renamed, and the name that it has now.
    renames_: dict[str, str]

    def __init__(
        self,
        variables: Sequence[str] | None = None,
        alr: str | None = None,
        classes: int | None = None,
        *,
        guided: bool = False,
        merge: Mapping[Any, Any] | None = None,
        level: Sequence[str] | None = None,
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
        self.guided = guided
        self.merge = merge
        self.level = level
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

        `y`, a column name or a label for each row, is for a `guided` mosaic, or for an `estimator`
        that is a classifier. It is blank where nothing was logged.
        """
        self._check_settings()
        logged = None if y is None else labels_of(samples, y)
        self.target_ = y if isinstance(y, str) and self.guided else None
        if self.target_:
            samples = samples.drop(columns=self.target_)
        self.scales_, self.colours_, self.renames_ = FittedScales(), {}, {}
        # Products of a few columns are slower on several threads, and can differ in the last bit.
        with _THREADS.limit(limits=1):
            with step("Preparing signals"):
                ordered, signals, measured = self._fit_signals(samples, logged)
            if not self.guided:
                self._fit_clusters(ordered, signals, measured, logged)
            elif logged is None:
                raise SettingsError(
                    "A guided mosaic learns from labels: call fit(samples, labels)."
                )
            else:
                self._fit_guide(samples, ordered, signals, measured, logged)
        self.given_labels_ = None
        if logged is not None and self._learns_labels:
            self.given_labels_ = GivenLabels.of(self.class_names_, logged, self.merge or {})
        self.boundaries_ = self.mosaic_.boundaries
        self.fit_id_ = uuid.uuid4().hex
        return self

    def apply(self, samples: pd.DataFrame) -> Mosaic:
        """The mosaic of new holes, with the fitted classes and the same meaning of scale."""
        with _THREADS.limit(limits=1):
            ordered, signals = self.signals(samples)
            if not self.guided:
                described = self._described_units(ordered, signals)
                return self._named(ordered, described.units, *self.clusters_.classify(described))
            runs = ordered.sampled_runs
            reading = self.guide_.read(Features.of(runs, signals, self.spread_))
            return self._named(ordered, *likely_units(runs, signals, reading))

    def renamed(self, names: Mapping[Any, str]) -> Self:
        """A copy with other names, as `{old: new}`. Classes that then share a name are merged, and
        their profile is the mean of their medians."""
        check_is_fitted(self)
        names = {as_text(old): new for old, new in names.items()}
        if unknown := [name for name in names if name not in self.class_names_]:
            raise SettingsError(f"There is no class '{unknown[0]}'.")
        new = {name: names.get(name, name) for name in self.class_names_}
        model = copy(self)
        model._set_names(self.fitted_names_, [new[name] for name in self.current_names_])
        model.profiles_ = self.profiles_.rename(index=new).groupby("rock", sort=False).mean()
        model.colours_ = renamed_colours(self.colours_, new)
        model.renames_ = merge_then_rename(self.renames_, names)
        if self.guided:
            model.merge = merge_then_rename(self.merge or {}, names)
        if self.given_labels_ is not None:
            model.given_labels_ = self.given_labels_.renamed(names)
        if hasattr(self, "mosaic_"):
            model.mosaic_ = self.mosaic_.renamed(names)
        model.fit_id_ = uuid.uuid4().hex
        return model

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
        levelled, doubtful = self.laboratories_.levelled(samples, ordered, ordered.take(columns))
        return ordered, replace(self.recipe_.apply(levelled), doubtful_edges=doubtful)

    def familiar_units(self, samples: pd.DataFrame) -> pd.DataFrame:
        """hole, from, to, rock: the finest units, with no rock where one is unlike every class."""
        ordered, signals = self.signals(samples)
        described = self._described_units(ordered, signals)
        rock = pd.Series(self.current_names_).take(self.clusters_.classify(described)[0])
        is_familiar = self.clusters_.is_familiar(described)
        units = intervals_of(ordered.sampled_runs, described.units)
        return units.assign(rock=rock.where(is_familiar).array)

    def boundary_finder(self, depth_unit: str | None) -> BoundaryFinder:
        """For holes whose depths are in this unit."""
        factor = 1.0
        if depth_unit and self.depth_unit_:
            factor = METRES_PER_UNIT[depth_unit] / METRES_PER_UNIT[self.depth_unit_]
        min_scale = None if self.min_scale is None else self.min_scale / factor
        return BoundaryFinder(self.method, min_scale, factor)

    @property
    def _learns_labels(self) -> bool:
        return self.guided or (self.estimator is not None and is_classifier(self.estimator))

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
        TRUE_OR_FALSE.check(guided=self.guided)
        instance_of(Mapping).or_none.check(merge=self.merge)
        unguided = self.classes or self.min_scale or self.weights or self.estimator is not None
        if self.guided and (unguided or self.method != "refined"):
            raise SettingsError(
                "A guided mosaic learns its boundaries and classes from the log, so leave out "
                "--classes, --method, --min-scale and --weights."
            )
        if self.merge and not self.guided:
            raise SettingsError("--merge is for logged codes, so it needs --target.")

    def _fit_signals(
        self, samples: pd.DataFrame, logged: pd.Series | None
    ) -> tuple[OrderedSamples, Signals, dict[str, Numbers]]:
        """The usable samples, their signals, and their variables as measured."""
        ordered = in_hole_order(samples)
        named = variable_names(self.variables)
        barred = giveaways(samples, ordered, logged) if self.guided and logged is not None else {}
        choice = choose_variables(samples, named, self.suite, self.max_below_detection, barred)
        columns, denominator = dict(choice.columns), None
        if self.alr is not None:
            denominator = find_variable(self.alr, candidate_columns(samples))
            columns |= choose_variables(
                samples, [denominator], None, self.max_below_detection
            ).columns
        self.grade_domains_ = choice.ore_only and self.alr is None
        parts, transform = plan(columns, self.transform, denominator, self.grade_domains_)
        ordered = ordered.assayed_in(columns, fewest_assays(transform))
        columns, level = ordered.take(columns), variable_names(self.level)
        self.laboratories_ = Laboratories.fit(samples, ordered, columns, level, parts)
        levelled, doubtful = self.laboratories_.levelled(samples, ordered, columns)
        self.recipe_, signals = SignalRecipe.fit(levelled, parts, transform)
        signals = replace(signals, doubtful_edges=doubtful)
        self.variables_, self.depth_unit_ = list(self.recipe_.variables), ordered.depth_unit
        measured = {header: columns[header] for header in self.variables_}
        self.ranges_ = Ranges.of(measured)
        self.left_out_ = {
            header: why for header, why in choice.left_out.items() if header not in columns
        }
        self.missed_ = [header for header in choice.missed if header not in columns]
        self.weights_ = self._signal_weights()
        return ordered, signals, with_zeros_censored(measured, self.recipe_)

    def _signal_weights(self) -> Floats:
        sources = self.recipe_.sources
        if self.weights and self.recipe_.transform == "ilr":
            raise SettingsError("Weights cannot go with ilr, whose coordinates mix variables.")
        weights = np.ones(len(sources))
        for name, weight in (self.weights or {}).items():
            weights[sources.index(find_variable(name, sources))] = weight
        return weights

    def _fit_guide(
        self,
        samples: pd.DataFrame,
        ordered: OrderedSamples,
        signals: Signals,
        measured: Mapping[str, Numbers],
        logged: pd.Series,
    ) -> None:
        log = LoggedSamples.of(samples, ordered, logged, self.merge or {}, self.seed)
        runs, spread = ordered.sampled_runs, np.nanstd(signals.values, axis=0)
        self.spread_ = np.where(spread > 0, spread, 1.0)
        features = Features.of(runs, signals, self.spread_)
        self.guide_: Guide
        self.guide_, unseen = fit_and_read_unseen(
            features, log.rock, len(log.classes), log.fold, self.seed
        )
        self.folds_, self.grade_domains_ = log.holes, False
        self._set_names(log.classes, log.classes)
        profiles = medians_by(log.rock, measured)[0].drop(-1, errors="ignore")
        self.profiles_ = profiles.set_axis(pd.Index(log.classes, name="rock"))
        self.mosaic_ = self._named(ordered, *likely_units(runs, signals, unseen))

    def _fit_clusters(
        self,
        ordered: OrderedSamples,
        signals: Signals,
        measured: Mapping[str, Numbers],
        logged: pd.Series | None,
    ) -> None:
        with step("Finding boundaries"):
            described = self._described_units(ordered, signals)
        self.grade_domains_ &= not self._learns_labels
        with step("Classifying domains"):
            assigner: Centres | EstimatorClasses
            if self.estimator is None:
                usual = USUAL_GRADES if self.grade_domains_ else USUAL_CLASSES
                thickness = described.units.bottom - described.units.top
                assigner = Centres.fit(
                    described.features, thickness, self.classes, usual, self.seed
                )
            else:
                of_units = None if logged is None else unit_labels(logged, ordered, described)
                assigner = EstimatorClasses.fit(self.estimator, described.features, of_units)
            names, profiles = named_profiles(
                assigner, described, measured, self.recipe_.parts, self.grade_domains_
            )
        self._set_names(names, names)
        self.clusters_ = Clusters.in_order(assigner, profiles.index.to_numpy())
        self.profiles_ = profiles.set_axis(pd.Index(names, name="rock"))
        self.mosaic_ = self._named(ordered, described.units, *self.clusters_.classify(described))

    def _set_names(self, fitted: Sequence[str], current: Sequence[str]) -> None:
        self.fitted_names_, self.current_names_ = list(fitted), list(current)
        self.class_names_ = list(dict.fromkeys(current))

    def _described_units(self, ordered: OrderedSamples, signals: Signals) -> DescribedUnits:
        runs, finder = ordered.sampled_runs, self.boundary_finder(ordered.depth_unit)
        boundaries = finder.find(runs, signals.curves, self.weights_, self.scales_)
        boundaries = boundaries.without_edges(runs, signals.doubtful_edges)
        return DescribedUnits.between(runs, boundaries, signals, self.scales_)

    def _named(
        self, ordered: OrderedSamples, units: FinestUnits, rock: Indices, membership: Floats
    ) -> Mosaic:
        """`rock` and the columns of `membership` follow `fitted_names_`."""
        names = [*self.current_names_, "other"][: membership.shape[1]]
        runs = ordered.sampled_runs
        return build_mosaic(runs, units, rock, membership, names, self.recipe_.names)
