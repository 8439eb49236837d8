import json

import numpy as np
import pandas as pd
import pytest

from gossan.models.labels import GivenLabels, as_classes


def through_names(logged, merge):
    """The labels after becoming class names, being stored, and being restored."""
    names = as_classes(logged, merge)
    given = GivenLabels.of(names.dropna().unique(), logged, merge)
    return GivenLabels.from_facts(json.loads(json.dumps(given.facts))).restore(names)


@pytest.mark.parametrize(
    ("logged", "dtype"),
    [
        (pd.Series([0, -1, 65000]), np.int64),
        (pd.Series([3, 1], dtype=np.uint8), np.uint8),
        (pd.Series([3, 1], dtype="Int32"), np.int32),
        (pd.Series([3, 1], dtype="category"), np.int64),
        (pd.Series([3, 1], dtype=object), np.int64),
        (pd.Series([1.0, 2.5]), np.float64),
        (pd.Series([1.1, 2.0], dtype=np.float32), np.float32),
        (pd.Series([True, False]), np.bool_),
        (pd.Series(["007", "7", "7.0"]), object),
        (pd.Series([1, "sand"]), object),
    ],
)
def test_labels_keep_their_value_and_type(logged, dtype):
    restored = through_names(logged, {})
    assert restored.dtype == dtype
    assert restored.tolist() == logged.tolist()


@pytest.mark.parametrize(
    ("merge", "expected"),
    [
        ({3: 2}, [1, 2, 2]),
        ({"3": "2"}, [1, 2, 2]),
        ({2: 9, 3: 9}, [1, 9, 9]),
        ({2: "sand", 3: ""}, [1, "sand", None]),
    ],
)
def test_a_merged_class_is_written_as_the_user_wrote_it(merge, expected):
    assert through_names(pd.Series([1, 2, 3]), merge).tolist() == expected
