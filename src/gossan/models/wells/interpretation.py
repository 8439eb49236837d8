"""What a log classifier made of some wells."""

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

Said = tuple[Log, Floats, Indices]
"""A log, with the probabilities and the class at each of its nodes."""


@dataclass(frozen=True)
class Interpretation:
    """`probabilities`, `rock` and `truth` have a row for each of the wells'. `wells` have the
    model's curves. A row with no curve has no prediction,
    which is a `rock` of -1. `seen` names any wells
    that the model was trained on."""

    wells: Wells
    classes: Sequence[str]
    probabilities: np.ndarray
    rock: Indices
    truth: pd.Series
    seen: Sequence[str] = ()

    @classmethod
    def of(
        cls, wells: Wells, classes: Sequence[str], truth: pd.Series, said: Iterable[Said]
    ) -> "Interpretation":
        probabilities = np.full((len(wells.rows), len(classes)), np.nan, np.float32)
        rock = np.full(len(wells.rows), -1)
        for log, its_chances, its_rock in said:
            probabilities[log.rows], rock[log.rows] = its_chances[log.node], its_rock[log.node]
        return cls(wells, classes, probabilities, rock, truth)

    @cached_property
    def labelled(self) -> pd.DataFrame:
        """hole, from, to, prediction and confidence: the probability of that prediction."""
        return self.wells.intervals().assign(
            prediction=pd.array([*self.classes, None], "str").take(self.rock),
            confidence=self.probabilities[np.arange(len(self.rock)), self.rock]
            .astype(float)
            .round(5),
        )

    def predictions(self, layout: Layout) -> pd.DataFrame:
        """A row for each row of the input, in its order."""
        rows, listed = self.wells.rows, self.wells.listed
        probabilities = pd.DataFrame(
            self.probabilities.astype(float).round(5), columns=self.classes
        )
        table = self.labelled[["prediction", "confidence"]].join(probabilities.add_prefix("p_"))
        beyond = [(rows[c.name] < c.lowest) | (rows[c.name] > c.highest) for c in layout.curves]
        table = table.assign(out_of_range=np.any(beyond, axis=0))
        table = table.reindex(listed["row"]).reset_index(drop=True)
        return listed[READING].join(table.assign(out_of_range=table["out_of_range"].eq(True)))

    def beds(self) -> pd.DataFrame:
        """hole, from, to, prediction and mean confidence of each run of one class."""
        said = self.labelled.dropna(subset="prediction")
        beds = join_touching(said, "prediction")
        sure = Overlay.of(beds, said).mean(said["confidence"].to_numpy())[0]
        return beds.assign(confidence=sure.round(3))

    def held_out(self, baseline: "Interpretation | None" = None) -> pd.DataFrame:
        """Runs of labelled rows that are alike in truth and prediction. `weight` counts the
        rows."""
        table = self.labelled.drop(columns="confidence").assign(truth=self.truth)
        table["baseline"] = (baseline or self).labelled["prediction"]
        table = table.dropna(subset=["truth", "prediction"])
        above = table.shift()
        begins = (table["from"] != above["to"]).to_numpy(copy=True)
        for name in ("hole", "truth", "prediction", "baseline"):
            begins |= (table[name] != above[name]).to_numpy()
        runs = table[begins].reset_index(drop=True)
        runs["to"] = table["to"].to_numpy()[np.roll(begins, -1)]
        runs["weight"] = np.diff(np.flatnonzero(begins), append=len(table)).astype(float)
        return runs[[*INTERVAL, "truth", "prediction", "baseline", "weight"]]


def log_scores(
    held_out: pd.DataFrame, costs: pd.DataFrame | None, column: str = "prediction"
) -> dict[str, float]:
    """The papers' scores. Precision and recall are weighted by each class's rows."""
    scores = classification_scores(held_out, column)
    classes = class_scores(held_out, column).fillna(0)
    scores = {
        "accuracy": scores["accuracy"],
        **{
            n: float(np.average(classes[n], weights=classes["weight"]))
            for n in ("precision", "recall")
        },
        "weighted_f1": scores["weighted_f1"],
        "macro_f1": scores["macro_f1"],
        "micro_f1": scores["accuracy"],
    }
    if costs is not None:
        pairs = pd.MultiIndex.from_frame(held_out[["truth", column]])
        paid = costs.stack().reindex(pairs).fillna(costs.max(axis=None))
        scores["penalty"] = float(np.average(paid, weights=held_out["weight"]))
    return scores
