"""Assays as the laboratory gave them, for people to read: nothing imputed, and nothing levelled."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from gossan.columns.cells import ABOVE, BELOW, Numbers
from gossan.models.mosaic.signals import SignalRecipe


def with_zeros_censored(columns: Mapping[str, Numbers], recipe: SignalRecipe) -> dict[str, Numbers]:
    """A zero in a variable that is logged lies below the least result of the fitted holes."""
    measured = dict(columns)
    for name, smallest in zip(recipe.parts, recipe.smallest, strict=True):
        values, state = columns[name].values, columns[name].state
        is_zero = values <= 0
        measured[name] = Numbers(
            np.where(is_zero, smallest, values), np.where(is_zero, BELOW, state)
        )
    return measured


def medians_by(
    groups: ArrayLike, columns: Mapping[str, Numbers]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each group's median of each variable, and whether that is only a limit: BELOW, ABOVE or 0.

    It is a limit where most of the group's results are censored, and is then their median limit.
    """
    groups = np.asarray(groups)
    values = pd.DataFrame({name: column.values for name, column in columns.items()})
    state = pd.DataFrame({name: column.state for name, column in columns.items()})
    medians, counts = values.groupby(groups).median(), values.groupby(groups).count()
    states = pd.DataFrame(0, medians.index, medians.columns, dtype=np.int8)
    for side in (BELOW, ABOVE):
        limits = values.where(state == side).groupby(groups)
        is_limit = 2 * limits.count() > counts
        medians, states = medians.mask(is_limit, limits.median()), states.mask(is_limit, side)
    return medians, states
