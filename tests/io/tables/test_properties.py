"""What holds for any input."""

from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from pandas.testing import assert_frame_equal

import gossan
from gossan.columns import cells
from gossan.io.results.csv_file import write_csv
from gossan.io.tables.reader import read_tables
from tests.io.tables.test_as_saved import ASSAY, COLLAR

quick = settings(max_examples=25, derandomize=True, deadline=None, database=None)

SAMPLE = st.tuples(
    st.sampled_from("AB"),
    st.sampled_from([0, 0, 0, 0.5, 40]),
    st.sampled_from([0.25, 1, 1.37, 3]),
    st.none() | st.floats(0.01, 50).map(lambda grade: round(grade, 3)),
)


@st.composite
def assays(draw):
    """Holes with gaps, uneven samples and blanks."""
    drawn = [("A", 0, 1, 1.0), ("A", 0, 1, 9.0), *draw(st.lists(SAMPLE, min_size=4, max_size=40))]
    table = pd.DataFrame(drawn, columns=["hole", "gap", "length", "Cu"]).astype({"Cu": float})
    table["to"] = (table["gap"] + table["length"]).groupby(table["hole"]).cumsum().round(2)
    table["from"] = (table["to"] - table["length"]).round(2)
    return table[["hole", "from", "to", "Cu"]]


def lengths(table):
    return table["to"] - table["from"]


@quick
@given(assays(), st.floats(0.3, 30), st.sampled_from(["fixed", "equal"]))
def test_compositing_conserves_metal(table, length, mode):
    made = gossan.read_holes(table).composite(length, mode=mode)
    assert (made["Cu"] * made["Cu_length"]).sum() == pytest.approx(
        (table["Cu"] * lengths(table)).sum()
    )


@quick
@given(assays())
def test_pseudologs_tile_the_sampled_ground_and_nest(table):
    mosaic, finer = gossan.DataMosaic(["Cu"], classes=2).fit(table), None
    sampled = table.dropna()
    for scale in (0, 0.1, 0.5, 1):
        logs = mosaic.pseudologs(scale)
        assert not (logs["from"] < logs.groupby("hole")["to"].shift() - 1e-9).any()
        pairs = sampled.merge(logs, on="hole", suffixes=("", "_log"))
        shared = np.minimum(pairs["to"], pairs["to_log"]) - np.maximum(
            pairs["from"], pairs["from_log"]
        )
        assert shared.clip(lower=0).sum() == pytest.approx(lengths(sampled).sum())
        edges = {*zip(logs["hole"], logs["from"], strict=True)}
        assert finer is None or edges <= finer
        finer = edges


@quick
@given(assays(), assays(), st.integers(0, 99))
def test_row_order_changes_nothing_even_where_rows_overlap(first, second, seed):
    table = pd.concat([first, second], ignore_index=True)
    ours, theirs = (
        gossan.read_holes(one).desurvey()
        for one in (table, table.sample(frac=1, random_state=seed))
    )
    assert_frame_equal(ours, theirs)


LABEL = st.text("=+-@'\",;|<>\\/ .0123eéЖ雪", min_size=1, max_size=8).filter(
    lambda label: label == label.strip() and label != "-"
)


@quick
@given(assays(), LABEL, LABEL, st.floats(-1e9, 1e9))
def test_writing_and_reading_are_inverses(table, hole, rock, number):
    table = table.assign(hole=table["hole"].replace("A", hole), rock=rock, reading=number + 0.123)
    read = gossan.read_holes({"assay": table}).assays
    with TemporaryDirectory() as folder:
        write_csv(read, file := Path(folder, "a.csv"))
        assert_frame_equal(gossan.read_holes(file).assays, read, check_exact=True)
        written = read_tables(file)[0].cells[["hole", "rock"]].stack()
    assert not written.str.match(r"[=@]|[-+].*[^\d.]").any()


EDIT = st.tuples(
    st.integers(0, 250),
    st.integers(0, 12),
    st.binary(max_size=3)
    | st.sampled_from([*',;\t\n\r"<-. ', "1e999", "H1000", "\nD,", "~A", "from", "x", "\x00"]).map(
        str.encode
    ),
)
LAS = "~V\nVERS. 2.0:\n~W\nNULL. -999.25:\nWELL. 007:\n~C\nDEPT.M:\nGR.API:\n~A\n1 50\n2 60\n"


@settings(quick, max_examples=120)
@given(st.sampled_from([ASSAY, COLLAR, LAS]), st.lists(EDIT, max_size=5))
def test_a_reader_returns_or_raises_gossans_own_error(text, edits):
    content = text.encode()
    for at, cut, put in edits:
        at %= len(content) + 1
        content = content[:at] + put + content[at + cut :]
    with TemporaryDirectory() as folder:
        (file := Path(folder, "a.las" if text is LAS else "a.csv")).write_bytes(content)
        for reader in (gossan.read_holes, gossan.read_wells, gossan.read_survey):
            with suppress(gossan.GossanError):
                assert repr(reader(file))


CELL = st.none() | st.from_regex(r"[<>-]?[0-9]{0,9}([.,][0-9]{0,9})?e?", fullmatch=True)


@settings(quick, max_examples=200)
@given(st.lists(CELL, min_size=1, max_size=8), st.sampled_from(".,"))
def test_long_columns_read_as_short_ones_do(column, mark):
    column = pd.Series(column, dtype="str", name="Cu")
    short = cells.numbers(column, mark)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cells, "LONG_COLUMN", 0)
        long = cells.numbers(column, mark)
    assert_array_equal(long.state, short.state)
    assert_allclose(long.values, short.values, rtol=0)
