"""gossan krige: from raw holes, through composites and variograms, to a checked block model."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from gossan.columns.assays import is_concentration
from gossan.io.results.csv_file import write_csv
from gossan.models.grades.composites import cross_validate
from gossan.progress import step
from gossan.spatial.estimation.estimator import NO_DOMAIN, REASONS
from gossan.spatial.estimation.kriging import Kriging
from gossan.views.grades.composites import composite_sections, validation_section
from gossan.views.grades.variograms import variogram_section
from gossan.workflows.grades import block_frame, block_report
from gossan.workflows.grades.block_frame import EmptyBlocks
from gossan.workflows.grades.domains import MESH
from gossan.workflows.grades.settings import KrigeSettings
from gossan.workflows.grades.study import GradeStudy, by_variable, prepare
from gossan.workflows.grades.variogram_models import (
    GradeVariogram,
    model_variograms,
    record_variograms,
)
from gossan.workflows.holes.reading import files_section, open_holes
from gossan.workflows.outcome import Outcome

DISCRETISATION = (3, 3, 3)

MEASURES = ("variance", "slope", "efficiency", "mean_distance")
COUNTS = ("samples", "holes", "pass")


def run(settings: KrigeSettings, folder: Path) -> Outcome:
    holes, outcome = open_holes(settings.holes, settings, "Block model")
    study = prepare(holes, settings, outcome)
    frame = block_frame.lay_out(study, settings, outcome)
    modelled = model_variograms(study.grades, settings)
    record_variograms(modelled, settings, folder, outcome)

    engines = [_engine(one, study, frame, settings) for one in modelled]
    values = _krige(study, frame, modelled, engines, outcome)
    with step("Cross-validating"):
        validated = [
            (one.grades, *cross_validate(one.grades, engine))
            for one, engine in zip(modelled, engines, strict=True)
        ]
    outcome.metrics["cross_validation"] = {grades.title: scores for grades, scores, _ in validated}

    cutoff = block_frame.cutoffs(study, settings, values)
    ways: dict[str, pd.DataFrame] = {settings.unsampled: values[study.variables]}
    if study.alternative_unsampled:
        other = "ignore" if settings.unsampled == "background" else "background"
        ways[other] = _other_way(study, frame, settings)
    shown = [
        *study.variables,
        *(
            f"{name}_{n}"
            for name in study.variables
            for n in ("variance", "slope", "mean_distance")
        ),
    ]
    block_frame.write_blocks(study, frame, values, shown, cutoff, folder, outcome)
    write_csv(study.composites.drop(columns=MESH, errors="ignore"), folder / "composites.csv")
    outcome.sections = [
        block_report.tonnage_section(study, frame, ways, cutoff, folder, outcome),
        block_report.swath_section(
            study, frame, values, [one.passes[-1] for one in engines], outcome
        ),
        validation_section(validated),
        variogram_section(
            [(one.grades, one.model, one.fit) for one in modelled], study.length, holes.length_unit
        ),
        *composite_sections(study.grades),
        files_section(holes),
    ]
    return outcome


def _engine(
    modelled: GradeVariogram, study: GradeStudy, frame: EmptyBlocks, settings: KrigeSettings
) -> Kriging:
    grades, mean = modelled.grades, by_variable(settings.mean, study.variables)
    kriging = Kriging(
        modelled.model,
        block_frame.searches(modelled.model, frame, settings),
        mean.get(grades.variable),
    )
    return kriging.fit(grades.points, grades.values, grades.holes)


def _krige(
    study: GradeStudy,
    frame: EmptyBlocks,
    modelled: Sequence[GradeVariogram],
    engines: Sequence[Kriging],
    outcome: Outcome,
) -> pd.DataFrame:
    count = len(frame.numbers)
    columns: dict[str, Any] = {name: np.full(count, np.nan, np.float32) for name in study.variables}
    for name in study.variables:
        columns |= {f"{name}_{measure}": np.full(count, np.nan, np.float32) for measure in MEASURES}
        columns |= {f"{name}_{tally}": np.zeros(count, np.int16) for tally in COUNTS}
        sampled = frame.domain.isin([one.domain for one in study.grades if one.variable == name])
        columns[f"{name}_reason"] = np.where(sampled, -1, NO_DOMAIN).astype(np.int8)

    for one, engine in zip(modelled, engines, strict=True):
        name = one.grades.variable
        if engine.merged_:
            reason = (
                f"{engine.merged_:,} composite(s) of {one.grades.title} lay at the place of "
                "another, and were averaged with it."
            )
            outcome.findings.add("coincident", reason, "changed", "warning")
        for rows, centres in frame.blocks_in_domain(one.grades, study.grades):
            found = engine.predict(centres, block=frame.grid.size, discretisation=DISCRETISATION)
            columns[name][rows], columns[f"{name}_reason"][rows] = (
                found["estimate"],
                found["reason"].cat.codes,
            )
            for measure in (*MEASURES, *COUNTS):
                columns[f"{name}_{measure}"][rows] = found[measure]

    made = np.logical_or.reduce(
        [~np.isnan(columns[n]) | (columns[f"{n}_reason"] >= 0) for n in study.variables]
    )
    for name in study.variables:
        codes = columns[f"{name}_reason"]
        codes[made & np.isnan(columns[name]) & (codes < 0)] = 0
        columns[f"{name}_reason"] = pd.Categorical.from_codes(codes, REASONS)
        _account(name, columns[name], columns[f"{name}_reason"], outcome)
    return pd.DataFrame(columns, copy=False)


def _account(name: str, estimates: np.ndarray, reasons: pd.Categorical, outcome: Outcome) -> None:
    negative = int((estimates < 0).sum()) if is_concentration(name) else 0
    if negative:
        estimates[estimates < 0] = 0
        outcome.findings.add(
            "negative",
            f"{negative:,} negative estimate(s) of {name} were set to zero.",
            "changed",
            "note",
        )
    lacking = {reason: int(count) for reason, count in reasons.value_counts().items() if count}
    for reason, count in lacking.items():
        outcome.warn("estimate", f"{count:,} blocks have no estimate of {name}: {reason}.")
    outcome.metrics[name] = {"negative_set_to_zero": negative, "no_estimate": lacking}


def _other_way(study: GradeStudy, frame: EmptyBlocks, settings: KrigeSettings) -> pd.DataFrame:
    """The estimates that the other --unsampled would give, with its own variograms."""
    values = pd.DataFrame(np.nan, range(len(frame.numbers)), study.variables, np.float32)
    for one in model_variograms(study.alternative_unsampled, settings):
        engine, name = _engine(one, study, frame, settings), one.grades.variable
        for rows, centres in frame.blocks_in_domain(one.grades, study.alternative_unsampled):
            found = engine.predict(centres, block=frame.grid.size, discretisation=DISCRETISATION)[
                "estimate"
            ]
            values.loc[rows, name] = found.clip(0 if is_concentration(name) else None).to_numpy(
                np.float32
            )
    return values
