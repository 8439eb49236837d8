"""The rock classifier, as Python users see it."""

import uuid
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.spatial import KDTree
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from gossan import parallel
from gossan.arrays import XYZ, Floats, Indices
from gossan.columns.cells import labels
from gossan.columns.roles import METRES_PER_UNIT
from gossan.errors import InputError, SettingsError
from gossan.models.labels import as_classes, check_classes
from gossan.models.learners.table import LEARNERS
from gossan.models.learners.trained import Trained
from gossan.models.ranges import Ranges
from gossan.models.rocks import features, scoring
from gossan.models.rocks.nearby import NeighbourFeatures, indicators
from gossan.models.rocks.paper import six_models
from gossan.models.rocks.proxies import KrigedProxies
from gossan.models.rocks.training import Role, SampleFeatures, Trainer, with_fewer
from gossan.models.rocks.variables import usable_variables
from gossan.models.samples import OrderedSamples, in_hole_order, matched_columns
from gossan.models.validation import folds_by_group, holes_and_twins
from gossan.spatial.blocks.layout import Spacing
from gossan.spatial.estimation.inverse_distance import NearestNeighbour
from gossan.spatial.holes.database import INTERVAL
from gossan.spatial.variograms.model import Variogram

REACH = 5
"""In spacings between holes. Further from every logged hole, position is no guide."""

SAME_HOLE = 0.1
"""In the same unit: how far a hole may move on being surveyed again."""

LENGTH_TOLERANCE = 0.25
"""How far, as a share, the usual length of samples may be from that of the model's composites."""


