"""A mosaic laid beside the holes that it came from: what every file and figure of it draws on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from gossan.models import agreement
from gossan.models.mosaic import DataMosaic
from gossan.models.samples import matched_columns
from gossan.models.signals import Signals
from gossan.models.storage import Evidence
from gossan.spatial.domains import Mosaic
from gossan.spatial.holes import INTERVAL, Holes, value_columns
from gossan.spatial.intervals import Overlay
from gossan.spatial.stretches import Stretches

FAITHFUL = 0.9


@dataclass(frozen=True)
class Logs:
    """`samples` are the assayed ones, in the order of `stretches` and `signals`.

    `fitted` is the evidence from the model's own holes, where these are others.
    """

    model: DataMosaic
    mosaic: Mosaic
    holes: Holes
    samples: pd.DataFrame
    stretches: Stretches
    signals: Signals
    by_scale: dict[float, pd.DataFrame]
    fitted: Evidence | None = None

    @classmethod
    def of(
        cls,
        model: DataMosaic,
        mosaic: Mosaic,
        holes: Holes,
        samples: pd.DataFrame,
        scales: Sequence[float],
    ) -> "Logs":
        ordered, signals = model.signals(samples)
        by_scale = {float(scale): mosaic.pseudologs(scale) for scale in sorted(scales)}
        assayed = samples.iloc[ordered.order].reset_index(drop=True)
        return cls(model, mosaic, holes, assayed, ordered.stretches, signals, by_scale)

    @classmethod
    def applying(
        cls,
        model: DataMosaic,
        holes: Holes,
        scales: Sequence[float] = (0,),
        fitted: Evidence | None = None,
    ) -> "Logs":
        """The logs that a fitted model gives to any holes."""
        samples = holes.desurvey()
        return replace(cls.of(model, model.apply(samples), holes, samples, scales), fitted=fitted)

    def predictions(self) -> pd.DataFrame:
        """A row for each row of the assay table, blank where the ground has no class."""
        rows, classes = self.holes.listed, self.mosaic.classes
        sound = rows["to"] > rows["from"]
        placed = rows.assign(hole=rows["hole"].where(sound)).fillna({"from": 0, "to": 0})
        leaf = Overlay.of(placed, self.mosaic.leaves).longest()
        chances = np.vstack([self.mosaic.membership, np.full(len(classes), np.nan)]).round(9)[leaf]

        values = matched_columns(self.samples, self.model.ranges_)
        blank = pd.DataFrame({name: np.isnan(column.values) for name, column in values.items()})
        sample = Overlay.of(placed, self.samples).longest()
        beyond = _named(self.model.ranges_.outside(values)).take(sample, allow_fill=True)
        columns = {
            "prediction": self.mosaic.leaves["rock"].array.take(leaf, allow_fill=True),
            "confidence": chances.max(axis=1),
            **{f"p_{name}": chances[:, index] for index, name in enumerate(classes)},
            "not_assayed": _named(blank).take(sample, allow_fill=True),
            "out_of_range": pd.notna(beyond),
            "out_of_range_in": beyond,
        }
        return pd.concat([rows, pd.DataFrame(columns)], axis=1)

    def evidence(self) -> Evidence:
        scores = self.class_scores.get(0, {})
        held_out = self.held_out[0] if "agreement" in scores else None
        return Evidence(
            self.mosaic.labelled, held_out, scores | self.contact_scores, self.holes.depth_unit
        )

    @property
    def class_title(self) -> str:
        return "Grade domain" if self.model.grade_domains_ else "Rock class"

    @property
    def scale(self) -> float:
        """The scale to show first: the coarsest whose main classes still tell most of the story."""
        faithful = [
            scale
            for scale, logs in self.by_scale.items()
            if np.average(logs["share_1"], weights=logs["to"] - logs["from"]) >= FAITHFUL
        ]
        return max(faithful, default=min(self.by_scale))

    @property
    def unlogged(self) -> pd.Series:
        """By hole, the length that has some value and yet no log."""
        assays = self.holes.desurvey()
        assays = assays.dropna(subset=value_columns(assays), how="all")
        logged = Overlay.of(assays, self.mosaic.leaves).mean(np.ones(len(self.mosaic.leaves)))[1]
        lengths = (assays["to"] - assays["from"] - logged).groupby(assays["hole"], sort=False).sum()
        return lengths[lengths > 1e-3]

    @cached_property
    def logged(self) -> pd.DataFrame | None:
        return self.holes.logged_rock()

    @cached_property
    def sample_classes(self) -> pd.Series:
        leaves = self.mosaic.leaves
        return pd.Series(Overlay.of(self.samples[INTERVAL], leaves).dominant(leaves["rock"]))

    @cached_property
    def class_lengths(self) -> pd.Series:
        leaves = self.mosaic.leaves
        lengths = (leaves["to"] - leaves["from"]).groupby(leaves["rock"]).sum()
        return lengths.reindex(self.mosaic.classes, fill_value=0.0)

    @cached_property
    def held_out(self) -> dict[float, pd.DataFrame]:
        """At scale 0 and each other, the logs against the logged rock, if there is any."""
        if self.logged is None:
            return {}
        by_scale = {0.0: self.mosaic.pseudologs(0)} | self.by_scale
        shared = {
            s: agreement.held_out_rocks(
                logs, self.logged, self.fitted.held_out if self.fitted else None
            )
            for s, logs in by_scale.items()
        }
        return {scale: lengths for scale, lengths in shared.items() if len(lengths)}

    @cached_property
    def class_scores(self) -> dict[float, dict[str, float]]:
        return {s: agreement.class_agreement(shared) for s, shared in self.held_out.items()}

    @cached_property
    def contact_scores(self) -> dict[str, float]:
        if self.logged is None:
            return {}
        contacts = agreement.logged_contacts(self.stretches, self.logged)
        return agreement.contact_hits(self.mosaic.boundaries, contacts)


def _named(flags: pd.DataFrame) -> pd.api.extensions.ExtensionArray:
    """For each row, the names of its true columns; blank where there are none."""
    names = pd.Series("", flags.index, dtype="str")
    for name in flags.columns[flags.any()]:
        names[flags[name]] += f"; {name}"
    return names.str[2:].replace("", None).array
