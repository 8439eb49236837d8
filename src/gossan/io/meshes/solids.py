"""The closed meshes that outline domains."""

import json
from pathlib import Path

import numpy as np

from gossan.arrays import Floats
from gossan.errors import InputError
from gossan.findings import Findings
from gossan.io.meshes.faces import area_vectors
from gossan.io.meshes.leaks import close_leaks
from gossan.io.meshes.reader import read_mesh
from gossan.io.meshes.surfaces import as_triangles
from gossan.io.meshes.winding import wind_outwards
from gossan.io.tables.suffixes import MESHES
from gossan.layers import layers_in
from gossan.spatial.meshes import Mesh

MOST_BLURRED = 0.1
"""The share of a solid that the rounding of its coordinates may move."""


def mesh_files(text: str) -> list[Path] | None:
    """The meshes that `text` names, or else None.

    It may be a folder of meshes, a result of `gossan geology`, or files with commas between.
    """
    if Path(text).exists():
        paths = [Path(text)]
    else:
        paths = [Path(part.strip()) for part in text.split(",")]
    if len(paths) == 1 and paths[0].is_dir():
        folder = paths[0]
        return list(_units_in(folder)) or sorted(filter(_is_mesh, folder.iterdir())) or None
    return paths if all(map(_is_mesh, paths)) else None


def read_solids(paths: list[Path], findings: Findings | None = None) -> dict[str, Mesh]:
    """Each file as a closed mesh, wound outwards.

    A solid has its file's name, or its unit's if the file is in a result of `gossan geology`.
    Cracks and small holes are closed, and `findings` is told of each repair and its place.
    """
    solids: dict[str, Mesh] = {}
    for path in paths:
        file = path.absolute()
        name = _units_in(file.parent.parent).get(file, path.stem)
        if name in solids:
            raise InputError(f"Two of the meshes are called {name}. Rename one of the files.")
        solids[name] = _read_solid(path, Findings() if findings is None else findings)
    return solids


def _is_mesh(path: Path) -> bool:
    return path.suffix.casefold() in MESHES


def _units_in(folder: Path) -> dict[Path, str]:
    """The unit that each of a result's solids outlines. Empty if `folder` is not such a result."""
    try:
        layers = layers_in(json.loads((folder / "summary.json").read_bytes()))
    except OSError, ValueError, TypeError, AttributeError:
        return {}
    return {
        folder / "solids" / Path(file).name: unit
        for layer in layers
        if layer.kind == "solids"
        for file, unit in zip(layer.files, layer.legend, strict=False)
        if file.startswith("solids/")
    }


def _read_solid(path: Path, findings: Findings) -> Mesh:
    polygons = read_mesh(path)
    closed = close_leaks(as_triangles(polygons, path.name), path.name)
    solid = wind_outwards(closed.mesh) if len(closed.mesh.triangles) else closed.mesh
    if polygons.points.dtype == np.float32:
        _refuse_blurred(path.name, solid, np.spacing(np.abs(polygons.points).max(axis=0)))
    if solid.volume <= 0:
        raise InputError(f"{path.name} encloses no volume, so it has no inside.")
    for repair in closed.repairs:
        findings.add(
            "mesh_leak", f"The mesh was not closed. {repair}", "changed", "warning", file=path.name
        )
    return solid


def _refuse_blurred(name: str, solid: Mesh, rounding: Floats) -> None:
    """Single precision holds a UTM northing to half a metre, which a large solid can bear and a
    thin vein cannot. `rounding` is the step between the numbers that the file can hold, by axis."""
    # On average, rounding moves a face by a quarter of the step.
    moved_volume = np.abs(area_vectors(solid.vertices[solid.triangles])).sum(axis=0) @ rounding / 4
    if moved_volume > MOST_BLURRED * solid.volume:
        raise InputError(
            f"{name} holds its coordinates in single precision, to the nearest "
            f"{rounding.max():.2g}, which is too coarse for so thin a solid. Export it again as "
            "OBJ, or as ASCII STL or PLY."
        )
