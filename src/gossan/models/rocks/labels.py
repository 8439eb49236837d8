"""The target's codes as classes, and the variables that may be used to learn them."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from gossan.columns.assays import find_variable, from_frame
from gossan.columns.cells import Numbers, labels
from gossan.columns.chemistry import analyte
from gossan.columns.labels import names_no_rock, natural_order, spelling_key
from gossan.columns.roles import holds_labels
from gossan.errors import InputError
from gossan.models.variables import candidate_columns

MOST_CLASSES = 60
FEWEST_VALUES = 10


def as_classes(logged: pd.Series, merge: Mapping[str, str]) -> pd.Series:
    """Codes after merging. One that names no rock, or is merged into nothing, is blank."""
    logged = labels(logged)
    codes = logged.dropna().unique()
    spelt = {spelling_key(code): code for code in codes}
    into = {
        spelling_key(str(code)): spelt.setdefault(spelling_key(str(name)), str(name).strip())
        for code, name in merge.items()
    }
    named = {code: into.get(spelling_key(code), code) for code in codes}
    kept = {code: name for code, name in named.items() if name and not names_no_rock(name)}
    return logged.map(kept).astype("str")


def check_classes(
    logged: pd.Series, rock: pd.Series, holes: pd.Series, merge: Mapping[str, str], folds: int
) -> None:
    codes = natural_order(labels(logged).dropna().unique())
    if unknown := [
        code for code in map(str, merge) if spelling_key(code) not in map(spelling_key, codes)
    ]:
        raise InputError(
            f"--merge names {unknown[0]}, which no sample has. Found: {', '.join(codes)}."
        )
    if (count := rock.nunique()) < 2:
        found = f"only one class, {rock.dropna().iloc[0]}" if count else "no label"
        raise InputError(f"The assayed samples have {found}, so there is nothing to tell apart.")
    if (count := as_classes(logged, merge).nunique()) > MOST_CLASSES:
        raise InputError(
            f"The target has {count:,} classes, and the limit is {MOST_CLASSES}. Choose a column "
            "of codes, or group them with --merge."
        )
    if (count := holes[rock.notna()].nunique()) < max(folds, 3):
        advice = f"Use --folds {count}." if count >= 3 else "At least 3 are needed."
        raise InputError(
            f"Only {count} hole(s) have labels, which is too few for {folds} folds of whole holes. "
            + advice
        )


def usable_variables(
    samples: pd.DataFrame, named: Sequence[str] | None, logged: pd.Series
) -> tuple[dict[str, Numbers], dict[str, str]]:
    """The variables, and why each other column was left out. Sparse ones are kept."""
    headers = candidate_columns(samples)
    wanted = list(dict.fromkeys(find_variable(name, headers) for name in named or ()))
    columns, left_out = {}, {}
    for header in wanted or headers:
        column = from_frame(samples, header)
        if reason := _unfit(header, pd.Series(column.values, samples.index), samples, logged):
            left_out[header] = reason
        elif not wanted and holds_labels(header):
            left_out[header] = "an id or a code"
        else:
            columns[header] = column
    if not columns:
        reasons = "; ".join(f"{header}: {why}" for header, why in list(left_out.items())[:6])
        raise InputError(f"No variable can be used. {reasons or 'There is no column of numbers'}.")
    return columns, left_out


def _unfit(header: str, values: pd.Series, samples: pd.DataFrame, logged: pd.Series) -> str | None:
    if values.count() < FEWEST_VALUES:
        return f"has fewer than {FEWEST_VALUES} values"
    if values.nunique() == 1:
        return "never varies"
    if analyte(header):
        return None
    length = (samples["to"] - samples["from"])[values.notna()]
    if np.ptp(length) > 1e-6 and values.corr(length) > 0.98:
        return "the interval's length, which tells where the geologist saw contacts"
    pairs = pd.DataFrame({"value": values, "rock": logged}).value_counts()
    matched = pairs.groupby("value").max().sum()
    if (
        len(pairs) < pairs.sum() / 10
        and matched > 0.99 * pairs.sum() > pairs.groupby("rock").sum().max()
    ):
        return "follows from the target, so it would give the answer away"
    return None
