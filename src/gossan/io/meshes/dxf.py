"""Solids as a DXF file of release 12, with a 3DFACE for each triangle.

That is the oldest and plainest way to hold a mesh in DXF. A polyface mesh is half the size, but it
numbers its vertices in 16 bits, so a large solid would have to be cut into open pieces.
"""

from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np

from gossan.arrays import Floats
from gossan.io.meshes.dxf_layers import colour_numbers, layer_names
from gossan.io.meshes.text import write_rows
from gossan.spatial.meshes import Mesh

DECIMALS = 6

# A 3DFACE has four corners, and a triangle repeats its last. Corner i has the group codes 1i, 2i
# and 3i for its x, y and z.
_CORNERS = [0, 1, 2, 2]
_CORNER_TAGS = [(f"{axis}{corner}", "{}") for corner in range(4) for axis in (1, 2, 3)]


def write_dxf(solids: Mapping[str, Mesh], colours: Mapping[str, str], path: Path) -> None:
    """Write each solid on its own layer, named by `layer_names`. An empty one has an empty layer.

    `colours` has "#rrggbb" for each solid, and its layer takes the nearest of DXF's colours.
    """
    layers = layer_names(solids)
    numbers = colour_numbers([colours[unit] for unit in solids])
    with path.open("wb") as file:
        file.write(_preamble(dict(zip(layers.values(), numbers, strict=True))).encode())
        for unit, mesh in solids.items():
            face = _tags([(0, "3DFACE"), (8, layers[unit]), *_CORNER_TAGS])
            corners = _shortened(mesh.vertices)[mesh.triangles[:, _CORNERS]]
            write_rows(file, face, corners.reshape(-1, 12))
        file.write(_tags([(0, "ENDSEC"), (0, "EOF")]).encode())


def _shortened(vertices: Floats) -> Floats:
    """Rounded for a smaller file, unless that would join two vertices.

    The faces share no vertices in the file, so readers join them up by their coordinates.
    """
    rounded = np.round(vertices.astype(float), DECIMALS)
    order = np.lexsort(rounded.T)
    now_equal, were_equal = (
        ~np.diff(xyz[order], axis=0).any(axis=1) for xyz in (rounded, vertices)
    )
    return vertices if (now_equal & ~were_equal).any() else rounded


def _preamble(layer_colours: Mapping[str, int]) -> str:
    """All that comes before the first face."""
    tags: list[tuple[object, object]] = [
        (0, "SECTION"), (2, "HEADER"), (9, "$ACADVER"), (1, "AC1009"), (0, "ENDSEC"),
        (0, "SECTION"), (2, "TABLES"),
        (0, "TABLE"), (2, "LTYPE"), (70, 1),
        (0, "LTYPE"), (2, "CONTINUOUS"), (70, 0), (3, "Solid line"), (72, 65), (73, 0), (40, 0.0),
        (0, "ENDTAB"),
        (0, "TABLE"), (2, "LAYER"), (70, len(layer_colours)),
    ]  # fmt: skip
    for name, colour in layer_colours.items():
        tags += [(0, "LAYER"), (2, name), (70, 0), (62, colour), (6, "CONTINUOUS")]
    return _tags([*tags, (0, "ENDTAB"), (0, "ENDSEC"), (0, "SECTION"), (2, "ENTITIES")])


def _tags(tags: Iterable[tuple[object, object]]) -> str:
    """DXF is a list of group codes, each followed by its value on the next line."""
    return "".join(f"{code}\n{value}\n" for code, value in tags)
