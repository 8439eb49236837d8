"""Columns that qualify another: its unit, its `<` or `>`, or its detection limit.

Each is folded into the column that it qualifies, so that the table reads as one that had its units
in the headers and `<0.01` in the cells.
"""

import re
from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd

from gossan.columns.assays import CENSORED
from gossan.columns.cells import BELOW_WORDS, NO_RESULT_WORDS, DecimalMark, labels, numbers
from gossan.columns.chemistry import analyte, concentration_unit, qualifiers
from gossan.columns.grammar import readings
from gossan.columns.roles import (
    DEGREES_PER_UNIT,
    METRES_PER_UNIT,
    angle_unit,
    find_roles,
    key,
    length_unit,
)
from gossan.columns.vocabulary import spaced_words
from gossan.errors import InputError

UNIT_WORDS = frozenset({"unit", "units", "uom", "unidad", "unidade", "unite", "ед"})
MARK_WORDS = frozenset({
    "qual", "qualifier", "q", "flag", "flg", "prefix", "sign", "symbol", "op", "operator", "mod",
    "modifier", "rmk", "remark", "code", "cd", "status", "cens", "censor", "censored", "lt",
})  # fmt: skip
LIMIT_WORDS = frozenset({"dl", "ldl", "lod", "lld", "lor", "mdl", "limit", "detection", "lower"})

# Under these, "yes" means below detection; above range; and detected.
_BELOW_FLAGS = frozenset({"bdl", "bd", "nd", "below", "censored", "cens", "lt", "nondetect"})
_ABOVE_FLAGS = frozenset({"above", "over", "overlimit", "overrange", "gt"})
_DETECTED_FLAGS = frozenset({"detected", "detect"})
FLAG_WORDS = _BELOW_FLAGS | _ABOVE_FLAGS | _DETECTED_FLAGS

_YES = frozenset({"y", "yes", "t", "true", "1"})
_NO = frozenset({"n", "no", "f", "false", "0"})

_SIGNS = {"<": "<", "<=": "<", "≤": "<", ">": ">", ">=": ">", "≥": ">"}
_MARKS = (
    _SIGNS
    | dict.fromkeys([*BELOW_WORDS, "lt"], "<")
    | dict.fromkeys(["gt", "adl", "ol", ">dl", ">udl"], ">")
)
# The USGS writes L, N and G; environmental laboratories write U for undetected.
_LETTERS = {"l": "<", "n": "<", "u": "<", "uj": "<", "g": ">"}
_QUALIFIER_WORDS = frozenset({"qual", "qualifier", "q", "rmk", "remark", "prefix"})

_MISSING_CODE = r"\s*-9{2,}(?:[.,](?:25|9*)0*)?\s*"

_DEPTHS = ("from", "to", "depth", "end")
_ANGLES = ("azimuth", "dip", "inclination")
# Words that name several roles at once.
_ROLE_GROUPS = (
    dict.fromkeys(["depth", "length", "interval"], _DEPTHS)
    | dict.fromkeys(
        ["coord", "coords", "coordinate", "coordinates", "xyz", "grid"], ("x", "y", "z")
    )
    | dict.fromkeys(["xy", "horizontal"], ("x", "y"))
    | dict.fromkeys(["vertical"], ("z",))
    | dict.fromkeys(["angle", "angles", "angular"], _ANGLES)
)


def with_qualifiers_applied(
    name: str, cells: pd.DataFrame, chosen: Mapping[str, str], decimal: DecimalMark | None
) -> pd.DataFrame:
    cells = _with_marks(name, cells)
    for header in list(cells):
        if (subject := _subject(header, UNIT_WORDS)) is not None:
            cells = _with_unit(
                name, cells, header, subject, find_roles(list(cells), chosen), decimal
            )
    return cells


def marks_in(column: pd.Series) -> pd.Series | None:
    """What a qualifier's cells say: `<`, `>`, a word for no result, or nothing. None if the column
    says no such thing."""
    header_words = set(spaced_words(str(column.name)))
    codes, distinct = pd.factorize(column)
    texts = labels(pd.Series(distinct)).str.strip().str.casefold().tolist()
    codes_used = set(texts) - {"", "=", "-"}
    is_yes_or_no = codes_used <= _YES | _NO
    if is_yes_or_no and header_words & _DETECTED_FLAGS and not header_words & {"not", "non"}:
        meaning = dict.fromkeys(_NO, "<")
    elif is_yes_or_no and header_words & FLAG_WORDS:
        meaning = dict.fromkeys(_YES, ">" if header_words & _ABOVE_FLAGS else "<")
    else:
        meaning = _MARKS | {word: word for word in NO_RESULT_WORDS}
        # Under `Code` or `Status`, an L among M and H means low, and N means no.
        is_qualifier = bool(header_words & _QUALIFIER_WORDS) and not codes_used & _YES
        has_only_marks = codes_used <= (meaning | _LETTERS).keys() and not is_yes_or_no
        if is_qualifier or has_only_marks:
            meaning |= _LETTERS
    marks = [meaning.get(cell, "") for cell in texts]
    if not any(marks) and not (is_yes_or_no and header_words & FLAG_WORDS):
        return None
    return pd.Series(pd.array([*marks, ""], dtype="str").take(codes), column.index)


