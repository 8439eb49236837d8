"""The log classifiers, as Python users see them."""

import uuid
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal, Self, get_args

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from gossan import parallel
from gossan.arrays import Floats, Indices
from gossan.columns.cells import labels
from gossan.columns.labels import hole_codes, natural_order, spelling_key
from gossan.columns.roles import METRES_PER_UNIT, key
from gossan.errors import InputError
from gossan.models.chooser import variable_names
from gossan.models.classifier import Classifier
from gossan.models.labels import GivenLabels, as_classes, check_classes, spelt_as
from gossan.models.validation import folds_by_group
from gossan.models.wells.copies import groups_of
from gossan.models.wells.cross_validation import Study, Trial, Twins
from gossan.models.wells.experiments import share_of
from gossan.models.wells.features.layout import Layout
from gossan.models.wells.features.log import Log
from gossan.models.wells.features.matching import check_levels, matched
from gossan.models.wells.inputs import as_wells, labelled_wells, labels_by_row
from gossan.models.wells.interpretation import Interpretation, log_scores
from gossan.models.wells.method import ENSEMBLE, TITLES, LogMethod, RedoxClasses, Task
from gossan.models.wells.scope import within
from gossan.models.wells.variables import usable_columns
from gossan.spatial.requirements import (
    NOT_NEGATIVE,
    SEED,
    TRUE_OR_FALSE,
    instance_of,
    number_between,
    one_of,
    whole_number,
)
from gossan.spatial.wells.database import Wells

Position = Literal["both", "coordinates", "neighbours", "none"]

ROZ_CODES = {"permeable": "1", "oxidised": "8", "impermeable": "2"}

MOST_WINDOW = 1000
"""In steps, above or below."""


