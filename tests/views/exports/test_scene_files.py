import base64
import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import pyvista as pv
from PIL import Image

from gossan.views.exports.scene_files import write_meshes
from gossan.views.palette import rgb
from gossan.views.scene import snapshot
from tests.conftest import absent
from tests.views.made_up_scenes import COLLAR, COLOURS, made_up, position

RADIUS = 0.1


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("meshes")
    return folder, write_meshes(made_up(crs="EPSG:32750"), folder, radius=RADIUS)


@pytest.fixture(scope="module")
def blocks(written):
    return pv.read(written[0] / "scene.vtm")


def cells_of(block, hole):
    return block.extract_cells(block.cell_data["hole"] == hole)


def test_there_is_a_block_for_each_scale_and_for_traces_and_collars(blocks):
    scales = ["scale 0", "scale 0.1", "scale 0.25", "scale 0.6"]
    assert blocks.keys() == [*scales, "traces", "collars"]
    assert list(blocks["collars"].point_data["hole"]) == ["007", "ARC"]
    assert blocks["collars"].points.tolist() == [[*COLLAR], [*position("ARC", 0)]]


def test_cells_carry_their_domain(blocks):
    data = cells_of(blocks["scale 0.1"], "ARC").cell_data
    columns = [data[name].tolist() for name in ("from", "to", "rock", "class", "share")]
    assert set(zip(*columns, strict=True)) == {
        (10, 40, "Skarn", 1, 2 / 3),
        (40, 70, "Basalt", 0, 1),
        (80, 100, "Granite", 2, 1),
    }
    assert data["RGB"].tolist() == [[*rgb(COLOURS[rock])] for rock in data["rock"]]


def test_a_thin_tube_is_round_at_a_northing_of_seven_million(blocks):
    offsets = cells_of(blocks["scale 0"], "007").points - COLLAR
    assert np.hypot(offsets[:, 0], offsets[:, 1]) == pytest.approx(RADIUS, abs=1e-8)
    assert set(offsets[:, 2]) == {-10, -30, -40, -70, -80, -100}


def test_tubes_follow_the_curve_between_a_domains_ends(blocks):
    tube = cells_of(blocks["scale 0.6"], "ARC").extract_surface(algorithm=None)
    for depth in (23.3, 40.7, 57.1):
        x, y, z = position("ARC", depth)
        ring = tube.slice("z", origin=(x, y, z))
        assert ring.center == pytest.approx((x, y, z), abs=0.02)


def test_tubes_are_closed_and_face_outwards(blocks):
    tube = cells_of(blocks["scale 0.6"], "007").extract_surface(algorithm=None).triangulate()
    assert tube.n_open_edges == 0
    a, b, c = (tube.points - COLLAR)[tube.regular_faces].transpose(1, 0, 2)
    octagon = 2 * np.sqrt(2) * RADIUS**2
    assert np.sum(a * np.cross(b, c)) / 6 == pytest.approx(octagon * 80, rel=1e-6)


def test_gltf_stands_upright_and_returns_to_real_coordinates(written):
    path = written[0] / "scene.gltf"
    extras = json.loads(path.read_text())["asset"]["extras"]
    x, y, z = pv.read(path)[0].combine().points.astype(float).T
    real = np.column_stack([x, -z, y]) + extras["origin"]
    basalt = real[np.abs(real[:, 1] - COLLAR[1]) < 1] - COLLAR
    assert np.hypot(basalt[:, 0], basalt[:, 1]) == pytest.approx(RADIUS, abs=1e-4)
    assert set(basalt[:, 2].round(4)) == {-40, -70}
    assert extras["crs"] == "EPSG:32750"


def test_gltf_has_each_class_in_its_linear_colour(written):
    document = json.loads((written[0] / "scene.gltf").read_text())
    assert [node["name"] for node in document["nodes"]] == [*COLOURS, "Hole traces"]
    skarn = document["materials"][1]["pbrMetallicRoughness"]["baseColorFactor"]
    assert skarn == pytest.approx([0.791, 0.347, 0, 1], abs=1e-3)
    (buffer,) = document["buffers"]
    assert len(base64.b64decode(buffer["uri"].split(",")[1])) == buffer["byteLength"]


def test_one_vertical_hole_keeps_its_exact_origin_and_its_words(tmp_path):
    hole, rock = "Ø<1> &", "Гранит"
    scene = made_up([hole], [(0.0, 100.0, rock, np.inf)], {rock: "#0072b2"})
    write_meshes(replace(scene, traces=scene.traces.assign(y=5_846_925.0)), tmp_path)

    origin = json.loads((tmp_path / "scene.gltf").read_text())["asset"]["extras"]["origin"]
    assert origin == [512_345, 5_846_925, 350]
    blocks = pv.read(tmp_path / "scene.vtm")
    assert blocks["collars"].points[0, 1] == 5_846_925
    data = blocks["scale 0"].GetCellData()
    assert [data.GetAbstractArray(name).GetValue(0) for name in ("hole", "rock")] == [hole, rock]


@pytest.mark.pictures
def test_the_picture_shows_the_classes_in_order_down_the_hole(tmp_path):
    if notes := write_meshes(made_up(["007"], scale=0.1), tmp_path):
        assert "graphics driver" in notes[0]
        absent(notes[0])
    pixels = np.asarray(Image.open(tmp_path / "scene.png"), dtype=float)[:, :1200]
    hues = pixels / np.maximum(pixels.max(axis=2, keepdims=True), 1)
    rows = []
    for rock in ("Skarn", "Basalt", "Granite"):
        hue = np.divide(rgb(COLOURS[rock]), max(rgb(COLOURS[rock])))
        rows.append(np.flatnonzero((np.abs(hues - hue).max(axis=2) < 0.05).any(axis=1)))
    assert rows[0].mean() < rows[1].mean() < rows[2].mean()
    assert len(rows[1]) / len(rows[2]) == pytest.approx(30 / 20, rel=0.1)


@pytest.mark.skipif(sys.platform != "linux", reason="hides the drivers as Linux finds them")
@pytest.mark.pictures
def test_without_a_driver_everything_but_the_picture_is_written(tmp_path, monkeypatch):
    snapshot.dismiss()
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.setenv("VTK_DEFAULT_OPENGL_WINDOW", "vtkEGLRenderWindow")
    monkeypatch.setenv("__EGL_VENDOR_LIBRARY_FILENAMES", str(tmp_path / "none.json"))
    (note,) = write_meshes(made_up(), tmp_path)
    assert "scene.png was not made, because no graphics driver" in note
    assert {path.name for path in tmp_path.iterdir()} == {"scene", "scene.gltf", "scene.vtm"}


@pytest.mark.pictures
def test_a_script_without_a_main_guard_runs_once(tmp_path, pytestconfig):
    script = tmp_path / "script.py"
    script.write_text(
        "import pathlib, sys\n"
        f"sys.path.append({str(pytestconfig.rootpath)!r})\n"
        "from gossan.views.exports.scene_files import write_meshes\n"
        "from tests.views.made_up_scenes import made_up\n"
        "print('ran', file=open('runs.txt', 'a'))\n"
        "write_meshes(made_up(), pathlib.Path('out'))\n"
    )
    subprocess.run([sys.executable, script], cwd=tmp_path, check=True)
    assert (tmp_path / "runs.txt").read_text() == "ran\n"
