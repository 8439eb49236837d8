"""Each way of overruling the model changes it as it says."""

import numpy as np
import pytest
import trimesh

import gossan
from gossan.models.geology.description import shapes_table
from gossan.spatial.implicit.contours import is_inside
from tests.drilled import ORIGIN, beds, fitted, lens, overlap, places, tables


def at(*places):
    return (np.array(places) + ORIGIN).tolist()


def seam(x, y, z):
    return np.where(np.abs(z + 50) < 3, "Coal", "Host")


def test_a_fault_offsets_the_beds_sharply():
    def faulted(x, y, z):
        return beds(x, y, z + 25 * (x + 0.5 * z > -15))

    made, fault = tables(faulted), {"points": at((-15, 0, 0), (-15, 90, 0), (35, 0, -100))}
    model, points = fitted(made, faults=[fault]), places()
    solid = model.solids()["Coal"]
    assert trimesh.Trimesh(solid.vertices, solid.triangles).is_volume
    assert overlap(solid, faulted, "Coal", points) > 0.75
    assert overlap(solid, faulted, "Coal", points) > overlap(fitted(made), faulted, "Coal", points)


def test_faults_with_no_throw_change_little():
    faults = [{"points": at((x, 0, 0)), "dip": 80, "dip_direction": 100} for x in (-70, 10, 75)]
    assert overlap(fitted(tables(beds), faults=faults), beds, "Coal", places()) > 0.85


def test_a_trend_joins_intercepts_along_it():
    made = tables(lens, count=2)
    for bearing in (90, 200):
        model = fitted(made, units={"Ore": {"dip": 40, "dip_direction": bearing, "ratio": 8}})
        ore = shapes_table(model).set_index("unit").loc["Ore"]
        assert (ore["dip"], ore["dip_direction"], ore["ratio"]) == (40, bearing, 8)
    along = fitted(made, units={"Ore": {"dip": 17, "dip_direction": 90, "ratio": 8}})
    points = places(reach=20)
    assert overlap(along, lens, "Ore", points) > 0.85 > overlap(model, lens, "Ore", points)


@pytest.mark.parametrize(
    ("kind", "follows"),
    [("massive", "a plane"), ("cover", "the ground"), ("vein", "a curved surface")],
)
def test_a_units_type_is_kept(kind, follows):
    shapes = shapes_table(fitted(tables(lens, count=5), units={"ore": {"type": kind}}))
    assert shapes.set_index("unit").loc["Ore", "follows"] == follows


@pytest.mark.parametrize("order", [["East", "West"], ["West", "East"]])
def test_the_first_in_order_cuts_the_other(order):
    def crossing(x, y, z):
        east, west = np.abs(z + 60 + 0.5 * x) < 3, np.abs(z + 60 - 0.5 * x) < 3
        return np.select([east, west], ["East", "West"], "Host")

    model = fitted(tables(crossing, count=6), order=order)
    assert set(model.predict(at(*((0, y, -60) for y in range(-80, 81, 20))))) == {order[0]}


def test_a_contact_pulls_the_solid_to_it():
    contact = {"above": "Host", "below": "Coal", "points": at((0, -40, -38), (0, 40, -38))}
    made, probes = tables(seam, count=4), np.array(at((0, 0, -39), (0, 0, -37), (0, 0, -50)))
    assert list(is_inside(fitted(made).solids()["Coal"], probes)) == [False, False, True]
    solid = fitted(made, contacts=[contact | {"line": True}]).solids()["Coal"]
    assert list(is_inside(solid, probes)) == [True, False, False]


def test_measured_dips_bend_a_seam_between_holes():
    def folded(x, y, z):
        return seam(x, y, z - 10 * np.sin(np.pi * (x - 20) / 40))

    made = tables(folded, count=4)
    measurements = [
        {"at": at((x, y, -50))[0], "dip": 38, "dip_direction": 270 if x in (-60, 20) else 90}
        for x in (-60, -20, 20, 60)
        for y in (-60, -20, 20, 60)
    ]
    points = places(reach=60)
    guided = overlap(fitted(made, measurements=measurements), folded, "Coal", points)
    assert guided > max(0.5, overlap(fitted(made), folded, "Coal", points) + 0.15)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"order": ["Reef"]}, "no unit Reef. The units are Host, Ore"),
        ({"units": {"Ore": {"dip": 30}}}, "both dip and dip_direction"),
        ({"units": {"Ore": {"strike": 30}}}, "no such setting as strike"),
        ({"faults": [{"points": [[0, 0, 0]]}]}, "three points"),
        ({"faults": [{"points": at((0, 0, 0), (1, 1, 1), (2, 2, 2))}]}, "one line"),
        ({"measurements": [{"at": [5, 5, 0], "dip": 9, "dip_direction": 0}]}, "holes' coordinates"),
        ({"contacts": [{"above": "Ore", "points": [[0, 0, 0]]}]}, "each needs below"),
    ],
)
def test_an_impossible_control_is_named(settings, message):
    with pytest.raises(gossan.SettingsError, match=message):
        fitted(tables(lens, count=2), **settings)
