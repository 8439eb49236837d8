"""A scene as a VTK multiblock file in real coordinates, for ParaView and pyvista."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

import numpy as np
import pandas as pd
import pyvista as pv
from numpy.typing import NDArray
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonCore import vtkIdList, vtkStringArray
from vtkmodules.vtkCommonDataModel import vtkDataSetAttributes
from vtkmodules.vtkIOXML import vtkXMLMultiBlockDataWriter

from gossan.arrays import Indices
from gossan.spatial.blocks.grid import Blocks
from gossan.spatial.holes.polylines import Polylines
from gossan.views.exports.block_files import as_cells
from gossan.views.palette import NO_DATA, rgb
from gossan.views.scene.block_display import categories, grades, is_numeric
from gossan.views.scene.contents import Scene, Solid
from gossan.views.scene.legends import Legend, block_legend, point_legend
from gossan.views.scene.tubes import Tubes


def write_multiblock(scene: Scene, radius: float, path: Path) -> None:
    layers = pv.MultiBlock()
    for scale, logs in scene.pseudologs.groupby("scale"):
        layers.append(_pseudologs(scene, logs, radius), f"scale {scale:g}")
    if scene.has_holes:
        layers.append(_traces(scene.polylines), "traces")
        layers.append(_collars(scene.polylines), "collars")
    if scene.blocks is not None and scene.has_blocks:
        layers.append(_blocks(scene, scene.blocks), "blocks")
    for solid in scene.drawn_solids:
        layers.append(_solid(scene, solid), f"solid {solid.name}")
    if scene.has_points:
        layers.append(_points(scene), "points")
    _add_field_data(layers, {"made_by": [scene.subtitle]})

    writer = vtkXMLMultiBlockDataWriter()
    writer.SetInputData(layers)
    writer.SetFileName(str(path))
    # pyvista's own `save` compresses harder, which takes several times as long and gains little.
    writer.SetCompressionLevel(1)
    if not writer.Write() or writer.GetErrorCode():
        raise OSError(f"Could not write {path}")


def _pseudologs(scene: Scene, logs: pd.DataFrame, radius: float) -> pv.PolyData:
    traces = scene.polylines
    tubes = Tubes.along(traces, logs, radius)
    mesh = _mesh(tubes.points)
    mesh.SetStrips(_cells(tubes.walls, tubes.caps))
    row = np.concatenate([tubes.wall_rows, tubes.cap_rows])
    rock = pd.Index(list(scene.colours)).get_indexer(logs["rock_1"])[row]
    colours = np.array([rgb(colour) for colour in (*scene.colours.values(), NO_DATA)], np.uint8)

    mesh.GetCellData().AddArray(_text("hole", traces.names, traces.index(logs["hole"])[row]))
    mesh.GetCellData().AddArray(_text("rock", [*scene.colours, ""], rock % len(colours)))
    for name, column in {"from": "from", "to": "to", "share": "share_1"}.items():
        mesh.cell_data[name] = logs[column].to_numpy(dtype=float)[row]
    mesh.cell_data["class"] = rock.astype(np.int32)
    mesh.cell_data["RGB"] = colours[rock]
    mesh.set_active_scalars("RGB")
    _add_field_data(mesh, {"classes": [*scene.colours], **_provenance(scene)})
    return mesh


def _blocks(scene: Scene, blocks: Blocks) -> pv.UnstructuredGrid:
    boxes, count = as_cells(blocks), len(blocks.numbers)
    cells: Any = {boxes.cell_type: boxes.connectivity(0, 8 * count).reshape(count, 8)}
    mesh = pv.UnstructuredGrid(cells, boxes.points(0, boxes.point_count).astype(float))
    legend = block_legend(scene, blocks.values.iloc[:, 0])
    _add_columns(mesh, mesh.GetCellData(), blocks.values, legend)
    _add_field_data(mesh, _provenance(scene))
    return mesh


def _solid(scene: Scene, solid: Solid) -> pv.PolyData:
    mesh = _mesh(solid.vertices.astype(float))
    mesh.SetPolys(_cells(solid.triangles))
    mesh.cell_data["RGB"] = np.full((len(solid.triangles), 3), rgb(solid.colour), np.uint8)
    _add_field_data(mesh, {"name": [solid.name], **_provenance(scene)})
    return mesh


def _points(scene: Scene) -> pv.PolyData:
    mesh = _mesh(scene.point_xyz)
    mesh.SetVerts(_cells(np.arange(len(scene.point_xyz))[:, None]))
    legend = point_legend(scene, scene.point_values.iloc[:, 0])
    _add_columns(mesh, mesh.GetPointData(), scene.point_values, legend)
    _add_field_data(mesh, _provenance(scene))
    return mesh


def _add_columns(
    mesh: pv.DataSet, data: vtkDataSetAttributes, table: pd.DataFrame, legend: Legend
) -> None:
    """Each column as blocks.vti has it, and the colours of the first as RGB."""

    def add(name: str, values: NDArray[Any]) -> None:
        array = numpy_to_vtk(values, deep=True)
        array.SetName(name)
        data.AddArray(array)

    for header, column in table.items():
        name = _array_name(str(header))
        if is_numeric(column):
            add(name, grades(column))
        else:
            codes, labels = categories(column)
            add(name, codes.astype(np.int32))
            _add_field_data(mesh, {f"{name}_names": labels})
    add("RGB", legend.colours_of(table.iloc[:, 0]))
    data.SetActiveScalars("RGB")


def _array_name(header: str) -> str:
    """VTK puts an array's name into its XML as it is, so the name is escaped here."""
    return escape(re.sub(r"[\x00-\x1f]", " ", header), {'"': "&quot;"})


