"""What a grade model adds up to, for its summary, its report and grade_tonnage.csv."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

import pandas as pd

from gossan.columns.chemistry import concentration_unit
from gossan.io.results.csv_file import write_csv
from gossan.layers import Layer
from gossan.models.grades.tonnage import Amounts, GradeTonnage
from gossan.views.grades import block_figures
from gossan.views.report.page import Figure, Links, Picture, Section, Table
from gossan.workflows.grades.study import GradeStudy
from gossan.workflows.outcome import Outcome, joined

TREATMENTS = {"background": "unassayed core as background", "ignore": "unassayed core ignored"}

FORMATS = {".csv": "CSV", ".parquet": "Parquet", ".vti": "VTK", ".vtu": "VTK", ".omf": "OMF"}

FEWEST_FOR_A_SPREAD = 10
"""Of the realisations."""


def write_tonnages(
    tonnages: Sequence[GradeTonnage], lower_bounds: Collection[str], folder: Path
) -> None:
    """The curves of a kriged model: one for each variable and treatment of unassayed core."""
    table = pd.concat(
        curve.assign(variable=tonnage.variable, unsampled=treatment)
        for tonnage in tonnages
        for treatment, curve in tonnage.curves.items()
    )
    if lower_bounds:
        table["lower_bound"] = table["variable"].isin(lower_bounds)
    write_csv(table, folder / "grade_tonnage.csv")


def describe_kriged_tonnages(
    tonnages: Sequence[GradeTonnage],
    study: GradeStudy,
    amounts: Amounts,
    layers: Sequence[Layer],
    folder: Path,
) -> Outcome:
    """Each has a curve for each treatment of unassayed core. The first is that of the model."""
    parts = []
    exhibits: list[Figure | Table] = []
    for tonnage in tonnages:
        headings = _headings(tonnage.variable, study, amounts)
        is_lower_bound = tonnage.variable in study.lower_bounds
        parts.append(_describe_kriged_totals(tonnage, headings, is_lower_bound))
        exhibits += _kriged_exhibits(tonnage, headings)
    caveat = "These are inventories of estimated blocks, and are not a mineral resource."
    return joined(parts) + _tonnage_section(exhibits, caveat, layers, folder)


def _describe_kriged_totals(
    tonnage: GradeTonnage, headings: Mapping[str, str], is_lower_bound: bool
) -> Outcome:
    name, treatment = tonnage.variable, next(iter(tonnage.curves))
    # Every block passes the first cut-off of a curve.
    mean = float(tonnage.curves[treatment]["grade"].iloc[0])
    metal = {label: float(curve["metal"].iloc[0]) for label, curve in tonnage.curves.items()}
    above = tonnage.above_cutoff(treatment)

    bound = " (a lower bound)" if is_lower_bound else ""
    notes = [f"{name} averages {mean:.3g} over all the blocks{bound}."]
    if len(metal) > 1:
        totals = [f"{_three_figures(metal[label])} with {TREATMENTS[label]}" for label in metal]
        notes.append(f"{headings['metal']} of {name}, in all: {'; '.join(totals)}.")
    metrics = {
        "mean": mean,
        "metal": metal,
        "lower_bound": is_lower_bound,
        "cutoff": tonnage.cutoff,
        "above_cutoff": above.dropna().to_dict(),
    }
    return Outcome(notes=notes, metrics={name: metrics})


def _kriged_exhibits(tonnage: GradeTonnage, headings: Mapping[str, str]) -> list[Figure | Table]:
    chosen, *alternatives = tonnage.curves
    table = tonnage.curves[chosen].rename(columns=headings)
    for treatment in alternatives:
        table[f"{headings['metal']}, {TREATMENTS[treatment]}"] = tonnage.curves[treatment]["metal"]
    if alternatives:
        labelled = {TREATMENTS[treatment]: curve for treatment, curve in tonnage.curves.items()}
    else:
        labelled = {"": tonnage.curves[chosen]}
    return [block_figures.grade_tonnage(labelled, headings), Table(table)]


def describe_simulated_tonnages(
    tonnages: Sequence[GradeTonnage],
    realisation_count: int,
    study: GradeStudy,
    amounts: Amounts,
    layers: Sequence[Layer],
    folder: Path,
) -> Outcome:
    """Each has the curves P10, P50 and P90."""
    notes, metrics = [], {}
    exhibits: list[Figure | Table] = []
    for tonnage in tonnages:
        name, cutoff = tonnage.variable, tonnage.cutoff
        headings = _headings(name, study, amounts)
        above = pd.DataFrame({label: tonnage.above_cutoff(label) for label in tonnage.curves})
        low, middle, high = map(_three_figures, above.loc["metal"])
        sentence = (
            f"{headings['metal']} of {name} above {cutoff:g}: {middle}, and between {low} and "
            f"{high} in eight realisations out of ten."
        )
        if realisation_count < FEWEST_FOR_A_SPREAD:
            sentence += " So few realisations understate the spread."
        notes.append(sentence)
        metrics[name] = {"cutoff": cutoff, "above_cutoff": above.dropna().to_dict()}
        median_first = {label: tonnage.curves[label] for label in ("P50", "P10", "P90")}
        exhibits += [
            block_figures.grade_tonnage(median_first, headings),
            Table(above.rename(headings).reset_index(names=f"Above {cutoff:g} {name}")),
        ]
    caveat = (
        "P10 is the value that one realisation in ten falls below. The spread shows the "
        "uncertainty between holes only: that of the variogram, the domains and the assays is "
        "not in it."
    )
    section = _tonnage_section(exhibits, caveat, layers, folder)
    return Outcome(notes=notes, metrics=metrics) + section


def _tonnage_section(
    exhibits: Sequence[Figure | Table], caveat: str, layers: Sequence[Layer], folder: Path
) -> Outcome:
    """It opens the report, so it begins with links to the scene and to the layers' files."""
    links = {"Open the 3D scene": "scene.html"}
    for layer in (layer for layer in layers if layer.kind == "blocks"):
        links |= {f"{layer.name} ({FORMATS[Path(file).suffix]})": file for file in layer.files}
    opening: list[Links | Picture] = [Links(links)]
    if (folder / "scene.png").exists():
        opening.append(Picture("scene.png", "The blocks above the cut-off"))
    return Outcome(sections=[Section("Grade and tonnage", [*opening, *exhibits, caveat])])


def _headings(variable: str, study: GradeStudy, amounts: Amounts) -> dict[str, str]:
    """For the columns of a grade-tonnage curve."""
    if amounts.tonnes is None:
        metal = "Grade × volume"
    elif concentration_unit(variable):
        metal = "Metal (t)"
    else:
        metal = "Grade × tonnes"
    bound = ", lower bound" if variable in study.lower_bounds else ""
    unit = study.holes.length_unit
    return {
        "cutoff": f"Cut-off, {variable}",
        "volume": f"Volume ({unit}³)" if unit else "Volume",
        "tonnes": "Tonnes",
        "grade": f"Mean {variable}{bound}",
        "metal": metal + bound,
    }


def _three_figures(amount: float) -> str:
    """No estimate deserves more."""
    rounded = float(f"{amount:.3g}")
    return f"{rounded:,.0f}" if abs(amount) >= 100 else f"{rounded:,.2f}"
