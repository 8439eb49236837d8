"""gossan krige: from raw holes, through composites and variograms, to a checked block model."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from gossan.io.results.csv_file import write_csv
from gossan.layers import Layer
from gossan.models.grades.block_kriging import KrigedBlocks, krige_blocks, krige_estimates
from gossan.models.grades.cross_validation import CrossValidation, cross_validate
from gossan.models.grades.empty_blocks import EmptyBlocks
from gossan.models.grades.swaths import measure_swaths
from gossan.models.grades.tonnage import choose_cutoffs, kriged_tonnages
from gossan.progress import step
from gossan.spatial.estimation.kriging import Kriging
from gossan.views.grades.composites import validation_section
from gossan.workflows.grades.block_files import write_blocks_and_scene
from gossan.workflows.grades.block_plan import describe_plan, plan_blocks, search_passes
from gossan.workflows.grades.domains import describe_domains, load_domains
from gossan.workflows.grades.settings import KrigeSettings
from gossan.workflows.grades.study import (
    GradeStudy,
    by_variable,
    describe_distributions,
    describe_study,
    study_grades,
)
from gossan.workflows.grades.swath_report import describe_swaths
from gossan.workflows.grades.tonnage_report import describe_kriged_tonnages, write_tonnages
from gossan.workflows.grades.variogram_models import (
    GradeVariogram,
    describe_variograms,
    load_variograms,
    model_variograms,
    plot_variograms,
    write_models,
)
from gossan.workflows.holes.reading import describe_holes, load_holes
from gossan.workflows.inputs import describe_files
from gossan.workflows.outcome import Outcome, finding, joined, title_for, warning

SHOWN_MEASURES = ("variance", "slope", "mean_distance")
"""In the scene and the VTK file, beside the estimates. The table of blocks has every measure."""


def run(settings: KrigeSettings, folder: Path) -> Outcome:
    # Read.
    holes = load_holes(settings.holes, settings)
    domain_files = load_domains(settings.domains)
    given_variograms = load_variograms(settings.variogram)

    # Composite and cut the assays, and lay out blocks around them.
    study = study_grades(holes, domain_files, settings)
    plan = plan_blocks(study, settings)
    blocks = plan.blocks

    # Krige. Each variable has a variogram and a kriging in each domain.
    variograms = model_variograms(study.grades, given_variograms, settings)
    krigings = _fit_krigings(variograms, study, blocks, settings)
    kriged = krige_blocks(blocks, study.grades, krigings)
    block_model = blocks.filled(kriged.values, study.variables)

    # Krige again with unassayed core treated the other way, to show how much rests on that choice.
    estimates: dict[str, pd.DataFrame] = {settings.unsampled: kriged.values[study.variables]}
    for treatment, grades in study.alternative_unsampled.items():
        other_variograms = model_variograms(grades, given_variograms, settings)
        other_krigings = _fit_krigings(other_variograms, study, blocks, settings)
        estimates[treatment] = krige_estimates(blocks, grades, other_krigings)

    # Check the model against the composites, and add it up.
    with step("Cross-validating"):
        validations = list(map(cross_validate, study.grades, krigings, strict=True))
    widest_searches = [kriging.passes[-1] for kriging in krigings]
    swaths = measure_swaths(blocks, kriged.values, study.grades, widest_searches)
    cutoffs = choose_cutoffs(kriged.values[study.variables], settings.cutoff)
    tonnages = kriged_tonnages(blocks, estimates, cutoffs)

    # Write.
    title = title_for("Block model", settings.holes)
    measures = [f"{name}_{measure}" for name in study.variables for measure in SHOWN_MEASURES]
    written = write_blocks_and_scene(block_model, measures, cutoffs, study, plan, title, folder)
    write_csv(study.composites, folder / "composites.csv")
    write_models(variograms, folder)
    write_tonnages(tonnages, study.lower_bounds, folder)

    # Describe, in the order of the report.
    return (
        Outcome(title)
        + describe_holes(holes, settings)
        + describe_domains(domain_files)
        + describe_study(study, settings)
        + describe_plan(plan, settings)
        + describe_variograms(variograms, settings)
        + _describe_coincident(variograms, krigings)
        + joined(_describe_estimates(name, kriged) for name in study.variables)
        + written
        + Outcome(layers=[Layer("Composites", "intervals", ["composites.csv"])])
        + describe_kriged_tonnages(tonnages, study, blocks, written.layers, folder)
        + describe_swaths(swaths, holes.length_unit)
        + _describe_validations(validations)
        + plot_variograms(variograms, study)
        + describe_distributions(study)
        + describe_files(holes.assumptions["files"])
    )


def _fit_krigings(
    variograms: Sequence[GradeVariogram],
    study: GradeStudy,
    blocks: EmptyBlocks,
    settings: KrigeSettings,
) -> list[Kriging]:
    """Kriging is simple for a variable with a known mean, and otherwise ordinary."""
    known_means = by_variable(settings.mean, study.variables)
    krigings = []
    for variogram in variograms:
        grades = variogram.grades
        passes = search_passes(variogram.model, blocks.reach, settings)
        kriging = Kriging(variogram.model, passes, known_means.get(grades.variable))
        krigings.append(kriging.fit(grades.points, grades.values, grades.holes))
    return krigings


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
    return Outcome(sections=[validation_section(validations)], metrics={"cross_validation": scores})
