"""gossan simulate: equally likely block models, and what they say of the risk."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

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
from gossan.models.grades.confidence_classes import drill_distances
from gossan.models.grades.empty_blocks import EmptyBlocks
from gossan.models.grades.swaths import Swaths, measure_swaths
from gossan.models.grades.tonnage import (
    Realisations,
    simulated_tonnages,
)
from gossan.spatial.estimation.simulation import MOST_VALUES, with_unit_sill
from gossan.workflows.grades.block_files import write_grade_model
from gossan.workflows.grades.block_plan import (
    describe_plan,
    describe_volumes,
    plan_blocks,
    search_passes,
)
from gossan.workflows.grades.confidence import beyond_range, describe_beyond_range
from gossan.workflows.grades.cutoffs import main_cutoffs
from gossan.workflows.grades.density import estimate_density
from gossan.workflows.grades.resources import given_cutoffs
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
    is_one_population,
    load_variograms,
    model_variograms,
    plot_variograms,
    write_models,
)
from gossan.workflows.holes.reading import describe_holes, load_holes
from gossan.workflows.holes.topography import load_ground
from gossan.workflows.inputs import describe_files
from gossan.workflows.outcome import Outcome, joined, title_for, warning
from gossan.workflows.versions.destination import Destination, ModelCredit


def run(settings: SimulateSettings, folder: Path) -> Outcome:
    # Read.
    holes = load_holes(settings.holes, settings)
    topography = load_ground(settings.topography, holes)
    given_variograms = load_variograms(settings.variogram)

    # Composite and cut the assays, and lay out blocks around them. Unassayed core is simulated
    # under one treatment only.
    study = study_grades(holes, settings, topography, is_one_population(given_variograms, settings))
    study = replace(study, alternative_unsampled={})
    given = given_cutoffs(settings, study.composites, study.variables)
    plan = plan_blocks(study, settings)
    blocks = plan.blocks
    _refuse_too_many_values(len(blocks), settings.realisations, len(study.variables))

    # Simulate. Each variable has a variogram of its normal scores in each domain.
    variograms = _model_normal_scores(study, given_variograms, settings)
    models = [variogram.model for variogram in variograms]
    searches = [search_passes(one.grades, one.model, plan, settings) for one in variograms]
    realisations = simulate_blocks(
        blocks, study.grades, models, searches, settings.realisations, settings.seed
    )

    # Summarise the realisations, check their mean against the composites, and add them up.
    means = block_means(realisations)
    cutoffs = main_cutoffs(study, blocks, means, given)
    density = estimate_density(study, blocks, variograms, settings)
    nearest, _ = drill_distances(blocks, study.grades_of(study.variables[0]))
    is_beyond = beyond_range(study, blocks, variograms, nearest)
    amounts = density.amounts(blocks, counted=~is_beyond)
    spreads = block_spreads(realisations, cutoffs)
    block_model = blocks.filled(
        pd.concat([means, spreads], axis=1).assign(**density.column), study.variables
    )
    widest_searches = [passes[-1] for passes in searches]
    swaths = measure_swaths(blocks, means, study.grades, widest_searches, ~is_beyond)
    tonnages = simulated_tonnages(amounts, realisations, cutoffs)

    # Write.
    title = title_for("Simulation", settings.holes)
    written = write_grade_model(
        block_model,
        study.variables,
        list(spreads),
        cutoffs,
        holes,
        plan.layout.traces,
        study.domaining.domains.solids,
        blocks.reach,
        Destination(folder, title, ModelCredit(None, "")),
        study.domaining.colours,
    )
    realisations_layer = _write_realisations(blocks, realisations, folder)
    write_models(variograms, folder)

    # Describe, in the order of the report. A cut-off keeps any unit that it was typed with.
    typed = settings.cutoff or []
    return (
        Outcome(title)
        + describe_holes(holes, settings)
        + describe_study(study, settings)
        + describe_plan(plan, settings)
        + describe_variograms(variograms, settings)
        + _describe_structureless(variograms)
        + density.description
        + describe_beyond_range(is_beyond, blocks)
        + replace(written, sections=[])
        + Outcome(layers=[realisations_layer])
        + Outcome(chosen={"cutoff": [*typed, *list(cutoffs.values())[len(typed) :]]})
        + _describe_means(swaths)
        + describe_simulated_tonnages(
            tonnages, settings.realisations, study, amounts, written.layers, folder
        )
        + Outcome(sections=written.sections)
        + describe_volumes(plan)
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
    files = write_block_table(simulated, folder, "realisations", parquet=True)
    return Layer("Realisations", "blocks", files)


def _describe_structureless(variograms: Sequence[GradeVariogram]) -> Outcome:
    reason = (
        "The variogram of {} is a pure nugget, which averages out in every block. So its "
        "realisations hardly differ, and their spread understates the uncertainty."
    )
    pure_nuggets = [one.grades.title for one in variograms if not one.model.structures]
    return joined(warning("variogram", reason.format(title)) for title in pure_nuggets)


def _describe_means(all_swaths: Sequence[Swaths]) -> Outcome:
    return Outcome(metrics={swaths.variable: {"mean": swaths.block_mean} for swaths in all_swaths})
