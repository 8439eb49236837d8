"""Report sections that set models side by side."""

import pandas as pd

from gossan.models.paired_comparison import PairedComparison
from gossan.views.mosaic.class_figures import shares_of_columns
from gossan.views.report.page import Figure, Section, Table, literal

LONGEST_SHOWN = 40


def overview_sections(
    differences: pd.DataFrame, metrics: pd.DataFrame, class_scores: pd.DataFrame
) -> list[Section]:
    same = "The settings, the input files and the libraries are the same."
    sections = [
        Section(
            "What differs", [Table(differences.reset_index(names="")) if len(differences) else same]
        )
    ]
    if len(metrics):
        sections.append(Section("Metrics", [Table(metrics.reset_index(names=""))]))
    if len(class_scores):
        table = class_scores.drop(columns="weight", level=1).round(2)
        table.columns = [f"{label} {score.replace('f1', 'F1')}" for label, score in table.columns]
        guide = "On held-out holes. A blank precision means that the rock was never called."
        sections.append(Section("By logged rock", [guide, Table(table.reset_index(names="Rock"))]))
    return sections


def contest_section(contest: PairedComparison) -> Section:
    blocks: list[str | Table | Figure] = [" ".join(contest.verdict)]
    if not contest.crossed.empty:
        blocks.append(shares_of_columns(contest.crossed.T, literal(contest.first), "class"))
    if len(contest.disagreements):
        apart = contest.disagreements.assign(length=lambda table: table["to"] - table["from"])
        headers = ["Hole", "From", "To", contest.first, contest.second, "Length"]
        blocks += [
            "The longest disagreements; disagreements.csv has them all.",
            Table(apart.nlargest(LONGEST_SHOWN, "length").set_axis(headers, axis=1), figures=6),
        ]
    return Section(f"{contest.second} against {contest.first}", blocks)
