"""gossan simulate: equally likely block models, and what they say of the risk."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from gossan.errors import SettingsError
from gossan.io.blocks.table import write_block_table
from gossan.models.grades.composites import Grades
from gossan.spatial.blocks.grid import Blocks
from gossan.spatial.blocks.summaries import round_cutoffs
from gossan.spatial.estimation.simulation import (
    MOST_VALUES,
    Simulation,
    normal_scores,
    with_unit_sill,
)
from gossan.views.grades import block_figures
from gossan.views.grades.composites import composite_sections
from gossan.views.grades.variograms import variogram_section
from gossan.views.report.page import Section, Table
from gossan.workflows.grades import block_frame, block_report
from gossan.workflows.grades.block_frame import EmptyBlocks
from gossan.workflows.grades.settings import SimulateSettings
from gossan.workflows.grades.study import GradeStudy, prepare
from gossan.workflows.grades.variogram_models import model_variograms, record_variograms
from gossan.workflows.holes.reading import files_section, open_holes
from gossan.workflows.outcome import Outcome

QUANTILES = {"p10": 0.1, "p50": 0.5, "p90": 0.9}


def run(settings: SimulateSettings, folder: Path) -> Outcome:
    holes, outcome = open_holes(settings.holes, settings, "Simulation")
    study = replace(prepare(holes, settings, outcome), alternative_unsampled=[])
    frame = block_frame.lay_out(study, settings, outcome)
    shape = len(frame.numbers), settings.realisations
    if np.prod(shape) * len(study.variables) > MOST_VALUES:
        raise SettingsError(
            f"{shape[0]:,} blocks times {shape[1]} realisations and the variables is over "
            f"{MOST_VALUES:,}. Use a greater --block, an --extent, or fewer --realisations."
        )
    modelled = model_variograms(
        [_as_scores(one) for one in study.grades], settings, "normal scores"
    )
    modelled = [
        one if one.source == "given" else replace(one, model=with_unit_sill(one.model))
        for one in modelled
    ]
    record_variograms(modelled, settings, folder, outcome, "normal scores")

    drawn = {name: np.full(shape, np.nan, np.float32) for name in study.variables}
    # Variables and domains each have fields of their own.
    seeds = np.random.SeedSequence(settings.seed).generate_state(len(modelled)).tolist()
    for grades, one, seed in zip(study.grades, modelled, seeds, strict=True):
        simulation = Simulation(
            one.model, block_frame.searches(one.model, frame, settings), shape[1], seed
        )
        simulation.fit(grades.points, grades.values, grades.holes, grades.weights)
        for rows, centres in frame.blocks_in_domain(grades, study.grades):
            drawn[grades.variable][rows] = simulation.simulate(centres, frame.grid.size)

    values = pd.DataFrame({name: table.mean(axis=1) for name, table in drawn.items()})
    cutoff = block_frame.cutoffs(study, settings, values)
    for name, table in drawn.items():
        values[f"{name}_sd"] = table.std(axis=1, ddof=1)
        values[[f"{name}_{label}" for label in QUANTILES]] = np.quantile(
            table, list(QUANTILES.values()), axis=1
        ).T.astype(np.float32)
        values[f"{name}_probability"] = pd.Series(
            (table >= cutoff[name]).mean(axis=1), dtype=np.float32
        ).where(values[name].notna())
    made = values[study.variables].notna().any(axis=1).to_numpy()
    each = pd.concat(
        [
            pd.DataFrame(table[made]).rename(columns=lambda k, n=name: f"{n}_{k + 1}")
            for name, table in drawn.items()
        ],
        axis=1,
    )
    write_block_table(
        Blocks(frame.grid, frame.numbers[made], each), folder, "realisations", parquet=True
    )
    block_frame.write_blocks(study, frame, values, list(values), cutoff, folder, outcome)
    outcome.sections = [
        _risk_section(study, frame, drawn, cutoff, folder, outcome),
        block_report.swath_section(
            study,
            frame,
            values,
            [block_frame.searches(one.model, frame, settings)[-1] for one in modelled],
            outcome,
        ),
        variogram_section(
            [(one.grades, one.model, one.fit) for one in modelled],
            study.length,
            holes.length_unit,
            title="Variograms of the normal scores",
        ),
        *composite_sections(study.grades),
        files_section(holes),
    ]
    return outcome


def _as_scores(grades: Grades) -> Grades:
    scores = normal_scores(grades.points, grades.values, grades.weights)[1]
    return replace(grades, composites=grades.composites.assign(value=scores), top_cut=None)


def _risk_section(
    study: GradeStudy,
    frame: EmptyBlocks,
    drawn: dict[str, np.ndarray],
    cutoff: dict[str, float],
    folder: Path,
    outcome: Outcome,
) -> Section:
    blocks = block_report.opening(folder)
    for name, table in drawn.items():
        if np.isnan(table).all():
            continue
        cutoffs = np.union1d(round_cutoffs(table[:, 0]), [cutoff[name]])
        curves = pd.concat(
            block_report.tonnage_table(name, one, frame, cutoffs) for one in table.T
        ).groupby("cutoff")
        ranges = {
            label.upper(): curves.quantile(share).reset_index()
            for label, share in QUANTILES.items()
        }
        titles = block_report.headings(name, study, frame)
        at = pd.DataFrame(
            {label: one.set_index("cutoff").loc[cutoff[name]] for label, one in ranges.items()}
        )
        low, middle, high = at.loc["metal"]
        outcome.notes.append(
            f"{titles['metal']} of {name} above {cutoff[name]:g}: {block_report.about(middle)}, "
            f"and between {block_report.about(low)} and {block_report.about(high)} in eight "
            "realisations out of ten."
            + " So few realisations understate the spread."
            * (table.shape[1] < 10)
        )
        outcome.metrics[name] = {
            "mean": float(np.nanmean(table, dtype=float)),
            "cutoff": cutoff[name],
            "above_cutoff": at.dropna().to_dict(),
        }
        order = ("P50", "P10", "P90")
        blocks += [
            block_figures.grade_tonnage({label: ranges[label] for label in order}, titles),
            Table(at.rename(titles).reset_index(names=f"Above {cutoff[name]:g} {name}")),
        ]
    blocks.append(
        "P10 is the value that one realisation in ten falls below. The spread shows the "
        "uncertainty between holes only: that of the variogram, the domains and the assays is "
        "not in it."
    )
    return Section("Grade and tonnage", blocks)
