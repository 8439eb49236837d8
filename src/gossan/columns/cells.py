"""Cells to labels and numbers. Not sampled, below detection and above range stay distinct."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from gossan.columns.chemistry import concentration_unit
from gossan.columns.roles import length_unit
from gossan.errors import InputError

DecimalMark = Literal[".", ","]

# Words for "not sampled", compared without case, dots or spaces.
MISSING_WORDS = frozenset({
    "", "-", "--", "---", "–", "—", "?", "*", "ns", "na", "n/a", "n/s", "nan", "null", "none",
    "#n/a", "notsampled", "nosample", "notassayed", "notanalysed", "notanalyzed", "s/m",
    "sinmuestra", "semamostra", "н/д", "нд", "нет",
})  # fmt: skip

# Words for "sampled, with no result": awaited, listed but not received, insufficient, or lost.
NO_RESULT_WORDS = frozenset({
    "pending", "pend", "awaiting", "awaited", "await", "awaitingassay", "awaitingassays",
    "awaitingresults", "resultspending", "assayspending", "tba", "tbc", "lnr", "snr", "nr",
    "notreceived", "noresult", "is", "i/s", "ins", "insuf", "insuff", "insufficient", "nss",
    "insufficientsample", "missing", "lost", "destroyed", "dtf", "pendiente", "pendente",
    "enattente",
})  # fmt: skip

# Words for "below detection" that do not give the limit.
BELOW_WORDS = frozenset({
    "bd", "bdl", "bld", "nd", "n/d", "<dl", "<ld", "<lod", "<lor", "<loq", "<mdl", "lod", "<", "tr",
    "trace", "nil", "<ldd", "<lq", "traces", "trazas", "tracos", "н/о", "сл", "следы",
})  # fmt: skip

NO_NUMBER_IN_C = r"-?1\.#[A-Z]{2,4}\d*"

MISSING_CODES = (-99, -999, -9999, -99999, -999999, -99.9, -99.99, -999.9, -999.99, -999.25)

_GROUPED = {
    mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(?:\{mark}\d{{3}})+") for mark in ".,"
}  # 1,234 and 1.234.567
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?", re.ASCII)
# 33°15'45"S. O is west in Spanish, Portuguese and French.
_PART = r"(\d{1,3}(?:[.,]\d+)?)"
_SEXAGESIMAL = re.compile(
    rf"([-NSEWO])? ?{_PART} ?[°º] ?"
    rf"(?:{_PART} ?['′’] ?(?:{_PART} ?(?:[\"″”]|'')?)?)? ?((?(1)|[NSEWO]))?",
    re.ASCII | re.IGNORECASE,
)
_TIDY = str.maketrans(
    {"−": "-", "–": "-", "≤": "<", "≥": ">"} | dict.fromkeys(" \t\xa0\u202f'’=\"")
)

BELOW, ABOVE, UNREADABLE, NO_RESULT, VAST = -1, 1, 2, 3, 4

LARGEST = 1e20
"""Beyond this, a number is a program's code for missing, such as 1e30."""

LONG_COLUMN = 50_000
"""For a shorter one, loading compiled code takes longer than it saves."""


@dataclass(frozen=True)
class Numbers:
    """A column of numbers.

    `state` is 0 for a plain number or a blank, BELOW or ABOVE where `values` holds the limit that
    the result lay beyond, NO_RESULT for words such as `pending`, VAST for a number such as 1e30,
    and UNREADABLE for other text. `values` is NaN for all but numbers and stated limits.
    """

    values: NDArray[np.float64]
    state: NDArray[np.int8]

    @property
    def exact(self) -> NDArray[np.float64]:
        """The values with censored ones left blank."""
        return np.where(self.state == 0, self.values, np.nan) if self.state.any() else self.values


def labels(cells: pd.Series) -> pd.Series:
    """Cells as text, exactly as written. Whole numbers from a typed source gain no `.0`."""
    if isinstance(cells.dtype, pd.StringDtype):
        return cells
    codes, distinct = pd.factorize(cells)
    text = pd.array([*map(as_text, distinct), None], dtype="str")
    return pd.Series(text.take(codes), index=cells.index, name=cells.name)