def _provenance(scene: Scene) -> dict[str, list[str]]:
    return {"crs": [scene.crs], "length_unit": [scene.length_unit], "made_by": [scene.subtitle]}


def _add_field_data(mesh: pv.DataObject, texts: Mapping[str, Sequence[str]]) -> None:
    for name, words in texts.items():
        mesh.GetFieldData().AddArray(_text(name, words, np.arange(len(words))))


def _traces(traces: Polylines) -> pv.PolyData:
    mesh = _mesh(traces.xyz)
    mesh.SetLines(_ragged_cells(traces.starts, np.arange(len(traces.xyz))))
    mesh.point_data["depth"] = traces.depth
    mesh.GetCellData().AddArray(_text("hole", traces.names, np.arange(len(traces.names))))
    return mesh


def _collars(traces: Polylines) -> pv.PolyData:
    holes = np.arange(len(traces.names))
    mesh = _mesh(traces.collars)
    mesh.SetVerts(_cells(holes[:, None]))
    names = _text("hole", traces.names, holes)
    mesh.GetPointData().AddArray(names)
    mesh.GetCellData().AddArray(names)
    return mesh


def _mesh(points: np.ndarray) -> pv.PolyData:
    # The constructor would make every point a vertex cell.
    mesh = pv.PolyData()
    mesh.points = np.ascontiguousarray(points)
    return mesh


def _cells(*groups: Indices) -> pv.CellArray:
    """Cells from arrays that hold one cell to a row."""
    sizes = np.concatenate([[0], *(np.full(len(group), group.shape[1]) for group in groups)])
    points = np.concatenate([group.ravel() for group in groups])
    return _ragged_cells(np.cumsum(sizes), points)


def _ragged_cells(offsets: NDArray[Any], points: NDArray[Any]) -> pv.CellArray:
    return pv.CellArray.from_arrays(offsets, points, deep=True)


def _text(name: str, words: Sequence[str], picks: Indices) -> vtkStringArray:
    """`words[picks]`, in any alphabet and without a Python call for each cell."""
    distinct = vtkStringArray()
    for word in words:
        distinct.InsertNextValue(word)
    # A cell is the only way to hand VTK a list of ids in one piece.
    ids = vtkIdList()
    _cells(picks[None]).GetCellAtId(0, ids)
    text = vtkStringArray()
    text.SetName(name)
    text.SetNumberOfValues(len(picks))
    distinct.GetTuples(ids, text)
    return text
