"""The log classifiers, as Python users see them."""

import uuid
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal, Self, get_args

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from gossan import parallel
from gossan.arrays import Floats
from gossan.columns.labels import hole_codes, natural_order, spelling_key
from gossan.columns.roles import METRES_PER_UNIT, key
from gossan.errors import InputError
from gossan.models.labels import as_classes, check_classes
from gossan.models.validation import folds_by_group
from gossan.models.wells.copies import groups_of
from gossan.models.wells.cross_validation import Study, Trial, Twins
from gossan.models.wells.experiments import share_of
from gossan.models.wells.features.layout import Layout
from gossan.models.wells.features.log import Log
from gossan.models.wells.features.matching import check_levels, matched
from gossan.models.wells.interpretation import Interpretation, log_scores
from gossan.models.wells.method import ENSEMBLE, TITLES, LogMethod, Task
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


class LogClassifier(BaseEstimator):  # type: ignore[misc]
    """Learn lithology from well logs. Fitting scores the model on unseen wells too.

    It takes what `read_wells` gives, and answers for each row that was read, in its order.

    Parameters
    ----------
    variables
        Curves and stratigraphic columns. By default, all that do not restate the target.
    learner
        "ensemble", "lstm", or a learner of the table, such as "xgboost".
    window
        Steps above and below, for the papers' floating window in place of multiscale features.
    position
        Whether coordinates, the nearest training wells' rock, both or neither are features.
    thickness
        The thinnest bed to predict. By default, what one logged bed in twenty is thinner than.
    costs
        What each mistake costs: a row for each true class and a column for each predicted one.
    merge
        Codes, and the classes that they count as. A code merged into "" is no label.
    horizon, depths
        Only rows with these labels in these columns, and between these two depths, are used.

    Attributes
    ----------
    classes_, variables_, left_out_
        The classes, the columns used, and why each other was not.
    held_out_, metrics_
        The held-out table, beside plain XGBoost's predictions, and its scores.
    interpretation_
        Each labelled well as the folds without it saw it, and the others as the model does.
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
        merge: Mapping[str, str] | None = None,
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

    def fit(self, wells: Wells, y: str, twins: Twins | None = None, flagged: bool = True) -> Self:
        """`y` names the column of labels. `twins`, such as `gossan.twins_of`, adds synthetic wells
        to every training set; if `flagged`, the learner is told which they are."""
        self._check_settings()
        TRUE_OR_FALSE.check(flagged=flagged)
        self.study_ = study = self._study(wells, y)
        own, plain = Trial(study, self._method(bool(twins and flagged)), twins), study.baseline
        tasks = [(own, 0), *((trial, fold) for trial in (own, plain) for fold in study.folds)]
        done = parallel.map_cluster(
            "Training, and scoring on unseen wells", lambda t: t[0].on_fold(t[1]), tasks
        )
        ours = len(study.folds) + 1
        self.interpreter_, self.interpretation_ = done[0][0], study.interpretation(done[:ours])
        self.held_out_ = study.held_out(self.interpretation_, study.interpretation(done[ours:]))
        baseline = log_scores(self.held_out_, self.costs_, "baseline")
        self.metrics_ = log_scores(self.held_out_, self.costs_) | {
            f"plain_xgboost_{name}": baseline[name]
            for name in ("accuracy", "weighted_f1", "macro_f1", "penalty")
            if name in baseline
        }
        self.fit_id_ = uuid.uuid4().hex
        return self

    def interpret(self, wells: Wells) -> Interpretation:
        """Probabilities and beds. The findings of its `wells` say how their curves were matched."""
        check_is_fitted(self)
        scale = METRES_PER_UNIT[self.depth_unit_ or "m"] / _checked(wells).metres
        wells = within(wells, self.horizon or {}, self.depths and np.multiply(self.depths, scale))
        logged = [name for name in wells.columns if key(name) == key(self.target_)]
        truth = self._classes(
            wells.rows[logged[0]] if logged else pd.Series(None, wells.rows.index, "str")
        )
        spelt = {spelling_key(name): name for name in self.classes_}
        truth = truth.map(
            {n: spelt.get(spelling_key(n), n) for n in truth.dropna().unique()}
        ).astype("str")
        own = matched(wells, self.layout_)
        own.findings.extend(wells.findings)
        logs = self.layout_.logs(own, np.full(len(own.rows), -1))
        neighbours = self.interpreter_.describer.neighbours
        logs = [replace(log, group=neighbours.group_of(log)) for log in logs]
        self._note_unplaced(logs, own)
        said = parallel.map_cluster(
            "Interpreting", lambda log: (log, *self.interpreter_.interpret(log)), logs
        )
        seen = [log.name for log in logs if log.group]
        return replace(Interpretation.of(own, self.classes_, truth, said), seen=seen)

    def predict(self, wells: Wells) -> NDArray[np.object_]:
        """Each row's class; None for a row with no curve, or outside the horizon or depths."""
        said = self.interpret(wells).predictions(self.layout_)["prediction"]
        return np.asarray(said.to_numpy(object, na_value=None))

    def predict_proba(self, wells: Wells) -> Floats:
        """A column for each of `classes_`. Beds and costs can make `predict` choose another."""
        table = self.interpret(wells).predictions(self.layout_)
        return np.asarray(table[[f"p_{name}" for name in self.classes_]])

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

    def _classes(self, logged: pd.Series) -> pd.Series:
        return as_classes(logged, self.merge or {})

    def _ordered(self, found: list[str]) -> list[str]:
        return found

    def _balancing(self, log: Log) -> float | None:
        return None

    def _study(self, wells: Wells, y: str) -> Study:
        wells = within(_checked(wells), self.horizon or {}, self.depths)
        self.target_, self.depth_unit_ = wells.column(y), wells.depth_unit
        logged = wells.rows[self.target_]
        truth = self._classes(logged)
        check_classes(logged, truth, wells.rows["hole"], self.merge or {}, self.folds)
        named = self.variables.split(",") if isinstance(self.variables, str) else self.variables
        self.variables_, self.left_out_ = usable_columns(wells, named, self.target_, truth)
        self.layout_ = layout = Layout.of(wells, self.variables_)
        check_levels(wells, layout)
        measured = wells.rows[[curve.name for curve in layout.curves]].notna().any(axis=1)
        self.classes_ = self._ordered(natural_order(truth[measured].dropna().unique()))
        self.costs_ = None if self.costs is None else _aligned(self.costs, self.classes_)

        logs = layout.logs(wells, hole_codes(truth, pd.Index(self.classes_))[0])
        logs = [replace(log, group=g) for log, g in zip(logs, groups_of(logs), strict=True)]
        labelled = np.flatnonzero([len(log.labelled) for log in logs])
        groups = pd.Series([logs[at].group for at in labelled])
        if groups.nunique() < self.folds:
            raise InputError(
                f"Only {groups.nunique()} different wells have both curves and labels, which is "
                f"too few for {self.folds} folds. Copies of a well count as one."
            )
        levels: Any = [self._balancing(logs[at]) for at in labelled]
        fold = np.zeros(len(logs), int)
        fold[labelled] = folds_by_group(
            groups, self.folds, self.seed, None if None in levels else levels
        )
        costs = 1 - np.eye(len(self.classes_)) if self.costs_ is None else self.costs_.to_numpy()
        task = Task(self.classes_, costs, layout.units, layout.step, self.seed)
        return Study(wells, truth, layout, task, logs, fold)

    def _method(self, flag_twins: bool) -> LogMethod:
        steps = METRES_PER_UNIT[self.depth_unit_ or "m"] / self.layout_.step
        return LogMethod(
            self.learner,
            (self.window[0], self.window[1]) if self.window else None,
            coordinates=self.position in ("both", "coordinates"),
            neighbours=self.position in ("both", "neighbours"),
            thinnest=None
            if self.thickness is None
            else int(np.ceil(self.thickness * steps - 1e-3)),
            flag_twins=flag_twins,
        )

    def _note_unplaced(self, logs: Sequence[Log], wells: Wells) -> None:
        neighbours = self.interpreter_.describer.neighbours
        if self.position != "none" and neighbours.spacing > 0:
            apart = pd.DataFrame(
                {"hole": [log.name for log in logs if not neighbours.reaches(log)]}
            )
            reason = (
                "It has no position and elevation near the training wells, so only its own logs "
                "were used."
            )
            wells.findings.add("position", reason, "kept", "warning", apart)


