"""The viewer on scenes of any layers, with and without holes."""

import numpy as np
import pandas as pd
import pytest

from gossan.views.palette import RAMP
from gossan.views.scene.contents import Scene, Solid
from gossan.views.scene.framing import Framing
from gossan.views.scene.legends import block_legend, point_legend
from tests.views.made_up_blocks import centre
from tests.views.made_up_layers import (
    AWKWARD_HEADER,
    CORE,
    DYKE,
    DYKE_CENTRE,
    HALO,
    HALO_CENTRE,
    POINT_COLOURS,
    POINTS,
    SOLID_COLOURS,
    box,
    scene_of,
)
from tests.views.made_up_scenes import COLOURS, position

SHADES = {"low": RAMP[0], "high": RAMP[-1]}
IN_SOLIDS = [HALO_CENTRE + np.array([20, 0, 3]), HALO_CENTRE, DYKE_CENTRE]


def test_blocks_alone_are_drawn_and_sliced_without_the_holes_controls(show):
    viewer = show(scene_of("blocks"))
    for part in ("find", "colouring", "scale", "width", "show-holes", "show-solids"):
        assert viewer[part].is_hidden()
    viewer["slice"].select_option("y")
    assert viewer.seen([centre(0, 0, 1), centre(5, 0, 1)], SHADES) == ["low", "high"]
    viewer["section"].check()
    viewer["face"].click()
    assert "Cu_pct 0.6" in viewer.hover(centre(5, 2, 1))


def test_solids_alone_are_hidden_by_name_and_filled_in_a_section(show):
    viewer = show(scene_of("solids"))
    viewer["north"].click()
    assert viewer.seen(IN_SOLIDS, SOLID_COLOURS) == [HALO, HALO, DYKE]
    assert viewer.hover(HALO_CENTRE).startswith("Halo E 512,445.0 · N 6,999,990.0 · Z 350.0")
    viewer["solid-legend"].get_by_title(HALO).click()
    assert viewer.seen(IN_SOLIDS, SOLID_COLOURS) == [None, CORE, DYKE]
    viewer["solid-legend"].get_by_title(HALO).click()

    viewer["section"].check()
    viewer["face"].click()
    assert viewer.seen(IN_SOLIDS, SOLID_COLOURS) == [HALO, CORE, DYKE]
    assert viewer.hover(HALO_CENTRE).startswith("Core E 512,445.0 · N 7,000,020.0")
    viewer["position"].fill("35")
    assert viewer.seen(IN_SOLIDS, SOLID_COLOURS) == [None, None, DYKE]


def test_points_alone_are_coloured_by_any_column_and_cut_by_a_section(show):
    viewer = show(scene_of("points"))
    assert viewer["subtitle"].inner_text() == "3 points"
    assert viewer.seen(POINTS, POINT_COLOURS) == ["Contact", "Vein", "Vein"]
    assert viewer.hover(POINTS[1]).endswith(f"Z 350.0 Kind Vein {AWKWARD_HEADER} no value")
    viewer["point-legend"].get_by_title("Vein").click()
    assert viewer.seen(POINTS, POINT_COLOURS) == ["Contact", None, None]
    viewer["point-colouring"].select_option(AWKWARD_HEADER)
    assert viewer.seen(POINTS, SHADES) == ["low", None, "high"]
    viewer["section"].check()
    assert viewer.seen(POINTS, SHADES) == [None, None, None]
    assert "Kind Vein" in viewer.hover(POINTS[1])


def test_each_layer_of_a_mixture_has_its_switch(show):
    viewer = show(scene_of("holes", "blocks", "solids", "points", solid_opacity=1.0))
    viewer["north"].click()
    colours = SOLID_COLOURS | POINT_COLOURS | {"low": RAMP[0]}
    places = [centre(0, 0, 1), DYKE_CENTRE, POINTS[0]]
    expected = ["low", DYKE, "Contact"]
    for index, layer in enumerate(["blocks", "solids", "points"]):
        assert viewer.seen(places, colours) == expected
        viewer[f"show-{layer}"].uncheck()
        expected[index] = None
    assert viewer.seen(places, colours) == [None, None, None]
    assert viewer.seen(position("ARC", 55)) == ["Basalt"]


def test_a_hole_can_be_read_through_a_solid_until_that_is_made_opaque(show):
    viewer = show(scene_of("holes", solids=[box(HALO, position("007", 50), 40)]))
    viewer["east"].click()
    assert viewer.hover(position("007", 55)).startswith("007 at")
    viewer["opacity"].fill("1")
    assert viewer.hover(position("007", 55)).startswith(HALO)
    assert viewer.seen(position("007", 55), COLOURS | SOLID_COLOURS) == [HALO]


def test_a_class_has_one_colour_in_solids_blocks_and_points():
    granite = box(HALO, HALO_CENTRE, 10)
    granite = Solid("Гранит", "#0072b2", granite.vertices, granite.triangles)
    points = pd.DataFrame(POINTS, columns=[*"xyz"]).assign(Rock=["Гранит", "Basalt", "Shale"])
    scene = scene_of("blocks", solids=[granite], points=points)
    in_blocks = block_legend(scene, scene.blocks.values["Rock"]).classes
    in_points = point_legend(scene, points["Rock"]).classes
    assert in_blocks["Гранит"] == "#0072b2"
    assert in_blocks.items() <= in_points.items()
    assert len(set(in_points.values())) == 3


def test_the_frame_holds_every_layer_and_level_points_are_not_exaggerated():
    framing = Framing.of(scene_of("blocks", "points"))
    inside = np.vstack([POINTS, centre(-0.5, -0.5, -0.5)])
    assert (framing.low < inside).all() and (inside < framing.high).all()
    level = pd.DataFrame({"x": [0, 5000], "y": [0, 5000], "z": 0})
    assert Framing.of(Scene(title="", points=level)).exaggeration == 1


def test_a_scene_refuses_no_layers_and_two_solids_of_one_name():
    empty = Solid(HALO, "#cc0000", np.empty((0, 3)), np.empty((0, 3), int))
    with pytest.raises(ValueError, match="needs holes, blocks, solids or points"):
        Scene(title="", solids=[empty])
    with pytest.raises(ValueError, match="different name"):
        Scene(title="", solids=[box(HALO, HALO_CENTRE, 1), box(HALO, DYKE_CENTRE, 1)])
