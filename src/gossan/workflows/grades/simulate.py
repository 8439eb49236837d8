"""gossan simulate: equally likely block models, and what they say of the risk."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from gossan.errors import SettingsError
from gossan.io.blocks.table import write_block_table
from gossan.layers import Layer
from gossan.models.grades.block_simulation import (
    as_normal_scores,
    block_means,
    block_spreads,
    realisation_blocks,
    simulate_blocks,
)
from gossan.models.grades.empty_blocks import EmptyBlocks
from gossan.models.grades.swaths import measure_swaths
from gossan.models.grades.tonnage import (
    GradeTonnage,
    Realisations,
    choose_cutoffs,
    simulated_tonnages,
)
from gossan.spatial.estimation.simulation import MOST_VALUES, with_unit_sill
from gossan.workflows.grades.block_files import write_blocks_and_scene
from gossan.workflows.grades.block_plan import describe_plan, plan_blocks, search_passes
from gossan.workflows.grades.domains import describe_domains, load_domains
from gossan.workflows.grades.settings import SimulateSettings
from gossan.workflows.grades.study import (
    GradeStudy,
    describe_distributions,
    describe_study,
    study_grades,
)
from gossan.workflows.grades.swath_report import describe_swaths
from gossan.workflows.grades.tonnage_report import describe_simulated_tonnages
from gossan.workflows.grades.variogram_models import (
    GivenVariograms,
    GradeVariogram,
    describe_variograms,
    load_variograms,
    model_variograms,
    plot_variograms,
    write_models,
)
from gossan.workflows.holes.reading import describe_holes, load_holes
from gossan.workflows.inputs import describe_files
from gossan.workflows.outcome import Outcome, title_for


def run(settings: SimulateSettings, folder: Path) -> Outcome:
    # Read.
    holes = load_holes(settings.holes, settings)
    domain_files = load_domains(settings.domains)
    given_variograms = load_variograms(settings.variogram)

    # Composite and cut the assays, and lay out blocks around them. Unassayed core is simulated
    # under one treatment only.
    study = replace(study_grades(holes, domain_files, settings), alternative_unsampled={})
    plan = plan_blocks(study, settings)
    blocks = plan.blocks
    _refuse_too_many_values(len(blocks), settings.realisations, len(study.variables))

    # Simulate. Each variable has a variogram of its normal scores in each domain.
    variograms = _model_normal_scores(study, given_variograms, settings)
    models = [variogram.model for variogram in variograms]
    searches = [search_passes(model, blocks.reach, settings) for model in models]
    realisations = simulate_blocks(
        blocks, study.grades, models, searches, settings.realisations, settings.seed
    )

    # Summarise the realisations, check their mean against the composites, and add them up.
    means = block_means(realisations)
    cutoffs = choose_cutoffs(means, settings.cutoff)
    spreads = block_spreads(realisations, cutoffs)
    block_model = blocks.filled(pd.concat([means, spreads], axis=1), study.variables)
    swaths = measure_swaths(blocks, means, study.grades, [passes[-1] for passes in searches])
    tonnages = simulated_tonnages(blocks, realisations, cutoffs)

    # Write.
    title = title_for("Simulation", settings.holes)
    written = write_blocks_and_scene(
        block_model, list(spreads), cutoffs, study, plan, title, folder
    )
    realisations_layer = _write_realisations(blocks, realisations, folder)
    write_models(variograms, folder)

    # Describe, in the order of the report.
    return (
        Outcome(title)
        + describe_holes(holes, settings)
        + describe_domains(domain_files)
        + describe_study(study, settings)
        + describe_plan(plan, settings)
        + describe_variograms(variograms, settings)
        + written
        + Outcome(layers=[realisations_layer])
        + _describe_means(realisations, tonnages)
        + describe_simulated_tonnages(
            tonnages, settings.realisations, study, blocks, written.layers, folder
        )
        + describe_swaths(swaths, holes.length_unit)
        + plot_variograms(variograms, study, title="Variograms of the normal scores")
        + describe_distributions(study)
        + describe_files(holes.assumptions["files"])
    )


def _refuse_too_many_values(block_count: int, realisation_count: int, variable_count: int) -> None:
    if block_count * realisation_count * variable_count > MOST_VALUES:
        raise SettingsError(
            f"{block_count:,} blocks times {realisation_count} realisations and the variables is "
            f"over {MOST_VALUES:,}. Use a greater --block, an --extent, or fewer --realisations."
        )


def _model_normal_scores(
    study: GradeStudy, given: GivenVariograms | None, settings: SimulateSettings
) -> list[GradeVariogram]:
    """Normal scores have a variance of 1, so each fitted model is brought to that sill."""
    scores = [as_normal_scores(grades) for grades in study.grades]
    variograms = []
    for variogram in model_variograms(scores, given, settings, "normal scores"):
        if variogram.source != "given":
            variogram = replace(variogram, model=with_unit_sill(variogram.model))
        variograms.append(variogram)
    return variograms


def _write_realisations(blocks: EmptyBlocks, realisations: Realisations, folder: Path) -> Layer:
    simulated = realisation_blocks(blocks, realisations)
    file = write_block_table(simulated, folder, "realisations", parquet=True)
    return Layer("Realisations", "blocks", [file])


def _describe_means(realisations: Realisations, tonnages: Sequence[GradeTonnage]) -> Outcome:
    simulated = [tonnage.variable for tonnage in tonnages]
    means = {name: float(np.nanmean(realisations[name], dtype=float)) for name in simulated}
    return Outcome(metrics={name: {"mean": mean} for name, mean in means.items()})
