"""A block model as a table."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet

from gossan import parallel
from gossan.arrays import Floats
from gossan.columns.cells import labels, numbers
from gossan.errors import InputError
from gossan.io.results.csv_file import write_csv
from gossan.io.tables.reader import read_tables
from gossan.spatial.blocks.grid import Blocks

MOST_CSV_ROWS = 1_000_000
"""A spreadsheet holds no more."""


def write_block_table(
    blocks: Blocks, folder: Path, stem: str = "blocks", parquet: bool = False
) -> str:
    """Write x, y, z, dx, dy, dz and the values: as CSV, or as Parquet when large.

    Returns the file's name.
    """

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


def block_file(text: str) -> Path | None:
    """The table of blocks that `text` names, as a file or as a result folder."""
    path = Path(text)
    if path.suffix.casefold() in (".csv", ".parquet"):
        return path
    tables = [path / "blocks.csv", path / "blocks.parquet"]
    return next(filter(Path.is_file, tables), None)


def read_rock_blocks(path: Path) -> tuple[Floats, Floats, pd.Series]:
    """The centres of the blocks that have a rock, their size, and the rocks."""
    table, wanted = read_tables(path)[0], ["x", "y", "z", "dx", "dy", "dz"]
    missing = [name for name in [*wanted, "rock"] if name not in table.cells]
    if missing:
        raise InputError(
            f"{path.name} has no column {missing[0]}, so it is not a rock block model. "
            "gossan predict --block makes one."
        )
    places = np.column_stack([numbers(table.cells[name], table.decimal).exact for name in wanted])
    rocks = labels(table.cells["rock"])
    places, rocks = places[rocks.notna()], rocks.dropna()
    centres, sizes = places[:, :3], places[:, 3:]
    are_placed = len(places) > 0 and np.isfinite(places).all()
    if not (are_placed and (sizes > 0).all() and (sizes == sizes[0]).all()):
        raise InputError(f"The blocks of {path.name} must each have a centre, and be of one size.")
    return centres, sizes[0], rocks
