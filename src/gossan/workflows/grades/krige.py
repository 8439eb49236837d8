"""gossan krige: from raw holes, through composites and variograms, to a checked block model."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from gossan.io.results.csv_file import write_csv
from gossan.layers import Layer
from gossan.models.grades.block_kriging import KrigedBlocks, krige_blocks, krige_estimates
from gossan.models.grades.confidence_classes import BEYOND_RANGE
from gossan.models.grades.cross_validation import CrossValidation, cross_validate, pooled_scores
from gossan.models.grades.swaths import measure_swaths
from gossan.models.grades.tonnage import kriged_tonnages
from gossan.progress import step
from gossan.spatial.estimation.kriging import Kriging
from gossan.views.grades.composites import validation_section
from gossan.workflows.grades.block_files import write_grade_model
from gossan.workflows.grades.block_plan import describe_plan, describe_volumes, plan_blocks
from gossan.workflows.grades.confidence import classify_blocks, describe_confidence
from gossan.workflows.grades.cutoffs import main_cutoffs
from gossan.workflows.grades.density import estimate_density
from gossan.workflows.grades.domain_version import register_domains
from gossan.workflows.grades.krigings import fit_krigings
from gossan.workflows.grades.registering import register_blocks
from gossan.workflows.grades.resources import given_cutoffs, write_resources
from gossan.workflows.grades.settings import KrigeSettings
from gossan.workflows.grades.study import (
    describe_distributions,
    describe_study,
    study_grades,
)
from gossan.workflows.grades.swath_report import describe_swaths
from gossan.workflows.grades.tonnage_report import describe_kriged_tonnages, write_tonnages
from gossan.workflows.grades.variogram_models import (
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
from gossan.workflows.outcome import Outcome, finding, joined, title_for, warning
from gossan.workflows.versions.destination import Destination
from gossan.workflows.versions.registering import describe_registration, model_name

SHOWN_MEASURES = ("variance", "slope", "mean_distance")
"""In the scene and the VTK file, beside the estimates. The table of blocks has every measure."""


def run(settings: KrigeSettings, folder: Path) -> Outcome:
    # Read.
    name = model_name(settings, folder)
    holes = load_holes(settings.holes, settings)
    topography = load_ground(settings.topography, holes)
    given_variograms = load_variograms(settings.variogram)

    # Find the domains, composite and cut the assays in them, and lay out and split the blocks.
    one_population = is_one_population(given_variograms, settings) or bool(settings.mean)
    study = study_grades(holes, settings, topography, one_population)
    given = given_cutoffs(settings, study.composites, study.variables)
    plan = plan_blocks(study, settings)
    blocks = plan.blocks

    # Krige. Each variable has a variogram and a kriging in each domain.
    variograms = model_variograms(study.grades, given_variograms, settings)
    krigings = fit_krigings(variograms, study, plan, settings)
    kriged = krige_blocks(blocks, study.grades, krigings)
    density = estimate_density(study, blocks, variograms, settings)
    slopes = kriged.values[f"{study.variables[0]}_slope"].to_numpy()
    confidence = classify_blocks(study, blocks, variograms, slopes, settings)
    values = kriged.values.assign(**density.column, **confidence.columns)
    block_model = blocks.filled(values, study.variables)

    # Krige again with unassayed core treated the other way, to show how much rests on that choice.
    estimates: dict[str, pd.DataFrame] = {settings.unsampled: kriged.values[study.variables]}
    for treatment, grades in study.alternative_unsampled.items():
        other_variograms = model_variograms(grades, given_variograms, settings)
        other_krigings = fit_krigings(other_variograms, study, plan, settings)
        estimates[treatment] = krige_estimates(blocks, grades, other_krigings)

    # Check the model against the composites, and add it up.
    with step("Cross-validating"):
        validations = list(map(cross_validate, study.grades, krigings, strict=True))
    widest_searches = [kriging.passes[-1] for kriging in krigings]
    is_in_range = confidence.classes != BEYOND_RANGE
    swaths = measure_swaths(blocks, kriged.values, study.grades, widest_searches, is_in_range)
    cutoffs = main_cutoffs(study, blocks, kriged.values[study.variables], given)
    amounts = density.amounts(blocks, counted=is_in_range)
    tonnages = kriged_tonnages(amounts, estimates, cutoffs)

    # Describe the fit, and register it.
    title = title_for("Block model", settings.holes)
    fit = (
        Outcome(title)
        + describe_holes(holes, settings)
        + describe_study(study, settings)
        + describe_plan(plan, settings)
        + describe_variograms(variograms, settings)
        + _describe_coincident(variograms, krigings)
        + joined(_describe_estimates(variable, kriged) for variable in study.variables)
        + density.description
        + describe_confidence(confidence, blocks)
    )
    resources = write_resources(
        block_model,
        study.variables,
        cutoffs,
        study.lower_bounds,
        holes.length_unit,
        settings,
        folder,
    )
    made_from = register_domains(study, name, settings, fit, folder)
    registration = register_blocks(
        block_model,
        study.variables,
        cutoffs,
        holes.length_unit,
        holes.crs,
        list(study.composites["hole"].unique()),
        name,
        settings,
        fit + resources,
        folder,
        made_from,
        study.lower_bounds,
    )

    # Write.
    shown = [f"{one}_{measure}" for one in study.variables for measure in SHOWN_MEASURES]
    written = write_grade_model(
        block_model,
        study.variables,
        [*shown, "confidence"],
        cutoffs,
        holes,
        plan.layout.traces,
        study.domaining.domains.solids,
        blocks.reach,
        Destination(folder, title, registration.credit),
        study.domaining.colours,
    )
    write_csv(study.composites, folder / "composites.csv")
    write_models(variograms, folder)
    write_tonnages(tonnages, study.lower_bounds, folder)

    # Describe the rest, in the order of the report.
    return (
        fit
        + replace(written, sections=[])
        + Outcome(layers=[Layer("Composites", "intervals", ["composites.csv"])])
        + describe_kriged_tonnages(tonnages, study, amounts, written.layers, folder)
        + resources
        + describe_registration(registration)
        + Outcome(sections=written.sections, summary={"made_from": made_from})
        + describe_volumes(plan)
        + describe_swaths(swaths, holes.length_unit)
        + _describe_validations(validations)
        + plot_variograms(variograms, study)
        + describe_distributions(study)
        + describe_files(holes.assumptions["files"])
    )


def _describe_coincident(
    variograms: Sequence[GradeVariogram], krigings: Sequence[Kriging]
) -> Outcome:
    parts = []
    for variogram, kriging in zip(variograms, krigings, strict=True):
        if kriging.merged_:
            reason = (
                f"{kriging.merged_:,} composite(s) of {variogram.grades.title} lay at the place of "
                "another, and were averaged with it."
            )
            parts.append(finding("coincident", reason, "changed", "warning"))
    return joined(parts)


def _describe_estimates(variable: str, kriged: KrigedBlocks) -> Outcome:
    """The estimates that were set to zero, and the blocks that have none."""
    negative_count = kriged.negative_counts[variable]
    reason_counts = kriged.values[f"{variable}_reason"].value_counts(sort=False)
    missing = {reason: int(count) for reason, count in reason_counts.items() if count}
    metrics = {"negative_set_to_zero": negative_count, "no_estimate": missing}
    parts = [Outcome(metrics={variable: metrics})]
    if negative_count:
        reason = f"{negative_count:,} negative estimate(s) of {variable} were set to zero."
        parts.append(finding("negative", reason, "changed"))
    for cause, count in missing.items():
        reason = f"{count:,} blocks have no estimate of {variable}: {cause}."
        parts.append(warning("estimate", reason))
    return joined(parts)


def _describe_validations(validations: Sequence[CrossValidation]) -> Outcome:
    scores = {validation.grades.title: validation.scores for validation in validations}
    for variable in dict.fromkeys(validation.grades.variable for validation in validations):
        in_domains = [one for one in validations if one.grades.variable == variable]
        scores.setdefault(variable, pooled_scores(in_domains))
    return Outcome(sections=[validation_section(validations)], metrics={"cross_validation": scores})
