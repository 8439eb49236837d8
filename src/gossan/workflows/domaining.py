"""Estimation domains, from a logged column or from closed meshes."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from gossan.columns.labels import names_no_rock, natural_order
from gossan.errors import InputError
from gossan.io.surfaces import read_solids
from gossan.models.grades import EVERYWHERE
from gossan.spatial.estimation.inverse_distance import NearestNeighbour
from gossan.spatial.holes import Holes
from gossan.spatial.intervals import Floats, join_touching, runs_of
from gossan.spatial.traces import XYZ
from gossan.spatial.unsampled import whole_holes

MESH = "mesh domain"
OUTSIDE = "outside"
UNSEEN = "neither logged nor assayed"

Locator = Callable[[Floats], pd.Categorical]
"""Gives the domain of any point."""


def everywhere(points: Floats) -> pd.Categorical:
    return pd.Categorical.from_codes(np.zeros(len(points), np.int8), [EVERYWHERE])


def by_meshes(holes: Holes, meshes: list[Path], length: float) -> tuple[Holes, Locator]:
    """The holes logged by the first mesh that holds each sample, in the column MESH.

    Intervals longer than `length` are logged piece by piece.
    """
    solids = read_solids(meshes)

    def inside(points: Floats) -> pd.Categorical:
        codes = np.full(len(points), len(solids))
        for code, contains in reversed(list(enumerate(solids.values()))):
            codes[contains(points)] = code
        return pd.Categorical.from_codes(codes, [*solids, OUTSIDE + " them" * (OUTSIDE in solids)])

    ground = whole_holes(holes)
    counts = np.ceil((ground["to"] - ground["from"]).to_numpy() / length - 1e-9).astype(np.intp)
    row, place = runs_of(counts)
    pieces = ground.iloc[row].reset_index(drop=True)
    top, step = pieces["from"].to_numpy(), (pieces["to"] - pieces["from"]).to_numpy() / counts[row]
    pieces["from"], pieces["to"] = (
        (top + place * step).round(6),
        (top + (place + 1) * step).round(6),
    )
    domains = inside(holes.traces().locate(pieces["hole"], top + (place + 0.5) * step))
    if (domains.codes == len(solids)).all():
        raise InputError(
            "No sample lies inside a mesh of --domains. Are they in the holes' coordinates?"
        )
    logged = pieces.assign(**{MESH: pd.Series(domains).astype("str")})
    return replace(holes, tables={**holes.tables, MESH: logged}), inside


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
