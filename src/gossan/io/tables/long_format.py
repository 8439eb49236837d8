"""Tables with a row for each element of each sample, as state surveys publish them."""

import re
from collections.abc import Collection, Mapping

import pandas as pd

from gossan.columns.cells import labels
from gossan.columns.chemistry import analyte, concentration_unit, is_partial
from gossan.columns.roles import find_roles, names_one_sample
from gossan.columns.vocabulary import spaced_words
from gossan.errors import InputError
from gossan.io.tables.controls import says_sample_type
from gossan.io.tables.qualifiers import (
    FLAG_WORDS,
    LIMIT_WORDS,
    MARK_WORDS,
    UNIT_WORDS,
    marked,
    marks_in,
)

_ELEMENT_WORDS = frozenset({
    "element", "analyte", "parameter", "param", "determinand", "constituent", "species", "chem",
    "chemical", "variable", "component", "elemento", "analito", "элемент",
})  # fmt: skip
_VALUE_WORDS = frozenset({
    "value", "val", "result", "grade", "concentration", "conc", "abundance", "amount", "assay",
    "valor", "resultado", "ley", "teor", "teneur", "valeur", "содержание", "значение",
})  # fmt: skip
_LOGGED_WORDS = frozenset({"mineral", "min", "alt", "alteration", "vein", "sulphide", "sulfide"})
_METHOD_WORDS = frozenset({"method", "technique", "digest", "digestion", "metodo", "methode"})
_NOT_VALUES = (
    UNIT_WORDS | MARK_WORDS | FLAG_WORDS | LIMIT_WORDS | _METHOD_WORDS
    | {"id", "no", "type", "date", "batch", "error"}
)  # fmt: skip

MOST_ELEMENTS = 300


def with_a_column_per_element(
    name: str, cells: pd.DataFrame, chosen: Mapping[str, str]
) -> tuple[pd.DataFrame, pd.Series | None]:
    """A row for each sample, numbered as its first was; and how many rows each was made from.

    Any other table comes back as it is, with None.
    """
    roles = find_roles(list(cells), chosen)
    free = [header for header in cells if header not in roles.values()]
    values = [h for h in _with_word(free, _VALUE_WORDS) if not _has_word(h, _NOT_VALUES)]
    values = [header for header in values if not analyte(header)]
    free = [header for header in free if not _has_word(header, _LOGGED_WORDS)]
    named = _with_word(free, _ELEMENT_WORDS)
    if not (values or named):
        return cells, None
    element = next((h for h in dict.fromkeys(named + free) if _holds_elements(cells[h])), None)
    if element is None:
        return cells, None
    sample = _sample_numbers(cells, roles, free)
    elements = labels(cells[element]).str.strip()
    several_each = (elements.groupby(sample).nunique() > 1).mean() > 0.5
    has_units = any(_holds_units(cells[h]) for h in _with_word(free, UNIT_WORDS))
    # A list of occurrences has a commodity and a grade, and a log has codes such as Si and K.
    if element in named:
        is_long = several_each or bool(values and not any(map(analyte, free)))
    else:
        is_long = several_each and has_units
    if not is_long:
        return cells, None
    if not values:
        raise InputError(
            f"{name} has a row for each element in '{element}', but no column of their results. "
            "Call that column Value."
        )
    return _pivoted(name, cells, sample, element, values, free)


def _pivoted(
    name: str,
    cells: pd.DataFrame,
    sample: pd.Series,
    element: str,
    values: list[str],
    free: list[str],
) -> tuple[pd.DataFrame, pd.Series]:
    value = _value_column(name, cells, values)
    units = [h for h in _with_word(free, UNIT_WORDS) if _holds_units(cells[h])]
    methods = [h for h in _with_word(free, _METHOD_WORDS) if not _has_word(h, {"sample", "drill"})]
    possible_marks = {
        h: marks_in(cells[h]) for h in free if h not in (element, value) and _may_mark(cells[h])
    }
    marks = {header: column for header, column in possible_marks.items() if column is not None}
    limits = [h for h in _with_word(free, LIMIT_WORDS) if h not in marks]
    lower = next((cells[h] for h in limits if not _has_word(h, {"upper", "max"})), None)
    results = marked(cells[value], None, lower)
    for column in marks.values():
        results = marked(results, column, lower)

    headers = _headers(cells, element, value, units[:1], methods[:1])
    # A second result for one sample makes a second row, as it would in a wide table.
    repeat = results.groupby([sample, headers], dropna=False).cumcount()
    first_row = cells.index.to_series().groupby([sample, repeat]).transform("first")
    long = pd.DataFrame({"row": first_row, "header": headers, "result": results})
    wide = long.dropna(subset="header").pivot(index="row", columns="header", values="result")
    about_sample = cells.drop(columns=[element, *values, *units, *methods, *marks, *limits])
    varies = about_sample.groupby(first_row).nunique().gt(1).any()
    about_sample = about_sample.loc[:, ~varies].groupby(first_row).first()
    wide = wide[headers.dropna().unique()].astype("str")
    table = about_sample.drop(columns=wide.columns, errors="ignore").join(wide)
    return table.rename_axis(index=None, columns=None), first_row.value_counts()


