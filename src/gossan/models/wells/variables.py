"""The columns that a log classifier may learn from."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd
from scipy.ndimage import maximum_filter1d

from gossan.columns.curves import (
    FAMILIES,
    family_of,
    names_interpretation,
    names_stratigraphy,
    split_unit,
)
from gossan.columns.roles import find_roles, key
from gossan.errors import InputError
from gossan.models.chooser import RESTATES_TARGET, Selection, is_constant
from gossan.spatial.runs import run_starts
from gossan.spatial.wells.database import Wells

FEWEST_VALUES = 20
MOST_UNITS = 300

CONTACT_TOLERANCE = 3
"""The rows by which two copies of one contact may differ."""

_MAIN_FAMILIES = ("gamma", "resistivity", "sonic", "density", "neutron", "SP")
_PRIORITY = [*_MAIN_FAMILIES, *(name for name in FAMILIES if name not in _MAIN_FAMILIES), None]


def usable_columns(
    wells: Wells, named: Sequence[str] | None, target: str, rock: pd.Series
) -> tuple[list[str], dict[str, str]]:
    """The columns, with the most useful curves first, and why each other was left out.

    `rock` is each row's class. A column that is asked for by name is trusted not to restate it.
    """
    headers = [name for name in wells.columns if name != target]
    selection = Selection.of(headers, named, find=partial(_find_column, wells))
    if target in selection.candidates:
        raise InputError(f"{target} is the target, and cannot be a variable too.")
    rows = wells.rows[rock.notna()]
    hole, label = pd.factorize(rows["hole"])[0], pd.factorize(rock.dropna())[0]
    selection = selection.screened(
        {name: rows[name] for name in selection.candidates},
        always=[_has_few_values, is_constant, _has_many_labels],
        unless_named=[
            _is_interpretation,
            _is_other_text,
            partial(_is_position, hole=hole),
            partial(_restates_label, label=label, hole=hole),
        ],
    )
    selection.require_one("curve", wells.curves)

    def rank(name: str) -> tuple[bool, int, int, str]:
        count = rows[name].count()
        is_sparse = count < len(rows) / 2
        return is_sparse, _PRIORITY.index(family_of(name)), -count, name

    return sorted(selection.kept, key=rank), selection.left_out


def _find_column(wells: Wells, name: str) -> str:
    """The column of this name, or else the first curve of the same measurement."""
    if name not in wells.columns:
        name = split_unit(name)[0]
    family = family_of(name)
    if family and key(name) not in map(key, wells.columns):
        name = next((curve for curve in wells.curves if family_of(curve) == family), name)
    return wells.column(name)


def _has_few_values(name: str, values: pd.Series) -> str | None:
    if values.count() < FEWEST_VALUES:
        return f"has fewer than {FEWEST_VALUES} values beside a label"
    return None


def _has_many_labels(name: str, values: pd.Series) -> str | None:
    if not pd.api.types.is_numeric_dtype(values) and values.nunique() > MOST_UNITS:
        return f"has more than {MOST_UNITS} labels"
    return None


def _is_interpretation(name: str, values: pd.Series) -> str | None:
    if names_interpretation(name) or key(name) in ("prediction", "confidence", "pred", "conf"):
        return "an interpretation, which wells that are not logged will lack"
    return None


def _is_other_text(name: str, values: pd.Series) -> str | None:
    if not pd.api.types.is_numeric_dtype(values) and not names_stratigraphy(name):
        return "labels that are not stratigraphy"
    return None


def _is_position(name: str, values: pd.Series, hole: np.ndarray) -> str | None:
    if not names_stratigraphy(name) and (find_roles([name]) or _follows_depth(values, hole)):
        return "a position or a count, and not a measurement"
    return None


def _restates_label(
    name: str, values: pd.Series, label: np.ndarray, hole: np.ndarray
) -> str | None:
    if family_of(name):
        return None
    codes = pd.factorize(values)[0]
    if _changes_at_contacts(codes, label, hole):
        return RESTATES_TARGET
    if codes.max() >= MOST_UNITS:
        # Of a measurement, only its blanks and its commonest value, such as zero, can be a code.
        codes = np.where(codes < 0, 0, 1 + (values == values.mode()[0]).to_numpy())
    return RESTATES_TARGET if _marks_a_class(codes, label, hole, names_stratigraphy(name)) else None


def _follows_depth(values: pd.Series, hole: np.ndarray) -> bool:
    """Whether the values only rise, or only fall, down every well."""
    steps = np.sign(np.diff(values.to_numpy())[~run_starts(hole)[1:]])
    steps = steps[~np.isnan(steps)]
    return bool(len(steps) and abs(steps.mean()) > 0.98)


def _changes(codes: np.ndarray, hole: np.ndarray) -> np.ndarray:
    """True where the code differs from the one above it in the same well."""
    return run_starts(codes) & ~run_starts(hole)


def _near(marked: np.ndarray) -> np.ndarray:
    return np.asarray(maximum_filter1d(marked, 2 * CONTACT_TOLERANCE + 1))


def _changes_at_contacts(codes: np.ndarray, label: np.ndarray, hole: np.ndarray) -> bool:
    """Whether the codes change at most contacts, more than by chance, and mostly at contacts."""
    changes, contacts = _changes(codes, hole), _changes(label, hole)
    if not contacts.any():
        return False
    near_change = _near(changes)
    follows_contacts = near_change[contacts].mean() > max(0.7, near_change.mean() + 0.3)
    return bool(follows_contacts and _near(contacts)[changes].mean() > 0.5)


def _marks_a_class(
    codes: np.ndarray, label: np.ndarray, hole: np.ndarray, is_stratigraphy: bool
) -> bool:
    """Whether some codes occur in one class alone, and cover nearly all of that class."""
    near_contact = _near(_changes(label, hole))
    counted = ~near_contact if near_contact.mean() < 0.8 else np.ones(len(label), bool)
    counts = pd.crosstab(codes[counted], label[counted])
    is_exclusive = counts.ge(0.95 * counts.sum(axis=1), axis=0) & (counts > 5)
    for rock, rows_by_code in counts.items():
        marking = rows_by_code[is_exclusive[rock]]
        is_covered = marking.sum() >= 0.9 * rows_by_code.sum()
        is_common = rows_by_code.sum() > 0.01 * counted.sum()
        if not (is_covered and is_common):
            continue
        contacts = _changes(label == rock, hole).sum()
        code_changes = _changes(np.isin(codes, marking.index), hole).sum()
        # A class that is one thick bed is marked out by its formation too, and fairly so.
        is_one_bed = contacts <= 2.5 * len(np.unique(hole[label == rock]))
        if code_changes >= contacts / 2 and not (is_stratigraphy and is_one_bed):
            return True
    return False
