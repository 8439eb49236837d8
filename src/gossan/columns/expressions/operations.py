"""What an expression can do with whole columns.

A value is an array of numbers with NaN for blank, or of text with "" for blank. True is 1 and false
is 0, so a comparison with a blank number can be blank too. Nothing here makes a value grow.
"""

import ast
import re
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import numpy as np
import pandas as pd

from gossan.arrays import Floats
from gossan.columns.labels import spelling_key
from gossan.columns.vocabulary import words

type Value = np.ndarray

_ISO_DATE = re.compile(r"\d{4}-\d\d(-\d\d.*)?")


def as_value(column: pd.Series) -> Value:
    if pd.api.types.is_numeric_dtype(column):
        return np.asarray(column.to_numpy(float, na_value=np.nan))
    return np.asarray(column.astype("str").fillna("").to_numpy(object))


def is_text(value: Value) -> bool:
    return bool(value.dtype == object)


def _for_each_label(function: Callable[[str], Any], text: Value, dtype: type) -> Value:
    codes, labels = pd.factorize(text)
    return np.asarray(np.array([function(label) for label in labels], dtype)[codes])


def as_numbers(value: Value) -> Floats:
    """Codes such as "12" count as numbers. Text with no number in it is a mistake."""
    if not is_text(value):
        return value
    numbers = np.asarray(pd.to_numeric(value, errors="coerce"), float)
    if np.isnan(numbers).all() and (filled := value[value != ""]).size:
        raise ValueError(f"'{filled[0]}' is text, where a number or a comparison is needed")
    return numbers


def _on_numbers(function: Callable[..., Floats], *values: Value) -> Floats:
    numbers = [as_numbers(value) for value in values]
    result = function(*numbers)
    is_known = reduce(np.logical_and, [~np.isnan(part) for part in numbers], np.isfinite(result))
    return np.where(is_known, result, np.nan)


def _equal(left: Value, right: Value) -> Floats:
    """Labels are equal in any case or spacing, and a blank one differs from every other."""
    if is_text(left) and is_text(right):
        left, right = (_for_each_label(spelling_key, side, object) for side in (left, right))
        return np.asarray(left == right, float)
    return _on_numbers(lambda a, b: np.isclose(a, b, rtol=1e-12, atol=0).astype(float), left, right)


def _ordered(compare: np.ufunc, left: Value, right: Value) -> Floats:
    if not (is_text(left) and is_text(right)):
        return _on_numbers(compare, left, right)
    for label in (*pd.unique(left), *pd.unique(right)):
        if label and not _ISO_DATE.fullmatch(label):
            raise ValueError(f"'{label}' is neither a number nor a date such as 2019-06-30")
    left, right = (_for_each_label(lambda date: date[:10], side, object) for side in (left, right))
    return np.where((left == "") | (right == ""), np.nan, compare(left, right))


def both(left: Value, right: Value) -> Floats:
    """False if either is, even where the other is blank."""
    left, right = as_numbers(left), as_numbers(right)
    return np.where((left == 0) | (right == 0), 0.0, _on_numbers(np.logical_and, left, right))


def either(left: Value, right: Value) -> Floats:
    return _opposite(both(_opposite(left), _opposite(right)))


def _opposite(value: Value) -> Floats:
    return _on_numbers(np.logical_not, value)


def _among(value: Value, choices: list[Value]) -> Floats:
    if is_text(value) and all(map(is_text, choices)):
        wanted = {spelling_key(choice[0]) for choice in choices}
        return _for_each_label(lambda label: spelling_key(label) in wanted, value, float)
    return _on_numbers(
        lambda numbers: np.isin(numbers, [as_numbers(c) for c in choices]).astype(float), value
    )


def chosen(test: Value, if_true: Value, if_false: Value) -> Value:
    if is_text(if_true) != is_text(if_false):
        raise ValueError("one choice is text and the other is a number")
    test = as_numbers(test)
    result = np.where(test != 0, if_true, if_false)
    return np.where(np.isnan(test), "" if is_text(result) else np.nan, result)


def _blank(value: Value) -> Floats:
    return np.asarray(value == "" if is_text(value) else np.isnan(value), float)


def _fill(value: Value, *others: Value) -> Value:
    return reduce(lambda first, second: chosen(_blank(first), second, first), others, value)


def has_words(text: Value, phrases: list[str]) -> Floats:
    """Whether each label has any of the phrases, as whole words."""

    def spaced(label: str) -> str:
        return f" {' '.join(words(label))} "

    wanted = [spaced(phrase) for phrase in phrases]
    return _for_each_label(lambda label: any(p in spaced(label) for p in wanted), text, float)


def _contains(text: Value, *phrases: Value) -> Floats:
    if not phrases or not all(map(is_text, (text, *phrases))) or max(map(len, phrases)) > 1:
        raise ValueError("contains takes a column of labels, and then words in quotes")
    return has_words(text, [phrase[0] for phrase in phrases])


def _of_one(function: np.ufunc) -> Callable[[Value], Floats]:
    return lambda value: _on_numbers(function, value)


def _of_several(function: np.ufunc) -> Callable[..., Floats]:
    return lambda *values: reduce(partial(_on_numbers, function), values)


OPERATORS: dict[type[ast.AST], Callable[..., Value]] = {
    ast.Add: _of_several(np.add),
    ast.Sub: _of_several(np.subtract),
    ast.Mult: _of_several(np.multiply),
    ast.Div: _of_several(np.divide),
    ast.Pow: _of_several(np.power),
    ast.USub: _of_one(np.negative),
    ast.UAdd: _of_one(np.positive),
    ast.Not: _opposite,
    ast.Eq: _equal,
    ast.NotEq: lambda left, right: _opposite(_equal(left, right)),
    ast.Lt: partial(_ordered, np.less),
    ast.LtE: partial(_ordered, np.less_equal),
    ast.Gt: partial(_ordered, np.greater),
    ast.GtE: partial(_ordered, np.greater_equal),
    ast.In: _among,
    ast.NotIn: lambda value, choices: _opposite(_among(value, choices)),
}

FUNCTIONS: dict[str, Callable[..., Value]] = {
    "abs": _of_one(np.absolute),
    "sqrt": _of_one(np.sqrt),
    "exp": _of_one(np.exp),
    "ln": _of_one(np.log),
    "log10": _of_one(np.log10),
    "min": _of_several(np.minimum),
    "max": _of_several(np.maximum),
    "blank": _blank,
    "fill": _fill,
    "contains": _contains,
}
