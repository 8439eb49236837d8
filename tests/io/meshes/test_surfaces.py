import numpy as np
import pytest

from gossan.errors import InputError
from gossan.io.meshes.surfaces import read_surface
from tests.io.meshes.made_up_meshes import CORNER

FAULT = CORNER + np.array([[0, 0, 0], [30, 40, 0], [30, 40, 20], [0, 0, 20]])
VERTICES = "".join(f"v {x} {y} {z}\n" for x, y, z in FAULT)


def test_an_open_quadrilateral_becomes_two_triangles_with_every_digit(tmp_path):
    (tmp_path / "fault.obj").write_text(VERTICES + "v 0 0 0\nf 1 2 3 4\n")
    surface = read_surface(tmp_path / "fault.obj")
    assert sorted(surface.vertices.tolist()) == sorted(FAULT.tolist())
    a, b, c = surface.vertices[surface.triangles].transpose(1, 0, 2)
    np.testing.assert_allclose(np.cross(b - a, c - a), [[800, -600, 0]] * 2)


def test_a_file_without_faces_is_refused(tmp_path):
    (tmp_path / "fault.obj").write_text(VERTICES + "l 1 2 3\n")
    with pytest.raises(InputError, match="needs faces"):
        read_surface(tmp_path / "fault.obj")
