"""The columns that a log classifier may learn from."""

from collections.abc import Sequence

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
from gossan.spatial.wells.database import Wells

FEWEST_VALUES = 20
MOST_UNITS = 300

SLACK = 3
"""The rows by which two copies of one contact may differ."""

_SEARCHED = ("gamma", "resistivity", "sonic", "density", "neutron", "SP")
_PRIORITY = [*_SEARCHED, *(name for name in FAMILIES if name not in _SEARCHED), None]


def usable_columns(
    wells: Wells, named: Sequence[str] | None, target: str, rock: pd.Series
) -> tuple[list[str], dict[str, str]]:
    """The columns, the most telling curves first; and why each other was left out.

    `rock` is each row's class. A column that is asked for by name is trusted not to restate it.
    """
    wanted = list(dict.fromkeys(_found(wells, name) for name in named or ()))
    if target in wanted:
        raise InputError(f"{target} is the target, and cannot be a variable too.")
    rows, left_out = wells.rows[rock.notna()], dict[str, str]()
    rock, hole = rock.dropna(), pd.factorize(rows["hole"])[0]
    for name in wanted or [name for name in wells.columns if name != target]:
        reason = _empty(rows[name]) or (None if wanted else _suspect(name, rows, rock, hole))
        left_out |= {name: reason} if reason else {}
    columns = [name for name in wanted or wells.columns if name not in (*left_out, target)]
    if not set(columns) & set(wells.curves):
        reasons = "; ".join(f"{name}: {why}" for name, why in list(left_out.items())[:6])
        raise InputError(f"No curve can be used. {reasons or 'There is no column of numbers'}.")

    def rank(name: str) -> tuple[bool, int, int, str]:
        count = rows[name].count()
        return count < len(rows) / 2, _PRIORITY.index(family_of(name)), -count, name

    return sorted(columns, key=rank), left_out


def _found(wells: Wells, name: str) -> str:
    """By its own name, or else by another for the same measurement."""
    name = name if name in wells.columns else split_unit(name)[0]
    kin = [own for own in wells.curves if family_of(own) == (family_of(name) or "")]
    return wells.column(name if key(name) in map(key, wells.columns) or not kin else kin[0])


def _empty(values: pd.Series) -> str | None:
    if values.count() < FEWEST_VALUES:
        return f"has fewer than {FEWEST_VALUES} values beside a label"
    if (distinct := values.nunique()) == 1:
        return "never varies"
    if not pd.api.types.is_numeric_dtype(values) and distinct > MOST_UNITS:
        return f"has more than {MOST_UNITS} labels"
    return None


def _suspect(name: str, rows: pd.DataFrame, rock: pd.Series, hole: np.ndarray) -> str | None:
    values, stratigraphy = rows[name], names_stratigraphy(name)
    if names_interpretation(name) or key(name) in ("prediction", "confidence", "pred", "conf"):
        return "an interpretation, which wells that are not logged will lack"
    if not pd.api.types.is_numeric_dtype(values) and not stratigraphy:
        return "labels that are not stratigraphy"
    if not stratigraphy and (find_roles([name]).keys() or _follows_depth(values, rows, hole)):
        return "a position or a count, and not a measurement"
    if not family_of(name) and _restates(values, pd.factorize(rock)[0], hole, stratigraphy):
        return "follows from the target, so it would give the answer away"
    return None


def _follows_depth(values: pd.Series, rows: pd.DataFrame, hole: np.ndarray) -> bool:
    """Whether it only ever rises, or only falls, down every well."""
    steps = np.sign(np.diff(values.to_numpy())[np.diff(hole) == 0])
    steps = steps[~np.isnan(steps)]
    return bool(len(steps) and abs(steps.mean()) > 0.98)


def _restates(values: pd.Series, label: np.ndarray, hole: np.ndarray, stratigraphy: bool) -> bool:
    """Whether it changes just where the labels do, or some of its values mark out a class."""

    def changes(codes: np.ndarray) -> np.ndarray:
        return np.append(False, (np.diff(codes) != 0) & (np.diff(hole) == 0))

    value, contacts = pd.factorize(values)[0], changes(label)
    steps, at_contact = changes(value), maximum_filter1d(contacts, 2 * SLACK + 1)
    by_chance = maximum_filter1d(steps, 2 * SLACK + 1)
    followed = by_chance[contacts].mean() if contacts.any() else 0
    if followed > max(0.7, by_chance.mean() + 0.3) and at_contact[steps].mean() > 0.5:
        return True
    if value.max() >= MOST_UNITS:
        # Of a measurement, only its blanks and its commonest value, such as zero, can be a code.
        value = np.where(value < 0, 0, 1 + (values == values.mode()[0]).to_numpy())
    clear = ~at_contact if at_contact.mean() < 0.8 else np.ones(len(label), bool)
    counts = pd.crosstab(value[clear], label[clear])
    pure = counts.ge(0.95 * counts.sum(axis=1), axis=0) & (counts > 5)
    for rock, own in counts.items():
        if own[pure[rock]].sum() >= 0.9 * own.sum() and own.sum() > 0.01 * clear.sum():
            beds, marks = (
                changes(one.astype(int)).sum()
                for one in (label == rock, np.isin(value, own.index[pure[rock]]))
            )
            # A class that is one thick bed is marked out by its formation too, and fairly so.
            if marks >= beds / 2 and (
                not stratigraphy or beds > 2.5 * len(np.unique(hole[label == rock]))
            ):
                return True
    return False