class RockClassifier(BaseEstimator):  # type: ignore[misc]
    """Learn logged rock types from assays, their kriged proxies, and the holes nearby.

    Fitting scores the model on unseen holes too. It takes what `read_holes(...).desurvey()` gives.

    Parameters
    ----------
    variables
        Headers or elements. By default, every column of measurements, however sparse.
    merge
        Codes, and the classes that they count as. A code merged into "" is no label.
    variograms, top_cuts
        As for `KrigedProxies`.
    length
        The length to which holes are composited when the model is applied to them by name.
        `predict` then takes only samples of about that length.

    Attributes
    ----------
    classes_
        The rocks, the commonest first.
    validation_
        Its `held_out` predictions, `metrics`, and `permutation` and `gini` importances.
    variables_, left_out_
        The headers used, and why each other was not.
    """

    def __init__(
        self,
        variables: Sequence[str] | None = None,
        *,
        merge: Mapping[str, str] | None = None,
        learner: str = "lightgbm",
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
        trainer = self._prepare(samples, y)
        known, labelled = trainer.known, np.flatnonzero(trainer.rock.notna())
        self.classes_: list[str] = list(trainer.rock.value_counts().index)
        roles: list[Role] = ["placed", "down-hole", "blocks"] if self.spacing_ else ["down-hole"]
        validation = scoring.validate(trainer, roles, self.classes_, self.folds)
        fitted = dict(
            zip(
                roles,
                parallel.map_cluster("Training", lambda role: trainer.fit(role, labelled), roles),
                strict=True,
            )
        )
        self.trees_: dict[Role, Trained] = {role: one.trees for role, one in fitted.items()}
        self.logged_ = known.samples.assign(rock=trainer.rock).iloc[
            trainer.serves("blocks", labelled)
        ]
        self.logged_logs_ = known.logs.loc[self.logged_.index]

        rows = trainer.serves(roles[0], labelled)
        seen = known.features(roles[0], rows, fitted[roles[0]].nearby)
        gini = scoring.gini_importance(seen, trainer.rock.iloc[rows], self.seed)
        self.validation_ = replace(validation, gini=gini)
        self._labelled = known.take(trainer.serves("down-hole", labelled))
        self.fit_id_ = uuid.uuid4().hex
        return self

    def compare_with_paper(self) -> pd.DataFrame:
        """The scores of the paper's models M1 to M6, with three learners, on this fit's folds."""
        if not hasattr(self, "_labelled"):
            raise SettingsError("Fit the model first: a stored one has no folds to compare on.")
        return six_models(self._labelled, self.validation_.held_out, self.seed)

    def predict(self, samples: pd.DataFrame) -> NDArray[np.object_]:
        """Each row's likeliest rock; None for a row with none of the variables."""
        rocks = scoring.likeliest(self.predict_proba(samples), self.classes_)
        return np.asarray(rocks.to_numpy(object, na_value=None))

    def predict_proba(self, samples: pd.DataFrame) -> Floats:
        """A row per sample and a column for each of `classes_`; NaN where there is no assay."""
        self._refuse_other_lengths(samples)
        return self.classify(samples)[0]

    def classify(self, samples: pd.DataFrame) -> tuple[Floats, NDArray[np.bool_]]:
        """The probabilities, and whether each row was near enough for its position to be used."""
        order, known = self._known(samples)
        probabilities, near = self._chances(known)
        everywhere = (
            np.full((len(samples), len(self.classes_)), np.nan),
            np.zeros(len(samples), bool),
        )
        everywhere[0][order], everywhere[1][order] = probabilities, near
        return everywhere

    def between_holes(self, samples: pd.DataFrame) -> Callable[[Floats], Floats]:
        """A function from places where nothing was sampled to their probabilities.

        It draws on the logged holes, and on the predicted rock of any others in `samples`.
        """
        check_is_fitted(self)
        if not self.spacing_:
            raise InputError(
                "The model was trained without coordinates, or exported without its data, so it "
                "cannot make blocks."
            )
        known = self._known(samples)[1]
        probabilities, near = self._chances(known)
        if not near.any():
            raise InputError(
                "None of these holes is near those that the model was trained on, so it cannot "
                "make blocks for them. Are they in the same coordinates?"
            )
        new = near & ~known.samples["hole"].isin(self.logged_["hole"].unique()).to_numpy()
        logged = self._nearby()
        shares = pd.DataFrame(probabilities[new], columns=self.classes_)[logged.rock.columns]
        nearby = NeighbourFeatures(
            pd.concat([logged.samples, known.samples[new]]),
            pd.concat([logged.rock, shares]),
            pd.concat([logged.assays, known.logs[new]]),
            self.spacing_,
        )
        trees = self.trees_["blocks"]
        return lambda points: trees.probabilities(
            nearby.of_places(points).to_numpy(), self.classes_
        )

    def namesakes(self, samples: pd.DataFrame) -> list[str]:
        """The holes of `samples` that have the name of a fitted hole, but lie elsewhere."""
        fitted = self.proxies_.samples_.groupby("hole")
        given = samples.reindex(columns=["hole", *XYZ]).dropna()
        return [
            name
            for name, own in given[given["hole"].isin(list(fitted.groups))].groupby("hole")
            if KDTree(fitted.get_group(name)[XYZ]).query(own[XYZ])[0].min()
            > SAME_HOLE * self.spacing_
        ]

    def composite_length(self, depth_unit: str | None, depth_scale: float) -> float | None:
        """`length`, in the depth unit of some new holes."""
        return self.length and self.length / self._depth_factor(depth_unit, depth_scale)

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

    def _prepare(self, samples: pd.DataFrame, y: str | ArrayLike) -> Trainer:
        if self.learner not in LEARNERS:
            raise SettingsError(f"'{self.learner}' is not one of {', '.join(LEARNERS)}.")
        if self.folds < 2:
            raise SettingsError("There must be at least two folds.")
        if self.length is not None and not self.length > 0:
            raise SettingsError(f"The length must be above zero, not {self.length}.")
        ordered = in_hole_order(samples)
        self.target_ = y if isinstance(y, str) else None
        if self.target_ is not None and y not in samples:
            raise InputError(f"The samples have no column called '{self.target_}'.")
        logged = labels(samples[y] if self.target_ else pd.Series(y)).reset_index(drop=True)
        if len(logged) != len(samples):
            raise InputError(f"There are {len(samples):,} samples, but {len(logged):,} labels.")
        others = samples.drop(columns=self.target_ or []).reset_index(drop=True)
        named = self.variables.split(",") if isinstance(self.variables, str) else self.variables
        columns, self.left_out_ = usable_variables(others.assign(**ordered.rows), named, logged)
        rock, holes = as_classes(logged, self.merge or {}), ordered.rows["hole"]
        order = ordered.assayed_in(columns).order
        scored = rock.where(rock.index.isin(order))
        check_classes(logged, scored, holes, self.merge or {}, self.folds)

        self.variables_, self.ranges_ = list(columns), Ranges.of(columns)
        self.units_ = {n: samples.attrs.get(n) for n in ("crs", "length_unit", "depth_scale")}
        self.depth_unit_, self.spacing_ = ordered.depth_unit, 0.0
        table, places = self._table(samples)[1], self._places(samples, ordered)
        self.floors_ = features.log_floors(table[self.variables_])
        labelled = places[scored.notna()]
        labelled = labelled.assign(
            fold=folds_by_group(holes_and_twins(labelled), self.folds, self.seed)
        )
        if (placed := labelled.dropna(subset=XYZ))["fold"].nunique() > 1:
            self.spacing_ = Spacing.of(placed[XYZ].to_numpy(), placed["hole"]).wide
        self.proxies_ = KrigedProxies(self.variables_, self.variograms, self.top_cuts).fit(table)

        bare = (rock.notna() & scored.isna() & places["x"].notna()).to_numpy()
        extra = ordered.order[bare[ordered.order]]
        known = self._described(table).with_bare(places.iloc[extra])
        reduced = self._described(with_fewer(table, self.variables_, self.seed))
        rock = rock.iloc[np.append(order, extra)].reset_index(drop=True)
        return Trainer(known, reduced, rock, self.spacing_, self.learner, self.seed)

    def _table(self, samples: pd.DataFrame) -> tuple[Indices, pd.DataFrame]:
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
        elsewhere = any(ours and theirs and ours != theirs for ours, theirs in stated)
        points[~np.isfinite(points).all(axis=1) | elsewhere] = np.nan
        # Depth is searched beside x and y, so it must be in the unit of the coordinates.
        scale = self.units_["depth_scale"] or 1.0
        scale *= self._depth_factor(ordered.depth_unit, samples.attrs.get("depth_scale") or 1.0)
        table = ordered.rows.assign(**dict(zip(XYZ, points.T, strict=True)))
        table["depth"] = scale * (table["from"] + table["to"]) / 2
        return table

    def _known(self, samples: pd.DataFrame) -> tuple[Indices, SampleFeatures]:
        check_is_fitted(self)
        order, table = self._table(samples)
        moved = table["hole"].isin(self.namesakes(table))
        return order, self._described(
            table.assign(hole=table["hole"].mask(moved, table["hole"] + "\n"))
        )

    def _described(self, table: pd.DataFrame) -> SampleFeatures:
        return SampleFeatures(
            table[[*INTERVAL, *XYZ, "depth"]],
            features.scaled(table[self.variables_], self.floors_),
            features.down_hole(table, self.variables_, self.floors_),
            features.kriged(self.proxies_.transform(table), self.variables_),
        )

    def _nearby(self) -> NeighbourFeatures:
        return NeighbourFeatures(
            self.logged_, indicators(self.logged_["rock"]), self.logged_logs_, self.spacing_
        )

    def _chances(self, known: SampleFeatures) -> tuple[Floats, NDArray[np.bool_]]:
        near = known.placed & bool(self.spacing_)
        if near.any():
            nearest = NearestNeighbour().fit(self.logged_[XYZ], np.zeros(len(self.logged_)))
            found = nearest.predict(known.samples.loc[near, XYZ])
            near[near] = found["mean_distance"] <= REACH * self.spacing_
        probabilities = np.empty((len(near), len(self.classes_)))
        parts: dict[Role, np.ndarray] = {"placed": near, "down-hole": ~near}
        for role, rows in parts.items():
            if rows.any():
                nearby = self._nearby() if role == "placed" else None
                seen = known.features(role, np.flatnonzero(rows), nearby)
                probabilities[rows] = self.trees_[role].probabilities(
                    seen.to_numpy(), self.classes_
                )
        return probabilities, near