class LogClassifier(Classifier):
    """Learn lithology from well logs. Fitting scores the model on unseen wells too.

    It takes what `read_wells` gives, or a frame of well, depth and curves, and answers for each row
    that was read, in its order. A row with no curve, or outside `horizon` or `depths`, has no
    answer. Thin beds and costs can make `predict` differ from the likeliest of `predict_proba`.

    Parameters
    ----------
    variables
        Curves and stratigraphic columns. By default, all that do not restate the target.
    learner
        "ensemble", "lstm", or a single learner of `RockClassifier`, such as "xgboost".
    window
        Steps above and below, for the papers' floating window in place of multiscale features.
    position
        Which are features: "coordinates", the rock of "neighbours", "both" or "none".
    thickness
        The thinnest bed to predict, in the wells' depth unit. By default, the fifth percentile of
        the logged beds.
    costs
        What each mistake costs: a row for each true class and a column for each predicted one.
    merge
        Codes, and the classes that they count as. A code merged into "" is no label.
    horizon
        Columns and their labels. Only the rows with those labels are used.
    depths
        A top and a bottom, in the wells' depth unit. Only the rows between them are used.
    folds
        How many folds of whole wells the model is scored on.
    seed
        For the folds and the learner.

    Attributes
    ----------
    classes_
        The labels as they were given, sorted. `predict_proba` has a column for each.
    class_names_
        The classes as text, in the order that reports list them.
    metrics_, held_out_
        The scores on unseen wells, beside plain XGBoost's, and the predictions behind them.
    variables_, left_out_
        The columns used, and why each other was not.
    interpretation_
        Each labelled well as predicted by the folds without it, and the others by the model.

    Examples
    --------
    >>> import gossan
    >>> logs = gossan.roll_front(6, 20).logs
    >>> is_clay = logs["roz"] == "2"
    >>> model = gossan.LogClassifier(learner="logistic", folds=2).fit(logs, is_clay)
    >>> model.predict(logs).dtype
    dtype('bool')
    >>> model.metrics_["accuracy"] > 0.8
    True
    """

    def __init__(
        self,
        variables: Sequence[str] | None = None,
        *,
        learner: str = ENSEMBLE,
        window: Sequence[int] | None = None,
        position: Position = "both",
        thickness: float | None = None,
        costs: pd.DataFrame | None = None,
        merge: Mapping[Any, Any] | None = None,
        horizon: Mapping[str, str] | None = None,
        depths: Sequence[float] | None = None,
        folds: int = 5,
        seed: int = 0,
    ) -> None:
        self.variables = variables
        self.learner = learner
        self.window = window
        self.position = position
        self.thickness = thickness
        self.costs = costs
        self.merge = merge
        self.horizon = horizon
        self.depths = depths
        self.folds = folds
        self.seed = seed

    def fit(
        self,
        wells: Wells | pd.DataFrame,
        y: str | ArrayLike,
        twins: Twins | None = None,
        flagged: bool = True,
    ) -> Self:
        """`y` is the name of the column of labels, or a label for each row that was read.

        `twins`, such as `gossan.twins_of`, adds synthetic wells to every training set. If
        `flagged`, the learner is told which they are.
        """
        self._check_settings()
        TRUE_OR_FALSE.check(flagged=flagged)
        wells, self.target_, logged = labelled_wells(wells, y)
        self.study_ = study = self._make_study(wells)
        self.given_labels_ = GivenLabels.of(self.class_names_, logged, self.merge or {})

        trial = Trial(study, self._method(flag_twins=bool(twins and flagged)), twins)
        # Fold 0 holds no labelled well out, so it gives the final model.
        model_tasks = [(trial, fold) for fold in (0, *study.folds)]
        baseline_tasks = [(study.baseline, fold) for fold in study.folds]
        results = parallel.map_cluster(
            "Training, and scoring on unseen wells",
            lambda task: task[0].on_fold(task[1]),
            model_tasks + baseline_tasks,
        )
        model_results, baseline_results = results[: len(model_tasks)], results[len(model_tasks) :]
        self.interpreter_ = model_results[0][0]
        self.interpretation_ = study.interpretation(model_results)
        baseline = study.interpretation(baseline_results)
        self.held_out_ = study.held_out(self.interpretation_, baseline)
        self.metrics_ = _scores_beside_baseline(self.held_out_, self.costs_)
        self.fit_id_ = uuid.uuid4().hex
        return self

    def interpret(self, wells: Wells | pd.DataFrame) -> Interpretation:
        """Probabilities and beds. The findings of its `wells` say how their curves were matched."""
        check_is_fitted(self)
        wells = as_wells(wells, self.target_, self.depth_unit_)
        scale = METRES_PER_UNIT[self.depth_unit_ or "m"] / wells.metres
        depths = None if self.depths is None else np.multiply(self.depths, scale)
        wells = within(wells, self.horizon or {}, depths)
        truth = self._logged_classes(wells)
        matched_wells = matched(wells, self.layout_)
        matched_wells.findings.extend(wells.findings)
        logs = self.layout_.logs(matched_wells, np.full(len(matched_wells.rows), -1))
        neighbours = self.interpreter_.feature_builder.neighbours
        logs = [replace(log, group=neighbours.group_of(log)) for log in logs]
        self._note_unplaced(logs, matched_wells)
        predicted = parallel.map_cluster(
            "Interpreting", lambda log: (log, *self.interpreter_.interpret(log)), logs
        )
        interpretation = Interpretation.of(matched_wells, self.class_names_, truth, predicted)
        return replace(interpretation, seen=[log.name for log in logs if log.group])

    def _predict_names(self, X: Wells | pd.DataFrame) -> pd.Series:
        return self.interpret(X).predictions(self.layout_)["prediction"]

    def _predict_probabilities(self, X: Wells | pd.DataFrame) -> Floats:
        table = self.interpret(X).predictions(self.layout_)
        return np.asarray(table[[f"p_{name}" for name in self.class_names_]])

    def _labels_of(self, X: Wells | pd.DataFrame, y: str | ArrayLike) -> pd.Series:
        return labels_by_row(X, y)

    def _check_settings(self) -> None:
        one_of(TITLES).check(learner=self.learner)
        one_of(get_args(Position)).check(position=self.position)
        whole_number(0, MOST_WINDOW).listed(2, 2).or_none.check(window=self.window)
        NOT_NEGATIVE.or_none.check(thickness=self.thickness)
        number_between(-np.inf, np.inf).listed(2, 2).or_none.check(depths=self.depths)
        instance_of(pd.DataFrame).or_none.check(costs=self.costs)
        instance_of(Mapping).or_none.check(merge=self.merge, horizon=self.horizon)
        whole_number(2).check(folds=self.folds)
        SEED.check(seed=self.seed)

    def _logged_classes(self, wells: Wells) -> pd.Series:
        """Each row's class by the target's column; all blank if the wells have no such column."""
        columns = [name for name in wells.columns if key(name) == key(self.target_)]
        logged = wells.rows[columns[0]] if columns else pd.Series(None, wells.rows.index, "str")
        return spelt_as(as_classes(logged, self.merge or {}), self.class_names_)

    def _order_classes(self, found: list[str]) -> list[str]:
        return found

    def _share_to_balance(self, log: Log) -> float | None:
        """A figure whose high and low wells are shared evenly among the folds, if there is one."""
        return None

    def _make_study(self, wells: Wells) -> Study:
        """Choose the variables and classes, and deal the wells into folds."""
        wells = within(wells, self.horizon or {}, self.depths)
        self.depth_unit_ = wells.depth_unit
        logged = wells.rows[self.target_]
        truth = as_classes(logged, self.merge or {})
        check_classes(logged, truth, wells.rows["hole"], self.merge or {}, self.folds)
        named = variable_names(self.variables)
        self.variables_, self.left_out_ = usable_columns(wells, named, self.target_, truth)
        self.layout_ = layout = Layout.of(wells, self.variables_)
        check_levels(wells, layout)
        measured = wells.rows[[curve.name for curve in layout.curves]].notna().any(axis=1)
        self.class_names_ = self._order_classes(natural_order(truth[measured].dropna().unique()))
        self.costs_ = None if self.costs is None else _aligned_costs(self.costs, self.class_names_)

        logs = layout.logs(wells, hole_codes(truth, pd.Index(self.class_names_))[0])
        logs = [replace(log, group=group) for log, group in zip(logs, groups_of(logs), strict=True)]
        fold = self._deal_folds(logs)
        costs = (
            1 - np.eye(len(self.class_names_)) if self.costs_ is None else self.costs_.to_numpy()
        )
        task = Task(self.class_names_, costs, layout.units, layout.step, self.seed)
        return Study(wells, truth, layout, task, logs, fold)

    def _deal_folds(self, logs: list[Log]) -> Indices:
        """Each log's fold, from 1. A log with no label has fold 0."""
        labelled = np.flatnonzero([len(log.labelled) for log in logs])
        groups = pd.Series([logs[index].group for index in labelled])
        if groups.nunique() < self.folds:
            raise InputError(
                f"Only {groups.nunique()} different wells have both curves and labels, which is "
                f"too few for {self.folds} folds. Copies of a well count as one."
            )
        shares: Any = [self._share_to_balance(logs[index]) for index in labelled]
        fold = np.zeros(len(logs), int)
        fold[labelled] = folds_by_group(
            groups, self.folds, self.seed, None if None in shares else shares
        )
        return fold

    def _method(self, flag_twins: bool) -> LogMethod:
        thinnest = None
        if self.thickness is not None:
            steps_per_unit = METRES_PER_UNIT[self.depth_unit_ or "m"] / self.layout_.step
            thinnest = int(np.ceil(self.thickness * steps_per_unit - 1e-3))
        return LogMethod(
            self.learner,
            None if self.window is None else (self.window[0], self.window[1]),
            coordinates=self.position in ("both", "coordinates"),
            neighbours=self.position in ("both", "neighbours"),
            thinnest=thinnest,
            flag_twins=flag_twins,
        )

    def _note_unplaced(self, logs: Sequence[Log], wells: Wells) -> None:
        neighbours = self.interpreter_.feature_builder.neighbours
        if self.position != "none" and neighbours.spacing > 0:
            unplaced = pd.DataFrame(
                {"hole": [log.name for log in logs if not neighbours.reaches(log)]}
            )
            reason = (
                "It has no position and elevation near the training wells, so only its own logs "
                "were used."
            )
            wells.findings.add("position", reason, "kept", "warning", unplaced)


