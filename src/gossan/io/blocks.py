"""A block model as a table."""

from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet

from gossan import parallel
from gossan.io.spreadsheet import write_csv
from gossan.spatial.blocks.grid import Blocks

MOST_CSV_ROWS = 1_000_000
"""A spreadsheet holds no more."""


def write_block_table(
    blocks: Blocks, folder: Path, stem: str = "blocks", parquet: bool = False
) -> str:
    """x, y, z, dx, dy, dz and the values, as CSV, or as Parquet when large. Returns the file's
    name."""

    def table(rows: slice) -> pd.DataFrame:
        places = pd.DataFrame(
            blocks.grid.centres(blocks.numbers[rows]).round(6), columns=["x", "y", "z"]
        )
        places[["dx", "dy", "dz"]] = blocks.grid.size
        return pd.concat([places, blocks.values.iloc[rows].reset_index(drop=True)], axis=1)

    if len(blocks.numbers) <= MOST_CSV_ROWS and not parquet:
        write_csv(table(slice(None)), folder / f"{stem}.csv")
        return f"{stem}.csv"
    schema = pa.Schema.from_pandas(table(slice(1)), preserve_index=False)
    with pyarrow.parquet.ParquetWriter(
        folder / f"{stem}.parquet", schema, use_dictionary=schema.names[:6]
    ) as file:
        for rows in parallel.slices(len(blocks.numbers), MOST_CSV_ROWS):
            file.write_table(pa.Table.from_pandas(table(rows), schema, preserve_index=False))
    return f"{stem}.parquet"
