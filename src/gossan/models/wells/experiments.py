"""The papers' experiments, on the user's wells and the model's own folds."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from gossan import parallel
from gossan.models.wells.cross_validation import Study, Trial, Twins
from gossan.models.wells.features.log import Log
from gossan.models.wells.interpretation import log_scores
from gossan.models.wells.method import ENSEMBLE, TITLES, LogMethod

BANDS = {"low": 0.05, "medium": 0.5, "high": 1.0}
"""Wells are sorted into bands by the share of them that is oxidised. These are the upper limits."""

ROWS_FOR_BANDS = 8000


def scores_by(held_out: pd.DataFrame, column: str, costs: pd.DataFrame | None) -> pd.DataFrame:
    """A row of scores for each fold or well."""
    parts = held_out.groupby(column, sort=column == "fold")
    scores = {
        name: {"rows": int(rows["weight"].sum())} | log_scores(rows, costs) for name, rows in parts
    }
    return pd.DataFrame.from_dict(scores, "index").reset_index(names=column)


def comparison(
    study: Study,
    like: LogMethod,
    learners: Sequence[str],
    windows: Sequence[tuple[int, int]],
    costs: pd.DataFrame | None,
) -> pd.DataFrame:
    """A row for each learner, floating window and fold, and for all its folds together."""
    plan = list(product(windows, learners))
    methods = [
        replace(like, learner=name, window=window, thinnest=1, flag_twins=False)
        for window, name in plan
    ]
    results = study.scored(
        "Comparing learners", [Trial(study, method, costed=False) for method in methods]
    )
    return pd.concat(
        by_fold(
            table,
            costs,
            {
                "learner": TITLES[name],
                "above": above,
                "below": below,
                "share_of_rows": share_of_rows_used,
            },
        )
        for ((above, below), name), (table, share_of_rows_used) in zip(plan, results, strict=True)
    )


def ceiling(
    study: Study, method: LogMethod, twins: Twins, costs: pd.DataFrame | None
) -> pd.DataFrame:
    """The scores when every well is replaced by its twin, whose labels are beyond doubt."""
    kept = study.fold > 0
    twin_logs = twins(
        [log for log, is_labelled in zip(study.logs, kept, strict=True) if is_labelled],
        study.layout,
        study.task,
    )
    ideal = replace(
        study, logs=[replace(log, twin=False) for log in twin_logs], fold=study.fold[kept]
    )
    [(table, _)] = ideal.scored(
        "Scoring on twins", [Trial(ideal, replace(method, flag_twins=False))]
    )
    return by_fold(table, costs, {"wells": "Synthetic twins"})


def without_twins(study: Study, method: LogMethod, costs: pd.DataFrame | None) -> pd.DataFrame:
    trial = Trial(study, replace(method, flag_twins=False))
    [(table, _)] = study.scored("Scoring without twins", [trial])
    return by_fold(table, costs, {"wells": "Real, trained without twins"})


def by_fold(
    held_out: pd.DataFrame, costs: pd.DataFrame | None, title: Mapping[str, object]
) -> pd.DataFrame:
    folds = scores_by(held_out, "fold", costs).astype({"fold": "str"})
    table = pd.concat([folds, scores_by(held_out.assign(fold="all"), "fold", costs)])
    return table.assign(**title)[[*title, *table]]


def share_of(log: Log, rock: int) -> float:
    return float(np.mean(log.rock[log.labelled] == rock))


def band_matrix(study: Study, method: LogMethod, oxidised: int) -> pd.DataFrame:
    """The ROZ paper's table 4: wells of one band, or of all, are learnt and each band is scored.

    Odd and even folds take turns. The ensemble would take too long, so its trees stand in for it.
    """
    if method.learner == ENSEMBLE:
        method = replace(method, trees_alone=True, most_rows=ROWS_FOR_BANDS)
    names, limits = list(BANDS), list(BANDS.values())
    wells = [
        (log, fold % 2, names[np.searchsorted(limits, share_of(log, oxidised))])
        for log, fold in zip(study.logs, study.fold, strict=True)
        if fold
    ]
    bands = {log.name: band for log, _, band in wells}

    def score_half(task: tuple[str, int]) -> pd.DataFrame | None:
        trained_on, scored_half = task
        seen = [
            log
            for log, half, band in wells
            if half != scored_half and trained_on in (band, "mixed")
        ]
        if not seen:
            return None
        unseen = [log for log, half, _ in wells if half == scored_half]
        result = Trial(study, method).fit_and_predict(seen, unseen)
        return study.interpretation([result]).held_out().assign(trained=trained_on)

    tables = pd.concat(
        parallel.map_cluster(
            "Crossing the bands", score_half, list(product([*names, "mixed"], (0, 1)))
        )
    )
    parts = dict(iter(tables.groupby(["trained", tables["hole"].map(bands)])))
    return pd.DataFrame(
        {"trained_on": pair[0], "scored_on": pair[1], "wells": parts[pair]["hole"].nunique()}
        | log_scores(parts[pair], None)
        for pair in product([*names, "mixed"], names)
        if pair in parts
    )
