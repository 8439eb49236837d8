"""gossan intercepts: the runs of each hole that average a cut-off."""

from pathlib import Path

import numpy as np
import pandas as pd

from gossan.columns.assays import find_variable
from gossan.errors import SettingsError
from gossan.findings import Findings
from gossan.io.meshes.solids import mesh_files, read_solids
from gossan.io.results.folder import final_path
from gossan.models.grades.cutoffs import read_cutoff
from gossan.models.grades.drill_results import drill_results
from gossan.models.grades.intercepts import InterceptRules, usual_dilution, usual_higher_cutoff
from gossan.models.grades.metals import metals_of
from gossan.progress import step
from gossan.spatial.holes.database import Holes
from gossan.spatial.meshes import Mesh
from gossan.workflows.grades.intercept_files import write_in_3d, write_tables
from gossan.workflows.grades.intercept_report import describe_results
from gossan.workflows.grades.intercept_settings import InterceptSettings
from gossan.workflows.holes.reading import describe_holes, find_variables, load_holes
from gossan.workflows.inputs import describe_files, describe_other_inputs
from gossan.workflows.outcome import Outcome, note, title_for

PART_OF_THE_CORE = (
    "Results and hole depths are those of the core that --where kept. A hole with no significant "
    "intercept here may have one elsewhere."
)

NO_GRADES = np.empty(0)
"""With no grades to compare it with, a setting is converted and never queried."""


def run(settings: InterceptSettings, folder: Path) -> Outcome:
    holes = load_holes(settings.holes, settings)
    variables = find_variables(settings.variables, holes)
    solids, about_solids = _load_solids(settings.solids)

    with step("Finding intercepts"):
        samples = holes.on_support_of(variables[:1]).desurvey()
        rules = _rules(settings, variables, holes, samples)
        results = drill_results(holes, samples, rules, solids)

    title = title_for("Intercepts", settings.holes)
    in_3d = write_in_3d(results, holes, samples, solids, title, folder)
    table, layers = write_tables(results, holes, bool(in_3d.layers), folder)

    return (
        Outcome(title, layers=layers)
        + describe_holes(holes, settings)
        + (note(PART_OF_THE_CORE) if settings.where else Outcome())
        + about_solids
        + in_3d
        + describe_results(results, table, holes)
        + describe_files(holes.assumptions["files"])
    )


def _load_solids(setting: str | None) -> tuple[dict[str, Mesh], Outcome]:
    if not setting:
        return {}, Outcome()
    paths = mesh_files(setting)
    if not paths:
        raise SettingsError(
            f"There are no solids at '{setting}'. Give --solids mesh files, a folder of them, or a "
            "result of gossan geology."
        )
    findings = Findings()
    with step("Reading solids"):
        solids = read_solids(paths, findings)
    chosen = {"solids": ",".join(str(final_path(path)) for path in paths)}
    return solids, Outcome(findings=findings, chosen=chosen) + describe_other_inputs(paths)


def _rules(
    settings: InterceptSettings, variables: list[str], holes: Holes, samples: pd.DataFrame
) -> InterceptRules:
    """The settings in the columns' own units, with the defaults that the samples suggest."""
    metals = dict(zip(variables, metals_of(variables), strict=True))
    main = variables[0]
    # A query is settled by writing the unit, which a header without one would not allow.
    grades = samples[main].to_numpy(float) if metals[main].unit else NO_GRADES
    cutoff = read_cutoff(settings.cutoff, metals[main], grades, "--cutoff")
    if cutoff <= 0:
        raise SettingsError("--cutoff must be above zero.")

    including = None
    if settings.including is None:
        including = usual_higher_cutoff(samples, main, cutoff)
    elif settings.including != "none":
        including = read_cutoff(settings.including, metals[main], NO_GRADES, "--including")
        if including <= cutoff:
            raise SettingsError(f"--including must be above {metals[main].grade_text(cutoff)}.")

    top_cuts = {}
    for name, given in settings.top_cut.items():
        header = find_variable(name, holes.variables)
        if header not in metals:
            raise SettingsError(f"{name} has a top-cut, so add it to --variables.")
        top_cuts[header] = read_cutoff(given, metals[header], NO_GRADES, "--top-cut")
        least = cutoff if header == main else 0
        if top_cuts[header] <= least:
            raise SettingsError(f"--top-cut must be above {metals[header].grade_text(least)}.")

    dilution = usual_dilution(samples, main) if settings.dilution is None else settings.dilution
    return InterceptRules(variables, cutoff, settings.min_width, dilution, including, top_cuts)
