"""Report sections that set models side by side."""

import pandas as pd

from gossan.models.paired_comparison import PairedComparison
from gossan.views.mosaic.class_figures import shares_of_columns
from gossan.views.report.page import Figure, Section, Table, literal

LONGEST_SHOWN = 40


def overview_sections(
    differences: pd.DataFrame, metrics: pd.DataFrame, class_scores: pd.DataFrame
) -> list[Section]:
    no_difference = "The settings, the input files and the libraries are the same."
    what_differs: Table | str = (
        Table(differences.reset_index(names="")) if len(differences) else no_difference
    )
    sections = [Section("What differs", [what_differs])]
    if len(metrics):
        sections.append(Section("Metrics", [Table(metrics.reset_index(names=""))]))
    if len(class_scores):
        table = class_scores.drop(columns="weight", level=1).round(2)
        table.columns = [f"{label} {score.replace('f1', 'F1')}" for label, score in table.columns]
        guide = "On held-out holes. A blank precision means that the rock was never called."
        sections.append(Section("By logged rock", [guide, Table(table.reset_index(names="Rock"))]))
    return sections


def paired_comparison_section(comparison: PairedComparison) -> Section:
    blocks: list[str | Table | Figure] = [" ".join(comparison.verdict)]
    if not comparison.crossed.empty:
        blocks.append(shares_of_columns(comparison.crossed.T, literal(comparison.first), "class"))
    if len(comparison.disagreements):
        disagreements = comparison.disagreements.assign(
            length=lambda table: table["to"] - table["from"]
        )
        headers = ["Hole", "From", "To", comparison.first, comparison.second, "Length"]
        blocks += [
            "The longest disagreements; disagreements.csv has them all.",
            Table(
                disagreements.nlargest(LONGEST_SHOWN, "length").set_axis(headers, axis=1), figures=6
            ),
        ]
    return Section(f"{comparison.second} against {comparison.first}", blocks)
