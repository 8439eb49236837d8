"""Millions of numbers as text, without a Python call for each."""

from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

ROWS_AT_A_TIME = 2**16


def write_rows(file: BinaryIO, template: str, rows: NDArray[Any]) -> None:
    """Write `template` once for each row, with the row's numbers in place of each `{}`.

    A number is written with the fewest digits that read back as exactly that number.
    """
    first, *between = template.split("{}")
    for start in range(0, len(rows), ROWS_AT_A_TIME):
        parts = [first]
        for column, text in zip(rows[start : start + ROWS_AT_A_TIME].T, between, strict=True):
            parts += [pa.array(column).cast(pa.string()), text]
        lines = pc.binary_join_element_wise(*parts, "")
        all_lines = pa.ListArray.from_arrays([0, len(lines)], lines)
        file.write(pc.binary_join(all_lines, "")[0].as_buffer())
