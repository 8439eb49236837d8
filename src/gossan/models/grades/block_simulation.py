"""Simulating every variable in the blocks, domain by domain."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from gossan.models.grades.composites import Grades, variables_of
from gossan.models.grades.empty_blocks import EmptyBlocks
from gossan.models.grades.tonnage import QUANTILES, Realisations
from gossan.spatial.blocks.grid import Blocks
from gossan.spatial.estimation.search import Search
from gossan.spatial.estimation.simulation import Simulation, fit_together, normal_scores
from gossan.spatial.variograms.model import Variogram


def as_normal_scores(grades: Grades) -> Grades:
    scores = normal_scores(grades.points, grades.values, grades.weights)[1]
    return replace(grades, composites=grades.composites.assign(value=scores), top_cut=None)


def simulate_blocks(
    blocks: EmptyBlocks,
    all_grades: Sequence[Grades],
    models: Sequence[Variogram],
    searches: Sequence[list[Search]],
    count: int,
    seed: int,
) -> Realisations:
    """Each of the grades has a model of its normal scores, and its passes of search."""
    realisations = {
        name: np.full((len(blocks), count), np.nan, np.float32) for name in variables_of(all_grades)
    }
    seeds = np.random.SeedSequence(seed).generate_state(len(all_grades)).tolist()
    for domain in dict.fromkeys(grades.domain for grades in all_grades):
        # The variables of a domain are correlated. Domains are independent of each other.
        members = [index for index, grades in enumerate(all_grades) if grades.domain == domain]
        in_domain = [all_grades[index] for index in members]
        simulations = [
            Simulation(models[index], searches[index], count, seeds[index]) for index in members
        ]
        fit_together(simulations, [(g.points, g.values, g.holes, g.weights) for g in in_domain])
        for grades, simulation in zip(in_domain, simulations, strict=True):
            support = blocks.support(grades)
            for rows, centres in blocks.blocks_in_domain(grades, all_grades):
                realisations[grades.variable][rows] = simulation.simulate(centres, support)
    return realisations


def block_means(realisations: Realisations) -> pd.DataFrame:
    return pd.DataFrame({name: grades.mean(axis=1) for name, grades in realisations.items()})


def block_spreads(realisations: Realisations, cutoffs: Mapping[str, float]) -> pd.DataFrame:
    """For each variable: `_sd`, the QUANTILES, and the `_probability` of passing its cut-off."""
    columns = {}
    for name, grades in realisations.items():
        columns[f"{name}_sd"] = grades.std(axis=1, ddof=1)
        quantiles = np.quantile(grades, list(QUANTILES.values()), axis=1)
        for label, quantile in zip(QUANTILES, quantiles, strict=True):
            columns[f"{name}_{label}"] = quantile
        share_passing = (grades >= cutoffs[name]).mean(axis=1)
        columns[f"{name}_probability"] = np.where(
            np.isnan(grades).any(axis=1), np.nan, share_passing
        )
    return pd.DataFrame(columns, dtype=np.float32)


def realisation_blocks(blocks: EmptyBlocks, realisations: Realisations) -> Blocks:
    """The blocks that were simulated, with a column for each realisation: `Cu_1`, `Cu_2`..."""
    has_grades = [~np.isnan(grades).any(axis=1) for grades in realisations.values()]
    is_simulated = np.logical_or.reduce(has_grades)
    tables = []
    for name, grades in realisations.items():
        columns = [f"{name}_{number + 1}" for number in range(grades.shape[1])]
        tables.append(pd.DataFrame(grades, columns=columns))
    return blocks.with_values(pd.concat(tables, axis=1), is_simulated)
