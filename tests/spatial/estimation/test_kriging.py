import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

import gossan
from gossan import Kriging, Search, Structure, Variogram
from gossan.spatial.ellipsoids import angles_of, axes
from gossan.spatial.estimation.kriging import block_points

SPHERICAL = Variogram(0.3, [Structure("spherical", 0.7, 60)])


def covariance(model, first, second):
    """Without the nugget, straight from the textbook formulas."""
    total = np.zeros((len(first), len(second)))
    for structure in model.structures:
        h = np.linalg.norm(
            (first[:, None] - second) @ axes(structure.angles).T / structure.ranges, axis=2
        )
        shapes = {
            "spherical": np.where(h < 1, 1 - 1.5 * h + 0.5 * h**3, 0),
            "exponential": np.exp(-3 * h),
            "gaussian": np.exp(-3 * h**2),
        }
        total += structure.sill * shapes[structure.kind]
    return total


def dense(model, points, values, target, mean=None, nugget_in_target=True):
    """Estimate, variance and slope, by the Lagrange system. `target` is one or more points."""
    count = len(points)
    left = np.ones((count + 1, count + 1))
    left[:count, :count], left[-1, -1] = (
        covariance(model, points, points) + model.nugget * np.eye(count),
        0,
    )
    right = np.append(covariance(model, points, target).mean(axis=1), 1)
    size = count + (mean is None)
    solution = np.linalg.solve(left[:size, :size], right[:size])
    weights, target_variance = (
        solution[:count],
        covariance(model, target, target).mean() + model.nugget * nugget_in_target,
    )
    slope = weights @ right[:count] / (weights @ left[:count, :count] @ weights)
    return (
        (mean or 0) + weights @ (values - (mean or 0)),
        target_variance - solution @ right[:size],
        slope,
    )


def random_model(rng):
    kinds = rng.choice(["spherical", "exponential", "gaussian"], rng.integers(1, 4))
    return Variogram(
        rng.uniform(0.1, 0.4),
        [
            Structure(k, rng.uniform(0.2, 1), rng.uniform(30, 200, 3), rng.uniform(-90, 90, 3))
            for k in kinds
        ],
    )