def as_text(cell: object) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)


def decimal_mark(cells: Iterable[str]) -> DecimalMark | None:
    """The mark that most cells prove to be the decimal one. `1,234` proves nothing."""
    votes = {".": 0, ",": 0}
    for cell in cells:
        text = cell.translate(_TIDY).lstrip("<>")
        last = max(text.rfind("."), text.rfind(","))
        if last >= 0 and re.fullmatch(r"[-+]?\d*(?:[.,]\d{3})*[.,]\d+", text):
            votes[text[last]] += not _GROUPED[text[last]].fullmatch(text)
    if votes["."] == votes[","]:
        return None
    return "." if votes["."] > votes[","] else ","


def numbers(
    cells: pd.Series, decimal: DecimalMark | None = None, missing: Collection[str] = ()
) -> Numbers:
    """Read cells as numbers.

    `decimal` is the mark used elsewhere in the file; it settles `1,234` when the column itself
    does not. `missing` adds to the words and numbers that mean no result.
    """
    state = np.zeros(len(cells), np.int8)
    if pd.api.types.is_numeric_dtype(cells):
        values = cells.to_numpy(np.float64, na_value=np.nan)
        if cells.dtype == np.float32:
            # Through text, so that a depth stored as 1.1 is not read as 1.100000024.
            values = pa.array(cells).cast(pa.string()).cast(pa.float64()).to_numpy(False)
    else:
        values, state = _parse(labels(cells), decimal, missing)
    codes = [float(code) for code in missing if _NUMBER.fullmatch(code)]
    if (
        codes
        or max(np.fmax.reduce(values, initial=0), -np.fmin.reduce(values, initial=0)) > LARGEST
    ):
        coded, vast = np.isin(values, codes), np.abs(values) > LARGEST
        state = np.select([coded, vast], [0, VAST], state).astype(np.int8)
        return Numbers(np.where(coded | vast, np.nan, values), state)
    return Numbers(values, state)


def _parse(
    text: pd.Series, decimal: DecimalMark | None, missing: Collection[str]
) -> tuple[NDArray[np.float64], NDArray[np.int8]]:
    cells, header = pa.chunked_array(pa.array(text)), str(text.name)
    first = cells[:300].drop_null().to_pylist()
    if not concentration_unit(header) and 2 * sum(cell.endswith("%") for cell in first) > len(
        first
    ):
        header += " %"
    if decimal is None and concentration_unit(header) != "%":
        _refuse_doubtful_points(first, header)
    if len(cells) < LONG_COLUMN:
        return _parse_each(cells, cells, decimal, missing, header)
    from gossan.columns.plain import read_plain

    values, state = np.empty(len(cells)), np.empty(len(cells), np.int8)
    read_plain(cells, decimal or ".", BELOW, UNREADABLE, values, state)
    if (other := state == UNREADABLE).any():
        values[other], state[other] = _parse_each(
            cells.filter(other), cells, decimal, missing, header
        )
    return values, state


def _refuse_doubtful_points(cells: Collection[str], header: str) -> None:
    """Nothing that writes 12.5 as 12.500 writes 850 bare, unless the point marks thousands."""
    padded = [cell for cell in cells if cell.endswith("0") and _GROUPED["."].fullmatch(cell)]
    if padded and any(re.fullmatch(r"[1-9]\d\d?", c) for c in cells) and not decimal_mark(cells):
        raise InputError(
            f"'{padded[0]}' in column '{header}' could have a decimal point or a thousands "
            "separator. Say which with --decimal point or --decimal comma."
        )


