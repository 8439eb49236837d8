import numpy as np
import pandas as pd

from gossan.spatial.runs import gaps_above, run_bounds, run_ends, run_numbers, run_starts


def test_a_run_ends_where_any_key_changes():
    starts = run_starts(pd.Series(list("AAABB")), [-1, -1, 2, 2, 2])
    assert starts.tolist() == [True, False, True, True, False]
    assert run_ends(starts).tolist() == [False, True, True, False, True]
    assert run_numbers(starts).tolist() == [0, 0, 1, 2, 2]
    assert np.transpose(run_bounds(starts)).tolist() == [[0, 2], [2, 3], [3, 5]]


def test_no_rows_make_no_runs():
    assert np.shape(run_bounds(run_starts([]))) == (2, 0)


def test_gaps_are_measured_within_each_hole():
    top, bottom = np.array([[0, 1, 3, 3.5, 5], [1, 2, 4, 5, 6]])
    assert gaps_above(list("AAAAB"), top, bottom).tolist() == [np.inf, 0, 1, -0.5, np.inf]
