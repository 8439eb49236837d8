import json

import numpy as np
import pytest
import pyvista as pv

import gossan
from gossan.findings import Findings
from gossan.io.meshes.obj import write_obj
from gossan.io.meshes.solids import mesh_files, read_solids
from gossan.layers import Layer
from gossan.spatial.meshes import Mesh

ORIGIN = np.array([500_000.0, 7_000_000.0, 200.0])


def cube(side=100.0, corner=(0, 0, 0), level=9):
    box = pv.Box((0, 10, 0, 10, 0, 10), level=level, quads=False)
    points = np.asarray(box.points, float).round(4) * side / 10
    return Mesh(points + corner + ORIGIN, np.array(box.regular_faces))


def together(*meshes):
    starts = np.cumsum([0] + [len(mesh.vertices) for mesh in meshes])
    faces = [mesh.triangles + start for mesh, start in zip(meshes, starts, strict=False)]
    return Mesh(np.concatenate([mesh.vertices for mesh in meshes]), np.concatenate(faces))


def without(mesh, is_dropped):
    centres = mesh.vertices[mesh.triangles].mean(axis=1) - ORIGIN
    return Mesh(mesh.vertices, mesh.triangles[~is_dropped(*centres.T)])


@pytest.fixture
def read(tmp_path):
    def read(mesh):
        write_obj(mesh, tmp_path / "ore.obj")
        solid = read_solids([tmp_path / "ore.obj"], findings := Findings())["ore"]
        edges = np.stack([solid.triangles, np.roll(solid.triangles, 1, axis=1)], 2).reshape(-1, 2)
        assert sorted(edges.tolist()) == sorted(edges[:, ::-1].tolist())
        return solid, findings.to_frame()["reason"].tolist()

    return read


@pytest.mark.parametrize(
    ("others", "volume"),
    [
        ([], 1e6),
        ([cube(50, (20, 20, 20))], 1e6 - 50**3),
        ([cube(50, (20, 20, 20)), cube(10, (30, 30, 30))], 1e6 - 50**3 + 10**3),
        ([cube(100, (100, 100, 0))], 2e6),
        ([cube(100, (100, 0, 0))], 2e6),
        ([cube()], 1e6),
    ],
    ids=["alone", "cavity", "island", "shared edge", "shared wall", "every face twice"],
)
def test_the_volume_is_right_however_the_faces_are_wound(read, others, volume):
    mesh = together(cube(), *others)
    turned = np.random.default_rng(0).random((len(mesh.triangles), 1)) < 0.5
    faces = np.where(turned, mesh.triangles[:, ::-1], mesh.triangles)
    solid, repairs = read(Mesh(mesh.vertices, faces))
    assert solid.volume == pytest.approx(volume)
    assert repairs == []


def test_a_small_hole_is_patched_and_placed(read):
    solid, repairs = read(
        without(cube(), lambda x, y, z: (abs(x - 30) < 10) & (abs(y - 60) < 10) & (z > 99))
    )
    assert solid.volume == pytest.approx(1e6)
    assert len(repairs) == 1
    assert "x 500030.0, y 7000060.0, z 300.0" in repairs[0]


def test_a_crack_all_the_way_round_is_joined(read):
    top = without(cube(corner=(0, 0, 0.004)), lambda x, y, z: z < 50)
    solid, repairs = read(together(top, without(cube(), lambda x, y, z: z > 50)))
    assert solid.volume == pytest.approx(1e6, rel=1e-4)
    assert "moving 40 of its vertices by up to 0.004" in repairs[0]


def test_a_missing_side_is_refused_with_its_place(read):
    with pytest.raises(gossan.InputError, match=r"x 500100\.0, y 7000050\.0, z 250\.0"):
        read(without(cube(), lambda x, y, z: x > 99.9))


def test_the_units_of_a_result_keep_their_names(tmp_path):
    (tmp_path / "solids").mkdir()
    files = ["solids/Zn_3.obj", "solids/QFP_dyke.obj"]
    for side, file in zip((10, 20), files, strict=True):
        write_obj(cube(side), tmp_path / file)
    layer = Layer("Solids", "solids", [*files, "solids.dxf"], {"Zn ≥ 3": "", "QFP/dyke": ""})
    (tmp_path / "summary.json").write_text(json.dumps({"layers": [layer.to_json()]}))
    solids = read_solids(mesh_files(str(tmp_path)))
    volumes = {name: solid.volume for name, solid in solids.items()}
    assert volumes == pytest.approx({"Zn ≥ 3": 1000, "QFP/dyke": 8000})
