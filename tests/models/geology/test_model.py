"""The model with its defaults, against ground that is known."""

import itertools
import pickle

import numpy as np
import pandas as pd
import pytest
import trimesh
from sklearn.base import clone

import gossan
from gossan.models.geology.checks import short_of_volume, unhonoured
from gossan.models.geology.description import shapes_table
from gossan.spatial.implicit.contours import is_inside
from tests.drilled import LENS_VOLUME, ORIGIN, beds, fitted, lens, overlap, places, tables


def hills(x, y):
    return 12 * np.sin(x / 70) + 8 * np.cos(y / 50)


def dyke_under_cover(x, y, z):
    in_dyke = np.abs(x + 0.3 * y - 0.35 * z - 30) < 5
    return np.select([z > hills(x, y) - 6, in_dyke], ["Soil", "Dyke"], beds(x, y, z))


@pytest.fixture(scope="module")
def mixed():
    model = fitted(tables(dyke_under_cover, 9, 32, 150, dip=-55, ground=hills))
    return model, model.solids()


@pytest.mark.parametrize("kind", ["seam", "lens", "vein", "fold", "stock"])
def test_a_made_up_body_has_its_true_volume_and_place(kind):
    body = gossan.ore_body(kind, seed=11)
    samples = gossan.read_holes(body.tables).desurvey()
    model = gossan.GeologicalModel().fit(samples, "lithology")
    solid, true = model.solids()[body.ore], body.solids()[body.ore]
    assert solid.volume == pytest.approx(true.volume, rel=0.1)
    points = np.random.default_rng(0).uniform(*body.bounds, (150_000, 3))
    found, is_ore = is_inside(solid, points), body.unit_at(points) == body.ore
    assert (found & is_ore).sum() / (found | is_ore).sum() > 0.8
    assert (model.predict(samples) == samples["lithology"]).all()


@pytest.mark.parametrize("thickness", [1, 2, 4])
def test_a_thin_vein_is_one_solid_of_its_true_thickness(thickness):
    def vein(x, y, z):
        across = 0.8 * (z + 110) + 0.6 * x + 5 * np.sin(y / 50)
        return np.where(np.abs(across) < thickness / 2, "Vein", "Host")

    made = tables(vein, depth=220)
    solid = fitted(made).solids()["Vein"]
    points = places(reach=90, top=-20, bottom=-200, count=300_000)
    true_share = (vein(*(points - ORIGIN).T) == "Vein").mean()
    assert is_inside(solid, points).mean() == pytest.approx(true_share, rel=0.05)


def test_parallel_veins_with_one_code_stay_apart():
    def veins(x, y, z):
        across = 0.87 * (z + 110) + 0.5 * x
        in_upper, in_lower = (
            (np.abs(across - 20) < 2) & (y < 60),
            (np.abs(across + 20) < 2) & (y > -60),
        )
        return np.where(in_upper | in_lower, "Vein", "Host")

    solid = fitted(tables(veins, depth=220)).solids()["Vein"]
    assert overlap(solid, veins, "Vein", places(bottom=-210, count=100_000)) > 0.85


def test_holes_that_are_all_underground_are_not_cut_by_the_ground():
    made = tables(lambda x, y, z: np.where(x > 100, "Ore", "Host"), 3, depth=200, dip=5)
    model = fitted(made)
    assert unhonoured(model, model.solids()).empty


def test_beds_keep_their_order_and_pinch_out():
    model = fitted(tables(beds))
    assert list(shapes_table(model)["unit"]) == ["Shale", "Sand", "Coal", "Clay"]
    solids = model.solids()
    assert overlap(solids["Coal"], beds, "Coal", places()) > 0.85
    assert overlap(solids["Sand"], beds, "Sand", places()) > 0.8
    east_of_sand = places(reach=40) + np.array([60, 0, 0])
    assert is_inside(solids["Sand"], east_of_sand).mean() < 0.0005


def test_cover_a_dyke_and_beds_each_get_their_own_shape(mixed):
    model, solids = mixed
    shapes = shapes_table(model).set_index("unit")
    assert shapes.index[0] == "Soil" and shapes.loc["Soil", "type"] == "cover"
    assert shapes.loc["Dyke", "dip"] == pytest.approx(71, abs=4)
    points = places(reach=70, top=20, bottom=-90)
    points = points[points[:, 2] < hills(*(points - ORIGIN).T[:2])]
    for unit in ("Soil", "Dyke", "Coal"):
        assert overlap(solids[unit], dyke_under_cover, unit, points) > 0.75, unit


def test_solids_are_closed_apart_and_below_the_ground(mixed):
    model, solids = mixed
    for mesh in solids.values():
        assert trimesh.Trimesh(mesh.vertices, mesh.triangles).is_volume
    points = places(reach=100, top=40, bottom=-100)
    height = points[:, 2] - hills(*(points - ORIGIN).T[:2])
    inside = np.array([is_inside(mesh, points) for mesh in solids.values()])
    assert inside.sum(axis=0).max() == 1 and not inside[:, height > 2].any()
    assert inside.any(axis=0)[(height < -2) & (points[:, 0] > ORIGIN[0])].all()

    in_one = inside.any(axis=0)
    by_solid = np.array(list(solids))[inside.argmax(axis=0)]
    assert (by_solid == model.predict(points))[in_one].mean() > 0.99
    assert unhonoured(model, solids)["missed"].sum() < 0.003 * 81 * 150