class RozClassifier(LogClassifier):
    """Learn permeable, impermeable and oxidised rock from well logs.

    It is a `LogClassifier` whose folds share the oxidised wells evenly. The labels are 1, 2 and 8,
    or those three words.

    Parameters
    ----------
    merge
        Other codes, and which of the three each counts as: `{"ox": "oxidised"}`.
    variables, learner, window, position, thickness, costs, horizon, depths, folds, seed
        As for `LogClassifier`.

    Attributes
    ----------
    codes_
        The class name of each of the three that the wells have.
    classes_, class_names_, metrics_, held_out_, variables_, left_out_, interpretation_
        As for `LogClassifier`.

    Examples
    --------
    >>> import gossan
    >>> wells = gossan.read_wells(gossan.roll_front(6, 20).logs)
    >>> model = gossan.RozClassifier(learner="logistic", folds=2).fit(wells, "roz")
    >>> model.codes_
    {'permeable': '1', 'oxidised': '8', 'impermeable': '2'}
    """

    @property
    def codes_(self) -> dict[str, str]:
        return _roz_codes(self.class_names_)

    def _order_classes(self, found: list[str]) -> list[str]:
        codes = _roz_codes(found)
        if others := [name for name in found if name not in codes.values()]:
            raise InputError(
                f"The target has {', '.join(others[:8])}, but oxidation zones have the classes 1 "
                "(permeable), 2 (impermeable) and 8 (oxidised). Say what each code is with "
                f"--merge, as in --merge {others[0]}=permeable."
            )
        if "oxidised" not in codes:
            raise InputError("No row is labelled 8 or oxidised, so there is no such zone to learn.")
        return list(codes.values())

    def _share_to_balance(self, log: Log) -> float:
        return share_of(log, self.class_names_.index(self.codes_["oxidised"]))

    def _method(self, flag_twins: bool) -> LogMethod:
        method, codes = super()._method(flag_twins), self.codes_
        if "permeable" not in codes:
            return method
        numbers = (self.class_names_.index(codes[name]) for name in ("permeable", "oxidised"))
        return replace(method, redox=RedoxClasses(*numbers))


