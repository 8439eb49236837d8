import numpy as np
import pytest

import gossan
from gossan.models.wells import interpreter
from gossan.models.wells.cross_validation import Trial
from gossan.models.wells.interpretation import log_scores
from gossan.models.wells.method import LogMethod


def test_leaning_to_rare_rocks_finds_more_of_them_in_new_wells(monkeypatch):
    wells = gossan.read_wells(gossan.roll_front(16, 30).logs.drop(columns="roz"))
    study = gossan.LogClassifier(learner="bayes", folds=2).fit(wells, "lithology").study_

    def scores():
        [(held_out, _)] = study.scored("", [Trial(study, LogMethod(trees_alone=True))])
        return log_scores(held_out, None)

    leaning = scores()
    monkeypatch.setattr(interpreter, "FOR_RARE_ROCKS", [(0.0, 0.0)])
    plain = scores()
    assert leaning["macro_f1"] > plain["macro_f1"] + 0.01
    assert leaning["weighted_f1"] > plain["weighted_f1"] - 0.005


@pytest.mark.parametrize(("wells", "least", "most"), [(2, 0.55, 0.65), (200, 0.85, 0.9)])
def test_a_few_wells_move_the_blend_less_than_many(wells, least, most):
    truth = np.arange(100) % 2
    right = np.eye(2)[truth]
    network_weight, _ = interpreter._best_blend(truth, 1 - right, right, wells)
    assert least < network_weight < most
