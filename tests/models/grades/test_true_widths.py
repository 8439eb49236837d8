from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import pyvista as pv
from numpy.testing import assert_allclose

import gossan
from gossan.models.grades.drill_results import drill_results
from gossan.models.grades.intercepts import InterceptRules
from gossan.spatial.meshes import Mesh
from tests.making import samples

COLLAR = np.array([500_000.0, 7_000_000.0, 300.0])


def direction(azimuth, dip):
    azimuth, dip = np.radians([azimuth, dip])
    return np.array([np.sin(azimuth) * np.cos(dip), np.cos(azimuth) * np.cos(dip), np.sin(dip)])


def slab(centre, normal, thickness):
    box = pv.Box((-400, 400, -400, 400, -1, 1), level=1, quads=False)
    strike = np.cross(normal, [0.6, 0.8, 0])
    strike /= np.linalg.norm(strike)
    axes = np.array([strike, np.cross(normal, strike), normal * thickness / 2])
    return Mesh(centre + np.asarray(box.points, float) @ axes, np.array(box.regular_faces))


def hole(azimuth=0, dip=-90):
    """It is 100 long, with ore from 40 to 60 that is richest from 45 to 50."""
    collar = pd.DataFrame(
        [["H1", *COLLAR, azimuth, dip]], columns=["hole", "x", "y", "z", "azimuth", "dip"]
    )
    assay = samples(Zn_pct=np.repeat([0.1, 2, 9, 2, 0.1], [40, 5, 5, 10, 40]))
    return gossan.read_holes({"collar": collar, "assay": assay}, dip="negative-down")


def results(holes, solids, cutoff=1, including=5):
    rules = InterceptRules(["Zn_pct"], cutoff, 0, 2, including)
    return drill_results(holes, holes.desurvey(), rules, solids)


@pytest.mark.parametrize("depth_scale", [1, 0.3048])
@pytest.mark.parametrize(
    ("azimuth", "dip", "slab_dip"), [(0, -90, 0), (0, -90, 60), (270, -50, 75), (20, -60, 40)]
)
def test_a_slab_gives_the_closed_form(azimuth, dip, slab_dip, depth_scale):
    down, normal = direction(azimuth, dip), direction(90, 90 - slab_dip)
    cosine = abs(down @ normal)
    solid = slab(COLLAR + 50 * depth_scale * down, normal, 20 * depth_scale * cosine)
    found = results(replace(hole(azimuth, dip), depth_scale=depth_scale), {"Ore": solid})
    assert_allclose(found.intercepts["true_width"], [20 * cosine])
    assert_allclose(found.included["true_width"], [5 * cosine])


def test_a_hole_that_ends_in_the_solid_uses_the_one_wall():
    solid = slab(COLLAR - [0, 0, 90], direction(90, 30), 50)
    assert_allclose(results(hole(), {"Ore": solid}).intercepts["true_width"], [10])


@pytest.mark.parametrize(
    ("depth", "thickness"), [(80, 20), (50, 1), (50, 100), (500, 20)],
    ids=["below", "thin dyke", "host rock", "missed"],
)  # fmt: skip
def test_a_solid_that_is_not_the_intercepts_gives_no_width(depth, thickness):
    solid = slab(COLLAR - [0, 0, depth], direction(90, 80), thickness)
    found = results(hole(), {"Other": solid}).intercepts
    assert found["true_width"].isna().tolist() == [True]


@pytest.mark.parametrize("kind", ["vein", "fold"])
def test_widths_match_the_distance_between_a_true_bodys_walls(kind):
    body = gossan.ore_body(kind, hole_count=30)
    found = results(gossan.read_holes(body.tables), body.solids(), 2, None).intercepts
    log = body.tables["lithology"].query("lithology == @body.ore")
    found = found.merge(log, on="hole", suffixes=("", "_logged"))
    found = found[(found["from"] < found["to_logged"]) & (found["to"] > found["from_logged"])]
    assert len(found) > 10 and (found["solid"] == body.ore).mean() > 0.9

    # The true thickness is the shortest line through the middle that stays in ore.
    holes = gossan.read_holes(body.tables)
    depths = (found["from_logged"] + found["to_logged"]).to_numpy() / 2
    middles = holes.traces().locate(found["hole"], depths)
    ways = np.array([direction(a, d) for a in range(0, 360, 15) for d in range(0, 91, 10)])
    thickness = 0
    for sign in (1, -1):
        near, far = np.zeros((2, len(found), len(ways))) + np.array([0, 20])[:, None, None]
        for _ in range(10):
            reach = (near + far) / 2
            points = middles[:, None] + sign * reach[..., None] * ways
            inside = body.unit_at(points.reshape(-1, 3)).reshape(reach.shape) == body.ore
            near, far = np.where(inside, reach, near), np.where(inside, far, reach)
        thickness += (near + far) / 2
    true_share = thickness.min(axis=1) / (found["to_logged"] - found["from_logged"])
    errors = (found["true_width"] / found["length"] / true_share - 1).abs()
    assert errors.median() < 0.01 and errors.quantile(0.9) < 0.05
    assert true_share.median() < 0.95
