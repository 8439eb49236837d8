"""The columns that name a sample's laboratory or digestion, and assays levelled by them."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from gossan.arrays import Floats, Indices
from gossan.columns.cells import Numbers, labels
from gossan.columns.chemistry import analyte
from gossan.columns.labels import spelling_key
from gossan.columns.roles import header_named
from gossan.columns.vocabulary import words
from gossan.errors import SettingsError
from gossan.models.samples import OrderedSamples
from gossan.spatial.mosaic import levelling

MOST_LABORATORIES = 30
"""A column with more names than this holds job or sample numbers."""

LARGEST_BIAS = 2.0
"""As a factor, between total assays."""

DISSOLVED_BY_ANY_DIGESTION = {
    "Fe",
    "Mn",
    "P",
    "S",
    "Cu",
    "Zn",
    "Pb",
    "Ni",
    "Co",
    "Mo",
    "Ag",
    "As",
    "Au",
}

_NAMES_A_LABORATORY = re.compile(
    r"(?:assay)?(?:lab|labo|laborator(?:y|io|ie)|laboratoire|лаборатория|digest|digestion|digestao)"
    r"(?:name|code|type|method)?"
)


def _laboratory_columns(samples: pd.DataFrame, named: Sequence[str] | None) -> list[str]:
    """Those `named`, or else those whose headers say so. A method is often chosen by the grade,
    so levelling by it would erase real contacts, and it has to be named."""
    headers = [header for header in samples if isinstance(header, str)]
    if named is None:
        return [
            header
            for header in headers
            if _NAMES_A_LABORATORY.fullmatch("".join(words(header)))
            and samples[header].nunique() <= MOST_LABORATORIES
        ]
    found = []
    for name in named:
        header = header_named(name, headers)
        if header is None:
            raise SettingsError(f"--level: there is no column called '{name}'.")
        found.append(header)
    return found


@dataclass(frozen=True)
class Laboratories:
    """`offsets` have a number for each of `variables`, and the first is the reference's. For the
    `assays` among those, they are logarithms. `are_named` if the user gave the `headers`."""

    headers: list[str] = field(default_factory=list)
    are_named: bool = False
    variables: list[str] = field(default_factory=list)
    assays: list[str] = field(default_factory=list)
    offsets: dict[str, Floats] = field(default_factory=dict)

    @classmethod
    def fit(
        cls,
        samples: pd.DataFrame,
        ordered: OrderedSamples,
        columns: Mapping[str, Numbers],
        named: Sequence[str] | None,
        assays: Collection[str],
    ) -> Laboratories:
        """`columns` have a value for each ordered sample."""
        headers = _laboratory_columns(samples, named)
        if not headers:
            return cls()
        found = cls(headers, named is not None, list(columns), list(assays))
        names = _names(samples, ordered, headers)
        changes = levelling.changes_in(ordered.sampled_runs.run, names, found._values(columns))
        offsets = levelling.offsets_from(
            changes, names.mode()[0], len(columns), found._could_be_bias
        )
        return replace(found, offsets=offsets)

    @classmethod
    def from_facts(cls, facts: Mapping[str, Any]) -> Laboratories:
        offsets = {name: np.array(offset) for name, offset in facts["offsets"].items()}
        return replace(cls(**facts), offsets=offsets)

    def levelled(
        self, samples: pd.DataFrame, ordered: OrderedSamples, columns: Mapping[str, Numbers]
    ) -> tuple[dict[str, Numbers], Indices]:
        """The columns less the offsets; and the samples at whose top a laboratory with no offset
        begins or ends, with a step that could be its bias."""
        levelled, names = dict(columns), self.names_in(samples, ordered)
        if names is None:
            return levelled, np.zeros(0, np.intp)
        codes, distinct = pd.factorize(names)
        zero = np.zeros(len(self.variables))
        offsets = np.array([self.offsets.get(name, zero) for name in distinct])[codes]
        for name, offset in zip(self.variables, offsets.T, strict=True):
            values = columns[name].values
            values = values / np.exp(offset) if name in self.assays else values - offset
            levelled[name] = Numbers(values, columns[name].state)
        doubtful = [
            change.edge
            for change in levelling.changes_in(
                ordered.sampled_runs.run, names, self._values(levelled)
            )
            if not {change.above, change.below} <= self.offsets.keys()
            and self._could_be_bias(change.step)
        ]
        return levelled, np.array(doubtful, np.intp)

    def _could_be_bias(self, step: Floats) -> bool:
        """Laboratories differ little, but a weak digestion reads far too low in the elements of
        resistant minerals. Any other large step is a change of rock."""
        if self.are_named:
            return True
        large = {
            name: size
            for name, size in zip(self.variables, step, strict=True)
            if name in self.assays and abs(size) > np.log(LARGEST_BIAS)
        }
        elements = {found.element for name in large if (found := analyte(name))}
        go_one_way = len({size > 0 for size in large.values()}) <= 1
        return go_one_way and not elements & DISSOLVED_BY_ANY_DIGESTION

    def names_in(self, samples: pd.DataFrame, ordered: OrderedSamples) -> pd.Series | None:
        """Each ordered sample's laboratory, if the samples have a column for it."""
        found = [header_named(header, list(map(str, samples))) for header in self.headers]
        headers = [header for header in found if header is not None]
        return _names(samples, ordered, headers) if headers else None

    def _values(self, columns: Mapping[str, Numbers]) -> Floats:
        """Censored results are blank: a limit says nothing of a laboratory's bias."""
        values = np.column_stack([columns[name].exact for name in self.variables])
        is_assay = np.isin(self.variables, self.assays)
        values[:, is_assay] = np.log(np.where(values > 0, values, np.nan)[:, is_assay])
        return values


def _names(samples: pd.DataFrame, ordered: OrderedSamples, headers: Sequence[str]) -> pd.Series:
    """A blank takes the name above it in its hole, or else the one below."""
    hole, parts = ordered.sampled_runs.hole, []
    for header in headers:
        names = labels(samples[header]).iloc[ordered.order].reset_index(drop=True)
        names = names.map({name: spelling_key(name).upper() for name in names.dropna().unique()})
        parts.append(names.groupby(hole).ffill().groupby(hole).bfill().astype("str").fillna("?"))
    return parts[0].str.cat(parts[1:], sep=" ") if len(parts) > 1 else parts[0]
