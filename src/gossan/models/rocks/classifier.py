"""The rock classifier, as Python users see it."""

import uuid
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.spatial import KDTree
from sklearn.utils.validation import check_is_fitted

from gossan import parallel
from gossan.arrays import XYZ, Floats, Indices
from gossan.columns.cells import labels
from gossan.columns.roles import METRES_PER_UNIT
from gossan.errors import InputError, SettingsError
from gossan.models.chooser import variable_names
from gossan.models.classifier import Classifier
from gossan.models.labels import GivenLabels, as_classes, check_classes, labels_of
from gossan.models.learners.table import ALL_LEARNERS
from gossan.models.learners.trained import Trained
from gossan.models.ranges import Ranges
from gossan.models.rocks import features, scoring
from gossan.models.rocks.neighbour_features import NeighbourFeatures, indicators
from gossan.models.rocks.paper import six_models
from gossan.models.rocks.proxies import KrigedProxies
from gossan.models.rocks.training import Role, SampleFeatures, Trainer, with_blanked_variables
from gossan.models.rocks.variables import usable_variables
from gossan.models.samples import OrderedSamples, in_hole_order, matched_columns
from gossan.models.validation import folds_by_group, holes_and_twins
from gossan.spatial.estimation.inverse_distance import NearestNeighbour
from gossan.spatial.estimation.spacing import Spacing
from gossan.spatial.holes.database import INTERVAL
from gossan.spatial.requirements import POSITIVE, SEED, instance_of, one_of, whole_number
from gossan.spatial.variograms.model import Variogram

REACH = 5
"""In spacings between holes. Further from every logged hole, position is no guide."""

SAME_HOLE = 0.1
"""In spacings between holes: how far a hole may move on being surveyed again."""

LENGTH_TOLERANCE = 0.25
"""How far, as a share, the usual length of samples may be from that of the model's composites."""


