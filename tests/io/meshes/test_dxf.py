import re

import ezdxf
import numpy as np
import pyogrio
import pytest
import shapely
import trimesh
from ezdxf.colors import aci2rgb

from gossan.io.meshes.dxf import write_dxf
from gossan.io.meshes.dxf_layers import colour_numbers, layer_names
from tests.io.meshes.made_up_meshes import AWKWARD_VOLUME, CORNER, EMPTY, awkward, box

SOLIDS = {"Жила/2": awkward(), "ore": box(3, -50), "Nothing": EMPTY, "ORE": box(2, 500)}
COLOURS = dict(zip(SOLIDS, ["#ff0000", "#0000ff", "#999999", "#00ff00"], strict=True))
VOLUMES = {"Zhila_2": AWKWARD_VOLUME, "ore": 27, "ORE_2": 8}


def joined_up(corners):
    return trimesh.Trimesh(**trimesh.triangles.to_kwargs(np.array(corners)[:, :3] - CORNER))


def faces_on(document, layer):
    faces = document.modelspace().query(f'3DFACE[layer=="{layer}"]')
    return [[tuple(face[corner]) for corner in range(4)] for face in faces]


def test_ezdxf_finds_no_fault_and_a_closed_solid_on_each_coloured_layer(tmp_path):
    write_dxf(SOLIDS, COLOURS, tmp_path / "a.dxf")
    document = ezdxf.readfile(tmp_path / "a.dxf")
    audit = document.audit()
    assert not audit.errors and not audit.fixes
    for layer, volume in VOLUMES.items():
        solid = joined_up(faces_on(document, layer))
        assert solid.is_watertight and solid.volume == pytest.approx(volume, abs=0.02)
    assert aci2rgb(document.layers.get("ORE_2").color) == (0, 255, 0)
    assert aci2rgb(document.layers.get("Nothing").color) == (153, 153, 153)


# GDAL says this of any 3DFACE, and then closes the ring.
@pytest.mark.filterwarnings("ignore:Non closed ring")
def test_gdal_reads_the_solids_by_layer(tmp_path):
    write_dxf(SOLIDS, COLOURS, tmp_path / "a.dxf")
    read = pyogrio.read_dataframe(tmp_path / "a.dxf")
    volumes = {
        layer: joined_up(shapely.get_coordinates(faces, include_z=True).reshape(-1, 4, 3)).volume
        for layer, faces in read.groupby("Layer")["geometry"]
    }
    assert volumes == pytest.approx(VOLUMES, abs=0.02)


def test_vertices_that_rounding_would_join_stay_apart(tmp_path):
    write_dxf({"Film": box([1, 1e-7, 1], 3e-7)}, {"Film": "#ff0000"}, tmp_path / "a.dxf")
    corners = np.reshape(faces_on(ezdxf.readfile(tmp_path / "a.dxf"), "Film"), (-1, 3))
    assert len(np.unique(corners, axis=0)) == 8


def test_layer_names_are_legal_distinct_and_recognisable():
    expected = {
        "a/b": "a_b_2",
        "a_b": "a_b",
        "Grès\r\nrouge": "Gres_rouge",
        "Щёлочной": "Shchelochnoy",
        "Cu ≥ 0.5%": "Cu_ge_0_5_pct",
        "0": "0_2",
        "DEFPOINTS": "DEFPOINTS_2",
        "{}": "Unit",
        "花岗岩": "Unit_2",
        "x" * 40: "x" * 31,
        "x" * 41: "x" * 29 + "_2",
        "Iron II": "Iron_II",
    }
    assert layer_names(expected) == expected
    assert all(re.fullmatch(r"[\w-]{1,31}", name, re.ASCII) for name in expected.values())


def test_colours_are_matched_and_close_ones_are_kept_apart():
    numbers = [number for number in range(10, 250) if number % 10 not in (7, 9)]
    assert colour_numbers(["#" + bytes(aci2rgb(number)).hex() for number in numbers]) == numbers
    first, close, same = colour_numbers(["#ff0000", "#fe0000", "#ff0000"])
    assert first == same != close
