from functools import cache

import numpy as np
import pytest
import trimesh
from manifold3d import Manifold
from pandas.testing import assert_frame_equal
from scipy.spatial import Delaunay, KDTree
from scipy.special import beta

import gossan
from gossan.synthetic.body_kinds import KINDS
from gossan.synthetic.faulted import FaultedBeds
from gossan.synthetic.geology import Plane
from gossan.synthetic.sheets import Sheet
from gossan.synthetic.solids import to_manifold, to_mesh
from gossan.synthetic.tonnage import points_within, tonnage

made = cache(gossan.ore_body)
every_kind = pytest.mark.parametrize("kind", KINDS)


def constant(value):
    return lambda points: np.full(len(points), float(value))


def scattered(low, high, count=300_000):
    return np.random.default_rng(0).uniform(low, high, (count, 3))


def ore_log(body):
    return body.tables["lithology"].query("lithology == @body.ore")


@pytest.mark.parametrize("bluntness", [2, 10])
def test_a_sheet_has_the_volume_of_its_closed_form(bluntness):
    plane = Plane(np.array([5.0, -9, 20]), 50, 115)
    sheet = Sheet(plane, (200, 120), (0.1j, 0.05), bluntness, lambda p: p[:, 0] / 9, constant(18))
    area = np.pi * 200 * 120 * (1 + (0.1**2 + 0.05**2) / 2)
    volume = area * 18 * 2 / bluntness * beta(2 / bluntness, 1.5)
    _, ore = sheet.divide(Manifold.cube((900, 900, 900), center=True))
    assert ore.volume() == pytest.approx(volume, rel=0.001)


def test_faulted_beds_have_the_volumes_of_their_closed_forms():
    level, fault = Plane(np.array([0, 0, 50.0]), 0, 0), Plane(np.zeros(3), 60, 90)
    beds = FaultedBeds(level, constant(0), (lambda p: p[:, 1] / 10, constant(10)), fault, 30, 0, 0)
    parts = beds.divide(Manifold.cube((400, 200, 200), center=True))
    # The fault takes its heave, 30 cos 60°, out of each bed's width.
    assert parts[1].volume() == pytest.approx(385 * 100 * 10 / 2, rel=0.002)
    assert parts[2].volume() == pytest.approx(385 * 200 * 10, rel=0.001)
    throw = 30 * np.sin(np.radians(60))
    points = np.array([[-150, -50, 45], [150, -50, 45], [150, -50, 45 - throw]])
    assert beds.unit_numbers(points).tolist() == [2, 0, 2]


def test_the_metal_in_an_ellipsoid_is_that_of_its_closed_form():
    plane = Plane(np.zeros(3), 80, 30)
    sheet = Sheet(plane, (200, 100), (), 2, constant(0), constant(4))
    solid = to_mesh(sheet.divide(Manifold.cube((900, 900, 900), center=True))[1], np.zeros(3))
    along = plane.to_local(points_within(solid, lambda p: sheet.unit_numbers(p) == 1))[:, 0] / 200
    totals = tonnage(solid.volume, grade=6 + 5 * along, density=3 + along)
    # In an ellipsoid the mean of along² is 1/5.
    volume = 4 / 3 * np.pi * 200 * 100 * 2
    assert totals["tonnes"] == pytest.approx(3 * volume, rel=0.002)
    assert totals["Zn_tonnes"] == pytest.approx(volume * (18 + 5 / 5) / 100, rel=0.002)


@every_kind
def test_the_log_is_true_to_the_centimetre(kind):
    body = made(kind)
    holes = gossan.read_holes(body.tables)
    assert holes.findings.count("error") == holes.findings.count("warning") == 0
    log = body.tables["lithology"]
    for depth in (log["from"] + 0.005, (log["from"] + log["to"]) / 2, log["to"] - 0.005):
        points = holes.traces().locate(log["hole"], depth.to_numpy())
        assert body.unit_at(points).tolist() == log["lithology"].tolist()
        assert ((points > body.bounds[0]) & (points < body.bounds[1])).all()