def _has_word(header: str, wanted: Collection[str]) -> bool:
    return any(word in wanted for word in spaced_words(header))


def _with_word(headers: list[str], wanted: Collection[str]) -> list[str]:
    return [header for header in headers if _has_word(header, wanted)]


def _holds_elements(column: pd.Series) -> bool:
    if not isinstance(column.dtype, pd.StringDtype):
        return False
    counts = column.head(5000).value_counts()
    if not 0 < len(counts) <= MOST_ELEMENTS:
        return False
    is_element = [analyte(cell) is not None for cell in counts.index]
    return bool(counts[is_element].sum() >= counts.sum() / 2)


def _holds_units(column: pd.Series) -> bool:
    return any(map(concentration_unit, labels(column).dropna().unique()[:50]))


def _may_mark(column: pd.Series) -> bool:
    if _has_word(str(column.name), MARK_WORDS | FLAG_WORDS):
        is_code = _has_word(str(column.name), {"code", "cd", "status"})
        return not is_code or _has_word(str(column.name), {"qual", "qualifier", "remark", "result"})
    return isinstance(column.dtype, pd.StringDtype) and bool(column.isin(["<", ">"]).any())


def _sample_numbers(cells: pd.DataFrame, roles: Mapping[str, str], free: list[str]) -> pd.Series:
    """A number for each sample: rows at one place, with one sample id and type."""
    keys = [header for role, header in roles.items() if role != "rock"]
    keys += [header for header in free if names_one_sample(header) or says_sample_type(header)]
    if not keys:
        return pd.Series(range(len(cells)), cells.index)
    return cells.groupby(keys, sort=False, dropna=False).ngroup()


def _value_column(name: str, cells: pd.DataFrame, values: list[str]) -> str:
    numeric = [h for h in values if labels(cells[h].head(1000)).str.match(r"\s*[-<>]?[\d.,]").any()]
    if len(numeric) > 1:
        raise InputError(
            f"{name} has a row for each element, and the results could be in "
            f"{' or '.join(numeric)}. Remove or rename all but one."
        )
    return (numeric or values)[0]


def _headers(
    cells: pd.DataFrame, element: str, value: str, units: list[str], methods: list[str]
) -> pd.Series:
    """The header that each row's result goes under, such as `Cu_ppm`."""
    blank = pd.Series("", cells.index, dtype="str")
    parts = pd.DataFrame(
        {
            part: labels(cells[source[0]]).str.strip().fillna("") if source else blank
            for part, source in (("element", [element]), ("unit", units), ("method", methods))
        }
    )
    kinds = parts[parts["element"] != ""].drop_duplicates()
    found = kinds["element"].map(analyte)
    plain = [bool(assay) and len(spaced_words(text)) == 1 and not assay.unit
             for assay, text in zip(found, kinds["element"], strict=True)]  # fmt: skip
    kinds["species"] = kinds["element"].mask(
        plain, found.map(lambda assay: assay and assay.species)
    )
    method_count = kinds.groupby("species")["method"].transform("nunique")
    kinds["header"] = [
        _header(species, unit or concentration_unit(value) or "", method, count > 1)
        for species, unit, method, count in zip(
            kinds["species"], kinds["unit"], kinds["method"], method_count, strict=True
        )
    ]
    return parts.merge(kinds, "left")["header"].set_axis(cells.index)


def _header(species: str, unit: str, method: str, has_other_methods: bool) -> str:
    parts = [species]
    if not concentration_unit(species):
        known = concentration_unit(unit) or unit
        parts.append(known.replace("%", "pct"))
    if has_other_methods:
        # Run together, so that `Pb collection` names no second element.
        parts.append(re.sub(r"[\W_]", "", method))
        if is_partial(method) and not is_partial(parts[-1]):
            parts.append("partial")
    return "_".join(filter(None, parts))