def marked(values: pd.Series, marks: pd.Series | None, limits: pd.Series | None) -> pd.Series:
    """The values as a laboratory would write them. A limit replaces a number that stood in for a
    result below it."""
    text = labels(values).str.strip()
    if marks is not None:
        is_number = text.str.contains(r"\d") & ~text.str.fullmatch(_MISSING_CODE)
        number = text.fillna("").str.lstrip("<>-").where(is_number, "")
        text = text.mask(marks.isin(["<", ">"]), marks + number)
        text = text.mask(marks.isin(NO_RESULT_WORDS) & ~text.str.contains("[1-9]"), marks)
    if limits is not None:
        limit = labels(limits).str.strip().str.lstrip("<-")
        below = text.str.casefold().isin(BELOW_WORDS) | (
            marks == "<" if marks is not None else False
        )
        is_known = limit.str.contains("[1-9]") & ~labels(limits).str.fullmatch(_MISSING_CODE)
        text = text.mask(below & is_known, "<" + limit)
    return text


def _subject(header: str, kind: Collection[str]) -> str | None:
    """`Au_ppb_qual` qualifies `au ppb`. None unless the header has a word of this kind."""
    parts = spaced_words(
        re.sub(r"(?i)(?<=\w{3})(units?|uom)$", r" \1", header).replace("%", " pct ")
    )
    rest = [word for word in parts if word not in kind]
    # `Cd` is a code and `ND` is not detected, but in `Cd_qual` and `Nd_qual` they are elements.
    if not any(map(analyte, rest)) and (symbols := [w for w in parts if w in kind and analyte(w)]):
        rest = [symbols[0], *rest]
    return " ".join(rest) if len(rest) < len(parts) else None


def _assays_named(subject: str, headers: Collection[str]) -> list[str]:
    """The assay columns that have all that `subject` says: its species, and any unit or method."""
    wanted = analyte(subject)
    if wanted is None:
        return [header for header in headers if subject and key(header) == key(subject)]
    return [
        header
        for header in headers
        if (found := analyte(header))
        and found.species == wanted.species
        and wanted.unit in (None, found.unit)
        and set(qualifiers(subject)) <= set(qualifiers(header))
    ]


def _with_marks(name: str, cells: pd.DataFrame) -> pd.DataFrame:
    mark_words = MARK_WORDS | FLAG_WORDS | LIMIT_WORDS | {"is", "not", "non", "range"}
    marks: dict[str, pd.Series] = {}
    limits: dict[str, pd.Series] = {}
    subjects = {h: subject for h in cells if (subject := _subject(h, mark_words)) is not None}
    subjects |= {
        h: h.rpartition(".")[0] for h in cells if h not in subjects and _only_signs(cells[h])
    }
    others = [header for header in cells if header not in subjects]
    spent = []
    for header, subject in subjects.items():
        column, targets = cells[header], _assays_named(subject, others)
        if not subject and _only_signs(column):
            targets = list(filter(analyte, others))
        column_marks = marks_in(column) if targets else None
        if column_marks is not None:
            marks[_the_one(name, header, targets, list(cells))] = column_marks
            spent.append(header)
        elif len(targets) == 1 and _gives_limits(header, targets[0]):
            limits[targets[0]] = column
            spent.append(header)
    changed = {h: marked(cells[h], marks.get(h), limits.get(h)) for h in {*marks, *limits}}
    return cells.assign(**changed).drop(columns=spent) if spent else cells


def _only_signs(column: pd.Series) -> bool:
    """Whether a column holds `<` or `>`, and nothing else but `=`."""
    if not isinstance(column.dtype, pd.StringDtype) or not column.count():
        return False
    allowed = {*_SIGNS, "=", ""}
    if column.iat[column.notna().argmax()].strip() not in allowed:
        return False
    texts = {cell.strip() for cell in column.dropna().unique()}
    return texts <= allowed and bool(texts & _SIGNS.keys())


