import gstools
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import gossan
from gossan import Direction, Structure, Template, Variogram
from gossan.spatial.ellipsoids import axes

RNG = np.random.default_rng(0)
POINTS = RNG.uniform(0, 100, (700, 3)) * (1, 1, 0.5)
VALUES = np.sin(POINTS[:, 0] / 15) + RNG.normal(0, 0.3, 700)


def every_pair(values, lag, lags, direction=None, start=0):
    first, second = np.triu_indices(len(POINTS), 1)
    separations = POINTS[second] - POINTS[first]
    pairs = pd.DataFrame(
        {"distance": np.linalg.norm(separations, axis=1), "change": values[second] - values[first]}
    )
    if direction:
        along = np.abs(separations @ direction.axis)
        off = along if direction.azimuth is None else np.sqrt(pairs["distance"] ** 2 - along**2)
        inside = np.degrees(np.arcsin(off / pairs["distance"])) <= direction.tolerance
        pairs = pairs[inside & (off <= (direction.bandwidth or np.inf))]
    pairs = pairs.dropna()
    return pairs.groupby(((pairs["distance"] - start) // lag).where(lambda k: k < lags))


@pytest.mark.parametrize(
    "direction",
    [None, Direction(30, -25, 20), Direction(200, 0, 45, bandwidth=6), Direction.vertical(),
     Direction.horizontal(), Direction.horizontal(60, bandwidth=3)],
)  # fmt: skip
@pytest.mark.parametrize("centred", [False, True])
def test_gamma_is_that_of_every_pair(direction, centred):
    found = gossan.experimental_variogram(POINTS + 7e6, VALUES, 7, 8, direction, centred=centred)
    lags = every_pair(VALUES, 7, 8, direction, -3.5 * centred)
    assert list(found) == ["distance", "gamma", "pairs"]
    assert found["pairs"].tolist() == lags.size().tolist()
    assert_allclose(found["distance"], lags["distance"].mean())
    assert_allclose(found["gamma"], lags["change"].apply(lambda change: (change**2).mean() / 2))


def test_the_robust_estimator_is_gstools():
    found = gossan.experimental_variogram(POINTS, VALUES, 7, 8, estimator="robust")
    assert_allclose(
        found["gamma"],
        gstools.vario_estimate(POINTS.T, VALUES, np.arange(9) * 7.0, estimator="cressie")[1],
    )


def test_many_variables_and_directions_are_each_what_they_are_alone():
    table = pd.DataFrame(RNG.normal(size=(700, 9))).add_prefix("v")
    table.loc[::3, ["v2", "v5"]] = np.nan
    directions = [Direction(10), None]
    together = gossan.experimental_variogram(POINTS, table, 9, 4, directions)
    for (name, index), part in together.groupby(["variable", "direction"]):
        alone = gossan.experimental_variogram(POINTS, table[name], 9, 4, directions[index])
        assert_allclose(part[alone.columns], alone)
    assert len(together) == 9 * 2 * 4


def test_the_correlogram_is_not_fooled_by_crowding_into_erratic_ground():
    crowd, rest = RNG.uniform(0, 10, (400, 2)), RNG.uniform(0, 300, (400, 2))
    points, values = np.vstack([crowd, rest]), RNG.normal(0, np.repeat([5, 1], 400))
    plain, fair = (
        gossan.experimental_variogram(points, values, 10, 1, estimator=e)["gamma"].item()
        for e in ("classical", "correlogram")
    )
    assert plain > 1.7 * values.var()
    assert fair == pytest.approx(values.var(), rel=0.02)


def test_down_hole_pairs_stay_in_their_hole():
    found = gossan.downhole_variogram(list("AAABB"), [1, 3, 5, 1, 3], [0, 2, 4, 50, 54], 2, 3)
    assert found["pairs"].tolist() == [0, 3, 1]
    assert_allclose(found["gamma"], [np.nan, 4, 8])


def test_a_variogram_map_is_lowest_along_the_grain():
    plan = RNG.uniform(0, 100, (900, 2))
    cells = gossan.variogram_map(plan, np.sin(plan @ (0.5, -0.866) / 8), 10, 2)
    assert cells.groupby("angle")["gamma"].mean().idxmin() == 60


def test_gstats_meuse_variogram_is_reproduced(real_data):
    meuse = pd.read_csv(real_data / "reference/gstat/meuse.csv")
    found = gossan.experimental_variogram(meuse, np.log(meuse["zinc"]), 106.44044, 4)
    assert found["pairs"].tolist() == [57, 299, 419, 457]
    assert_allclose(found["gamma"], [0.1234479, 0.2162185, 0.3027859, 0.4121448], atol=5e-8)


def test_zonal_structures_never_reach_their_sill_along_their_axis():
    gold = Variogram(
        0.0049,
        [
            Structure("spherical", 0.0184, (20, 20, 150)),
            Structure("spherical", 0.0138, (200, 200, np.inf)),
        ],
    )
    assert_allclose(gold([(0, 0, 500), (500, 0, 0)]), [0.0233, 0.0371])


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize(
    "kinds", [["spherical"], ["exponential"], ["gaussian"], ["spherical", "exponential"]]
)
def test_models_go_to_gstools_and_back(kinds, dimensions):
    model = Variogram(
        0.1,
        [
            Structure(k, 0.4 + n, np.multiply((90, 50, 20), n + 1), (30, -20, 40))
            for n, k in enumerate(kinds)
        ],
    )
    separations, converted = RNG.normal(0, 30, (50, dimensions)), model.to_gstools(dimensions)
    assert_allclose(converted.vario_spatial(separations.T), model(separations))
    assert_allclose(Variogram.from_gstools(converted)(separations), model(separations))


@pytest.mark.parametrize(
    ("ranges", "angles"), [((200, 100, 40), (30, -20, 40)), ((150, 75, 35), (250, -50, -25))]
)
def test_a_rotated_anisotropic_field_is_recovered(ranges, angles):
    points = np.random.default_rng(1).uniform(0, 600, (6000, 3))
    truth = Variogram(0.15, [Structure("exponential", 0.85, ranges, angles)])
    model = gossan.fit_variogram(points, gstools.SRF(truth.to_gstools(), seed=1)(points.T)).model
    found, rows = model.anisotropy()
    assert (np.abs(np.sum(rows * axes(angles), axis=1)) > np.cos(np.radians(12))).all()
    assert_allclose(found, ranges, rtol=0.35)
    assert (model.nugget, model.sill) == pytest.approx((0.15, 1), abs=0.13)


def test_a_plane_field_keeps_its_azimuth():
    points = np.random.default_rng(2).uniform(0, 1000, (2500, 2))
    truth = Variogram(0.1, [Structure("exponential", 0.9, (240, 60), 115)])
    (found, *_) = gossan.fit_variogram(
        points, gstools.SRF(truth.to_gstools(2), seed=2)(points.T)
    ).model.structures
    assert found.angles == pytest.approx((115, 0, 0), abs=8)


def test_whatever_is_fixed_stays_fixed():
    templates = [Template("exponential", sill=0.2, ranges=(None, 33, None)), "spherical"]
    model = gossan.fit_variogram(
        POINTS, VALUES, nugget=0.05, structures=templates, angles=(20, 0, 0)
    ).model
    first, second = model.structures
    assert (model.nugget, first.kind, first.sill, first.ranges[1]) == (0.05, "exponential", 0.2, 33)
    assert (second.kind, first.angles, second.angles) == ("spherical", (20, 0, 0), (20, 0, 0))


@pytest.mark.parametrize("seed", range(8))
def test_uncorrelated_values_have_no_structure(seed):
    fit = gossan.fit_variogram(POINTS, np.random.default_rng(seed).lognormal(size=700))
    assert (fit.structured, fit.model.structures) == (False, ())


def test_on_walker_lake_the_automatic_fit_is_no_worse_than_the_peers(real_data):
    from benchmarks.variograms import walker_lake_errors

    errors = walker_lake_errors()
    assert errors.pop("Gossan") <= min(errors.values())
