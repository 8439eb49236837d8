"""The one variable chooser: which columns a model learns from, and why each other is left out.

Each subject states its own rules in its `variables.py`, and passes them to `Selection.screened`.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from gossan.columns.assays import CENSORED, find_variable, is_concentration
from gossan.columns.chemistry import analyte
from gossan.columns.roles import find_roles, holds_labels, spare_coordinates
from gossan.errors import InputError

type Rule[Column] = Callable[[str, Column], str | None]
"""From a column's header and values: the reason to leave it out, or None."""

REASONS_LISTED = 6
RESTATES_TARGET = "follows from the target, so it would give the answer away"


@dataclass(frozen=True)
class Selection:
    """The `candidates` are the columns that the user named, if `by_name`, or else all of them.

    `left_out` has the reason against each column that has been rejected so far.
    """

    candidates: list[str]
    by_name: bool
    left_out: dict[str, str]

    @classmethod
    def of(
        cls,
        headers: Sequence[str],
        named: Sequence[str] | None,
        find: Callable[[str], str] | None = None,
    ) -> Selection:
        """`find` gives the header that a name means. By default, `Cu` finds `Cu_ppm`."""
        found = [find(name) if find else find_variable(name, headers) for name in named or ()]
        return cls(list(dict.fromkeys(found or headers)), by_name=bool(found), left_out={})

    @property
    def kept(self) -> list[str]:
        return [header for header in self.candidates if header not in self.left_out]

    def screened[Column](
        self,
        columns: Mapping[str, Column],
        always: Sequence[Rule[Column]],
        unless_named: Sequence[Rule[Column]],
    ) -> Selection:
        """Leave out each column that breaks a rule, giving the first rule's reason.

        A column that the user named is trusted, and has only to pass the rules in `always`.
        """
        rules = always if self.by_name else [*always, *unless_named]
        reasons = {}
        for header in self.kept:
            for rule in rules:
                if reason := rule(header, columns[header]):
                    reasons[header] = reason
                    break
        return self.without(reasons)

    def without(self, reasons: Mapping[str, str]) -> Selection:
        return replace(self, left_out={**self.left_out, **reasons})

    def require_one(self, noun: str, among: Collection[str]) -> None:
        """Stop with the first few reasons, unless one of the columns `among` is kept."""
        if any(header in among for header in self.kept):
            return
        rejected = [header for header in self.candidates if header in self.left_out]
        reasons = "; ".join(f"{h}: {self.left_out[h]}" for h in rejected[:REASONS_LISTED])
        raise InputError(f"No {noun} can be used. {reasons or 'There is no column of numbers'}.")


def candidate_columns(samples: pd.DataFrame) -> list[str]:
    """The columns of samples that could be variables: numbers or assays, not positions or ids."""
    positions = {*find_roles(list(samples)).values(), *spare_coordinates(list(samples))}
    return [
        header
        for header, cells in samples.items()
        if is_concentration(header) or pd.api.types.is_numeric_dtype(cells)
        if header not in positions and not header.endswith(CENSORED)
    ]


def is_constant(header: str, values: pd.Series) -> str | None:
    return "never varies" if values.nunique() == 1 else None


def is_id_or_code(header: str, values: object) -> str | None:
    return "an id or a code" if holds_labels(header) else None


def is_interval_length(header: str, values: pd.Series, samples: pd.DataFrame) -> str | None:
    if analyte(header):
        return None
    length = (samples["to"] - samples["from"])[values.notna()]
    if np.ptp(length) > 1e-6 and values.corr(length) > 0.98:
        return "the interval's length, which tells where the geologist saw contacts"
    return None


def restates_rock(header: str, values: pd.Series, logged: pd.Series) -> str | None:
    if analyte(header):
        return None
    counts = pd.DataFrame({"value": values, "rock": logged}).value_counts()
    total = counts.sum()
    has_few_distinct_values = len(counts) < total / 10
    value_gives_rock = counts.groupby("value").max().sum() > 0.99 * total
    rock_varies = counts.groupby("rock").sum().max() < 0.99 * total
    return RESTATES_TARGET if has_few_distinct_values and value_gives_rock and rock_varies else None


def variable_names(given: str | Iterable[str] | None) -> list[str] | None:
    """From "Cu,Au", or from any collection of names."""
    if given is None:
        return None
    return given.split(",") if isinstance(given, str) else list(given)