class RockClassifier(Classifier):
    """Learn logged rock types from assays, their kriged proxies, and the holes nearby.

    It takes a frame of hole, from, to, x, y, z and assays, as `read_holes(...).desurvey()` gives.
    Without x, y and z it uses each hole's assays alone. Fitting also scores it on unseen holes.

    Parameters
    ----------
    variables
        Headers or elements. By default, every column of measurements, however sparse.
    merge
        Codes, and the classes that they count as. A code merged into "" is no label.
    learner
        "blend", of LightGBM, extra trees and logistic regression; or "lightgbm", "xgboost",
        "forest", "mlp", "svm", "knn", "logistic", "adaboost" or "bayes".
    variograms, top_cuts
        As for `KrigedProxies`.
    length
        In the holes' depth unit: the length of the composites that the model is for.
        `Registry.predict` composites new holes to it, and `predict` refuses other lengths.
    folds
        How many folds of whole holes the model is scored on.
    seed
        For the folds and the learner.

    Attributes
    ----------
    classes_
        The labels as they were given, sorted. `predict_proba` has a column for each.
    class_names_
        The classes as text, the commonest first.
    metrics_, held_out_
        The scores on unseen holes, beside a plain forest's, and the predictions behind them.
    validation_
        Its `permutation` and `gini` are the variables' importances.
    variables_, left_out_
        The headers used, and why each other was not.

    Examples
    --------
    >>> import gossan
    >>> samples = gossan.read_holes(gossan.layered_intrusion(4).tables).desurvey()
    >>> model = gossan.RockClassifier(["Al", "Mg", "Cr"], learner="logistic", folds=2)
    >>> model = model.fit(samples, "lithology")
    >>> model.metrics_["accuracy"] > 0.7
    True
    >>> model.predict(samples).shape == (len(samples),)
    True
    """

    def __init__(
        self,
        variables: Sequence[str] | None = None,
        *,
        merge: Mapping[Any, Any] | None = None,
        learner: str = "blend",
        variograms: Mapping[str, Variogram] | None = None,
        top_cuts: Mapping[str, float | None] | None = None,
        length: float | None = None,
        folds: int = 5,
        seed: int = 0,
    ) -> None:
        self.variables = variables
        self.merge = merge
        self.learner = learner
        self.variograms = variograms
        self.top_cuts = top_cuts
        self.length = length
        self.folds = folds
        self.seed = seed

    def fit(self, samples: pd.DataFrame, y: str | ArrayLike) -> Self:
        """`y` is the name of the column of logged rock, or a label for each row.

        Rows with a label and no assay tell of the rock nearby, and are not scored.
        """
        self._check_settings()
        ordered, logged = in_hole_order(samples), labels_of(samples, y)
        self.target_ = y if isinstance(y, str) else None
        trainer = self._make_trainer(samples, ordered, labels(logged))
        self.class_names_ = list(trainer.rock.value_counts().index)
        self.given_labels_ = GivenLabels.of(self.class_names_, logged, self.merge or {})

        sample_features, labelled = trainer.sample_features, np.flatnonzero(trainer.rock.notna())
        roles: list[Role] = ["placed", "down-hole", "blocks"] if self.spacing_ else ["down-hole"]
        validation = scoring.validate(trainer, roles, self.class_names_, self.folds)
        fits = parallel.map_cluster("Training", lambda role: trainer.fit(role, labelled), roles)
        self.trees_: dict[Role, Trained] = {
            role: fitted.trees for role, fitted in zip(roles, fits, strict=True)
        }
        rows_with_position = trainer.usable_rows("blocks", labelled)
        self.logged_ = sample_features.samples.assign(rock=trainer.rock).iloc[rows_with_position]
        self.logged_logs_ = sample_features.logs.loc[self.logged_.index]

        rows = trainer.usable_rows(roles[0], labelled)
        training_features = sample_features.features(roles[0], rows, fits[0].neighbour_features)
        gini = scoring.gini_importance(training_features, trainer.rock.iloc[rows], self.seed)
        self.validation_ = replace(validation, gini=gini)
        self.held_out_, self.metrics_ = validation.held_out, validation.metrics
        self._labelled = sample_features.take(trainer.usable_rows("down-hole", labelled))
        self.fit_id_ = uuid.uuid4().hex
        return self

    def compare_with_paper(self) -> pd.DataFrame:
        """The scores of the paper's models M1 to M6, with three learners, on this fit's folds."""
        if not hasattr(self, "_labelled"):
            raise SettingsError("Fit the model first: a stored one has no folds to compare on.")
        return six_models(self._labelled, self.held_out_, self.seed)

    def classify(self, samples: pd.DataFrame) -> tuple[Floats, NDArray[np.bool_]]:
        """The probabilities of `class_names_`, and whether each row's position was used."""
        order, sample_features = self._assayed_features(samples)
        probabilities = np.full((len(samples), len(self.class_names_)), np.nan)
        near = np.zeros(len(samples), bool)
        probabilities[order], near[order] = self._classify_features(sample_features)
        return probabilities, near

    def between_holes(self, samples: pd.DataFrame) -> Callable[[Floats], Floats]:
        """A function from places where nothing was sampled to probabilities of `class_names_`.

        It draws on the logged holes, and on the predicted rock of any others in `samples`.
        """
        check_is_fitted(self)
        if not self.spacing_:
            raise InputError(
                "The model was trained without coordinates, or exported without its data, so it "
                "cannot make blocks."
            )
        sample_features = self._assayed_features(samples)[1]
        probabilities, near = self._classify_features(sample_features)
        if not near.any():
            raise InputError(
                "None of these holes is near those that the model was trained on, so it cannot "
                "make blocks for them. Are they in the same coordinates?"
            )
        new = near & ~sample_features.samples["hole"].isin(self.logged_["hole"].unique()).to_numpy()
        logged = self._logged_neighbours()
        shares = pd.DataFrame(probabilities[new], columns=self.class_names_)[logged.rock.columns]
        neighbour_features = NeighbourFeatures(
            pd.concat([logged.samples, sample_features.samples[new]]),
            pd.concat([logged.rock, shares]),
            pd.concat([logged.assays, sample_features.logs[new]]),
            self.spacing_,
        )
        trees = self.trees_["blocks"]
        return lambda points: trees.probabilities(
            neighbour_features.of_places(points).to_numpy(), self.class_names_
        )

    def namesakes(self, samples: pd.DataFrame) -> list[str]:
        """The holes of `samples` that have the name of a fitted hole, but lie elsewhere."""
        fitted = self.proxies_.samples_.groupby("hole")
        given = samples.reindex(columns=["hole", *XYZ]).dropna()
        moved = []
        for name, hole in given[given["hole"].isin(list(fitted.groups))].groupby("hole"):
            distances = KDTree(fitted.get_group(name)[XYZ]).query(hole[XYZ])[0]
            if distances.min() > SAME_HOLE * self.spacing_:
                moved.append(name)
        return moved

    def composite_length(self, depth_unit: str | None, depth_scale: float) -> float | None:
        """`length`, in the depth unit of some new holes."""
        if self.length is None:
            return None
        return self.length / self._depth_factor(depth_unit, depth_scale)

    def _predict_names(self, X: pd.DataFrame) -> pd.Series:
        return pd.Series(scoring.likeliest(self._predict_probabilities(X), self.class_names_))

    def _predict_probabilities(self, X: pd.DataFrame) -> Floats:
        self._refuse_other_lengths(X)
        return self.classify(X)[0]

    def _labels_of(self, X: pd.DataFrame, y: str | ArrayLike) -> pd.Series:
        return labels_of(X, y)

    def _depth_factor(self, depth_unit: str | None, depth_scale: float) -> float:
        """How many of the fitted holes' depth units make one of some new holes'."""
        if self.depth_unit_ is None:
            # Depths with no stated unit were taken to be in the unit of the coordinates.
            return depth_scale
        return METRES_PER_UNIT[depth_unit or self.depth_unit_] / METRES_PER_UNIT[self.depth_unit_]

    def _refuse_other_lengths(self, samples: pd.DataFrame) -> None:
        """Down-hole context is counted in samples, so it means something else at another length."""
        check_is_fitted(self)
        if self.length is None:
            return
        ordered = in_hole_order(samples)
        wanted = self.composite_length(ordered.depth_unit, samples.attrs.get("depth_scale") or 1.0)
        lengths = (ordered.rows["to"] - ordered.rows["from"]).to_numpy()
        usual = np.quantile(lengths, 0.5, weights=lengths, method="inverted_cdf")
        if wanted and abs(usual / wanted - 1) > LENGTH_TOLERANCE:
            raise InputError(
                f"The model is for composites of length {wanted:g}, and these samples are about "
                f"{usual:g} long. Give it holes.composite({wanted:g}), or use Registry.predict."
            )

    def _check_settings(self) -> None:
        one_of(ALL_LEARNERS).check(learner=self.learner)
        whole_number(2).check(folds=self.folds)
        POSITIVE.or_none.check(length=self.length)
        instance_of(Mapping).or_none.check(merge=self.merge)
        SEED.check(seed=self.seed)

    def _make_trainer(
        self, samples: pd.DataFrame, ordered: OrderedSamples, logged: pd.Series
    ) -> Trainer:
        """Choose the variables, fit the proxies, and work out every labelled row's features."""
        others = samples.drop(columns=self.target_ or []).reset_index(drop=True)
        named = variable_names(self.variables)
        columns, self.left_out_ = usable_variables(others.assign(**ordered.rows), named, logged)
        rock, holes = as_classes(logged, self.merge or {}), ordered.rows["hole"]
        order = ordered.assayed_in(columns).order
        scored = rock.where(rock.index.isin(order))
        check_classes(logged, scored, holes, self.merge or {}, self.folds)

        self.variables_, self.ranges_ = list(columns), Ranges.of(columns)
        self.units_ = {
            name: samples.attrs.get(name) for name in ("crs", "length_unit", "depth_scale")
        }
        self.depth_unit_ = ordered.depth_unit
        table, places = self._assayed_table(samples)[1], self._places(samples, ordered)
        self.floors_ = features.log_floors(table[self.variables_])
        self.spacing_ = self._hole_spacing(places[scored.notna()])
        self.proxies_ = KrigedProxies(self.variables_, self.variograms, self.top_cuts).fit(table)

        logged_only = (rock.notna() & scored.isna() & places["x"].notna()).to_numpy()
        unassayed = ordered.order[logged_only[ordered.order]]
        sample_features = self._features(table).with_unassayed(places.iloc[unassayed])
        with_fewer_assays = self._features(
            with_blanked_variables(table, self.variables_, self.seed)
        )
        rock = rock.iloc[np.append(order, unassayed)].reset_index(drop=True)
        return Trainer(
            sample_features, with_fewer_assays, rock, self.spacing_, self.learner, self.seed
        )

    def _hole_spacing(self, labelled: pd.DataFrame) -> float:
        """Zero, which turns position off, unless holes of at least two folds have coordinates."""
        fold = folds_by_group(holes_and_twins(labelled), self.folds, self.seed)
        placed = labelled.assign(fold=fold).dropna(subset=XYZ)
        if placed["fold"].nunique() < 2:
            return 0.0
        return Spacing.of(placed[XYZ].to_numpy(), placed["hole"]).wide

    def _assayed_table(self, samples: pd.DataFrame) -> tuple[Indices, pd.DataFrame]:
        """The assayed rows in hole order: their numbers, and their places and variables."""
        columns = matched_columns(samples, self.ranges_)
        ordered = in_hole_order(samples).assayed_in(columns)
        table = self._places(samples, ordered)
        table = table.assign(**{name: column.values for name, column in columns.items()})
        return ordered.order, table.iloc[ordered.order].reset_index(drop=True)

    def _places(self, samples: pd.DataFrame, ordered: OrderedSamples) -> pd.DataFrame:
        """hole, from, to, x, y, z and depth. A position on another grid is no position."""
        points = samples.reindex(columns=XYZ).to_numpy(float, copy=True)
        stated = [(self.units_[name], samples.attrs.get(name)) for name in ("crs", "length_unit")]
        on_another_grid = any(fitted and given and fitted != given for fitted, given in stated)
        points[~np.isfinite(points).all(axis=1) | on_another_grid] = np.nan
        # Depth is searched beside x and y, so it must be in the unit of the coordinates.
        scale = self.units_["depth_scale"] or 1.0
        scale *= self._depth_factor(ordered.depth_unit, samples.attrs.get("depth_scale") or 1.0)
        table = ordered.rows.assign(**dict(zip(XYZ, points.T, strict=True)))
        table["depth"] = scale * (table["from"] + table["to"]) / 2
        return table

    def _assayed_features(self, samples: pd.DataFrame) -> tuple[Indices, SampleFeatures]:
        check_is_fitted(self)
        order, table = self._assayed_table(samples)
        moved = table["hole"].isin(self.namesakes(table))
        # No real name ends in a line break, so a namesake is not taken for the fitted hole.
        table = table.assign(hole=table["hole"].mask(moved, table["hole"] + "\n"))
        return order, self._features(table)

    def _features(self, table: pd.DataFrame) -> SampleFeatures:
        return SampleFeatures(
            table[[*INTERVAL, *XYZ, "depth"]],
            features.scaled(table[self.variables_], self.floors_),
            features.down_hole(table, self.variables_, self.floors_),
            features.kriged(self.proxies_.transform(table), self.variables_),
        )

    def _logged_neighbours(self) -> NeighbourFeatures:
        # The trees list the rocks as they were in training, even if they have been renamed since.
        rock = indicators(self.logged_["rock"], self.trees_["blocks"].classes)
        return NeighbourFeatures(self.logged_, rock, self.logged_logs_, self.spacing_)

    def _classify_features(
        self, sample_features: SampleFeatures
    ) -> tuple[Floats, NDArray[np.bool_]]:
        """The probabilities, and which rows were near enough to logged holes to use position."""
        near = sample_features.placed & bool(self.spacing_)
        if near.any():
            nearest = NearestNeighbour().fit(self.logged_[XYZ], np.zeros(len(self.logged_)))
            found = nearest.predict(sample_features.samples.loc[near, XYZ])
            near[near] = found["mean_distance"] <= REACH * self.spacing_
        probabilities = np.empty((len(near), len(self.class_names_)))
        rows_by_role: dict[Role, np.ndarray] = {"placed": near, "down-hole": ~near}
        for role, rows in rows_by_role.items():
            if rows.any():
                neighbour_features = self._logged_neighbours() if role == "placed" else None
                inputs = sample_features.features(role, np.flatnonzero(rows), neighbour_features)
                probabilities[rows] = self.trees_[role].probabilities(
                    inputs.to_numpy(), self.class_names_
                )
        return probabilities, near
