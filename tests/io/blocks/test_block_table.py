from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from gossan.errors import InputError
from gossan.io.blocks import csv_pieces, table
from gossan.io.blocks.table import read_rock_blocks, write_block_table
from gossan.io.results.csv_file import write_csv
from tests.views.made_up_blocks import GRID, made_up_blocks
from tests.views.made_up_vein import WIDTH, place, vein_blocks


@pytest.mark.parametrize("labels", [["a", "b"], ["=1+1", 'Жила, "2"'], ["007", "-5"]])
def test_pieces_make_the_file_that_any_other_table_would(tmp_path, monkeypatch, labels):
    monkeypatch.setattr(csv_pieces, "CELLS_AT_A_TIME", 100)
    blocks = made_up_blocks()
    blocks.values["Rock"] = pd.Categorical.from_codes(blocks.numbers % 3 - 1, labels)
    blocks.values["Single"] = blocks.values["Cu_pct"].astype(np.float32)
    blocks.values["Flag"] = blocks.numbers > 5
    assert write_block_table(blocks, tmp_path) == ["blocks.csv"]
    places = pd.DataFrame(
        np.hstack([blocks.centres, blocks.sides]), columns=[*"xyz", "dx", "dy", "dz"]
    )
    write_csv(places.join(blocks.values), tmp_path / "whole.csv")
    assert (tmp_path / "blocks.csv").read_bytes() == (tmp_path / "whole.csv").read_bytes()


def test_a_long_table_of_sub_blocks_is_csv_and_parquet(tmp_path, monkeypatch):
    monkeypatch.setattr(table, "SPREADSHEET_ROWS", 1000)
    monkeypatch.setattr(table, "PARQUET_ROWS_AT_A_TIME", 700)
    blocks = vein_blocks()
    assert write_block_table(blocks, tmp_path) == ["blocks.csv", "blocks.parquet"]
    for rows in (
        pd.read_csv(tmp_path / "blocks.csv"),
        pd.read_parquet(tmp_path / "blocks.parquet"),
    ):
        volumes = rows["dx"] * rows["dy"] * rows["dz"]
        assert volumes.sum() == pytest.approx(120 * 80 * 40)
        vein = rows["domain"] == "vein"
        assert volumes[vein].sum() == pytest.approx(WIDTH * 80 * 40, rel=0.01)
        middle = np.average(rows.loc[vein, [*"xyz"]], axis=0, weights=volumes[vein])
        np.testing.assert_allclose(middle, place(blocks.grid, 63, 40, 20), rtol=0, atol=0.1)


def test_rock_blocks_are_read_back_unless_they_are_rotated_or_split(tmp_path):
    def read(blocks):
        values = pd.DataFrame({"rock": pd.Categorical(["basalt"] * len(blocks.numbers))})
        write_block_table(replace(blocks, values=values), tmp_path)
        return read_rock_blocks(tmp_path / "blocks.csv")

    np.testing.assert_array_equal(read(made_up_blocks())[0], made_up_blocks().centres)
    for rotation in (5, 90):
        with pytest.raises(InputError, match="rotated"):
            read(made_up_blocks(replace(GRID, rotation=rotation)))
    with pytest.raises(InputError, match="of one size"):
        read(vein_blocks(rotation=0))
