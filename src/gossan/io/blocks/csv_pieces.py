"""A long table of blocks as CSV, a piece at a time, with the text that `write_csv` would give."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from gossan import parallel
from gossan.io.results.csv_file import guard

CELLS_AT_A_TIME = 1_000_000


def write_csv_pieces(
    table: Callable[[slice], pd.DataFrame], values: pd.DataFrame, path: Path
) -> None:
    """`table` gives some rows. `values` has a row for each, and every column that holds text."""
    headers = pd.Series(table(slice(0)).columns)
    classes = [
        column.drop_duplicates() for _, column in values.select_dtypes(None, "number").items()
    ]
    all_text = pd.concat([column.dropna().astype("str") for column in [headers, *classes]])
    is_quoted = bool(all_text.str.contains('[",\r\n]').any())
    with path.open("wb") as file:
        if not all_text.str.isascii().all():
            file.write("\ufeff".encode())
        file.write((",".join(_cells(headers, is_quoted).to_pylist()) + "\n").encode())
        for rows in parallel.slices(len(values), CELLS_AT_A_TIME // len(headers) + 1):
            cells = [_cells(column, is_quoted) for _, column in table(rows).items()]
            lines = pc.binary_join_element_wise(*cells, ",")
            file.write(
                pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), "\n")[
                    0
                ].as_buffer()
            )
            file.write(b"\n")


def _cells(column: pd.Series, is_quoted: bool) -> pa.Array:
    """Each distinct value is formatted once, since sub-blocks repeat those of their parent."""
    codes, distinct = pd.factorize(column, use_na_sentinel=False)
    if column.dtype.kind in "iuf":
        text = pa.array(distinct, from_pandas=True)
    else:
        words = guard(pd.Series(distinct).astype("str"))
        text = pa.array(
            list('"' + words.str.replace('"', '""') + '"' if is_quoted else words),
            pa.string(),
            from_pandas=True,
        )
    return text.cast(pa.string()).fill_null("").take(codes)
