"""Mesh files, with every digit of their coordinates. VTK would round those of STL and PLY files
to single precision, which at a UTM northing is half a metre."""

import io
import re
from pathlib import Path
from typing import Any, Literal, cast

import numpy as np

from gossan.errors import InputError, NotFoundError
from gossan.io.tables.limits import check_size

_PLY_TYPES = {
    "char": "i1", "uchar": "u1", "short": "i2", "ushort": "u2", "int": "i4", "uint": "u4",
    "float": "f4", "double": "f8",
}  # fmt: skip


def read_mesh(path: Path) -> Any:
    """A pyvista surface. Its points are float32 only where the file itself holds no more."""
    import pyvista as pv

    if not path.is_file():
        raise NotFoundError(f"There is no file at {path}.")
    check_size(path.name, path.stat().st_size)
    read = {".stl": _read_stl, ".ply": _read_ply}.get(path.suffix.casefold(), pv.read)
    with pv.vtk_verbosity("off"):
        try:
            mesh: Any = read(path)
        except (ValueError, TypeError, IndexError, RuntimeError) as error:
            raise InputError(f"{path.name} cannot be read as a mesh.") from error
    if not mesh.n_points:
        raise InputError(f"{path.name} cannot be read as a mesh, or is empty.")
    return mesh.extract_surface(algorithm=None)


def _read_stl(path: Path) -> Any:
    import pyvista as pv

    corners = re.findall(rb"(?i)\bvertex[ \t]+(\S+)[ \t]+(\S+)[ \t]+(\S+)", path.read_bytes())
    if len(corners) < 3:
        return pv.read(path)  # It is binary.
    points, faces = np.unique(np.array(corners, float), axis=0, return_inverse=True)
    return pv.PolyData.from_regular_faces(points, cast(Any, faces.reshape(-1, 3)))


def _read_ply(path: Path) -> Any:
    """VTK reads the faces, and its points are then replaced."""
    import pyvista as pv

    points = _ply_points(path.read_bytes())
    reader: Any = pv.PLYReader(path)
    reader.reader.SetDuplicatePointsForFaceTexture(False)
    mesh = reader.read()
    if not np.array_equal(mesh.points, points.astype(np.float32), equal_nan=True):
        raise ValueError("The vertices are not where the header says.")
    mesh.points = points
    return mesh


def _ply_points(content: bytes) -> np.ndarray:
    header, body = re.split(rb"end_header[ \t]*\r?\n", content, maxsplit=1)
    lines = [line.split() for line in header.decode("latin-1").splitlines() if line.strip()]
    layout = next((line[1] for line in lines if line[0] == "format"), "")
    order: Literal["<", ">"] = ">" if "big" in layout else "<"
    # Each element has a name, a number of rows, and the name and type of each column.
    elements: list[tuple[str, int, list[tuple[str, str]]]] = []
    for word, *rest in lines:
        if word == "element":
            elements.append((rest[0], int(rest[1]), []))
        elif word == "property":
            elements[-1][2].append((rest[-1], _PLY_TYPES.get(rest[0], rest[0])))
    position = [name for name, _, _ in elements].index("vertex")
    earlier, (_, count, properties) = elements[:position], elements[position]

    if layout == "ascii":
        columns = [[name for name, _ in properties].index(axis) for axis in "xyz"]
        skipped = sum(rows for _, rows, _ in earlier)
        return np.loadtxt(
            io.BytesIO(body), skiprows=skipped, max_rows=count, usecols=columns, ndmin=2
        )
    start = sum(rows * np.dtype(fields).itemsize for _, rows, fields in earlier)
    vertices = np.frombuffer(body, np.dtype(properties).newbyteorder(order), count, start)
    points = np.column_stack([vertices[axis] for axis in "xyz"])
    return points.astype(np.float32 if points.dtype.str.endswith("f4") else float)
