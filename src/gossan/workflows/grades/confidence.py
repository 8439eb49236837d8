"""Each block's class of confidence, and what is said of the ground that is beyond range."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gossan.arrays import Floats
from gossan.columns.roles import METRES_PER_UNIT
from gossan.errors import SettingsError
from gossan.models.grades.confidence_classes import (
    BEYOND_RANGE,
    RANGES_BEYOND,
    ClassRule,
    classify,
    drill_distances,
    practical_range,
    usual_spacings,
)
from gossan.models.grades.empty_blocks import EmptyBlocks
from gossan.workflows.grades.settings import KrigeSettings
from gossan.workflows.grades.study import GradeStudy
from gossan.workflows.grades.variogram_models import GradeVariogram
from gossan.workflows.outcome import Outcome, note

ALWAYS_IN_RANGE = 50.0
"""Metres. This near a sample a block has at least the local mean, however short the range."""


@dataclass(frozen=True)
class Confidence:
    classes: pd.Categorical
    spacings: Floats
    rule: ClassRule

    @property
    def columns(self) -> dict[str, object]:
        """For the table of blocks."""
        spacings = np.where(np.isfinite(self.spacings), self.spacings, np.nan).astype(np.float32)
        return {"confidence": self.classes, "drill_spacing": spacings}


def classify_blocks(
    study: GradeStudy,
    blocks: EmptyBlocks,
    variograms: Sequence[GradeVariogram],
    slopes: Floats,
    settings: KrigeSettings,
) -> Confidence:
    """By the first variable. The default rule suits the domain with the most of its metal."""
    of_first = [one for one in variograms if one.grades.variable == study.variables[0]]
    richest = max(of_first, key=lambda one: one.grades.values.sum())
    spacing_limits = settings.class_spacings or usual_spacings(richest.model, study.spacing.usual)
    if spacing_limits[0] > spacing_limits[1] or settings.class_slopes[0] < settings.class_slopes[1]:
        raise SettingsError("--class-spacings and --class-slopes give the stricter limit first.")
    rule = ClassRule(spacing_limits, settings.class_slopes)
    nearest, spacings = drill_distances(blocks, study.grades_of(study.variables[0]))
    is_beyond = beyond_range(study, blocks, variograms, nearest)
    return Confidence(classify(spacings, slopes, is_beyond, rule), spacings, rule)


def beyond_range(
    study: GradeStudy, blocks: EmptyBlocks, variograms: Sequence[GradeVariogram], nearest: Floats
) -> np.ndarray:
    """A solid is evidence of its own, so the ground between the holes within one is in range."""
    least = ALWAYS_IN_RANGE / METRES_PER_UNIT[study.holes.length_unit or "m"]
    is_beyond = np.zeros(len(blocks), bool)
    for one in variograms:
        if one.grades.variable == study.variables[0]:
            limit = max(RANGES_BEYOND * practical_range(one.model), least)
            if one.grades.domain in study.domaining.domains.solids:
                limit = max(limit, study.spacing.wide)
            is_beyond |= (blocks.domain == one.grades.domain) & (nearest > limit)
    return is_beyond


def describe_confidence(confidence: Confidence, blocks: EmptyBlocks) -> Outcome:
    chosen = Outcome(chosen={"class_spacings": list(confidence.rule.spacings)})
    return chosen + describe_beyond_range(confidence.classes == BEYOND_RANGE, blocks)


def describe_beyond_range(is_beyond: np.ndarray, blocks: EmptyBlocks) -> Outcome:
    share = float(blocks.volumes[is_beyond].sum() / blocks.volumes.sum())
    measured = Outcome(metrics={"share_beyond_range": share})
    if not share:
        return measured
    return measured + note(
        f"{max(share, 0.001):.1%} of the blocks' volume lies far beyond the variogram's range from "
        "any assay, and is in none of the totals."
    )
