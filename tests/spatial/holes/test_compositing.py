import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import gossan
from tests.making import holes


def edges(composites):
    return composites[["from", "to"]].to_numpy().tolist()


def test_a_blank_does_not_dilute():
    composite = holes(assay="hole,from,to,Cu | A,0,1,2 | A,1,2,").composite(2).iloc[0]
    assert composite[["from", "to", "Cu", "Cu_length"]].tolist() == [0, 2, 2, 1]


def test_the_rock_of_a_composite_has_the_greatest_total_length():
    read = holes(assay="hole,from,to,Cu,rock | A,0,1,1,A | A,1,2.5,1,B | A,2.5,3.5,1,A")
    assert read.composite(3.5)["rock"].tolist() == ["A"]


def test_fixed_lengths_leave_a_tail_and_equal_ones_do_not():
    read = holes(assay="hole,from,to,Cu | A,0,4,1 | A,4,12,4")
    assert edges(read.composite(5)) == [[0, 5], [5, 10], [10, 12]]
    assert edges(read.composite(5, "equal")) == [[0, 6], [6, 12]]
    assert_allclose(read.composite(5, "equal")["Cu"], [2, 4])


def test_composites_stop_at_logged_contacts_even_inside_a_sample():
    read = holes(
        assay="hole,from,to,Cu | A,0,4,1 | A,4,12,4",
        geology="hole,from,to,rock | A,0,3,X | A,3,7,X | A,7,10,Y",
    )
    composites = read.composite(5, within="ROCK")
    assert edges(composites) == [[0, 5], [5, 7], [7, 10], [10, 12]]
    assert composites["rock"].fillna("").tolist() == ["X", "X", "Y", ""]


def test_a_tiny_length_is_refused():
    with pytest.raises(gossan.SettingsError, match="limit"):
        holes(assay="hole,from,to,Cu | A,0,500,1").composite(1e-6)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    rows=st.lists(
        st.tuples(st.integers(0, 90), st.integers(1, 600), st.none() | st.floats(0, 50)),
        max_size=12,
    ),
    length=st.floats(0.3, 20),
    mode=st.sampled_from(["fixed", "equal"]),
    within=st.sampled_from([None, "rock"]),
)
def test_metal_is_conserved(rows, length, mode, within):
    gap, span, grade = np.array([(0, 100, 1.0), *rows], float).T
    bottom = np.cumsum(gap**2 // 10 + span) / 100
    assay = pd.DataFrame({"hole": "A", "from": bottom - span / 100, "to": bottom, "Cu": grade})
    geology = pd.DataFrame({"hole": "A", "from": [0.5, 7.3], "to": [7.3, 21], "rock": ["X", "Y"]})
    composites = gossan.read_holes({"a": assay, "g": geology}).composite(length, mode, within)
    metal = (composites["Cu"] * composites["Cu_length"]).sum()
    assert metal == pytest.approx(np.nansum(grade * span / 100))
    assert (composites["from"] >= composites["to"].shift(fill_value=0)).all()