def test_an_interval_outside_its_solid_is_listed(mixed):
    model, solids = mixed
    missed = unhonoured(model, solids | {"Soil": solids["Dyke"]})
    assert missed.loc[missed["unit"] == "Soil", "hole"].nunique() == 81


def test_a_solid_short_of_its_volume_is_found(mixed):
    model, solids = mixed
    assert not short_of_volume(model, solids)
    short = short_of_volume(model, solids | {"Shale": solids["Coal"]})
    assert short == {
        "Shale": pytest.approx(solids["Coal"].volume / solids["Shale"].volume, rel=0.1)
    }


def test_a_new_collar_shows_where_the_ground_is():
    def weathered(x, y, z):
        return np.where(z > 9 * np.sin(x / 9) * np.sin(y / 7) - 3, "Soil", "Rock")

    bumpy = {"ground": lambda x, y: 9 * np.sin(x / 9) * np.sin(y / 7), "depth": 30}
    new = gossan.read_holes(tables(weathered, count=4, seed=1, **bumpy)).composite(1, within="rock")
    assert fitted(tables(weathered, **bumpy)).score(new, "rock") > 0.98


def test_deposits_far_apart_are_modelled_as_each_is_alone():
    near, far = tables(lens), tables(beds, seed=1)
    far["collar"]["x"] += 40_000
    model = fitted({name: pd.concat([near[name], far[name]]) for name in near})
    solids = model.solids()
    assert solids["Ore"].volume == pytest.approx(LENS_VOLUME, rel=0.1)
    assert solids["Coal"].vertices[:, 0].min() > ORIGIN[0] + 39_000
    points = places(count=2000)
    assert (model.predict(points) == fitted(near).predict(points)).all()


def test_feet_give_the_same_model_as_metres():
    made = tables(lens)
    in_feet = made | {"log": made["log"].rename(columns={"from": "from_ft", "to": "to_ft"})}
    in_feet["log"][["from_ft", "to_ft"]] /= 0.3048
    in_feet["collar"] = made["collar"].drop(columns="max_depth")
    holes = gossan.read_holes(in_feet, coordinate_unit="m")
    solid = gossan.GeologicalModel().fit(holes, "rock").solids()["Ore"]
    assert solid.volume == pytest.approx(fitted(made).solids()["Ore"].volume, rel=0.01)


def test_labels_come_back_as_given_from_a_copy():
    samples = gossan.read_holes(tables(lens, count=4)).composite(2, within="rock")
    codes = np.where(samples["rock"] == "Ore", 7, 12)
    model = pickle.loads(pickle.dumps(clone(gossan.GeologicalModel()).fit(samples, codes)))
    assert np.array_equal(model.predict(samples), codes)
    assert list(model.predict([[np.nan, 0, 0], samples.loc[0, list("xyz")]])) == [None, 12]


@pytest.mark.parametrize("count", [1, 2])
def test_a_few_holes_make_solids_that_stay_near_them(count):
    solids = fitted(tables(lens, count=count)).solids()
    assert all(mesh.volume > 0 for mesh in solids.values())
    assert np.abs(solids["Ore"].vertices - ORIGIN)[:, :2].max() < 70


def test_one_unit_fills_the_drilled_ground():
    model = fitted(tables(lambda x, y, z: np.full(len(x), "Granite")))
    assert 240**2 * 120 < model.solids()["Granite"].volume < 300**2 * 150


def test_a_mesh_too_fine_is_refused():
    with pytest.raises(gossan.SettingsError, match=r"resolution of 0.01 needs about .* GB"):
        fitted(tables(lens, count=3)).solids(0.01)


def test_holes_with_no_position_are_refused():
    with pytest.raises(gossan.InputError, match="needs positions"):
        fitted({"log": tables(lens, count=2)["log"]})


@pytest.fixture(scope="module")
def scored():
    return fitted(tables(lens)).validate(folds=4)


def test_it_beats_both_baselines_on_unseen_holes(scored):
    scores, table = scored.metrics_, scored.held_out_
    rivals = scores["signed_distance_mean_overlap"], scores["nearest_mean_overlap"]
    assert 0.5 < min(rivals) <= max(rivals) < scores["mean_overlap"] - 0.05
    for (_, first), (_, second) in itertools.combinations(table.groupby("fold"), 2):
        assert not set(first["hole"]) & set(second["hole"])


def test_logs_that_cannot_be_foreseen_score_as_chance():
    random = np.random.default_rng(0)
    made = tables(lambda x, y, z: random.choice(["A", "B"], 30).repeat(40))
    assert fitted(made).validate(folds=3).metrics_["accuracy"] == pytest.approx(0.5, abs=0.04)


def test_confidence_is_how_often_the_model_is_right(scored):
    points = places(top=-20, bottom=-90)
    is_right = scored.predict(points) == lens(*(points - ORIGIN).T)
    confidence = scored.confidence(points)
    is_doubted = confidence < 0.85
    assert is_doubted.sum() > 100
    for rows in (is_doubted, ~is_doubted):
        assert confidence[rows].mean() == pytest.approx(is_right[rows].mean(), abs=0.12)
    assert is_right[is_doubted].mean() < 0.9 < is_right[~is_doubted].mean()
    assert scored.confidence([ORIGIN + np.array([2000, 0, -50])]) < 0.05


def test_real_weathering_is_foreseen_better_than_by_a_plain_model(real_data):
    holes = gossan.read_holes(real_data / "holes" / "laterite")
    scores = gossan.GeologicalModel().fit(holes, holes.rock).validate(3).metrics_
    assert scores["mean_overlap"] > scores["signed_distance_mean_overlap"] + 0.1
