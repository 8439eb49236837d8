"""A mosaic laid beside the holes that it came from: what every file and figure of it draws on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from gossan.models.kind import Evidence
from gossan.models.mosaic import agreement
from gossan.models.mosaic.model import DataMosaic
from gossan.models.mosaic.signals import Signals
from gossan.models.predictions import prediction_table
from gossan.spatial.holes.database import INTERVAL, Holes, value_columns
from gossan.spatial.holes.intervals import Overlay
from gossan.spatial.mosaic.hierarchy import Mosaic
from gossan.spatial.mosaic.sampled_runs import SampledRuns

LEAST_MAIN_SHARE = 0.9
"""The share of the length that must be in the main class of its domain, at the default scale."""


@dataclass(frozen=True)
class PseudoLogs:
    """`samples` are the assayed ones, in the order of the sampled runs and of `signals`.

    When the model is applied to new holes, `fitted` is the evidence from its training holes.
    `taught` is true if the classes were learnt from logged rock, so that matching it here would
    prove nothing.
    """

    model: DataMosaic
    mosaic: Mosaic
    holes: Holes
    samples: pd.DataFrame
    sampled_runs: SampledRuns
    signals: Signals
    by_scale: dict[float, pd.DataFrame]
    fitted: Evidence | None = None
    taught: bool = False

    @classmethod
    def of(
        cls,
        model: DataMosaic,
        mosaic: Mosaic,
        holes: Holes,
        samples: pd.DataFrame,
        scales: Sequence[float],
    ) -> PseudoLogs:
        ordered, signals = model.signals(samples)
        by_scale = {float(scale): mosaic.pseudologs(scale) for scale in sorted(scales)}
        assayed = samples.iloc[ordered.order].reset_index(drop=True)
        return cls(model, mosaic, holes, assayed, ordered.sampled_runs, signals, by_scale)

    @classmethod
    def applying(
        cls,
        model: DataMosaic,
        holes: Holes,
        scales: Sequence[float] = (0,),
        fitted: Evidence | None = None,
    ) -> PseudoLogs:
        """The logs that a fitted model gives to any holes."""
        samples = holes.on_support_of(model.variables_).desurvey()
        return replace(cls.of(model, model.apply(samples), holes, samples, scales), fitted=fitted)

    def predictions(self) -> pd.DataFrame:
        """A row for each row of the assay table, blank where the ground has no class."""
        mosaic = self.mosaic
        arguments = (
            mosaic.labelled,
            mosaic.membership,
            mosaic.classes,
            self.samples,
            self.model.ranges_,
        )
        return prediction_table(self.holes.listed, *arguments)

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
        """The scale to show first: the coarsest whose domains are still mostly of one class."""
        pure_enough = [
            scale
            for scale, logs in self.by_scale.items()
            if np.average(logs["share_1"], weights=logs["to"] - logs["from"]) >= LEAST_MAIN_SHARE
        ]
        return max(pure_enough, default=min(self.by_scale))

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
        finest_units = self.mosaic.leaves
        return pd.Series(
            Overlay.of(self.samples[INTERVAL], finest_units).dominant(finest_units["rock"])
        )

    @cached_property
    def class_lengths(self) -> pd.Series:
        finest_units = self.mosaic.leaves
        lengths = (finest_units["to"] - finest_units["from"]).groupby(finest_units["rock"]).sum()
        return lengths.reindex(self.mosaic.classes, fill_value=0.0)

    @cached_property
    def held_out(self) -> dict[float, pd.DataFrame]:
        """At scale 0 and each other, the logs against the logged rock, if there is any."""
        if self.logged is None or self.taught:
            return {}
        by_scale = {0.0: self.mosaic.pseudologs(0)} | self.by_scale
        tables = {
            s: agreement.held_out_rocks(
                logs, self.logged, self.fitted.held_out if self.fitted else None
            )
            for s, logs in by_scale.items()
        }
        return {scale: table for scale, table in tables.items() if len(table)}

    @cached_property
    def class_scores(self) -> dict[float, dict[str, float]]:
        return {scale: agreement.class_agreement(table) for scale, table in self.held_out.items()}

    @cached_property
    def contact_scores(self) -> dict[str, float]:
        if self.logged is None:
            return {}
        contacts = agreement.logged_contacts(self.sampled_runs, self.logged)
        return agreement.contact_hits(self.mosaic.boundaries, contacts)
