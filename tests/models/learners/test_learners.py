import pickle
from dataclasses import replace
from typing import get_args

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.ensemble import AdaBoostClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier

from gossan.models.learners import classical, forest
from gossan.models.learners.table import ALL_LEARNERS, LEARNERS
from gossan.models.learners.trained import Trained
from gossan.workflows.versions.settings import Learner


def blobs(count, classes, seed):
    random = np.random.default_rng(seed)
    rock = random.integers(classes, size=count)
    values = random.normal(size=(count, 4)) + 3.5 * np.eye(4)[rock]
    return values.astype(np.float32), rock


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("learner", ALL_LEARNERS)
def test_every_learner_separates_blobs_on_any_scale_and_with_blanks(learner, classes):
    (values, rock), (new, truth) = blobs(600, classes, 0), blobs(300, classes, 1)
    values[::9, 3] = new[::5, 3] = np.nan
    scale, names = np.float32([1e4, 1, 1e-3, 1]), np.array([*"abc"])
    trained = Trained.fit(learner, values * scale, pd.Series(names[rock]), 0)
    probabilities = trained.probabilities(new * scale, [*names, "unseen"])
    assert (probabilities.argmax(axis=1) == truth).mean() > 0.95
    assert_allclose(probabilities.sum(axis=1), 1)
    assert all(array.dtype != object for array in trained.arrays.values())
    copy = pickle.loads(pickle.dumps(trained))
    assert_array_equal(copy.probabilities(new * scale, [*names, "unseen"]), probabilities)


@pytest.mark.parametrize("classes", [2, 3])
def test_arrays_give_scikit_learns_answers(classes):
    (values, rock), new, same = blobs(400, classes, 0), blobs(99, classes, 1)[0] / 3, np.ones(400)
    from_arrays = classical.read_layers(classical.grow_logistic(values, rock, same, 0))(new)
    assert_allclose(
        from_arrays, LogisticRegression().fit(values, rock).predict_proba(new), atol=1e-3
    )
    from_arrays = classical.read_bayes(classical.grow_bayes(values, rock, same, 0))(new)
    assert_allclose(from_arrays, GaussianNB().fit(values, rock).predict_proba(new), atol=0.01)
    tree = DecisionTreeClassifier(max_depth=4, max_features="sqrt")
    reference = AdaBoostClassifier(tree, n_estimators=60, learning_rate=0.5, random_state=0)
    from_arrays = forest.read(forest.grow_adaboost(values, rock, same, 0))(new).argmax(axis=1)
    assert (from_arrays == reference.fit(values, rock).predict(new)).all()


def test_a_slow_learner_subsamples_and_keeps_a_rare_class():
    values, rock = blobs(60_000, 2, 0)
    names = pd.Series(np.array([*"ab"])[rock]).mask(np.arange(60_000) == 7, "rare")
    trained = Trained.fit("knn", values, names, 0)
    assert len(trained.arrays["rows"]) == pytest.approx(LEARNERS["knn"].most_rows, rel=0.05)
    assert set(trained.arrays["rock"]) == {0, 1, 2}


def test_the_settings_offer_the_tables_learners():
    assert get_args(Learner) == tuple(LEARNERS)


def test_favour_finds_more_of_a_rare_class_and_leaves_common_ones_alone():
    def overlapping(count, seed):
        random = np.random.default_rng(seed)
        rock = random.choice(3, count, p=[0.66, 0.33, 0.01])
        values = random.normal(size=(count, 3)) + 1.5 * np.eye(3)[rock]
        return values.astype(np.float32), np.array([*"abc"])[rock]

    (values, rock), (new, truth) = overlapping(10_000, 0), overlapping(50_000, 1)
    plain = Trained.fit("logistic", values, pd.Series(rock), 0)
    before, after = (
        f1_score(truth, np.array([*"abc"])[found.argmax(axis=1)], average=None)
        for found in (
            one.probabilities(new, [*"abc"]) for one in (plain, replace(plain, favour=0.1))
        )
    )
    assert after[2] > before[2] + 0.05
    assert_allclose(after[:2], before[:2], atol=0.005)
