"""From assays to composites that each lie in one domain."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from gossan.arrays import XYZ
from gossan.columns.assays import is_concentration
from gossan.errors import InputError
from gossan.spatial.blocks.domains import Domains, Everywhere, LoggedDomains, rock_labels
from gossan.spatial.holes.database import Holes
from gossan.spatial.holes.intervals import cut_up, join_touching
from gossan.spatial.holes.unsampled import background_grade, whole_holes, with_only

Unsampled = Literal["background", "ignore"]
"""The two treatments of core that was never assayed."""

SHORTEST = 0.25
"""A composite sampled over less than this share of the usual length is too slight to use."""

NEGLIGIBLE = 0.005
"""With less of the drilling unassayed, only one treatment of it is worked out."""

UNSEEN = "neither logged nor assayed"

_DOMAIN_LOG = "mesh domain"
"""The column in which domains from outside the holes are logged, while they are composited."""


@dataclass(frozen=True)
class Composites:
    """A table for each treatment of unassayed core, with every variable and the `domain`."""

    tables: dict[Unsampled, pd.DataFrame]
    domains: Domains


@dataclass(frozen=True)
class Compositor:
    """Composites holes, once for each treatment of their unassayed core.

    Attributes
    ----------
    lengths
        The variables, by the length of their composites in the unit of the depths.
    unassayed
        hole, from, to of the core that was never assayed.
    background
        Each variable's grade in that core, under the treatment "background".
    """

    lengths: Mapping[float, list[str]]
    unassayed: pd.DataFrame
    background: Mapping[str, float]
    treatments: list[Unsampled]

    def without_domains(self, holes: Holes) -> Composites:
        domains = Everywhere()
        tables = {
            treatment: table.assign(domain=domains.domain_at(table[XYZ].to_numpy()))
            for treatment, table in self._tables(holes, None).items()
        }
        return Composites(tables, domains)

    def within_domains(self, holes: Holes, domains: Domains) -> Composites:
        """No composite crosses a boundary of `domains`."""
        logged = _with_domain_log(holes, domains, min(self.lengths))
        tables = {
            treatment: _with_domain(table, _DOMAIN_LOG, domains).drop(columns=_DOMAIN_LOG)
            for treatment, table in self._tables(logged, _DOMAIN_LOG).items()
        }
        return Composites(tables, domains)

    def within_logged(self, holes: Holes, column: str) -> Composites:
        """The domains are the labels of a logged column."""
        tables = self._tables(holes, column)
        if "background" in tables:
            tables["background"] = _with_unseen(tables["background"], column, self.background)
        fullest = tables["background"] if "background" in tables else tables["ignore"]
        domains = LoggedDomains(fullest, column)
        tables = {name: _with_domain(table, column, domains) for name, table in tables.items()}
        return Composites(tables, domains)

    def _tables(self, holes: Holes, within: str | None) -> dict[Unsampled, pd.DataFrame]:
        return {
            treatment: self._table(holes, within, {} if treatment == "ignore" else self.background)
            for treatment in self.treatments
        }

    def _table(self, holes: Holes, within: str | None, fill: Mapping[str, float]) -> pd.DataFrame:
        parts = []
        for length, variables in self.lengths.items():
            background = {name: grade for name, grade in fill.items() if name in variables}
            filled = with_only(holes, variables, self.unassayed, background)
            table = filled.composite(length, "equal", within).dropna(subset=XYZ)
            for name in variables:
                sampled_length = table[f"{name}_length"]
                enough = min(SHORTEST * length, sampled_length.median())
                table[name] = table[name].where(sampled_length >= enough)
            parts.append(table.dropna(subset=variables, how="all"))
        return pd.concat(parts, ignore_index=True)


def usual_lengths(holes: Holes, variables: list[str]) -> dict[float, list[str]]:
    """The variables by the length of their composites: about two samples of their table."""
    lengths: dict[float, list[str]] = {}
    for table in holes.tables.values():
        in_table = [name for name in variables if name in table]
        if not in_table:
            continue
        measured = table.dropna(subset=in_table, how="all")
        if measured.empty:
            raise InputError(f"No sample has a result for {' or '.join(in_table)}.")
        length = float(f"{2 * (measured['to'] - measured['from']).median():.2g}")
        lengths.setdefault(length, []).extend(in_table)
    return lengths


def usual_background(samples: pd.DataFrame, variables: list[str]) -> dict[str, float]:
    """Only a concentration has a background grade. A density, say, does not."""
    return {
        name: background_grade(samples[name])
        for name in variables
        if is_concentration(name) and samples[name].count()
    }


def treatments_to_compare(
    chosen: Unsampled, unassayed_share: float, background: Mapping[str, float]
) -> list[Unsampled]:
    """The treatment for the model itself; then the other, if that would make a difference."""
    if not (unassayed_share and background):
        return ["ignore"]
    if unassayed_share < NEGLIGIBLE:
        return [chosen]
    return [chosen, "ignore" if chosen == "background" else "background"]


def domain_thicknesses(composites: pd.DataFrame, variable: str) -> pd.Series:
    """The usual length of a run down a hole, of each domain with a tenth of the metal or more."""
    composites = composites.astype({"domain": "str"})
    metal = composites[variable] * (composites["to"] - composites["from"])
    metal_by_domain = metal.groupby(composites["domain"]).sum()
    runs = join_touching(composites, "domain")
    thicknesses = (runs["to"] - runs["from"]).groupby(runs["domain"]).median()
    return thicknesses[metal_by_domain >= 0.1 * metal_by_domain.sum()]


def _with_domain_log(holes: Holes, domains: Domains, longest: float) -> Holes:
    """The holes with a log of their domains. Intervals over `longest` are logged in pieces."""
    pieces = holes.located(cut_up(whole_holes(holes), longest))
    pieces = pieces[np.isfinite(pieces["x"])].reset_index(drop=True)
    labels = pd.Series(domains.domain_at(pieces[XYZ].to_numpy())).astype("str")
    if (labels == domains.outside).all():
        raise InputError(
            "No sample lies inside any of --domains. Are they in the holes' coordinates?"
        )
    log = pieces.drop(columns=XYZ).assign(**{_DOMAIN_LOG: labels})
    return replace(holes, tables={**holes.tables, _DOMAIN_LOG: log})


def _with_unseen(
    composites: pd.DataFrame, column: str, background: Mapping[str, float]
) -> pd.DataFrame:
    """Unlogged core at background grade is labelled UNSEEN, so that it dilutes no logged domain."""
    labels = composites[column]
    rocks = rock_labels(labels)
    if not rocks:
        return composites
    has_grade = (composites[list(background)] > pd.Series(background) * (1 + 1e-9)).any(axis=1)
    return composites.assign(**{column: labels.where(has_grade | labels.isin(rocks), UNSEEN)})


def _with_domain(composites: pd.DataFrame, column: str, domains: Domains) -> pd.DataFrame:
    """Each composite's label as its `domain`; or where it has none, the domain of its place."""
    by_place = pd.Series(domains.domain_at(composites[XYZ].to_numpy()))
    is_labelled = composites[column].isin(by_place.cat.categories)
    return composites.assign(domain=by_place.mask(is_labelled, composites[column]))