class RozClassifier(LogClassifier):
    """Learn permeable, impermeable and oxidised rock, in folds that share the oxidised wells
    fairly.

    The labels are 1, 2 and 8, or those words. For other codes, use `merge`.

    Attributes
    ----------
    codes_
        The label of each of the three that the wells have.
    """

    @property
    def codes_(self) -> dict[str, str]:
        return _roz_codes(self.classes_)

    def _ordered(self, found: list[str]) -> list[str]:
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

    def _balancing(self, log: Log) -> float:
        return share_of(log, self.classes_.index(self.codes_["oxidised"]))


def _roz_codes(labels: Sequence[str]) -> dict[str, str]:
    spelt = {spelling_key(name).replace("iz", "is").lstrip("0"): name for name in labels}
    found = {word: spelt.get(code) or spelt.get(word) for word, code in ROZ_CODES.items()}
    return {word: label for word, label in found.items() if label}


def _checked(wells: object) -> Wells:
    if not isinstance(wells, Wells):
        raise InputError("Give the wells as gossan.read_wells returns them. It takes frames too.")
    return wells


def _aligned(costs: pd.DataFrame, classes: Sequence[str]) -> pd.DataFrame:
    """The costs among `classes`, in their order."""
    spelt = {spelling_key(name): name for name in classes}
    costs = costs.rename(index=str, columns=str)
    costs = costs.rename(
        index=lambda n: spelt.get(spelling_key(n), n),
        columns=lambda n: spelt.get(spelling_key(n), n),
    )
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
