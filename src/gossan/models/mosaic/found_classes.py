"""The classes that a mosaic finds for itself: fitted, put in order and named."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gossan.arrays import Floats, Indices
from gossan.columns.cells import Numbers, labels
from gossan.models.mosaic import class_names
from gossan.models.mosaic.clustering import Centres, EstimatorClasses
from gossan.models.mosaic.domains import DescribedUnits, intervals_of
from gossan.models.mosaic.measured import medians_by
from gossan.models.samples import OrderedSamples
from gossan.spatial.holes.intervals import Overlay
from gossan.spatial.runs import runs_of

FAMILIAR_DEVIATIONS = 3

LEAST_VARIANCE = 0.02
"""Of a standardised signal in a class. Rock in new holes varies by this much, however uniform."""


@dataclass(frozen=True)
class Clusters:
    """`codes` are what the `assigner` calls each class, in the classes' order."""

    assigner: Centres | EstimatorClasses
    codes: Indices

    @classmethod
    def in_order(cls, assigner: Centres | EstimatorClasses, codes: Indices) -> Clusters:
        if isinstance(assigner, EstimatorClasses):
            return cls(assigner, codes)
        # A centre that is nearest to no unit has no name, so later units must not join it.
        return cls(replace(assigner, centres=assigner.centres[codes]), np.arange(len(codes)))

    def nearest(self, features: Floats, assayed: NDArray[np.bool_]) -> Indices:
        """Each row's class, counted from 0; -1 for a class that was not in the fit."""
        return np.asarray(pd.Index(self.codes).get_indexer(self.assigner.assign(features, assayed)))

    def is_familiar(self, described: DescribedUnits) -> NDArray[np.bool_]:
        """Whether each unit is about as near to its class as the fitted ones were."""
        if not isinstance(self.assigner, Centres):
            return np.ones(len(described.features), bool)
        centres = self.assigner.centres[self.assigner.assign(described.features, described.assayed)]
        errors = (described.features - centres) ** 2 * described.assayed
        usual = max(self.assigner.variance, LEAST_VARIANCE) * described.assayed.sum(axis=1)
        return np.asarray(errors.sum(axis=1) <= FAMILIAR_DEVIATIONS**2 * usual)

    def classify(self, described: DescribedUnits) -> tuple[Indices, Floats]:
        """Each unit's class, and how well each class fits it. Any unfitted class comes last."""
        rock = self.nearest(described.features, described.assayed)
        if isinstance(self.assigner, Centres):
            return rock, self.assigner.membership(described.features, described.assayed)
        return rock, np.eye(len(self.codes) + (rock < 0).any())[rock]


def named_profiles(
    assigner: Centres | EstimatorClasses,
    described: DescribedUnits,
    measured: Mapping[str, Numbers],
    on_log_scale: Sequence[str],
    are_grades: bool,
) -> tuple[list[str], pd.DataFrame]:
    """The classes' names and their medians, in order. The medians' index is the assigner's codes.

    Grade domains run from poor to rich, and rock classes from common to rare.
    """
    units, found = described.units, assigner.assign(described.features, described.assayed)
    unit, offset = runs_of(units.stop - units.first)
    rows = units.first[unit] + offset
    in_units = {h: Numbers(one.values[rows], one.state[rows]) for h, one in measured.items()}
    profiles, censored = medians_by(found[unit], in_units)
    if isinstance(assigner, EstimatorClasses) and assigner.learnt_labels:
        return list(assigner.labels), profiles.reindex(range(len(assigner.labels)))
    if are_grades:
        profiles = class_names.in_order_of_grade(profiles)
        return class_names.by_grade(profiles, censored), profiles
    lengths = pd.Series(units.bottom - units.top).groupby(found).sum()
    profiles = profiles.loc[lengths.sort_values(ascending=False, kind="stable").index]
    return class_names.by_chemistry(profiles, on_log_scale), profiles


def unit_labels(logged: pd.Series, ordered: OrderedSamples, described: DescribedUnits) -> pd.Series:
    """The label that covers most of each unit."""
    units = intervals_of(ordered.sampled_runs, described.units)
    overlay = Overlay.of(units, ordered.rows.iloc[ordered.order])
    return pd.Series(overlay.dominant(labels(logged).iloc[ordered.order]))
