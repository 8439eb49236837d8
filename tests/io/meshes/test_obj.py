import numpy as np
import pytest
import trimesh

from gossan.io.meshes.obj import write_obj
from gossan.io.meshes.reader import read_mesh
from tests.io.meshes.made_up_meshes import AWKWARD_VOLUME, CORNER, EMPTY, awkward


def test_a_solid_thinner_than_a_millimetre_is_still_closed_once_vertices_are_merged(tmp_path):
    write_obj(awkward(), tmp_path / "a.obj")
    read = trimesh.load_mesh(tmp_path / "a.obj").apply_translation(-CORNER)
    assert read.is_watertight and read.is_winding_consistent
    assert read.volume == pytest.approx(AWKWARD_VOLUME, abs=1e-3)


def test_gossan_reads_back_every_digit(tmp_path, monkeypatch):
    monkeypatch.setattr("gossan.io.meshes.text.ROWS_AT_A_TIME", 7)
    mesh = awkward()
    write_obj(mesh, tmp_path / "a.obj")
    read = read_mesh(tmp_path / "a.obj")
    assert np.array_equal(read.points[read.regular_faces], mesh.vertices[mesh.triangles])


def test_an_empty_mesh_has_no_faces(tmp_path):
    write_obj(EMPTY, tmp_path / "a.obj")
    assert trimesh.load_scene(tmp_path / "a.obj").is_empty
