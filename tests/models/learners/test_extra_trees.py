import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.ensemble import ExtraTreesClassifier

from gossan.models.learners import extra_trees, forest


def grown(values, rock, weights=None, **settings):
    weights = np.ones(len(rock)) if weights is None else weights
    return forest.read(extra_trees.grow(values, rock.astype(int), weights, 0, **settings))


def noisy_ring(count, seed):
    """Values, labels, and each label's true chance of being 1."""
    random = np.random.default_rng(seed)
    values = random.normal(size=(count, 6)).astype(np.float32)
    chance = 1 / (1 + np.exp(4 * (np.hypot(values[:, 0], values[:, 1]) - 1)))
    return values, random.random(count) < chance, chance


def test_they_come_as_near_the_true_chances_as_scikit_learns():
    (values, rock, _), (new, _, chance) = noisy_ring(2000, 0), noisy_ring(2000, 1)
    reference = ExtraTreesClassifier(min_samples_leaf=2, random_state=0).fit(values, rock)
    ours, theirs = (
        np.abs(predict(new)[:, 1] - chance).mean()
        for predict in (grown(values, rock), reference.predict_proba)
    )
    assert ours < 1.1 * theirs


def test_a_skewed_scale_changes_nothing():
    values, rock, _ = noisy_ring(200, 0)
    skewed = np.exp(3 * values)
    assert_array_equal(grown(values, rock)(values), grown(skewed, rock)(skewed))


def test_a_blank_is_neither_high_nor_low():
    values = np.float32([1, 2, np.nan]).repeat(30)[:, None]
    values = np.hstack([values, np.full_like(values, np.nan)])
    predict = grown(values, np.arange(3).repeat(30))
    new = np.float32([[-50, 0], [50, 0], [np.nan, 0]])
    assert_allclose(predict(new), np.eye(3), atol=0.1)


@pytest.mark.parametrize("most_of_a_class", [100, 5000])
def test_with_nothing_to_split_on_they_give_the_weighted_shares(most_of_a_class):
    rock, values = np.repeat([0, 1], [900, 100]), np.ones((1000, 2), np.float32)
    predict = grown(values, rock, np.where(rock, 3.0, 1.0), most_of_a_class=most_of_a_class)
    assert_allclose(predict(values[:1]), [[0.75, 0.25]], atol=0.01)


def test_two_rows_are_enough():
    values = np.float32([[0], [1]])
    assert grown(values, np.arange(2), leaf_size=1)(values).argmax(axis=1).tolist() == [0, 1]
