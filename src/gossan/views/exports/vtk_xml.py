"""VTK's XML files, compressed a piece at a time.

VTK's own writers need every array whole in memory at once, which for a mostly empty grid is many
times the size of the block model.
"""

import re
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO
from xml.sax.saxutils import escape

import numpy as np
from numpy.typing import NDArray

ROWS_AT_A_TIME = 2**17
_TYPES = {"<f4": "Float32", "<f8": "Float64", "<i4": "Int32", "<i8": "Int64", "u1": "UInt8"}


@dataclass(frozen=True)
class Array:
    """`rows(start, stop)` gives part of the `length` rows. `dtype` is a key of `_TYPES`."""

    name: str
    dtype: str
    length: int
    rows: Callable[[int, int], NDArray[Any]]
    components: int = 1


def write_dataset(
    path: Path,
    kind: str,
    attributes: Mapping[str, str],
    piece: Mapping[str, str],
    field_data: Mapping[str, Sequence[str]],
    groups: Mapping[str, Sequence[Array]],
) -> None:
    """Write a data set of one piece. `groups` has its arrays by tag, such as CellData."""
    arrays = [array for group in groups.values() for array in group]

    def header(offsets: Sequence[int]) -> bytes:
        next_offsets = iter(offsets)
        lines = [
            f'<VTKFile type="{kind}" version="1.0" byte_order="LittleEndian" '
            'header_type="UInt64" compressor="vtkZLibDataCompressor">',
            f"<{kind} {_attributes(attributes)}>",
            "<FieldData>",
            *(_text(name, texts) for name, texts in field_data.items() if texts),
            "</FieldData>",
            f"<Piece {_attributes(piece)}>",
        ]
        for tag, group in groups.items():
            active = {"Scalars": group[0].name} if group and tag == "CellData" else {}
            lines.append(f"<{tag} {_attributes(active)}>")
            lines += [_declaration(array, next(next_offsets)) for array in group]
            lines.append(f"</{tag}>")
        lines += ["</Piece>", f"</{kind}>", '<AppendedData encoding="raw">', "_"]
        return "\n".join(lines).encode()

    with path.open("wb") as file:
        # Offsets have a fixed width, so the header can be written again once they are known.
        start = file.write(header([0] * len(arrays)))
        offsets = [_append(file, array) - start for array in arrays]
        file.write(b"\n</AppendedData>\n</VTKFile>\n")
        file.seek(0)
        file.write(header(offsets))


def _append(file: BinaryIO, array: Array) -> int:
    """Write a table of the pieces' sizes, then the pieces. Returns where the table begins."""
    starts = range(0, array.length, ROWS_AT_A_TIME)
    row_bytes = np.dtype(array.dtype).itemsize * array.components
    sizes = [len(starts), ROWS_AT_A_TIME * row_bytes, array.length % ROWS_AT_A_TIME * row_bytes]
    table = file.tell()
    file.write(bytes(8 * (len(sizes) + len(starts))))
    for start in starts:
        rows = array.rows(start, min(start + ROWS_AT_A_TIME, array.length))
        sizes.append(file.write(zlib.compress(rows.astype(array.dtype).tobytes(), 1)))
    end = file.tell()
    file.seek(table)
    file.write(np.array(sizes, "<u8").tobytes())
    file.seek(end)
    return table


def _declaration(array: Array, offset: int) -> str:
    attributes = {
        "type": _TYPES[array.dtype],
        "Name": array.name,
        "NumberOfComponents": str(array.components),
        "format": "appended",
        "offset": f"{offset:020}",
    }
    return f"<DataArray {_attributes(attributes)}/>"


def _text(name: str, texts: Sequence[str]) -> str:
    attributes = {
        "type": "String",
        "Name": name,
        "NumberOfTuples": str(len(texts)),
        "format": "ascii",
    }
    codes = np.frombuffer("".join(f"{text}\0" for text in texts).encode(), np.int8)
    return f"<Array {_attributes(attributes)}>{' '.join(map(str, codes))}</Array>"


def _attributes(values: Mapping[str, str]) -> str:
    def quoted(value: str) -> str:
        # XML has no way to write most control characters.
        return escape(re.sub(r"[\x00-\x1f]", " ", value), {'"': "&quot;"})

    return " ".join(f'{name}="{quoted(value)}"' for name, value in values.items())
