"""How well a grade model follows its composites, for its summary and its report."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from gossan.models.grades.swaths import Swaths
from gossan.views.grades import block_figures
from gossan.views.report.page import Section, Table
from gossan.workflows.outcome import Outcome, joined, warning


def describe_swaths(all_swaths: Sequence[Swaths], length_unit: str | None) -> Outcome:
    guide = "The mean grade of each slice. The model should follow the composites, more smoothly."
    figures = [
        block_figures.swaths(swaths.slices, swaths.variable, length_unit) for swaths in all_swaths
    ]
    means = pd.DataFrame(
        {
            "Variable": swaths.variable,
            "Blocks": swaths.block_mean,
            "Nearest neighbour": swaths.nearest_mean,
            "Declustered composites": swaths.declustered_mean,
        }
        for swaths in all_swaths
    )
    section = Section("Swaths", [guide, *figures, Table(means)])
    return Outcome(sections=[section]) + joined(map(_describe_means, all_swaths))


def _describe_means(swaths: Swaths) -> Outcome:
    means = {
        "mean_by_volume": swaths.block_mean,
        "declustered_mean": swaths.declustered_mean,
        "nearest_neighbour_mean": swaths.nearest_mean,
    }
    known = {name: mean for name, mean in means.items() if not np.isnan(mean)}
    metrics = Outcome(metrics={swaths.variable: known})
    if not swaths.is_biased:
        return metrics
    reason = (
        f"The mean of {swaths.variable} is {swaths.block_mean:.3g} in the model and "
        f"{swaths.nearest_mean:.3g} by nearest neighbour. Look at the swaths; domains or a shorter "
        "--reach may be needed."
    )
    return metrics + warning("bias", reason)
