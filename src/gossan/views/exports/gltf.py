"""A self-contained glTF 2.0 file, written without a graphics driver."""

import base64
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gossan.arrays import Floats, Indices
from gossan.views.palette import rgb

# Points, lines and triangles, by the number of points in a cell.
_MODES = {1: 0, 2: 1, 3: 4}
_VERTICES, _ELEMENTS = 34962, 34963
_COMPONENTS = {"<f4": 5126, "<u2": 5123, "<u4": 5125}


class Gltf:
    """Named, coloured parts around a local origin. glTF is float32, and its y axis points up."""

    def __init__(self, origin: list[float]) -> None:
        self._origin = origin
        self._bytes = bytearray()
        self._lists: dict[str, list[dict[str, Any]]] = {
            name: [] for name in ("nodes", "meshes", "materials", "accessors", "bufferViews")
        }

    def add(
        self,
        name: str,
        colour: str | NDArray[np.uint8],
        points: Floats,
        cells: Indices,
        normals: Floats | None = None,
        opacity: float = 1.0,
    ) -> None:
        """Add points, lines or triangles, as `cells` has one, two or three columns.

        `points` are in real coordinates. `colour` is "#rrggbb", or red, green and blue for each.
        """
        if not len(cells):
            return
        attributes = {"POSITION": self._vectors(points - np.array(self._origin))}
        if normals is not None:
            attributes["NORMAL"] = self._vectors(normals)
        if isinstance(colour, str):
            base_colour = _linear(rgb(colour)).tolist()
        else:
            base_colour = [1.0, 1.0, 1.0]
            point_colours = _linear(colour).astype("<f4")
            attributes["COLOR_0"] = self._accessor(point_colours, _VERTICES, type="VEC3")
        surface = {
            "baseColorFactor": [*base_colour, opacity],
            "metallicFactor": 0,
            "roughnessFactor": 0.8,
        }
        blending = {"alphaMode": "BLEND"} if opacity < 1 else {}
        material = self._append("materials", name=name, pbrMetallicRoughness=surface, **blending)
        indices = cells.astype("<u2" if len(points) < 2**16 else "<u4").ravel()
        primitive = {
            "attributes": attributes,
            "indices": self._accessor(indices, _ELEMENTS, type="SCALAR"),
            "material": material,
            "mode": _MODES[cells.shape[1]],
        }
        mesh = self._append("meshes", name=name, primitives=[primitive])
        self._append("nodes", name=name, mesh=mesh)

    def write(self, path: Path, title: str, facts: Mapping[str, object]) -> None:
        extras = {
            "origin": self._origin,
            "axes": "easting = origin[0] + x, northing = origin[1] - z, elevation = origin[2] + y",
            **facts,
        }
        # Importers such as Blender's keep a scene's extras and drop the asset's.
        scene: dict[str, object] = {"name": title, "extras": extras}
        document: dict[str, object] = {
            "asset": {"version": "2.0", "generator": "Gossan", "extras": extras},
            "scene": 0,
            "scenes": [scene],
        }
        # glTF allows no empty list, and a cut-off may leave nothing to draw.
        if self._lists["nodes"]:
            scene["nodes"] = list(range(len(self._lists["nodes"])))
            uri = "data:application/octet-stream;base64," + base64.b64encode(self._bytes).decode()
            document |= {**self._lists, "buffers": [{"byteLength": len(self._bytes), "uri": uri}]}
        path.write_text(json.dumps(document), encoding="utf-8")

    def _vectors(self, xyz: Floats) -> int:
        y_up = (xyz[:, [0, 2, 1]] * [1, 1, -1]).astype("<f4")
        low, high = y_up.min(axis=0).tolist(), y_up.max(axis=0).tolist()
        return self._accessor(y_up, _VERTICES, type="VEC3", min=low, max=high)

    def _accessor(self, values: NDArray[Any], target: int, **fields: object) -> int:
        view = self._append(
            "bufferViews",
            buffer=0,
            byteOffset=len(self._bytes),
            byteLength=values.nbytes,
            target=target,
        )
        self._bytes += values.tobytes() + bytes(-values.nbytes % 4)
        component = _COMPONENTS[values.dtype.str]
        return self._append(
            "accessors", bufferView=view, componentType=component, count=len(values), **fields
        )

    def _append(self, kind: str, /, **fields: object) -> int:
        self._lists[kind].append(fields)
        return len(self._lists[kind]) - 1


def _linear(srgb: ArrayLike) -> Floats:
    """glTF's colours are linear from 0 to 1, whereas a screen's are sRGB from 0 to 255."""
    bands = np.asarray(srgb) / 255
    linear = np.where(bands <= 0.04045, bands / 12.92, ((bands + 0.055) / 1.055) ** 2.4)
    return np.asarray(linear)
