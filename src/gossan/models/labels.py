"""A target's codes as classes."""

from collections.abc import Mapping

import pandas as pd

from gossan.columns.cells import labels
from gossan.columns.labels import names_no_rock, natural_order, spelling_key
from gossan.errors import InputError

MOST_CLASSES = 60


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
        raise InputError(f"The samples have {found}, so there is nothing to tell apart.")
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
