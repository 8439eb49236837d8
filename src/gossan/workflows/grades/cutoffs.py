"""The cut-off that each variable is headlined at."""

import pandas as pd

from gossan.models.grades.empty_blocks import EmptyBlocks
from gossan.models.grades.shell import gap_in_grades
from gossan.models.grades.tonnage import usual_cutoffs
from gossan.workflows.grades.study import GradeStudy


def main_cutoffs(
    study: GradeStudy, blocks: EmptyBlocks, estimates: pd.DataFrame, given: dict[str, float]
) -> dict[str, float]:
    """As given; or else that which parts ore from waste, if it was found; or a usual one."""
    gap = study.chosen_domains.gap_in_grades
    if gap is None and study.domaining.log is not None:
        composites = study.composites.dropna(subset=study.variables[0])
        lengths = (composites["to"] - composites["from"]).to_numpy()
        gap = gap_in_grades(composites[study.variables[0]].to_numpy(), lengths)
    parting = {study.variables[0]: gap} if gap else {}
    return usual_cutoffs(estimates, blocks.volumes) | parting | given