def _parse_each(
    cells: pa.ChunkedArray,
    column: pa.ChunkedArray,
    decimal: DecimalMark | None,
    missing: Collection[str],
    header: str,
) -> tuple[NDArray[np.float64], NDArray[np.int8]]:
    """Each distinct one of these cells of `column` is read once."""
    coded = cells.combine_chunks().dictionary_encode()
    distinct = coded.dictionary
    values, state = np.full(len(distinct) + 1, np.nan), np.zeros(len(distinct) + 1, np.int8)
    plain = pc.match_substring_regex(distinct, r"^-?\d+$" if decimal == "," else r"^-?\d+(\.\d+)?$")
    values[:-1] = pc.if_else(plain, distinct, None).cast(pa.float64())
    if (other := np.flatnonzero(~np.array(plain))).size:
        odd = distinct.take(other).to_pylist()
        mark = decimal
        if any("," in cell or "." in cell for cell in odd):
            mark = decimal_mark([*odd[:1000], *column[:300].drop_null().to_pylist()]) or decimal
        blanks = MISSING_WORDS | {_word(word) for word in missing}
        values[other], state[other] = np.array([_cell(c, mark, blanks, header) for c in odd]).T
    codes = np.array(coded.indices.fill_null(len(distinct)), np.intp)
    return values.take(codes), state.take(codes)


def _word(cell: str) -> str:
    return re.sub(r"[.\s]", "", cell.casefold())


def _without_unit(text: str, header: str) -> str:
    """`1.2%` is 1.2 under a header in per cent. Under any other header it is not a number."""
    parts = re.fullmatch(r"(.*\d)(\D+)", text)
    if parts is None:
        return text
    in_cell = concentration_unit(parts[2]) or length_unit(parts[2])
    in_header = concentration_unit(header) or length_unit(header)
    return parts[1] if parts[2] == "°" or (in_cell and in_cell == in_header) else text


def _cell(
    cell: str, mark: DecimalMark | None, blanks: Collection[str], header: str
) -> tuple[float, int]:
    if angle := _SEXAGESIMAL.fullmatch(cell.strip()):
        degrees = sum(
            float(n.replace(",", ".")) / 60**at for at, n in enumerate(angle.groups("0")[1:4])
        )
        side = f"{angle[1] or ''}{angle[5] or ''}".upper()
        return -degrees if side in ("-", "S", "W", "O") else degrees, 0
    if bearing := re.fullmatch(r"([NS]) ?(\d\d?(?:\.\d+)?)°? ?([EW])", cell.strip()):
        turn = float(bearing[2]) * (1 if bearing[1] + bearing[3] in ("NE", "SW") else -1)
        return (180 * (bearing[1] == "S") + turn) % 360, 0
    text = _without_unit(unicodedata.normalize("NFKC", cell).translate(_TIDY).casefold(), header)
    # Spreadsheets and ledgers write -5 as (5) or 5-.
    text = re.sub(r"^\(([\d.,]+)\)$|^([\d.,]+)-$", r"-\1\2", text)
    state = {"<": BELOW, ">": ABOVE}.get(text[:1], 0)
    digits = text[1:] if state else text
    if concentration_unit(header) == "%" and len(re.findall("[.,]", digits)) == 1:
        pass  # No percentage has thousands.
    elif "," in digits and "." in digits:
        grouping = "," if digits.rfind(",") < digits.rfind(".") else "."
        digits = digits.replace(grouping, "")
    elif _GROUPED[","].fullmatch(digits):
        if mark is None and digits.count(",") == 1:
            raise InputError(
                f"'{cell}' in column '{header}' could have a decimal comma or a thousands "
                "separator. Say which with --decimal comma or --decimal point."
            )
        if mark == "." or digits.count(",") > 1:
            digits = digits.replace(",", "")
    elif _GROUPED["."].fullmatch(digits) and (mark == "," or digits.count(".") > 1):
        digits = digits.replace(".", "")
    digits = digits.replace(",", ".")
    if _NUMBER.fullmatch(digits):
        return float(digits), state
    if _word(cell) in blanks or re.fullmatch(NO_NUMBER_IN_C, cell.strip()):
        return np.nan, 0
    if _word(cell) in NO_RESULT_WORDS:
        return np.nan, NO_RESULT
    return np.nan, BELOW if _word(cell) in BELOW_WORDS else UNREADABLE
