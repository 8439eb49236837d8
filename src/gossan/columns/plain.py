"""The plain numbers of a long column, such as 12, -0.5 and <0.01, read at the speed of memory."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from gossan.compiled import compiled

Values = NDArray[np.float64]
States = NDArray[np.int8]

# Fifteen digits and these powers are exact, so their quotient is the nearest float.
_POWERS = 10.0 ** np.arange(16)


def read_plain(
    cells: pa.ChunkedArray, mark: str, below: int, other: int, values: Values, state: States
) -> None:
    """Fill `values`, and `state` with 0, `below`, or `other` for a cell that is not plain."""
    start = 0
    for chunk in cells.cast(pa.large_string()).chunks:
        _, offsets, text = chunk.buffers()
        rows = slice(start, start + len(chunk))
        start += len(chunk)
        edges = np.frombuffer(offsets, np.int64)[chunk.offset : chunk.offset + len(chunk) + 1]
        _read(
            np.frombuffer(text, np.uint8), edges, ord(mark), below, other, values[rows], state[rows]
        )
    if cells.null_count:
        blank = cells.is_null().to_numpy()
        values[blank], state[blank] = np.nan, 0


@compiled
def _read(
    text: NDArray[np.uint8], edges: NDArray[np.int64], mark: int, below: int, other: int,
    values: Values, state: States,
) -> None:  # fmt: skip
    for row in range(len(values)):
        at, end = edges[row], edges[row + 1]
        first = text[at] if at < end else 0
        at += first == 60 or first == 45  # < and -
        whole, digits, before = 0, 0, -1
        while at < end and digits < 15:
            if 48 <= text[at] <= 57:
                whole, digits = 10 * whole + text[at] - 48, digits + 1
            elif text[at] == mark and before < 0:
                before = digits
            else:
                break
            at += 1
        decimals = digits - before if before >= 0 else 0
        # After a comma, three digits may be a group of thousands.
        plain = at == end and digits > 0 and not (mark == 44 and decimals == 3)
        values[row] = (-1.0 if first == 45 else 1.0) * whole / _POWERS[decimals]
        state[row] = (below if first == 60 else 0) if plain else other
