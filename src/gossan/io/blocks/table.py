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
from gossan.io.blocks.csv_pieces import write_csv_pieces
from gossan.io.tables.reader import read_tables
from gossan.spatial.blocks.grid import Blocks

SPREADSHEET_ROWS = 1_000_000
"""A spreadsheet holds no more, so a longer table is written as Parquet too."""

PARQUET_ROWS_AT_A_TIME = 250_000


def write_block_table(
    blocks: Blocks, folder: Path, stem: str = "blocks", parquet: bool = False
) -> list[str]:
    """Write x, y, z, dx, dy, dz and the values of each block or sub-block.

    The table is CSV, and Parquet too when it is long. With `parquet` it is Parquet alone. Returns
    the files' names.
    """

    def table(rows: slice) -> pd.DataFrame:
        piece = blocks[rows]
        places = pd.DataFrame(piece.centres.round(6), columns=["x", "y", "z"])
        places[["dx", "dy", "dz"]] = piece.sides
        return pd.concat([places, piece.values], axis=1)

    names, count = [], len(blocks.numbers)
    if not parquet:
        names.append(f"{stem}.csv")
        write_csv_pieces(table, blocks.values, folder / names[-1])
    if parquet or count > SPREADSHEET_ROWS:
        names.append(f"{stem}.parquet")
        schema = pa.Schema.from_pandas(table(slice(1)), preserve_index=False)
        # Sub-blocks repeat their parent's values. Whole blocks repeat only their coordinates.
        repeating = schema.names if blocks.parts else schema.names[:6]
        with pyarrow.parquet.ParquetWriter(
            folder / names[-1], schema, use_dictionary=repeating
        ) as file:
            for rows in parallel.slices(count, PARQUET_ROWS_AT_A_TIME):
                file.write_table(pa.Table.from_pandas(table(rows), schema, preserve_index=False))
    return names


def block_file(text: str) -> Path | None:
    """The table of blocks that `text` names, as a file or as a result folder."""
    path = Path(text)
    if path.suffix.casefold() in (".csv", ".parquet"):
        return path
    tables = [path / "blocks.parquet", path / "blocks.csv"]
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
    steps = (centres - centres[0]) / sizes[0]
    if np.abs(steps - steps.round()).max() > 0.1:
        raise InputError(
            f"The blocks of {path.name} are not in rows that run east and north. A rotated or "
            "sub-blocked model cannot give domains; give its solids instead."
        )
    return centres, sizes[0], rocks
