"""The cut-off that each variable is headlined at."""

import pandas as pd

from gossan.models.grades.empty_blocks import EmptyBlocks
from gossan.models.grades.sharp_contacts import sharpest_parting
from gossan.models.grades.tonnage import usual_cutoffs
from gossan.spatial.holes.database import INTERVAL
from gossan.workflows.grades.study import GradeStudy


def main_cutoffs(
    study: GradeStudy, blocks: EmptyBlocks, estimates: pd.DataFrame, given: dict[str, float]
) -> dict[str, float]:
    """As given; or else that which parts ore from waste, if it was found; or a usual one."""
    first, cutoff = study.variables[0], study.chosen_domains.parting_cutoff
    if cutoff is None and study.domaining.log is not None:
        composites = study.composites.dropna(subset=first)
        found = sharpest_parting(composites[INTERVAL].assign(grade=composites[first]))
        cutoff = found.cutoff if found and found.is_sharp else None
    parting = {first: cutoff} if cutoff else {}
    return usual_cutoffs(estimates, blocks.volumes) | parting | given
