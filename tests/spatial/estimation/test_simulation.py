import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import ndtri

import gossan
from gossan import Direction, Simulation, Structure, Variogram
from gossan.spatial.estimation.declustering import cell_weights
from gossan.spatial.estimation.gaussian.fields import Fields
from gossan.spatial.estimation.kriging import block_points

MODEL = Variogram(0.2, [Structure("spherical", 0.8, (120, 50, 50), (90, 0, 0))])
RNG = np.random.default_rng(0)
POINTS, NODES = (
    RNG.uniform(0, 1000, (500, 3)) * (1, 1, 0),
    RNG.uniform(0, 1000, (5000, 3)) * (1, 1, 0),
)
FIELD = Fields.draw(MODEL, 1, 99)
VALUES = np.exp(0.8 * (FIELD.smooth(POINTS) + FIELD.noise(POINTS))[:, 0])


@pytest.fixture(scope="module")
def simulation():
    return Simulation(MODEL, realisations=30).fit(POINTS, VALUES)


@pytest.mark.parametrize("kind", ["spherical", "exponential", "gaussian"])
def test_fields_have_their_models_variogram(kind):
    model = Variogram(0.1, [Structure(kind, 0.9, (90, 50, 20), (30, -20, 40))])
    fields, apart = (
        Fields.draw(model, 200, 0),
        np.array([(1, 0, 0), (0, 20, 0), (0, 0, 9), (150, 0, 0)]),
    )
    starts = RNG.uniform(0, 5000, (200, 3))
    here, *there = (
        fields.smooth(starts + step) + fields.noise(starts + step) for step in (0, *apart)
    )
    assert_allclose([np.mean((one - here) ** 2) / 2 for one in there], model(apart), rtol=0.035)


def test_realisations_honour_the_data(simulation):
    assert_allclose(simulation.simulate(POINTS), VALUES[:, None].repeat(30, axis=1), rtol=1e-6)


def test_realisations_honour_the_histogram(simulation):
    drawn, shares = simulation.simulate(NODES), [0.1, 0.5, 0.9]
    assert_allclose(np.quantile(drawn, shares), np.quantile(VALUES, shares), rtol=0.08)
    assert VALUES.min() <= drawn.min() < drawn.max() <= VALUES.max()


@pytest.mark.parametrize("azimuth", [0, 90])
def test_realisations_honour_the_variogram(simulation, azimuth):
    scores = ndtri((simulation.simulate(NODES).argsort(axis=0).argsort(axis=0) + 0.5) / len(NODES))
    direction = Direction(azimuth, tolerance=8)
    found = (
        gossan.experimental_variogram(NODES, scores, 15, 8, direction)
        .groupby("distance")["gamma"]
        .mean()
    )
    assert_allclose(found, MODEL(np.outer(found.index, direction.axis)), atol=0.06)


def test_a_block_is_the_mean_of_its_back_transformed_points(simulation):
    offsets = block_points((30, 30, 1), (8, 8, 1), 3)
    points = (
        simulation.simulate((NODES[:40, None] + offsets).reshape(-1, 3))
        .reshape(40, 64, 30)
        .mean(axis=1)
    )
    blocks = simulation.simulate(NODES[:40], (30, 30, 1), (8, 8, 1))
    assert blocks.mean() == pytest.approx(points.mean(), rel=0.01)
    assert np.corrcoef(blocks.ravel(), points.ravel())[0, 1] > 0.99


def true_block_variance(kind, reach, sides, spread):
    """Of exp(spread * score): the mean over pairs of points of the lognormal covariance."""
    steps = np.meshgrid(*[(np.arange(60) + 0.5) / 60] * len(sides), indexing="ij")
    share = np.prod([1 - step for step in steps], axis=0)
    h = np.sqrt(sum((step * side) ** 2 for step, side in zip(steps, sides, strict=True))) / reach
    shapes = {
        "spherical": np.where(h < 1, 1 - 1.5 * h + h**3 / 2, 0),
        "exponential": np.exp(-3 * h),
    }
    return np.exp(spread**2) * np.average(np.expm1(spread**2 * 0.8 * shapes[kind]), weights=share)


@pytest.mark.parametrize(
    ("kind", "reach", "sides"),
    [
        ("spherical", 5, (20, 20, 10)),
        ("spherical", 12, (20, 20, 10)),
        ("exponential", 10, (20, 20, 10)),
        ("spherical", 100, (20, 20, 10)),
        ("spherical", 5, (20, 20)),
    ],
)
def test_blocks_vary_as_the_variogram_says(kind, reach, sides):
    rng = np.random.default_rng(1)
    grades = np.exp(0.8 * ndtri((np.arange(2000) + 0.5) / 2000))
    places = rng.uniform(-20_000, -1000, (2000, len(sides)))
    model = Variogram(0.2, [Structure(kind, 0.8, reach)])
    simulation = Simulation(model, realisations=200).fit(places, grades, weights=np.ones(2000))
    blocks = simulation.simulate(rng.uniform(0, 20_000, (100, len(sides))), sides)
    assert blocks.mean() == pytest.approx(grades.mean(), rel=0.02)
    assert blocks.var() == pytest.approx(true_block_variance(kind, reach, sides, 0.8), rel=0.1)


def test_blocks_among_samples_have_the_mean_and_variance_of_block_kriging():
    rng = np.random.default_rng(2)
    places, scores = rng.uniform(0, 100, (300, 3)), ndtri((np.arange(300) + 0.5) / 300)
    model, centres = Variogram(0.1, [Structure("spherical", 0.9, 15)]), rng.uniform(20, 80, (40, 3))
    simulation = Simulation(model, realisations=400).fit(places, scores, weights=np.ones(300))
    blocks = simulation.simulate(centres, (20, 20, 10))
    kriging = gossan.Kriging(model, mean=0).fit(places, scores)
    kriged = kriging.predict(centres, block=(20, 20, 10), discretisation=10)
    assert_allclose(blocks.mean(axis=1), kriged["estimate"], atol=0.06)
    assert blocks.var(axis=1).mean() == pytest.approx(kriged["variance"].mean(), rel=0.08)


def test_a_seed_decides_the_realisations_whatever_the_order(simulation):
    again = Simulation(MODEL, realisations=3).fit(POINTS[::-1], VALUES[::-1])
    assert_allclose(again.simulate(NODES[:50][::-1])[::-1], simulation.simulate(NODES[:50])[:, :3])
    other = Simulation(MODEL, realisations=3, seed=1).fit(POINTS, VALUES)
    assert not np.allclose(other.simulate(NODES[:50]), again.simulate(NODES[:50]))


def test_a_crowd_of_rich_samples_is_declustered():
    crowd = RNG.uniform(500, 520, (500, 3)) * (1, 1, 0)
    points, values = np.vstack([POINTS, crowd]), np.append(VALUES, RNG.uniform(8, 9, 500))
    weights = cell_weights(points, 100)
    assert weights @ values == pytest.approx(VALUES.mean(), rel=0.12)
    drawn = Simulation(MODEL, realisations=5).fit(points, values, weights=weights).simulate(NODES)
    assert drawn.mean() == pytest.approx(VALUES.mean(), rel=0.15)


def test_ground_far_inside_a_barren_zone_stays_barren():
    values = np.where(POINTS[:, 0] < 600, 0, VALUES)
    drawn = Simulation(realisations=10).fit(POINTS, values).simulate(NODES[NODES[:, 0] < 200])
    assert_array_equal(np.quantile(drawn, 0.99), 0)