def drilled(rng, holes=12, each=25):
    """Regular samples in vertical holes on a grid, so that many distances tie."""
    collars = np.column_stack(
        [np.arange(holes) % 4 * 20.0, np.arange(holes) // 4 * 20.0, np.zeros(holes)]
    )
    points = (collars[:, None] - np.outer(np.arange(each) * 2.5, (0, 0, 1))).reshape(-1, 3)
    return (
        points + np.array([0.1, 0.7, 0.3]),
        rng.lognormal(size=len(points)),
        np.arange(holes).repeat(each),
    )


def test_the_axes_follow_gslib():
    expected = [(0.470, 0.814, -0.342), (-0.553, 0.573, 0.604), (0.688, -0.094, 0.720)]
    assert_allclose(axes((30, -20, 40)), expected, atol=5e-4)
    assert_allclose(angles_of(axes((30, -20, 40))), (30, -20, 40))
    model = Variogram(0, [Structure("spherical", 1, (100, 10, 10), (30, 0, 0))])
    assert_allclose(model([(25, 43.30127, 0), (43.30127, -25, 0)]), [0.6875, 1], atol=1e-6)


@pytest.mark.parametrize("seed", range(12))
def test_kriging_agrees_with_a_dense_solve(seed):
    rng = np.random.default_rng(seed)
    model, most, mean = random_model(rng), int(rng.integers(1, 50)), [None, 1.3][seed % 2]
    points, values, targets = (
        rng.uniform(0, 150, (300, 3)),
        rng.normal(size=300),
        rng.uniform(0, 150, (21, 3)),
    )
    ranges, angles = rng.uniform(40, 90, 3), rng.uniform(-90, 90, 3)
    kriging = Kriging(model, Search(ranges, most, angles=angles), mean).fit(points, values)
    offsets = block_points((10, 8, 4), (3, 2, 2), 3)
    for found, spread, whole in (
        (kriging.predict(targets), np.zeros((1, 3)), True),
        (kriging.predict(targets, filtered=True), np.zeros((1, 3)), False),
        (kriging.predict(targets, block=(10, 8, 4), discretisation=(3, 2, 2)), offsets, False),
    ):
        for target, row in zip(targets, found.itertuples(), strict=True):
            reach = np.linalg.norm((points - target) @ axes(angles).T / ranges, axis=1)
            near = np.argsort(reach)[: min(most, (reach <= 1).sum())]
            expected = dense(model, points[near], values[near], target + spread, mean, whole)
            assert_allclose((row.estimate, row.variance, row.slope), expected, atol=1e-9, rtol=0)
            assert row.samples == len(near)
            assert row.mean_distance == pytest.approx(
                np.linalg.norm(points[near] - target, axis=1).mean()
            )


def first_of_each(rows, groups, quota):
    """Those of `rows` that are among the first `quota` of their group."""
    if quota is None:
        return rows
    kept = np.zeros(len(rows), bool)
    for group in np.unique(groups):
        kept[np.flatnonzero(groups[rows] == group)[:quota]] = True
    return rows[kept]


@pytest.mark.parametrize(("per_hole", "per_octant"), [(None, None), (3, None), (None, 2), (4, 2)])
@pytest.mark.parametrize("reach", [25, np.inf])
def test_the_search_picks_what_sorting_every_sample_would(per_hole, per_octant, reach):
    rng = np.random.default_rng(1)
    points, values, holes = drilled(rng, 20, 60)
    points += rng.normal(0, 0.3, points.shape)
    targets = np.vstack([rng.uniform((-30, -30, -170), (90, 110, 20), (400, 3)), [[900, 0, 0]]])
    search = Search(reach, 14, max_per_hole=per_hole, max_per_octant=per_octant)
    found = gossan.InverseDistance(search, power=0).fit(points, values, holes).predict(targets)
    for target, row in zip(targets, found.itertuples(), strict=True):
        distance = np.linalg.norm(points - target, axis=1)
        near = np.argsort(distance)[: (distance <= reach).sum()]
        near = first_of_each(near, holes, per_hole)
        near = first_of_each(near, (points > target) @ (1, 2, 4), per_octant)[:14]
        assert (row.samples, row.holes) == (len(near), len(set(holes[near])))
        expected = values[near].mean() if len(near) else np.nan
        assert row.estimate == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize(
    "search", [Search(100, 15), Search(100, 15, max_per_hole=3, max_per_octant=3)]
)
def test_the_origin_the_row_order_and_the_workers_change_nothing(search, monkeypatch):
    rng = np.random.default_rng(2)
    points, values, holes = drilled(rng)
    targets = np.indices((16, 12, 14)).reshape(3, -1).T * (5, 5, -5) + np.array([0.1, 0.7, 0.3])

    def run(shift=0, order=slice(None)):
        kriging = Kriging(SPHERICAL, search).fit(points[order] + shift, values[order], holes[order])
        return kriging.predict(targets + shift), kriging.leave_one_out().iloc[
            np.argsort(np.arange(len(points))[order])
        ]

    usual = run()
    for other in (run(shift=7_000_000), run(order=rng.permutation(len(points)))):
        for expected, found in zip(usual, other, strict=True):
            assert_frame_equal(expected, found.reset_index(drop=True), atol=1e-7, rtol=0)
    monkeypatch.setenv("GOSSAN_WORKERS", "1")
    assert_frame_equal(run()[0], usual[0], check_exact=True)


def test_leaving_out_is_kriging_without_that_sample_or_hole():
    rng = np.random.default_rng(3)
    points, values, holes = drilled(rng)
    points += rng.normal(0, 0.1, points.shape)
    values[::3] = np.nan
    kriging = Kriging(SPHERICAL).fit(points, values, holes)
    alone, whole = kriging.leave_one_out(), kriging.leave_one_hole_out()
    for row in (0, 1, 77, 299):
        for found, kept in ((alone, np.arange(300) != row), (whole, holes != holes[row])):
            expected = Kriging(SPHERICAL).fit(points[kept], values[kept]).predict(points[[row]])
            assert found["estimate"][row] == pytest.approx(expected["estimate"].item())


@pytest.mark.parametrize("estimator", [Kriging(SPHERICAL), gossan.InverseDistance()])
def test_a_hole_is_left_out_with_whatever_shares_its_places(estimator):
    points, values, holes = drilled(np.random.default_rng(3))
    # Two copies of hole 0, and a wedge that shares the top of hole 5.
    wedge = points[holes == 5] + np.outer((np.arange(25) - 9).clip(0), (1, 0, 0))
    points = np.vstack([points, points[:25], points[:25], wedge])
    values = np.concatenate([values, values[:25], values[:25] + 1, values[holes == 5]])
    holes = np.append(holes, np.repeat([12, 13, 14], 25))
    estimator.fit(points, values, holes)
    found = estimator.leave_one_hole_out()["estimate"]
    assert_allclose(estimator.predict(points, holes=holes)["estimate"], found)
    for hole in (0, 1, 5, 12, 13, 14):
        in_hole = holes == hole
        kept = ~(points[:, None] == points[in_hole]).all(axis=2).any(axis=1)
        expected = estimator.fit(points[kept], values[kept]).predict(points[in_hole])["estimate"]
        assert_allclose(found[in_hole], expected)


@pytest.mark.parametrize(
    "headers",
    [
        ("x", "y", "elevation"),
        ("x", "y", "RL"),
        ("x", "y", "Z"),
        ("Easting", "Northing", "Elevation_m"),
        ("east", "north", "up"),
    ],
)
def test_a_frames_axes_are_found_by_their_headers_in_any_order(headers):
    points, values, holes = drilled(np.random.default_rng(4))
    frame = pd.DataFrame(points, columns=headers).iloc[:, ::-1]
    expected = Kriging(SPHERICAL).fit(points, values).predict(points + 1)
    assert_frame_equal(Kriging(SPHERICAL).fit(frame, values).predict(frame + 1), expected)
    wide = frame.assign(hole=holes, Cu=values, depth=-points[:, 2])
    assert_frame_equal(Kriging(SPHERICAL).fit(wide, values).predict(points + 1), expected)
    assert_frame_equal(
        gossan.experimental_variogram(frame, values, 5),
        gossan.experimental_variogram(points, values, 5),
    )


@pytest.mark.parametrize("plan_headers", [("x", "y"), ("Easting", "Northing")])
@pytest.mark.parametrize("header", ["sample_id", "year", "grade", "weight", "max_depth", 7])
def test_a_spare_column_is_no_coordinate(plan_headers, header):
    rng = np.random.default_rng(4)
    plan, values = rng.uniform(0, 100, (40, 2)), rng.normal(size=40)
    frame = pd.DataFrame(plan, columns=plan_headers)
    frame[header] = np.arange(40) * 7
    assert_frame_equal(
        Kriging(SPHERICAL).fit(frame, values).predict(frame + 1),
        Kriging(SPHERICAL).fit(plan, values).predict(plan + 1),
    )
    assert_frame_equal(
        gossan.experimental_variogram(frame, values, 5),
        gossan.experimental_variogram(plan, values, 5),
    )


@pytest.mark.parametrize(
    "headers", [["depth"], ["Depth_m", "year"], ["MD"], ["TVD (ft)"], ["mid_depth"], ["from", "to"]]
)
def test_a_depth_with_no_elevation_is_refused(headers):
    frame = pd.DataFrame({"x": [0, 3], "y": 0} | dict.fromkeys(headers, (5, 9)))
    with pytest.raises(gossan.InputError, match="is a depth, and there is no elevation"):
        Kriging(SPHERICAL).fit(frame, [1, 4])
    in_plan = Kriging(SPHERICAL).fit(frame[["x", "y"]], [1, 4])
    assert in_plan.predict(frame)["estimate"].tolist() == [1, 4]


@pytest.mark.parametrize("header", ["Cu_ppm", "thickness", "depth"])
def test_the_values_in_a_frame_are_no_coordinate(header):
    frame = pd.DataFrame({"x": [0, 3], "y": 0, header: [1, 4]})
    estimator = gossan.InverseDistance().fit(frame, np.sqrt(frame[header]))
    assert_allclose(estimator.predict(frame.assign(x=1))["estimate"], 1.2)


def test_samples_are_honoured_with_no_variance_unless_the_nugget_is_filtered():
    points, values, _ = drilled(np.random.default_rng(4))
    kriging = Kriging(SPHERICAL).fit(points, values)
    assert SPHERICAL([(0, 0, 0)]) == 0
    assert kriging.predict(points)["estimate"].tolist() == values.tolist()
    assert (kriging.predict(points)["variance"] == 0).all()
    assert kriging.filtered()["estimate"].std() < 0.7 * values.std()
    assert (kriging.filtered()["variance"] > 0).all()


def test_coincident_samples_merge_and_are_counted():
    model = Variogram(0, [Structure("spherical", 1, 50)])
    kriging = Kriging(model).fit([(0, 0, 0), (0, 0, 0), (10, 0, 0), (0, 10, 0)], [1, 3, 7, 4])
    found = kriging.predict([(0, 0, 0), (3, 3, 0)])
    assert found["estimate"][0] == 2
    assert found["samples"].tolist() == [3, 3]
    assert "1 sample" in kriging.findings_.to_frame()["reason"].item()


def test_passes_widen_and_a_failure_has_its_reason():
    searches = [Search(5, min_samples=2), Search(30, min_samples=2)]
    kriging = Kriging(SPHERICAL, searches).fit(
        [(0, 0), (2, 0), (100, 0)], [1, 1, 5], domains=["a"] * 3
    )
    found = kriging.predict([(1, 0), (20, 0), (90, 0), (500, 0), (1, 0)], domains=list("aaaab"))
    assert found["pass"].tolist() == [1, 2, 0, 0, 0]
    assert found["reason"][2:].tolist() == [
        "too few samples",
        "no sample in reach",
        "no samples in its domain",
    ]
    assert found["estimate"].isna().tolist() == found["reason"].notna().tolist()


def test_domains_are_hard_and_top_cuts_apply():
    kriging = Kriging(SPHERICAL, top_cut=6).fit(
        [(0, 0), (1, 0), (2, 0)], [1, 1, 90], domains=[1, 1, 2]
    )
    assert_allclose(kriging.predict([(1.9, 0), (0.1, 0)], domains=[1, 2])["estimate"], [1, 6])


def test_the_search_follows_the_models_anisotropy_by_default():
    model = Variogram(0, [Structure("spherical", 1, (100, 10, 10), (90, 0, 0))])
    kriging = Kriging(model, Search(50, 1)).fit([(30, 0, 0), (0, 4, 0)], [1, 2])
    assert kriging.predict([(0, 0, 0)])["estimate"].item() == pytest.approx(1)


def test_a_search_of_any_length_keeps_its_shape():
    search = Search((1e49, 50, 1e-3), angles=(90, 0, 0), max_per_octant=3)
    estimator = gossan.InverseDistance(search).fit([(900, 0, 0), (0, 0, 1), (0, 60, 0)], [1, 2, 3])
    assert estimator.predict([(0, 0, 0)])["estimate"].item() == 1


def test_screening_makes_a_negative_estimate_that_is_not_clipped():
    model = Variogram(0.01, [Structure("gaussian", 1, 30)])
    assert (
        Kriging(model)
        .fit([(0, 0), (4, 0), (9, 0)], [0, 0, 10])
        .predict([(2, 0)])["estimate"]
        .item()
        < 0
    )


@pytest.mark.parametrize("reach", [15, 40, 100, 1000])
def test_a_gaussian_model_without_a_nugget_is_never_silently_wild(reach):
    rng = np.random.default_rng(5)
    points, values = rng.uniform(0, 50, (400, 2)), rng.normal(size=400)
    model = Variogram(0, [Structure("gaussian", 1, reach)])
    found = Kriging(model).fit(points, values).predict(rng.uniform(-5, 55, (2000, 2)))
    assert not (found["estimate"].abs() > 2 * np.abs(values).max()).any()
    assert (found["reason"] == "ill-conditioned").tolist() == found["estimate"].isna().tolist()


def test_inverse_distance_and_nearest_neighbour_match_their_formulas():
    points, values, targets = [(0, 0), (3, 0)], [1, 4], [(1, 0), (3, 0)]
    assert_allclose(
        gossan.InverseDistance(power=2).fit(points, values).predict(targets)["estimate"], [1.6, 4]
    )
    assert_allclose(
        gossan.InverseDistance(power=1).fit(points, values).predict(targets)["estimate"], [2, 4]
    )
    assert gossan.NearestNeighbour().fit(points, values).predict(targets)["estimate"].tolist() == [
        1,
        4,
    ]


@pytest.mark.parametrize(
    ("points", "values", "cause"),
    [
        ([(0, np.nan)], [1], "row 0"),
        ([(0, 0), (1e30, 0)], [1, 2], "row 1"),
        (pd.DataFrame({"lon": [58.0], "lat": 35.0}), [1], "degrees"),
        (pd.DataFrame({"x_m": [0.0], "y_m": 0.0, "z_ft": 0.0}), [1], "different units"),
        ([(0, 0)], [1, 2], "shape"),
        ([(0, 0)], [np.nan], "no sample"),
        ([1, 2, 3, 4], [1], "columns"),
    ],
)
def test_bad_input_is_refused_with_its_cause(points, values, cause):
    with pytest.raises(gossan.InputError, match=cause):
        Kriging(SPHERICAL).fit(points, values)


def test_gslibs_kt3d_is_reproduced(real_data):
    data = np.loadtxt(real_data / "reference/kt3d/cluster.dat", skiprows=7)
    expected = np.loadtxt(real_data / "reference/kt3d/kt3d.out", skiprows=4)
    nodes = np.indices((50, 50)).reshape(2, -1)[::-1].T + 0.5
    model = Variogram(0.2, [Structure("spherical", 0.8, 10)])
    found = (
        Kriging(model, Search(max_samples=8), mean=2.302)
        .fit(data[:, :2], data[:, 2])
        .predict(nodes)
    )
    apart = np.sort(np.linalg.norm(nodes[:, None] - data[:, :2], axis=2))
    untied = apart[:, 8] - apart[:, 7] > 1e-9
    assert untied.sum() == 2050
    assert_allclose(found[["estimate", "variance"]][untied], expected[untied], atol=1e-5)


def test_the_3d_linear_reference_is_reproduced(real_data):
    data = np.loadtxt(real_data / "reference/kt3d/test3d_data.txt", skiprows=1)
    expected = np.loadtxt(real_data / "reference/kt3d/test3d_answer.txt")
    model = Variogram(0.1, [Structure("spherical", 1e4, 1.5e4)])
    found = (
        Kriging(model)
        .fit(data[:, :3], data[:, 3])
        .predict(np.indices((10, 10, 10)).reshape(3, -1)[::-1].T)
    )
    assert_allclose(found[["estimate", "variance"]], expected, atol=6e-4)


def test_gstats_block_kriging_is_reproduced(real_data):
    meuse = pd.read_csv(real_data / "reference/gstat/meuse.csv")
    model = Variogram(24_200, [Structure("spherical", 134_000, 800)])
    found = (
        Kriging(model, Search(max_samples=40))
        .fit(meuse, meuse["zinc"])
        .predict([(181170, 333250)], block=(40, 40))
    )
    assert_allclose(found[["estimate", "variance"]], [[268.7324, 19568.76]], rtol=3e-7)
