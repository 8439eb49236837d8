"""A rock classifier on a drill-hole database: its table of predictions, and its mosaic."""

from copy import copy
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from gossan.arrays import Floats
from gossan.columns.assays import CENSORED
from gossan.errors import InputError
from gossan.models.kind import Evidence, colours_of
from gossan.models.labels import as_classes, spelt_as
from gossan.models.mosaic.model import DataMosaic
from gossan.models.predictions import prediction_table
from gossan.models.rocks.classifier import RockClassifier
from gossan.models.rocks.scoring import held_out_scores, likeliest
from gossan.spatial.holes.database import INTERVAL, Holes, value_columns
from gossan.spatial.holes.intervals import Overlay, cut_up
from gossan.spatial.holes.unsampled import whole_holes

UNCLASSIFIED = "not classified"


def samples_of(holes: Holes, length: float | None) -> pd.DataFrame:
    """The assays, or composites of them that take no notice of logged contacts."""
    samples = holes.desurvey()
    if length is None:
        return samples
    lengths = [f"{name}_length" for name in value_columns(samples)]
    composites = holes.composite(length).drop(columns=lengths)
    return composites.loc[:, ~composites.columns.str.endswith(CENSORED)]


def unassayed_ground(holes: Holes, samples: pd.DataFrame) -> pd.DataFrame:
    """hole, from, to, x, y, z of the drilling outside `samples`, in pieces of two samples."""
    length = float((samples["to"] - samples["from"]).median())
    pieces = cut_up(whole_holes(holes), 2 * length)
    outside = Overlay.of(pieces, samples).longest() < 0
    return holes.located(pieces[outside]).dropna().reset_index(drop=True)


def with_unassayed(holes: Holes, samples: pd.DataFrame, target: str) -> pd.DataFrame:
    """The samples that have values, then the ground that was logged without being assayed."""
    assayed = samples.dropna(subset=value_columns(samples), how="all")
    if assayed.empty:
        return samples
    unassayed, log = unassayed_ground(holes, assayed), holes.labelled(target)
    unassayed[target] = Overlay.of(unassayed, log).dominant(log[target])
    both = pd.concat([assayed, unassayed.dropna()], ignore_index=True)
    both.attrs = samples.attrs
    return both


@dataclass(frozen=True)
class ClassifiedHoles:
    """The `samples` that have a prediction, and their `probabilities` of the model's class names.

    `near` is true where a sample was close enough to the logged holes for its position to be used.
    """

    model: RockClassifier
    holes: Holes
    samples: pd.DataFrame
    probabilities: Floats
    near: np.ndarray

    @classmethod
    def of(cls, model: RockClassifier, holes: Holes) -> ClassifiedHoles:
        length = model.composite_length(holes.depth_unit, holes.depth_scale)
        samples = samples_of(holes.on_support_of(model.variables_), length)
        probabilities, near = model.classify(samples)
        predicted = ~np.isnan(probabilities[:, 0])
        samples = samples[predicted].reset_index(drop=True)
        return cls(model, holes, samples, probabilities[predicted], near[predicted])

    @property
    def labelled(self) -> pd.DataFrame:
        """hole, from, to, prediction, confidence."""
        rocks = likeliest(self.probabilities, self.model.class_names_)
        return self.samples[INTERVAL].assign(
            prediction=rocks, confidence=self.probabilities.max(axis=1)
        )

    @property
    def truth(self) -> pd.Series | None:
        """The samples' logged classes, if the model's target is there."""
        target = (self.model.target_ or self.holes.rock or "").casefold()
        columns = [name for name in self.samples if name.casefold() == target]
        if not columns:
            return None
        logged = as_classes(self.samples[columns[0]], self.model.merge or {})
        return spelt_as(logged, self.model.class_names_)

    def predictions(self) -> pd.DataFrame:
        """A row for each row of the assay table, blank where the ground has no assay."""
        return prediction_table(
            self.holes.listed,
            self.labelled,
            self.probabilities,
            self.model.class_names_,
            self.samples,
            self.model.ranges_,
        )

    def evidence(self) -> Evidence:
        """Scores against the log, with the commonest rock in training as the baseline."""
        labelled, unit = self.labelled, self.holes.depth_unit
        table = labelled.assign(group=labelled["hole"], fold=1, truth=self.truth, weight=1.0)
        table = table.dropna(subset="truth").assign(baseline=self.model.class_names_[0])
        if table.empty:
            return Evidence(labelled, depth_unit=unit)
        return Evidence(labelled, table, held_out_scores(table), unit)

    def onto(self, mosaic: DataMosaic, samples: pd.DataFrame) -> DataMosaic:
        """A copy of a mosaic of `samples`, each of whose finest domains is its likeliest rock."""
        leaves, classes = mosaic.mosaic_.leaves, self.model.class_names_
        overlay = Overlay.of(leaves, self.samples)
        probabilities = np.column_stack(
            [overlay.mean(column)[0] for column in self.probabilities.T]
        )
        blank = np.isnan(probabilities[:, 0])
        if blank.all():
            raise InputError("No domain has any of the model's variables.")
        if blank.any():
            classes = [*classes, UNCLASSIFIED]
            probabilities = np.column_stack([np.nan_to_num(probabilities), blank])
        leaves = leaves.assign(rock=likeliest(probabilities, classes))
        relabelled = copy(mosaic)
        relabelled.class_names_ = relabelled.fitted_names_ = relabelled.current_names_ = classes
        relabelled.grade_domains_, relabelled.colours_ = False, colours_of(self.model)
        relabelled.mosaic_ = replace(
            mosaic.mosaic_, leaves=leaves, classes=tuple(classes), membership=probabilities
        )
        rock = pd.Series(Overlay.of(samples, leaves).dominant(leaves["rock"]), name="rock")
        relabelled.profiles_ = samples[mosaic.variables_].groupby(rock).median().reindex(classes)
        return relabelled
