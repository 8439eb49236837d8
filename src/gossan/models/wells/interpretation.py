"""A log classifier's predictions for some wells, and their scores."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from gossan.arrays import Floats, Indices
from gossan.models.validation import class_scores, classification_scores
from gossan.models.wells.features.layout import Layout
from gossan.models.wells.features.log import Log
from gossan.spatial.holes.database import INTERVAL
from gossan.spatial.holes.intervals import Overlay, join_touching
from gossan.spatial.wells.database import READING, Wells

LogPrediction = tuple[Log, Floats, Indices]
"""A log, with the probabilities and the class at each of its nodes."""


@dataclass(frozen=True)
class Interpretation:
    """Predictions for `wells`, whose curves have the model's names and units.

    `probabilities`, `rock` and `truth` have a row for each of the wells' rows. `rock` is a position
    in `classes`, or -1 for a row with no curve. `seen` names the wells that were used in training.
    """

    wells: Wells
    classes: Sequence[str]
    probabilities: np.ndarray
    rock: Indices
    truth: pd.Series
    seen: Sequence[str] = ()

    @classmethod
    def of(
        cls,
        wells: Wells,
        classes: Sequence[str],
        truth: pd.Series,
        predicted: Iterable[LogPrediction],
    ) -> Interpretation:
        probabilities = np.full((len(wells.rows), len(classes)), np.nan, np.float32)
        rock = np.full(len(wells.rows), -1)
        for log, node_probabilities, node_rock in predicted:
            probabilities[log.rows] = node_probabilities[log.node]
            rock[log.rows] = node_rock[log.node]
        return cls(wells, classes, probabilities, rock, truth)

    @cached_property
    def labelled(self) -> pd.DataFrame:
        """hole, from, to, prediction and confidence: the probability of that prediction."""
        confidence = self.probabilities[np.arange(len(self.rock)), self.rock]
        return self.wells.intervals().assign(
            prediction=pd.array([*self.classes, None], "str").take(self.rock),
            confidence=confidence.astype(float).round(5),
        )

    def predictions(self, layout: Layout) -> pd.DataFrame:
        """A row for each row of the input, in its order."""
        rows, listed = self.wells.rows, self.wells.listed
        probabilities = pd.DataFrame(
            self.probabilities.astype(float).round(5), columns=self.classes
        )
        table = self.labelled[["prediction", "confidence"]].join(probabilities.add_prefix("p_"))
        out_of_range = [
            (rows[curve.name] < curve.lowest) | (rows[curve.name] > curve.highest)
            for curve in layout.curves
        ]
        table = table.assign(out_of_range=np.any(out_of_range, axis=0))
        table = table.reindex(listed["row"]).reset_index(drop=True)
        return listed[READING].join(table.assign(out_of_range=table["out_of_range"].eq(True)))

    def beds(self) -> pd.DataFrame:
        """hole, from, to, prediction and mean confidence of each run of one class."""
        predicted = self.labelled.dropna(subset="prediction")
        beds = join_touching(predicted, "prediction")
        confidence = Overlay.of(beds, predicted).mean(predicted["confidence"].to_numpy())[0]
        return beds.assign(confidence=confidence.round(3))

    def held_out(self, baseline: Interpretation | None = None) -> pd.DataFrame:
        """Runs of labelled rows with one truth and one prediction. `weight` counts their rows."""
        table = self.labelled.drop(columns="confidence").assign(truth=self.truth)
        table["baseline"] = (baseline or self).labelled["prediction"]
        table = table.dropna(subset=["truth", "prediction"])
        above = table.shift()
        starts_run = (table["from"] != above["to"]).to_numpy(copy=True)
        for name in ("hole", "truth", "prediction", "baseline"):
            starts_run |= (table[name] != above[name]).to_numpy()
        runs = table[starts_run].reset_index(drop=True)
        runs["to"] = table["to"].to_numpy()[np.roll(starts_run, -1)]
        runs["weight"] = np.diff(np.flatnonzero(starts_run), append=len(table)).astype(float)
        return runs[[*INTERVAL, "truth", "prediction", "baseline", "weight"]]


def log_scores(
    held_out: pd.DataFrame, costs: pd.DataFrame | None, column: str = "prediction"
) -> dict[str, float]:
    """The papers' scores. Precision and recall are weighted by each class's rows."""
    scores = classification_scores(held_out, column)
    classes = class_scores(held_out, column).fillna(0)
    scores = {
        "accuracy": scores["accuracy"],
        "precision": float(np.average(classes["precision"], weights=classes["weight"])),
        "recall": float(np.average(classes["recall"], weights=classes["weight"])),
        "weighted_f1": scores["weighted_f1"],
        "macro_f1": scores["macro_f1"],
        "micro_f1": scores["accuracy"],
    }
    if costs is not None:
        pairs = pd.MultiIndex.from_frame(held_out[["truth", column]])
        paid = costs.stack().reindex(pairs).fillna(costs.max(axis=None))
        scores["penalty"] = float(np.average(paid, weights=held_out["weight"]))
    return scores
