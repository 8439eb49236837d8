import numpy as np
import pandas as pd
import pyproj
import pytest
import pyvista as pv
import rasterio
from numpy.testing import assert_allclose, assert_array_equal

import gossan
from gossan.io.maps.rasters import aligned
from gossan.io.meshes.solids import read_solids
from gossan.io.meshes.topography import read_topography
from gossan.spatial.maps.lattice import Lattice

HOLES, FOOT = "EPSG:32613", 0.3048
LOW, HIGH = np.array([500_000.0, 4_400_000, 0]), np.array([500_200.0, 4_400_200, 400])


def ground(x, y):
    return 300 + (x - LOW[0]) / 10 + (y - LOW[1]) / 20


def place(x, y, source, target):
    return pyproj.Transformer.from_crs(source, target, always_xy=True).transform(x, y)


def save_raster(path, crs=HOLES, cell=20, unit=1, scale=1, offset=0, band=None, upright=True):
    plan = pyproj.CRS(crs or HOLES).to_2d()
    x, y = place(*(LOW + HIGH)[:2] / 2, HOLES, plan)
    down = -cell if upright else cell
    transform = rasterio.Affine(cell, 0, x - 20 * cell, 0, down, y - 20 * down)
    centres = rasterio.transform.xy(transform, *np.indices((40, 40)).reshape(2, -1))
    stored = (ground(*place(*centres, plan, HOLES)).reshape(40, 40) / unit - offset) / scale
    stored[20, 20] = -32768
    kind = "float64" if scale == 1 else "int16"
    driver = "AAIGrid" if path.suffix == ".asc" else "GTiff"
    with rasterio.open(path, "w", driver, 40, 40, 1, crs, transform, kind) as raster:
        raster.write(stored if scale == 1 else stored.round(), 1)
        raster.scales, raster.offsets = [scale], [offset]
        if band:
            raster.units = [band]
    return path


def assert_is_the_ground(points):
    assert (points[:, :2].min(axis=0) < LOW[:2]).all()
    assert (points[:, :2].max(axis=0) > HIGH[:2]).all()
    assert_allclose(points[:, 2], ground(points[:, 0], points[:, 1]), atol=0.01)


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("a.tif", {"crs": None}),
        ("a.tif", {"upright": False}),
        ("a.tif", {"scale": 0.01, "offset": 250}),
        ("a.tif", {"unit": FOOT, "band": "ft"}),
        ("a.tif", {"unit": FOOT, "band": "US survey foot"}),
        ("a.tif", {"unit": FOOT, "band": "ft MSL"}),
        ("a.tif", {"unit": 0.1, "band": "dm"}),
        ("a.tif", {"unit": 0.01, "band": "centimetres"}),
        ("a.tif", {"band": "elevation"}),
        ("a.tif", {"band": "m a.s.l."}),
        ("a.tif", {"crs": "EPSG:2232", "cell": 60, "band": "masl"}),
        ("a.tif", {"crs": "EPSG:2232", "cell": 60, "band": "mAHD"}),
        ("a.tif", {"unit": FOOT, "crs": "EPSG:32613+6360", "band": "height"}),
        ("a.tif", {"unit": FOOT, "crs": "EPSG:32613+6360"}),
        ("a.tif", {"unit": FOOT, "crs": "EPSG:2232", "cell": 60}),
        ("a.tif", {"crs": "EPSG:2232", "cell": 60, "band": "metre"}),
        ("a.tif", {"crs": "EPSG:4326", "cell": 0.0002}),
        ("a.asc", {"crs": "EPSG:32612"}),
    ],
)
def test_a_raster_gives_the_same_ground_however_it_is_saved(tmp_path, name, saved):
    path = save_raster(tmp_path / name, **saved)
    assert_is_the_ground(read_topography(path, LOW, HIGH, crs=HOLES, length_unit="m"))


def save_heights(path, heights, kind):
    transform = rasterio.Affine(20, 0, LOW[0], 0, -20, HIGH[1])
    with rasterio.open(path, "w", "GTiff", 10, 10, 1, HOLES, transform, kind) as raster:
        raster.write(heights.reshape(10, 10).astype(kind), 1)
    return path


@pytest.mark.parametrize(
    ("kind", "void"),
    [("uint16", 65535), ("uint16", 0), ("int16", 32767), ("int32", -(2**31)), ("float32", 9999)],
)
def test_an_undeclared_void_is_no_ground(tmp_path, kind, void):
    path = save_heights(tmp_path / "a.tif", np.repeat([400, void], [40, 60]), kind)
    assert read_topography(path, LOW, HIGH)[:, 2].tolist() == [400] * 40


def test_the_sea_is_no_void(tmp_path):
    heights = np.arange(-40, 60).clip(0) * 5
    path = save_heights(tmp_path / "a.tif", heights, "uint16")
    assert_array_equal(read_topography(path, LOW, HIGH)[:, 2], heights)


