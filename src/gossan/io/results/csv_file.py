"""Writing tables that a spreadsheet opens safely and Gossan reads back unchanged."""

from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.csv

# Text that a spreadsheet would run, after any apostrophes that guard it. Signed numbers are safe.
_FORMULA = r"'*(?:[=@\t\r]|[-+].*[^\d.])"


def guard(text: pd.Series) -> pd.Series:
    """Put an apostrophe before text that would be taken for a formula."""
    risky = text.str.match(_FORMULA)
    return text.mask(risky, "'" + text) if risky.any() else text


def unguard(text: pd.Series) -> pd.Series:
    """Also undoes `="007"`, with which exports keep a spreadsheet from making a number of text."""
    if not text.str.startswith(("'", '="')).any():
        return text
    text = text.str.replace(r'^="([^"]*)"$', r"\1", regex=True)
    return text.mask(text.str.match("'" + _FORMULA), text.str[1:])


def write_csv(frame: pd.DataFrame, path: Path) -> None:
    """Write UTF-8, marked as such where Excel would otherwise garble its accents."""
    frame = frame.round(dict.fromkeys("xyz", 6))
    headers = guard(pd.Series(frame.columns, dtype="str"))
    text = {
        name: guard(frame[name].astype("str")) for name in frame.select_dtypes(exclude="number")
    }
    all_text = pd.concat(
        [headers, *(column.drop_duplicates() for column in text.values())]
    ).dropna()
    quoting = "needed" if all_text.str.contains('[",\r\n]').any() else "none"
    table = pa.Table.from_pandas(frame.assign(**text), preserve_index=False)
    with path.open("wb") as file:
        if not all_text.str.isascii().all():
            file.write("\ufeff".encode())
        options = pyarrow.csv.WriteOptions(quoting_style=quoting, quoting_header=quoting)
        pyarrow.csv.write_csv(table.rename_columns(list(headers)), file, options)
