"""The domains of a grade model: in space, and down each hole."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from gossan.arrays import XYZ, Floats
from gossan.columns.labels import names_no_rock
from gossan.errors import InputError
from gossan.models.geology.model import GeologicalModel
from gossan.models.geology.units import Unlisted, lists_only_lenses
from gossan.models.grades.edge_samples import MixedEdges
from gossan.spatial.blocks.domains import Domains, Everywhere, name_for_outside
from gossan.spatial.holes.database import INTERVAL, Holes
from gossan.spatial.holes.intervals import (
    Overlay,
    cut_at_every_edge,
    cut_up,
    in_order_down_holes,
    join_touching,
    uncovered,
)
from gossan.spatial.holes.unsampled import whole_holes
from gossan.spatial.meshes import Mesh

MOST_DOMAINS = 60

UNSEEN = "neither logged nor assayed"

SLIGHT = 0.005
"""Unseen core that is less than this share of the log gets no domain of its own."""

DOMAIN = "domain"


class ModelDomains:
    """A geological model's units. Its waste, and all beyond its solids, are one domain."""

    def __init__(self, model: GeologicalModel) -> None:
        self.model = model
        self.units = [name for name in model.class_names_ if name != model.outside_]
        self.outside = name_for_outside(self.units)

    @cached_property
    def solids(self) -> Mapping[str, Mesh]:
        return self.model.solids()

    def domain_at(self, points: Floats) -> pd.Categorical:
        units = self.model.unit_names(points).where(self.model.contains(points))
        return self.as_domains(units)

    def as_domains(self, units: pd.Series) -> pd.Categorical:
        names = units.where(units.isin(self.units), self.outside)
        return pd.Categorical(names, [*self.units, self.outside])


@dataclass(frozen=True)
class Domaining:
    """The domains, and what estimating within them needs.

    Attributes
    ----------
    log
        hole, from, to and domain of all the placed core; None with only one domain.
    geology
        Gives each domain's shape. It is the source of the domains, or else was fitted to their log.
    is_built
        Whether Gossan made the solids. They then keep near the holes, so all of them gets blocks.
    edges
        The samples from which wall rock is taken back out, before they are composited.
    """

    domains: Domains
    log: pd.DataFrame | None = None
    geology: GeologicalModel | None = None
    is_built: bool = False
    edges: MixedEdges | None = None

    @property
    def colours(self) -> Mapping[str, str]:
        """Those that a registered geological model gave its units."""
        return self.geology.legend_ if self.geology else {}


def without_domains() -> Domaining:
    return Domaining(Everywhere())


def from_given(holes: Holes, domains: Domains, longest: float) -> Domaining:
    """Samples longer than `longest` are judged in pieces."""
    log = completed_log(holes, domains, longest)
    if (log[DOMAIN] == domains.outside).all():
        raise InputError(
            "No sample lies inside any of --domains. Are they in the holes' coordinates?"
        )
    if isinstance(domains, ModelDomains):
        return Domaining(domains, log, domains.model, is_built=True)
    has_shapes = 1 < log[DOMAIN].nunique() <= MOST_DOMAINS
    return Domaining(domains, log, modelled(holes, log, None) if has_shapes else None)


def from_logged(
    holes: Holes, column: str, barren: pd.DataFrame, topography: Floats | None, longest: float
) -> Domaining:
    """`barren` is the core that counts as background. Where nobody logged it either, it is a domain
    of its own, so that it neither dilutes a logged domain nor is taken for one."""
    listed = holes.labelled(column).set_axis([*INTERVAL, DOMAIN], axis=1).dropna()
    count = sum(not names_no_rock(code) for code in listed[DOMAIN].unique())
    if not 0 < count < MOST_DOMAINS:
        raise InputError(
            f"{column} has {count:,} codes, and a block model takes 1 to {MOST_DOMAINS - 1}. Group "
            "them with gossan geology --lookup, and give its result as --domains."
        )
    if lists_only_lenses(listed.rename(columns={DOMAIN: "code"}), holes.ends):
        model = modelled(holes, listed, topography, unlisted="outside")
    else:
        unseen = uncovered(barren, listed).assign(**{DOMAIN: UNSEEN})
        if _length(unseen) > SLIGHT * _length(listed):
            listed = in_order_down_holes(pd.concat([listed, unseen]))
        model = modelled(holes, listed, topography)
    domains, own = ModelDomains(model), model.log_.intervals
    known = own[INTERVAL].assign(**{DOMAIN: domains.as_domains(own["unit"]).astype("str")})
    return Domaining(domains, completed_log(holes, domains, longest, known), model, is_built=True)


def modelled(
    holes: Holes, log: pd.DataFrame, topography: Floats | None, unlisted: Unlisted = "unknown"
) -> GeologicalModel:
    """The geological model of a log of domains, none of which is lumped."""
    sampled = {name: table[INTERVAL] for name, table in holes.tables.items()}
    logged = replace(holes, tables={**sampled, "log of domains": log})
    model = GeologicalModel(unlisted=unlisted, max_units=MOST_DOMAINS)
    return model.fit(logged, DOMAIN, topography)


def completed_log(
    holes: Holes, domains: Domains, longest: float, known: pd.DataFrame | None = None
) -> pd.DataFrame:
    """The `known` log, with the rest of each hole in the domain of its place."""
    pieces = cut_up(whole_holes(holes), longest)
    if known is not None:
        pieces = cut_at_every_edge([pieces, known[INTERVAL]])
    pieces = holes.located(pieces).dropna(subset=XYZ).reset_index(drop=True)
    labels = pd.Series(index=pieces.index, dtype="str")
    if known is not None:
        labels[:] = Overlay.of(pieces, known).dominant(known[DOMAIN])
    is_open = labels.isna()
    labels[is_open] = domains.domain_at(pieces.loc[is_open, XYZ].to_numpy()).astype("str")
    return join_touching(pieces.assign(**{DOMAIN: labels}), DOMAIN)


def _length(intervals: pd.DataFrame) -> float:
    return float((intervals["to"] - intervals["from"]).sum())
