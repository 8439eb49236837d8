"""scene.vtm, scene.gltf and scene.png on scenes of any layers."""

import base64
import json

import numpy as np
import pytest
import pyvista as pv
from PIL import Image

from gossan.views.exports.multiblock import write_multiblock
from gossan.views.exports.scene_files import write_picture
from gossan.views.exports.scene_gltf import write_gltf
from gossan.views.palette import RAMP, rgb
from gossan.views.scene.framing import Framing
from tests.conftest import absent
from tests.views.made_up_blocks import GRID, made_up_blocks
from tests.views.made_up_layers import (
    AWKWARD_HEADER,
    DYKE,
    HALO,
    POINT_COLOURS,
    POINTS,
    SOLID_COLOURS,
    scene_of,
)
from tests.views.made_up_scenes import COLOURS

LAYERS = ("holes", "blocks", "solids", "points")
CHOICES = [("blocks",), ("solids",), ("points",), LAYERS]


def gltf_of(scene, folder):
    write_gltf(scene, Framing.of(scene), folder / "scene.gltf")
    return json.loads((folder / "scene.gltf").read_text())


def gltf_array(document, accessor):
    accessor = document["accessors"][accessor]
    view = document["bufferViews"][accessor["bufferView"]]
    data = base64.b64decode(document["buffers"][0]["uri"].split(",")[1])
    dtype = {5126: "<f4", 5123: "<u2"}[accessor["componentType"]]
    return np.frombuffer(data[view["byteOffset"] :][: view["byteLength"]], dtype).reshape(-1, 3)


def gltf_volume(document, mesh):
    (primitive,) = document["meshes"][mesh]["primitives"]
    points = gltf_array(document, primitive["attributes"]["POSITION"]).astype(float)
    a, b, c = points[gltf_array(document, primitive["indices"])].transpose(1, 0, 2)
    return np.sum(a * np.cross(b, c)) / 6


@pytest.mark.parametrize("layers", CHOICES)
def test_the_files_name_each_layer_that_the_scene_has(tmp_path, layers):
    in_vtm = {
        "holes": ["scale 0", "scale 0.1", "scale 0.25", "scale 0.6", "traces", "collars"],
        "blocks": ["blocks"],
        "solids": [f"solid {name}" for name in SOLID_COLOURS],
        "points": ["points"],
    }
    in_gltf = {
        "holes": [*COLOURS, "Hole traces"],
        "blocks": ["Blocks: Cu_pct"],
        "solids": [*SOLID_COLOURS],
        "points": ["Points: Contact", "Points: Vein"],
    }
    scene = scene_of(*layers)
    write_multiblock(scene, 1.0, tmp_path / "scene.vtm")
    assert pv.read(tmp_path / "scene.vtm").keys() == [n for key in layers for n in in_vtm[key]]
    document = gltf_of(scene, tmp_path)
    assert [node["name"] for node in document["nodes"]] == [
        name for key in layers for name in in_gltf[key]
    ]
    assert len(document["asset"]["extras"]["legends"]) == len(layers)
    assert len(pv.read(tmp_path / "scene.gltf")) == len(document["nodes"])


def test_the_vtm_keeps_real_coordinates_volumes_and_values(tmp_path):
    write_multiblock(scene_of("blocks", "solids", "points"), 1.0, tmp_path / "scene.vtm")
    layers, blocks = pv.read(tmp_path / "scene.vtm"), made_up_blocks()
    centres = layers["blocks"].cell_centers().points
    np.testing.assert_array_equal(centres, GRID.centres(blocks.numbers))
    np.testing.assert_array_equal(layers["blocks"]["Cu_pct"], blocks.values["Cu_pct"])
    dyke = layers[f"solid {DYKE}"]
    assert (dyke.n_open_edges, dyke.volume) == (0, pytest.approx(10 * 80 * 100))
    assert tuple(dyke["RGB"][0]) == rgb(SOLID_COLOURS[DYKE])
    points = layers["points"]
    np.testing.assert_array_equal(points.points, POINTS)
    np.testing.assert_array_equal(points[AWKWARD_HEADER], [1, np.nan, 3])
    assert points["Kind_names"][points["Kind"]].tolist() == ["Contact", "Vein", "Vein"]


def test_gltf_surfaces_enclose_the_solids_and_the_blocks_above_the_cutoff(tmp_path):
    document = gltf_of(scene_of("blocks", "solids", cutoffs={"Cu_pct": 0.6}), tmp_path)
    assert gltf_volume(document, 0) == pytest.approx(19 * GRID.volume)
    assert gltf_volume(document, 1) == pytest.approx(60**3)
    colours = document["meshes"][0]["primitives"][0]["attributes"]["COLOR_0"]
    assert gltf_array(document, colours)[0] == pytest.approx([0.982, 0.799, 0.019], abs=1e-3)
    assert document["materials"][1]["alphaMode"] == "BLEND"


def test_gltf_has_a_closed_object_for_each_class_of_blocks(tmp_path):
    blocks = made_up_blocks()
    del blocks.values["Cu_pct"]
    document = gltf_of(scene_of(blocks=blocks), tmp_path)
    assert [node["name"] for node in document["nodes"]] == ["Blocks: Basalt", "Blocks: Гранит"]
    volumes = [gltf_volume(document, mesh) / GRID.volume for mesh in (0, 1)]
    assert volumes == pytest.approx([60, 59])


def test_gltf_has_no_empty_lists_when_no_block_passes_the_cutoff(tmp_path):
    document = gltf_of(scene_of("blocks", cutoffs={"Cu_pct": 9}), tmp_path)
    assert document.keys() == {"asset", "scene", "scenes"}


@pytest.mark.pictures
@pytest.mark.parametrize("layers", CHOICES)
def test_the_picture_draws_each_layer_and_its_legend(tmp_path, layers):
    if notes := write_picture(scene_of(*layers, solid_opacity=1.0), tmp_path):
        assert "graphics driver" in notes[0]
        absent(notes[0])
    pixels = np.asarray(Image.open(tmp_path / "scene.png"), dtype=float)
    hues = pixels / np.maximum(pixels.max(axis=2, keepdims=True), 1)
    colours = {"blocks": RAMP[-1], "solids": SOLID_COLOURS[HALO], "points": POINT_COLOURS["Vein"]}
    for layer, colour in colours.items():
        matches = np.abs(hues - np.divide(rgb(colour), max(rgb(colour)))).max(axis=2) < 0.04
        in_view, in_legend = matches[:, :1200].sum() > 50, matches[:, 1300:].sum() > 10
        assert in_view == in_legend == (layer in layers)
