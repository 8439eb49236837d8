"""A scene as a VTK multiblock file in real coordinates, for ParaView and pyvista."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyvista as pv
from numpy.typing import NDArray
from vtkmodules.vtkCommonCore import vtkIdList, vtkStringArray
from vtkmodules.vtkIOXML import vtkXMLMultiBlockDataWriter

from gossan.arrays import Indices
from gossan.spatial.holes.polylines import Polylines
from gossan.views.palette import NO_DATA, rgb
from gossan.views.scene.contents import Scene
from gossan.views.scene.tubes import Tubes


def write_multiblock(scene: Scene, traces: Polylines, radius: float, path: Path) -> None:
    blocks = pv.MultiBlock()
    for scale, logs in scene.pseudologs.groupby("scale"):
        blocks.append(_pseudologs(scene, logs, traces, radius), f"scale {scale:g}")
    blocks.append(_traces(traces), "traces")
    blocks.append(_collars(traces), "collars")

    blocks.GetFieldData().AddArray(_text("made_by", [scene.subtitle], np.arange(1)))

    writer = vtkXMLMultiBlockDataWriter()
    writer.SetInputData(blocks)
    writer.SetFileName(str(path))
    # pyvista's own `save` compresses harder, which takes several times as long and gains little.
    writer.SetCompressionLevel(1)
    if not writer.Write() or writer.GetErrorCode():
        raise OSError(f"Could not write {path}")


def _pseudologs(scene: Scene, logs: pd.DataFrame, traces: Polylines, radius: float) -> pv.PolyData:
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

    facts = {
        "classes": [*scene.colours],
        "crs": [scene.crs],
        "length_unit": [scene.length_unit],
        "made_by": [scene.subtitle],
    }
    for name, words in facts.items():
        mesh.GetFieldData().AddArray(_text(name, words, np.arange(len(words))))
    return mesh


def _traces(traces: Polylines) -> pv.PolyData:
    mesh = _mesh(traces.xyz)
    mesh.SetLines(_ragged_cells(traces.starts, np.arange(len(traces.xyz))))
    mesh.point_data["depth"] = traces.depth
    mesh.GetCellData().AddArray(_text("hole", traces.names, np.arange(len(traces.names))))
    return mesh


def _collars(traces: Polylines) -> pv.PolyData:
    each = np.arange(len(traces.names))
    mesh = _mesh(traces.collars)
    mesh.SetVerts(_cells(each[:, None]))
    names = _text("hole", traces.names, each)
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
