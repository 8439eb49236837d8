"""Estimation domains, from a logged column, closed meshes or a rock block model."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from gossan.arrays import XYZ, Floats
from gossan.columns.labels import names_no_rock, natural_order
from gossan.errors import InputError
from gossan.io.blocks.table import read_rock_blocks
from gossan.io.meshes.solids import read_solids
from gossan.models.grades.composites import EVERYWHERE
from gossan.spatial.estimation.inverse_distance import NearestNeighbour
from gossan.spatial.estimation.search import Search
from gossan.spatial.holes.database import Holes
from gossan.spatial.holes.intervals import cut_up, join_touching
from gossan.spatial.holes.unsampled import whole_holes

MESH = "mesh domain"
OUTSIDE = "outside"
UNSEEN = "neither logged nor assayed"

Locator = Callable[[Floats], pd.Categorical]
"""Gives the domain of any point."""


def everywhere(points: Floats) -> pd.Categorical:
    return pd.Categorical.from_codes(np.zeros(len(points), np.int8), [EVERYWHERE])


def by_meshes(meshes: list[Path]) -> Locator:
    """A point is in the first mesh that holds it."""
    solids = read_solids(meshes)

    def inside(points: Floats) -> pd.Categorical:
        codes = np.full(len(points), len(solids))
        for code, contains in reversed(list(enumerate(solids.values()))):
            codes[contains(points)] = code
        return pd.Categorical.from_codes(codes, _and_outside(solids))

    return inside


def by_blocks(path: Path) -> Locator:
    """A point is in the rock of the block that holds it, or of one next to that."""
    centres, size, rocks = read_rock_blocks(path)
    names = natural_order(rocks.unique())
    nearest = NearestNeighbour(Search(1.5)).fit(centres / size, pd.Index(names).get_indexer(rocks))
    return lambda points: pd.Categorical.from_codes(
        nearest.predict(points / size)["estimate"].fillna(len(names)).astype(int),
        _and_outside(names),
    )


def _and_outside(names: Collection[str]) -> list[str]:
    return [*names, OUTSIDE + " them" * (OUTSIDE in names)]


def logged_by(holes: Holes, inside: Locator, length: float) -> Holes:
    """The holes with their domains in the column MESH. The last domain is the one outside.

    Intervals longer than `length` are logged piece by piece.
    """
    pieces = holes.located(cut_up(whole_holes(holes), length))
    points, pieces = pieces[XYZ].to_numpy(), pieces.drop(columns=XYZ)
    placed = np.isfinite(points[:, 0])
    pieces, domains = pieces[placed].reset_index(drop=True), inside(points[placed])
    if (domains == domains.categories[-1]).all():
        raise InputError(
            "No sample lies inside any of --domains. Are they in the holes' coordinates?"
        )
    logged = pieces.assign(**{MESH: pd.Series(domains).astype("str")})
    return replace(holes, tables={**holes.tables, MESH: logged})


def with_unseen(
    composites: pd.DataFrame, column: str, background: Mapping[str, float]
) -> pd.DataFrame:
    """Unlogged core at background grade is labelled UNSEEN, so that it dilutes no logged domain."""
    rocks = [code for code in composites[column].dropna().unique() if not names_no_rock(code)]
    barren = ~(composites[list(background)] > pd.Series(background) * (1 + 1e-9)).any(axis=1)
    unseen = barren & ~composites[column].isin(rocks) & bool(background and rocks)
    return composites.assign(**{column: composites[column].mask(unseen, UNSEEN)})


def thicknesses(composites: pd.DataFrame, variable: str) -> pd.Series:
    """The usual length of a run down a hole, of each domain with a tenth of the metal or more."""
    runs = join_touching(composites.astype({"domain": "str"}), "domain")
    metal = (
        (composites[variable] * (composites["to"] - composites["from"]))
        .groupby(composites["domain"].astype("str"))
        .sum()
    )
    return (runs["to"] - runs["from"]).groupby(runs["domain"]).median()[metal >= 0.1 * metal.sum()]


def by_logging(composites: pd.DataFrame, column: str) -> Locator:
    """A point is in the domain of the nearest logged composite."""
    names = natural_order(
        code for code in composites[column].dropna().unique() if not names_no_rock(code)
    )
    if not names:
        raise InputError(f"No composite has a label in {column}.")
    places = composites[XYZ].round(4).assign(code=pd.Index(names).get_indexer(composites[column]))
    places = places[places["code"] >= 0].sort_values("code").drop_duplicates(XYZ)
    nearest = NearestNeighbour().fit(places, places["code"])
    return lambda points: pd.Categorical.from_codes(
        nearest.predict(points)["estimate"].astype(int), names
    )


def with_domains(composites: pd.DataFrame, domain_at: Locator, column: str | None) -> pd.DataFrame:
    """Each composite's own label as its `domain`; or where it has none, the domain of its place."""
    domains = pd.Series(domain_at(composites[XYZ].to_numpy()))
    if column is not None:
        domains = domains.mask(composites[column].isin(domains.cat.categories), composites[column])
    return composites.assign(domain=domains)
