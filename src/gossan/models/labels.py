"""From the user's labels to class names, and back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from gossan.columns.cells import as_text, labels
from gossan.columns.labels import code_key, names_no_rock, natural_order
from gossan.errors import InputError

MOST_CLASSES = 60
FEWEST_HOLES = 3


@dataclass(frozen=True)
class GivenLabels:
    """Class `names`, which are text, and the `values` that the user wrote for them."""

    names: list[str]
    values: NDArray[Any]

    @classmethod
    def of(cls, names: Sequence[str], logged: pd.Series, merge: Mapping[Any, Any]) -> Self:
        """A class is written as in `logged`, or else as in the `merge` that made it.

        They are sorted, which scikit-learn's scorers assume of the columns of `predict_proba`.
        """
        distinct = pd.Series(np.asarray(logged.dropna().unique()))
        value_of = {as_text(value): value for value in merge.values()}
        value_of |= dict(zip(labels(distinct), distinct.to_numpy(), strict=True))
        value_of = {name: value_of.get(name, name) for name in names}
        names = sorted(names, key=lambda name: (isinstance(value_of[name], str), value_of[name]))
        return cls(names, pd.Series([value_of[name] for name in names]).to_numpy())

    @classmethod
    def text(cls, names: Sequence[str]) -> Self:
        """Labels that are the class names themselves."""
        return cls(list(names), np.array(names, object))

    @classmethod
    def from_facts(cls, facts: Mapping[str, Any]) -> Self:
        return cls(facts["names"], np.array(facts["values"], facts["dtype"]))

    @property
    def facts(self) -> dict[str, Any]:
        values = [v.item() if isinstance(v, np.generic) else v for v in self.values]
        return {"names": self.names, "values": values, "dtype": self.values.dtype.name}

    def renamed(self, names: Mapping[str, str]) -> GivenLabels:
        """With `{old: new}` names. Once any class has a name, all the labels are text."""
        if not names:
            return self
        return GivenLabels.text(sorted({names.get(name, name) for name in self.names}))

    def restore(self, names: pd.Series) -> NDArray[Any]:
        """The label for each class name. If any is blank, an array of objects with None there."""
        positions = pd.Index(self.names).get_indexer(names)
        if (positions >= 0).all():
            return np.asarray(self.values[positions])
        with_blank = np.array([*self.values.astype(object), None], object)
        return np.asarray(with_blank[positions])

    def restore_column(self, names: pd.Series) -> pd.Series:
        """As `restore`, for a table: whole numbers stay whole beside a blank."""
        values = self.values if self.values.dtype == object else pd.array(self.values)
        positions = pd.Index(self.names).get_indexer(names)
        return pd.Series(pd.Series(values).array.take(positions, allow_fill=True), names.index)


def labels_of(samples: pd.DataFrame, y: str | ArrayLike) -> pd.Series:
    """The column called `y`, or else `y` itself, matched to the rows by position."""
    if isinstance(y, str):
        if y not in samples:
            raise InputError(f"The samples have no column called '{y}'.")
        return samples[y].reset_index(drop=True)
    if np.ndim(y) != 1:
        raise InputError("y must be the name of a column, or one label for each row.")
    logged = pd.Series(y).reset_index(drop=True)
    if len(logged) != len(samples):
        raise InputError(f"There are {len(samples):,} samples, but {len(logged):,} labels.")
    return logged


def as_classes(logged: pd.Series, merge: Mapping[Any, Any]) -> pd.Series:
    """Class names after merging. A code that names no rock, or is merged into "", is blank."""
    logged = labels(logged)
    codes = logged.dropna().unique()
    spellings = {code_key(code): code for code in codes}
    merged_into = {}
    for code, label in merge.items():
        name = as_text(label).strip()
        merged_into[code_key(as_text(code))] = spellings.setdefault(code_key(name), name)
    names = {code: merged_into.get(code_key(code), code) for code in codes}
    rocks = {code: name for code, name in names.items() if name and not names_no_rock(name)}
    return logged.map(rocks).astype("str")


def merge_then_rename(merge: Mapping[Any, Any], names: Mapping[str, str]) -> dict[str, str]:
    """One `merge` that does what this one and then the `{old: new}` names do."""
    by_key = {code_key(old): new for old, new in names.items()}
    merged = {as_text(code): as_text(label) for code, label in merge.items()}
    already = set(map(code_key, merged))
    renamed = {old: new for old, new in names.items() if code_key(old) not in already}
    return renamed | {code: by_key.get(code_key(one), one) for code, one in merged.items()}


def renamed_colours(colours: Mapping[str, str], names: Mapping[str, str]) -> dict[str, str]:
    """By `{old: new}` names. Classes that are merged take the colour of the first of them."""
    renamed: dict[str, str] = {}
    for name, colour in colours.items():
        renamed.setdefault(names.get(name, name), colour)
    return renamed


def storable_merge(merge: Mapping[Any, Any] | None) -> dict[str, Any] | None:
    """The keys of a JSON object are text."""
    return None if merge is None else {as_text(code): label for code, label in merge.items()}


def spelt_as(logged: pd.Series, classes: Sequence[str]) -> pd.Series:
    """With each name that is only another spelling of a class spelt as that class."""
    spellings = {code_key(name): name for name in classes}
    respelt = {
        name: name if name in classes else spellings.get(code_key(name), name)
        for name in logged.dropna().unique()
    }
    return logged.map(respelt).astype("str")


def refuse_unknown_merges(logged: pd.Series, merge: Mapping[Any, Any]) -> None:
    """In a job, such a code is mistyped. An estimator cannot tell, since it may see one fold."""
    codes = natural_order(labels(logged).dropna().unique())
    known = {code_key(code) for code in codes}
    for code in map(as_text, merge):
        if code_key(code) not in known:
            raise InputError(
                f"--merge names {code}, which no sample has. Found: {', '.join(codes)}."
            )


def check_classes(
    logged: pd.Series, rock: pd.Series, holes: pd.Series, merge: Mapping[Any, Any], folds: int
) -> None:
    """Refuse labels that cannot be learnt. `rock` is the class of each row that will be scored."""
    if (count := rock.nunique()) < 2:
        found = f"only one class, {rock.dropna().iloc[0]}" if count else "no label"
        raise InputError(f"The samples have {found}, so there is nothing to tell apart.")
    if (count := as_classes(logged, merge).nunique()) > MOST_CLASSES:
        raise InputError(
            f"The target has {count:,} classes, and the limit is {MOST_CLASSES}. Choose a column "
            "of codes, or group them with --merge."
        )
    if (count := holes[rock.notna()].nunique()) < max(folds, FEWEST_HOLES):
        advice = f"Use --folds {count}."
        if count < FEWEST_HOLES:
            advice = f"At least {FEWEST_HOLES} are needed."
        raise InputError(
            f"Only {count} hole(s) have labels, which is too few for {folds} folds of whole holes. "
            + advice
        )