def _gives_limits(header: str, assay: str) -> bool:
    says_limit = LIMIT_WORDS.intersection(spaced_words(header)) and not header.endswith(CENSORED)
    return bool(says_limit) and concentration_unit(header) in (None, concentration_unit(assay))


def _the_one(name: str, qualifier: str, targets: list[str], headers: list[str]) -> str:
    """Of several columns that a qualifier could belong to, the one beside it."""
    if len(targets) > 1 and analyte(_subject(qualifier, MARK_WORDS | FLAG_WORDS) or ""):
        place = headers.index(qualifier)
        targets = [h for h in targets if abs(headers.index(h) - place) == 1] or targets
    if len(targets) > 1:
        raise InputError(
            f"{name}: the < and > in column '{qualifier}' could belong to "
            f"{' or '.join(targets[:4])}. Name it after its assay, as in {targets[0]}_qual."
        )
    return targets[0]


def _with_unit(
    name: str,
    cells: pd.DataFrame,
    header: str,
    subject: str,
    roles: Mapping[str, str],
    decimal: DecimalMark | None,
) -> pd.DataFrame:
    units = labels(cells[header]).str.strip().fillna("")
    stated = [unit for unit in units.unique() if unit]
    if not stated:
        return cells
    others = [other for other in cells if other != header]
    if any(map(concentration_unit, stated)):
        assays = _assays_named(subject, others) if subject else list(filter(analyte, others))
        assays = [h for h in assays if analyte(h) and not concentration_unit(h)]
        return _split_by_unit(cells.drop(columns=header), assays, units) if assays else cells
    if all(map(length_unit, stated)):
        unit_of, sizes, usable = length_unit, METRES_PER_UNIT, (*_DEPTHS, *"xyz")
    elif all(map(angle_unit, stated)):
        unit_of, sizes, usable = angle_unit, DEGREES_PER_UNIT, _ANGLES
    else:
        return cells
    qualified = [h for h in _role_columns(subject, others, roles, usable) if not unit_of(h)]
    distinct = sorted({str(unit_of(unit)) for unit in stated})
    if len(distinct) > 1:
        # Other tables' depths are in their hole's unit too, and may not say so.
        if any(roles.get(role) in qualified for role in _DEPTHS):
            raise InputError(f"{name} has depths in more than one unit. Give each unit a file.")
        factor = units.map({unit: sizes[str(unit_of(unit))] for unit in stated}).to_numpy(float)
        for measured in qualified:
            values = numbers(cells[measured], decimal).exact
            if (unknown := np.isnan(factor) & ~np.isnan(values)).any():
                raise InputError(
                    f"{name}, row {cells.index[unknown.argmax()]}: {header} is blank, and other "
                    f"rows are in {' and '.join(distinct)}. Fill it in."
                )
            cells = cells.assign(**{measured: values * factor})
        distinct = [next(iter(sizes))]
    if not qualified:
        return cells
    return cells.drop(columns=header).rename(columns={h: f"{h}_{distinct[0]}" for h in qualified})


def _role_columns(
    subject: str, headers: list[str], roles: Mapping[str, str], usable: Collection[str]
) -> list[str]:
    """The columns of positions, depths or angles that a unit's `subject` names."""
    if not subject:
        # A bare `Units` is that of the depths, or else of whatever else is measured in it.
        has_depths = "from" in usable and roles.keys() & {"from", "depth", "end"}
        named = set(_DEPTHS if has_depths else usable)
    else:
        named = set(_ROLE_GROUPS.get(subject, readings(subject).keys()))
    named = named | set(_DEPTHS) if named & set(_DEPTHS) else named
    named = named | {"x", "y"} if named & {"x", "y"} else named
    found = [roles[role] for role in usable if role in named and role in roles]
    found += [h for h in headers if subject and key(h) == key(subject) and h in roles.values()]
    found += [h for h in headers if "azimuth" in named and "azimuth" in readings(h)]
    return list(dict.fromkeys(found))


def _split_by_unit(cells: pd.DataFrame, assays: list[str], units: pd.Series) -> pd.DataFrame:
    """`Au` beside `Au_unit` becomes a column for each unit, as `Au ppm` and `Au ppb`."""
    split = {
        f"{assay} {unit}".strip(): cells[assay].where(units == unit)
        for assay in assays
        for unit in units.unique()
    }
    return cells.drop(columns=assays).assign(
        **{h: column for h, column in split.items() if column.count()}
    )
