import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist
from scipy.stats import truncnorm

import gossan
from gossan.spatial.mosaic.imputation import LogNormal

PARTS = np.random.default_rng(0).lognormal(size=(20, 5))


@pytest.mark.parametrize("transform", [gossan.alr, gossan.clr, gossan.ilr])
def test_log_ratios_ignore_a_rows_total(transform):
    assert_allclose(transform(10 * PARTS), transform(PARTS), atol=1e-12)


def test_log_ratios_match_their_definitions():
    assert_allclose(gossan.alr([1, 2, 8], denominator=1), np.log([0.5, 4]))
    assert_allclose(gossan.clr([1, 2, 4]), np.log([0.5, 1, 2]), atol=1e-12)
    assert_allclose(pdist(gossan.ilr(PARTS)), pdist(gossan.clr(PARTS)))


def censored(rows=4000):
    """Logs whose first part follows the others, with its lowest fifth below detection."""
    rng = np.random.default_rng(1)
    logs = rng.normal(size=(rows, 1)) * [1.5, 1, -1, 0] + rng.normal(0, 0.2, (rows, 4))
    below = np.zeros(logs.shape, bool)
    limit = np.quantile(logs[:, 0], 0.2)
    below[:, 0] = logs[:, 0] < limit
    return logs, np.where(below, limit, logs), below


@pytest.mark.parametrize("ratios", [True, False])
def test_imputation_stays_below_the_limit_and_beats_simple_replacement(ratios):
    truth, seen, below = censored()
    filled = LogNormal.fit(seen, below, ratios).impute(seen, below)
    assert (filled[below] < seen[below]).all()
    assert_allclose(filled[~below], truth[~below])
    error = np.abs(filled - truth)[below].mean()
    assert error < 0.5 * np.abs(seen + np.log(0.65) - truth)[below].mean()
    assert abs((filled - truth)[below].mean()) < 0.03


def test_imputation_is_the_censored_regression_on_additive_log_ratios():
    _, seen, below = censored()
    filled = LogNormal.fit(seen, below, ratios=True).impute(seen, below)
    # The published form of the algorithm, with the last part as denominator.
    limit, others = seen[:, 0] - seen[:, 3], seen[:, 1:3] - seen[:, [3]]
    design, hidden = np.column_stack([np.ones(len(seen)), others]), below[:, 0]
    ratio, unseen = limit + hidden * np.log(0.65), 0
    for _ in range(60):
        fitted = design @ np.linalg.lstsq(design, ratio)[0]
        spread = np.sqrt((np.sum((ratio - fitted) ** 2) + unseen) / len(ratio))
        tail = truncnorm(-np.inf, (limit - fitted)[hidden] / spread, fitted[hidden], spread)
        ratio[hidden], unseen = tail.mean(), tail.var().sum()
    assert_allclose(filled[:, 0] - filled[:, 3], ratio, atol=0.01)
