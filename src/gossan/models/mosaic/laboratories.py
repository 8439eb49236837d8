"""The columns that name a sample's laboratory or digestion, and assays levelled by them."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from gossan.arrays import Floats
from gossan.columns.cells import Numbers, labels
from gossan.columns.labels import spelling_key
from gossan.columns.roles import header_named
from gossan.columns.vocabulary import words
from gossan.errors import SettingsError
from gossan.models.samples import OrderedSamples
from gossan.spatial.mosaic import levelling

MOST_LABORATORIES = 30
"""A column with more names than this holds job or sample numbers."""

_NAMES_A_LABORATORY = re.compile(
    r"(?:assay)?(?:lab|labo|laborator(?:y|io|ie)|laboratoire|лаборатория|digest|digestion|digestao)"
    r"(?:name|code|type|method)?"
)


def laboratory_columns(samples: pd.DataFrame, named: Sequence[str] | None) -> list[str]:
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
    """`offsets` are in the logarithm of those variables that are `logged`, and the first is the
    reference's. They have a number for each of `variables`."""

    headers: list[str]
    variables: list[str]
    logged: list[str]
    offsets: dict[str, Floats]

    @classmethod
    def fit(
        cls,
        samples: pd.DataFrame,
        ordered: OrderedSamples,
        columns: Mapping[str, Numbers],
        headers: list[str],
        logged: Collection[str],
    ) -> Laboratories:
        """`columns` have a value for each ordered sample."""
        unfitted = cls(headers, list(columns), list(logged), {})
        if not headers:
            return unfitted
        names = _names(samples, ordered, headers)
        changes = levelling.changes_in(ordered.sampled_runs.run, names, unfitted._values(columns))
        reference = {names.mode()[0]: np.zeros(len(columns))}
        offsets = levelling.offsets_from(changes, reference, levelling.FEWEST_CHANGES)
        return cls(headers, list(columns), list(logged), offsets)

    @classmethod
    def from_facts(cls, facts: Mapping[str, Any]) -> Laboratories:
        offsets = {name: np.array(offset) for name, offset in facts["offsets"].items()}
        return cls(facts["headers"], facts["variables"], facts["logged"], offsets)

    def levelled(
        self, samples: pd.DataFrame, ordered: OrderedSamples, columns: Mapping[str, Numbers]
    ) -> dict[str, Numbers]:
        names = self.names_in(samples, ordered)
        if names is None:
            return dict(columns)
        run = ordered.sampled_runs.run
        offsets = levelling.sample_offsets(run, names, self._values(columns), self.offsets)
        levelled = dict(columns)
        for name, offset in zip(self.variables, offsets.T, strict=True):
            values = columns[name].values
            values = values / np.exp(offset) if name in self.logged else values - offset
            levelled[name] = Numbers(values, columns[name].state)
        return levelled

    def names_in(self, samples: pd.DataFrame, ordered: OrderedSamples) -> pd.Series | None:
        """Each ordered sample's laboratory, if the samples have a column for it."""
        found = [header_named(header, list(map(str, samples))) for header in self.headers]
        headers = [header for header in found if header is not None]
        return _names(samples, ordered, headers) if headers else None

    def _values(self, columns: Mapping[str, Numbers]) -> Floats:
        """Censored results are blank: a limit says nothing of a laboratory's bias."""
        values = np.column_stack([columns[name].exact for name in self.variables])
        is_logged = np.isin(self.variables, self.logged)
        values[:, is_logged] = np.log(np.where(values > 0, values, np.nan)[:, is_logged])
        return values


def _names(samples: pd.DataFrame, ordered: OrderedSamples, headers: Sequence[str]) -> pd.Series:
    """A blank takes the name above it in its hole, or else the one below."""
    hole, parts = ordered.sampled_runs.hole, []
    for header in headers:
        names = labels(samples[header]).iloc[ordered.order].reset_index(drop=True)
        names = names.map({name: spelling_key(name).upper() for name in names.dropna().unique()})
        parts.append(names.groupby(hole).ffill().groupby(hole).bfill().astype("str").fillna("?"))
    return parts[0].str.cat(parts[1:], sep=" ") if len(parts) > 1 else parts[0]
