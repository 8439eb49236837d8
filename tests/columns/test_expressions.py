import numpy as np
import pandas as pd
import pytest

from gossan.columns.expressions.conditions import parse_condition
from gossan.columns.expressions.expression import Expression
from gossan.columns.expressions.operations import as_value
from gossan.errors import InputError, SettingsError
from gossan.io.maps.conditions import meets

NAN = np.nan
TABLE = pd.DataFrame(
    {
        "Zn": [1, 4, NAN],
        "In": [0, 2, 2],
        "Hole type": ["DD", "rc", None],
        "zone": ["1", "2", "x"],
        "date": ["2019-06-30 08:00", "2021-01-02", None],
    }
)


def evaluated(expression):
    return expression.evaluate({name: as_value(TABLE[name]) for name in expression.names}, 3)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 + 2 * Zn ^ 2", [3, 33, NAN]),
        ("Zn / In", [NAN, 2, NAN]),
        ("max(Zn, In, 1.5)", [1.5, 4, NAN]),
        ("fill(Zn, In)", [1, 4, 2]),
        ("10 if Zn > 2 else -1", [-1, 10, NAN]),
        ("not Zn > 2", [1, 0, NAN]),
        ("Zn > 2 OR In = 2", [0, 1, 1]),
        ("Zn > 0 and In < 1", [1, 0, 0]),
        ("0 < Zn < 3", [1, 0, NAN]),
        ("`Hole type` != 'RC'", [1, 0, 1]),
        ("`Hole type` in ('dd', 'AC')", [1, 0, 0]),
        ("zone not in (2, 3)", [1, 0, NAN]),
        ("date <= '2019-06-30'", [1, 0, NAN]),
        ("9 ** 9 ** 9 ** 9", [NAN] * 3),
    ],
)
def test_an_expression_gives_each_row_its_value(text, expected):
    np.testing.assert_array_equal(evaluated(Expression.parse(text)), expected)


@pytest.mark.parametrize(
    "text",
    [
        "Zn.real",
        "Zn[0]",
        "len(Zn)",
        "lambda: 1",
        "[Zn for Zn in Zn]",
        "'a' * 1000000000",
        "Zn > 1 & In > 1",
        "Zn << 9",
        "Zn; In",
        "max()",
        "abs(Zn, In)",
        "max(*Zn)",
        "max(**Zn)",
        "(Zn)(1)",
        "(1, 2)",
        "Zn in In",
        "`Hole type` > 'A'",
        "`Hole type` == 'DD' or 'RC'",
        "",
        "+".join(["Zn"] * 500),
        "(" * 1000 + "1" + ")" * 1000,
        "-" * 3900 + "1",
    ],
    ids=lambda text: text[:20],
)
def test_anything_else_is_refused(text):
    with pytest.raises(SettingsError):
        evaluated(Expression.parse(text))


def test_the_short_form_asks_each_column_for_one_of_its_words():
    assert evaluated(parse_condition("Hole type=DD,RC,In=2")).tolist() == [0, 1, 0]


def test_a_formula_is_no_condition():
    with pytest.raises(SettingsError, match="not a condition"):
        parse_condition("Zn + 1")


def test_occurrences_are_picked_by_words_or_by_an_expression():
    cells = pd.DataFrame({"Metals": ["Cu, Au", "Zn", "Cu"], "Tonnes": ["5", "50", "500"]})
    assert meets(cells, "metals=Cu,Pb").tolist() == [True, False, True]
    assert meets(cells, "contains(metals, 'Cu') and tonnes > 9").tolist() == [False, False, True]
    with pytest.raises(InputError, match="tonnes > 999"):
        meets(cells, "tonnes > 999")
