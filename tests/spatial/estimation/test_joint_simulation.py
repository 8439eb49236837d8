"""Correlated variables, on made-up ground whose statistics are known in closed form."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from gossan import Search, Simulation, Structure, Variogram
from gossan.spatial.estimation.simulation import fit_together

CORRELATION = 0.8
ZINC = Variogram(0.1, [Structure("spherical", 0.9, 60)])
LEAD = Variogram(0.136, [Structure("spherical", 0.576, 60), Structure("spherical", 0.288, 20)])
"""0.64 of zinc's model, and 0.36 of one with a nugget of 0.2 and a range of 20."""
REST = Variogram(0.2, [Structure("spherical", 0.8, 20)])


def field(points, model, rng):
    distances = cdist(points, points).ravel()
    gamma = model(np.column_stack([distances, 0 * distances])).reshape(len(points), -1)
    return np.linalg.cholesky(1 - gamma) @ rng.normal(size=len(points))


@pytest.fixture(scope="module")
def ground():
    rng = np.random.default_rng(3)
    points = rng.uniform(0, 1500, (1200, 2)) + np.array([500_000, 7_000_000])
    zinc = field(points, ZINC, rng)
    return points, zinc, CORRELATION * zinc + 0.6 * field(points, REST, rng)


def together(points, variables, models, count=12):
    simulations = [
        Simulation(model, Search(max_samples=12), count, seed) for seed, model in enumerate(models)
    ]
    weights = np.ones(len(points))
    fit_together(simulations, [(points, values, None, weights) for values in variables])
    return simulations


def correlation(first, second):
    return np.corrcoef(first.ravel(), second.ravel())[0, 1]


@pytest.fixture(scope="module")
def pair(ground):
    points, zinc, lead = ground
    return together(points, [zinc, lead], [ZINC, LEAD])


@pytest.fixture(scope="module")
def targets(ground):
    return ground[0].min(axis=0) + np.random.default_rng(0).uniform(0, 1500, (2000, 2))


def test_points_have_the_correlation_and_a_sum_has_its_spread(pair, targets):
    zinc, lead = (simulation.simulate(targets) for simulation in pair)
    assert correlation(zinc, lead) == pytest.approx(CORRELATION, abs=0.03)
    assert (zinc + lead).var() == pytest.approx(2 + 2 * CORRELATION, rel=0.1)


def test_blocks_have_the_correlation_that_averaging_gives(pair, targets):
    inside = np.random.default_rng(0).uniform(0, 30, (2, 50_000, 2))
    zinc_variance, lead_variance = (
        1 - model(inside[0] - inside[1]).mean() for model in (ZINC, LEAD)
    )
    truth = CORRELATION * np.sqrt(zinc_variance / lead_variance)
    zinc, lead = (simulation.simulate(targets[:600], block=(30, 30)) for simulation in pair)
    assert truth > 0.9
    assert correlation(zinc, lead) == pytest.approx(truth, abs=0.03)


def test_each_variable_keeps_its_samples_histogram_and_variogram(ground, pair, targets):
    points, *variables = ground
    for simulation, values, model in zip(pair, variables, (ZINC, LEAD), strict=True):
        assert np.allclose(simulation.simulate(points), values[:, None], atol=1e-6)
        here, shares = simulation.simulate(targets), [0.1, 0.5, 0.9]
        assert np.quantile(here, shares) == pytest.approx(np.quantile(values, shares), abs=0.1)
        for lag in (2, 15, 40):
            there = simulation.simulate(targets + np.array([lag, 0]))
            gamma = ((here - there) ** 2).mean() / 2 / values.var()
            assert gamma == pytest.approx(model([(lag, 0)])[0], rel=0.08)


def test_a_variable_follows_the_samples_of_another_where_it_has_none(ground):
    points, zinc, lead = ground
    has_lead = points[:, 0] < np.median(points[:, 0])
    simulation, _ = together(points, [np.where(has_lead, lead, np.nan), zinc], [LEAD, ZINC])
    simulated = simulation.simulate(points[~has_lead])
    assert correlation(simulated.mean(axis=1), lead[~has_lead]) > 0.7


def test_opposed_and_repeated_variables_keep_their_correlations(ground, targets):
    points, zinc, lead = ground
    simulations = together(points, [zinc, 2 * zinc, -lead], [ZINC, ZINC, LEAD], count=4)
    first, doubled, opposed = (simulation.simulate(targets) for simulation in simulations)
    assert correlation(first, doubled) > 0.99
    assert correlation(first, opposed) == pytest.approx(-CORRELATION, abs=0.04)


def test_variables_that_share_no_sample_are_simulated_as_if_alone(ground, targets):
    points, zinc, lead = ground
    is_even = np.arange(len(points)) % 2 == 0
    apart = [np.where(is_even, zinc, np.nan), np.where(is_even, np.nan, lead)]
    _, second = together(points, apart, [ZINC, LEAD], count=2)
    alone = Simulation(LEAD, Search(max_samples=12), 2, seed=1)
    alone.fit(points, apart[1], weights=np.ones(len(points)))
    assert np.array_equal(second.simulate(targets), alone.simulate(targets))