@every_kind
def test_samples_stop_at_contacts_and_follow_the_true_grade(kind):
    body = made(kind)
    assay = body.tables["assay"]
    assert len(body.tables["lithology"].merge(assay, on=["hole", "to"])) == len(
        body.tables["lithology"]
    )
    traces = gossan.read_holes(body.tables).traces()
    points = traces.locate(assay["hole"], np.asarray((assay["from"] + assay["to"]) / 2))
    is_ore = body.unit_at(points) == body.ore
    ore = assay["Zn_pct"][is_ore]
    assert np.std(ore / body.grade_at(points[is_ore])) == pytest.approx(0.05, abs=0.01)
    assert ore.skew() > 0.5
    assert ore.autocorr() > 0.5
    assert assay["Zn_pct"][~is_ore].max() < ore.quantile(0.05)
    truth = body.resources().set_index("unit").loc[body.ore]
    assert ore.mean() == pytest.approx(truth["Zn_pct"], rel=0.12)
    assert assay["density"][is_ore].mean() == pytest.approx(truth["density"], rel=0.02)


@every_kind
def test_the_solids_are_closed_and_hold_their_units(kind):
    body = made(kind)
    points = scattered(*body.bounds)
    units = body.unit_at(points)
    cell = np.prod(body.bounds[1] - body.bounds[0]) / len(points)
    for unit, solid in body.solids().items():
        assert trimesh.Trimesh(solid.vertices - body.bounds[0], solid.triangles).is_volume
        inside = points[units == unit]
        assert solid.volume == pytest.approx(cell * len(inside), rel=4 / np.sqrt(len(inside)))
        closed = to_manifold(solid.vertices, solid.triangles)
        assert np.count_nonzero(closed.winding_number(inside[:200])) >= 197


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "faulted"])
def test_barren_holes_surround_the_body(kind, seed):
    body = made(kind, seed=seed)
    collar = body.tables["collar"]
    sites, cuts_ore = collar[["x", "y"]].to_numpy(), collar["hole"].isin(ore_log(body)["hole"])
    assert cuts_ore.sum() >= 20
    assert 35 < np.median(KDTree(sites).query(sites, 2)[0][:, 1]) < 50
    around = Delaunay(sites[~cuts_ore])
    for step in ((25, 0), (-25, 0), (0, 25), (0, -25)):
        assert (around.find_simplex(sites[cuts_ore] + step) >= 0).all()
    ends = ore_log(body).merge(collar)
    assert (ends["max_depth"] - ends["to"]).min() > 10
    assert ends["from"].min() > 10


@pytest.mark.parametrize(
    ("kind", "dips", "thickness"),
    [("seam", (0, 6), 9), ("lens", (28, 57), 11), ("vein", (68, 88), 4), ("fold", (0, 20), 12)],
)
def test_a_thin_body_has_its_stated_dip_and_thickness(kind, dips, thickness):
    solid = made(kind).solids()[made(kind).ore]
    normal = np.linalg.eigh(np.cov(solid.vertices.T)).eigenvectors[:, 0]
    assert dips[0] <= np.degrees(np.arccos(abs(normal[2]))) <= dips[1]
    area = to_manifold(solid.vertices, solid.triangles).surface_area()
    assert 2 * solid.volume / area == pytest.approx(thickness, rel=0.2)


def test_the_faulted_beds_keep_their_order_and_one_pinches_out():
    body = made("faulted")
    logs = body.tables["lithology"].groupby("hole")["lithology"].agg(list)
    assert all(log == sorted(log, key=body.units.index) for log in logs)
    assert all(log[0] == "Sandstone" and log[-1] == "Limestone" for log in logs)
    assert 0.4 < np.mean(["Conglomerate" in log for log in logs]) < 0.85


def test_a_hole_count_changes_the_spacing_and_not_the_body():
    usual = made("lens")
    count = 4 * len(usual.tables["collar"])
    dense = made("lens", count)
    assert len(dense.tables["collar"]) == count
    assert dense.pattern.hole_spacing == pytest.approx(usual.pattern.hole_spacing / 2)
    points = scattered(*usual.bounds, 5000)
    np.testing.assert_array_equal(dense.grade_at(points), usual.grade_at(points))


def test_a_seed_decides_the_body():
    assert_frame_equal(gossan.ore_body("vein").tables["assay"], made("vein").tables["assay"])
    assert made("vein", seed=1).plane.dip_direction != made("vein").plane.dip_direction


def test_there_is_no_rock_above_the_ground():
    body = made("seam")
    above = body.tables["collar"][["x", "y", "z"]].to_numpy() + np.array([0, 0, 0.1])
    assert set(body.unit_at(above)) == {"Air"}
    assert np.isnan(body.grade_at(above)).all()


def test_bad_arguments_are_refused():
    with pytest.raises(gossan.SettingsError, match="seam, lens"):
        gossan.ore_body("pipe")
    with pytest.raises(gossan.SettingsError, match="hole_count"):
        gossan.ore_body("seam", 0)
