import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from gossan.columns.assays import from_frame, to_columns
from gossan.columns.cells import ABOVE, BELOW, numbers
from gossan.errors import InputError


def read(header, cells):
    return from_frame(pd.DataFrame({header: cells}), header)


def test_not_sampled_below_detection_and_above_range_stay_distinct():
    column = read("Cu", ["1.5", "<0.01", ">10000", "-0.005", "-99", "NS", "", "0", "BDL"])
    nan = np.nan
    assert_array_equal(column.values, [1.5, 0.01, 10000, 0.005, nan, nan, nan, 0, 0.005])
    assert_array_equal(column.state, [0, BELOW, ABOVE, BELOW, 0, 0, 0, 0, BELOW])


def test_a_frame_carries_censoring_there_and_back():
    column = read("Cu", ["1.5", "<0.01", ">100", None])
    frame = pd.DataFrame(to_columns(column, "Cu"))
    assert_array_equal(frame["Cu"], [1.5, 0.005, 100, np.nan])
    assert_array_equal(from_frame(frame, "Cu").values, column.values)
    assert_array_equal(from_frame(frame, "Cu").state, column.state)


def test_a_negative_is_a_limit_only_where_that_is_plausible():
    assert read("Se_ppm", [4, 6, 3, -1]).state[-1] == BELOW
    assert np.isnan(read("Cu_pct", [0.2, 0.4, 0.1, -1]).values[-1])


def test_negatives_are_real_where_the_quantity_can_be_negative():
    assert_array_equal(read("LOI_pct", [3, -1.07, -99]).values, [3, -1.07, np.nan])
    potential = read("SP", [-80, -120, -60, -70, -75, -99, -999.25]).values
    assert_array_equal(potential[-2:], [-99, np.nan])


@pytest.mark.parametrize(
    ("cells", "mark", "expected"),
    [
        (["31,20", "1,234"], None, [31.2, 1.234]),
        (["31.20", "1,234"], None, [31.2, 1234]),
        (["1.234,5", "1 234,5", "1,234.5"], None, [1234.5] * 3),
        (["1.234", "567"], ",", [1234, 567]),
        (["1.234", "0.5"], ",", [1.234, 0.5]),
        ([" 2.5 ", "1E-3", "−4", "+.5"], None, [2.5, 0.001, -4, 0.5]),
    ],
)
def test_numbers_are_read_as_their_file_writes_them(cells, mark, expected):
    assert_array_equal(numbers(pd.Series(cells), mark).values, expected)


def test_an_ambiguous_comma_names_the_option_that_settles_it():
    with pytest.raises(InputError, match=r"'1,234'.*--decimal"):
        numbers(pd.Series(["1,234", "12"]))