def _roz_codes(names: Sequence[str]) -> dict[str, str]:
    by_spelling = {spelling_key(name).replace("iz", "is").lstrip("0"): name for name in names}
    found = {
        word: by_spelling.get(code) or by_spelling.get(word) for word, code in ROZ_CODES.items()
    }
    return {word: label for word, label in found.items() if label}


def _scores_beside_baseline(held_out: pd.DataFrame, costs: pd.DataFrame | None) -> dict[str, float]:
    baseline = log_scores(held_out, costs, "baseline")
    return log_scores(held_out, costs) | {
        f"plain_xgboost_{name}": baseline[name]
        for name in ("accuracy", "weighted_f1", "macro_f1", "penalty")
        if name in baseline
    }


def _aligned_costs(costs: pd.DataFrame, classes: Sequence[str]) -> pd.DataFrame:
    """The costs among `classes`, in their order."""
    costs = costs.set_axis(spelt_as(labels(pd.Series(costs.index)), classes).tolist(), axis=0)
    costs = costs.set_axis(spelt_as(labels(pd.Series(costs.columns)), classes).tolist(), axis=1)
    if lacking := [name for name in classes if name not in costs.index or name not in costs]:
        raise InputError(f"The costs need a row and a column for {', '.join(lacking)}.")
    costs = costs.loc[list(classes), list(classes)].astype(float)
    is_complete = costs.shape == (len(classes),) * 2 and np.isfinite(costs).all(axis=None)
    if not is_complete or not costs.ge(np.diag(costs), axis=0).all(axis=None):
        raise InputError(
            "The costs must name each class once, have no blank, and charge no mistake less than "
            "the right answer. If they are scores, change their sign."
        )
    return costs