def test_holes_in_feet_get_their_ground_in_feet(tmp_path):
    low, high = (np.array([*place(*one[:2], HOLES, 2232), 0]) for one in (LOW - 30, HIGH + 30))
    x, y, z = read_topography(save_raster(tmp_path / "a.tif"), low, high, crs="EPSG:2232").T
    assert_is_the_ground(np.column_stack([*place(x, y, 2232, HOLES), z * FOOT]))


def test_a_raster_that_cannot_be_placed_or_holds_no_heights_is_refused(tmp_path):
    with pytest.raises(gossan.InputError, match=r"in degrees.*--crs"):
        read_topography(save_raster(tmp_path / "a.tif", "EPSG:4326", 0.0002), LOW, HIGH)
    with pytest.raises(gossan.InputError, match="'nT', which is not a unit of height"):
        read_topography(save_raster(tmp_path / "b.tif", band="nT"), LOW, HIGH)


def test_a_table_may_be_in_degrees_or_feet(tmp_path):
    x, y = (one.ravel() for one in np.meshgrid(*np.linspace(LOW - 9, HIGH + 9, 4).T[:2]))
    z, (east, north) = ground(x, y), place(x, y, HOLES, 4326)
    for table in (
        {"Longitude": east, "Latitude": north, "RL": z},
        {"x": east, "y": north, "z": z},
        {"x": x, "y": y, "Elevation (ft)": z / FOOT},
        {"X (ft)": x / FOOT, "Y (ft)": y / FOOT, "Z": z / FOOT},
    ):
        pd.DataFrame(table).to_csv(path := tmp_path / "a.csv", index=False)
        assert_is_the_ground(read_topography(path, LOW, HIGH, crs=HOLES, length_unit="m"))


def test_a_maps_layer_has_its_scale_and_offset(tmp_path):
    path = save_raster(tmp_path / "a.tif", scale=0.01, offset=250)
    lattice = Lattice(left=LOW[0], top=LOW[1], cell=20, rows=4, columns=4)
    expected = ground(*np.meshgrid(LOW[0] + np.arange(10, 80, 20), LOW[1] - np.arange(10, 80, 20)))
    assert_allclose(aligned(path, HOLES, HOLES, lattice), expected, atol=0.02)


def vein(thickness):
    """A solid that faces north, at a northing that single precision holds to half a metre."""
    box = pv.Box((0, 1, 0, 1, 0, 1)).triangulate()
    points = box.points.astype(float) * [100, thickness, 100] + [500_000.01, 7_000_000.2, 200]
    return points, box.regular_faces


def save_mesh(path, points, faces):
    written = [" ".join(map(str, point)) for point in points]
    if path.suffix == ".stl":
        loops = ["".join(f"vertex {written[corner]}\n" for corner in face) for face in faces]
        facets = [f"facet normal 0 0 0\nouter loop\n{loop}endloop\nendfacet\n" for loop in loops]
        path.write_text(f"solid vein\n{''.join(facets)}endsolid vein\n")
    elif path.suffix == ".obj":
        lines = [f"v {one}" for one in written] + [f"f {a} {b} {c}" for a, b, c in faces + 1]
        path.write_text("\n".join(lines) + "\n")
    else:
        kind = "float" if path.stem == "ascii" else "double"
        header = [f"ply\nformat {path.stem} 1.0\nelement vertex {len(points)}"]
        header += [f"property {kind} {axis}" for axis in "xyz"]
        header += [f"element face {len(faces)}\nproperty list uchar int vertex_indices\nend_header"]
        if path.stem == "ascii":
            body = "\n".join([*written, *(f"3 {a} {b} {c}" for a, b, c in faces), ""]).encode()
        else:
            order = ">" if "big" in path.stem else "<"
            body = points.astype(f"{order}f8").tobytes()
            body += b"".join(b"\3" + face.astype(f"{order}i4").tobytes() for face in faces)
        path.write_bytes("\n".join([*header, ""]).encode() + body)
    return path


@pytest.mark.parametrize(
    "name", ["a.stl", "a.obj", "ascii.ply", "binary_little_endian.ply", "binary_big_endian.ply"]
)
def test_a_mesh_keeps_every_digit(tmp_path, name):
    points, faces = vein(0.2)
    path = save_mesh(tmp_path / name, points, faces)
    read = read_topography(path, points.min(axis=0), points.max(axis=0))
    assert_array_equal(np.unique(read, axis=0), np.unique(points, axis=0))
    assert_array_equal(read_solids([path])[path.stem].vertices, np.unique(points, axis=0))


@pytest.mark.parametrize("name", ["a.stl", "a.ply"])
def test_single_precision_is_refused_only_for_a_solid_too_thin_for_it(tmp_path, name):
    pv.PolyData.from_regular_faces(*vein(20)).save(path := tmp_path / name)
    assert read_solids([path])["a"].volume > 0
    pv.PolyData.from_regular_faces(*vein(1)).save(path)
    with pytest.raises(gossan.InputError, match=r"single precision, to the nearest 0\.5"):
        read_solids([path])
