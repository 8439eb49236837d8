"""A mosaic laid beside the holes that it came from: what every file and figure of it draws on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from gossan.arrays import Floats
from gossan.columns.cells import Numbers
from gossan.columns.labels import spelling_key
from gossan.models.kind import Evidence
from gossan.models.labels import as_classes, spelt_as
from gossan.models.mosaic import agreement
from gossan.models.mosaic.boundaries import FittedScales
from gossan.models.mosaic.measured import medians_by, with_zeros_censored
from gossan.models.mosaic.model import DataMosaic
from gossan.models.mosaic.signals import Signals
from gossan.models.predictions import prediction_table
from gossan.models.samples import matched_columns
from gossan.spatial.holes.database import INTERVAL, Holes, category_columns, value_columns
from gossan.spatial.holes.intervals import Overlay, join_touching
from gossan.spatial.mosaic.hierarchy import Mosaic
from gossan.spatial.mosaic.sampled_runs import SampledRuns

LEAST_MAIN_SHARE = 0.9
"""The share of the length that must be in the main class of its domain, at the default scale."""


@dataclass(frozen=True)
class PseudoLogs:
    """`samples` are the assayed ones, in the order of the sampled runs and of `signals`.

    When the model is applied to new holes, `fitted` is the evidence from its training holes.
    `taught` is true if a rock classifier named the domains, so that matching the log here would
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
        if self.model.guided:
            return "Rock"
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
    def measured(self) -> dict[str, Numbers]:
        """The samples' variables as the laboratory gave them."""
        columns = matched_columns(self.samples, self.model.ranges_)
        return with_zeros_censored(columns, self.model.recipe_)

    @cached_property
    def class_medians(self) -> dict[str, Numbers]:
        """For each variable, each class's median in these holes."""
        medians, states = medians_by(self.sample_classes, self.measured)
        classes = list(self.mosaic.classes)
        medians, states = medians.reindex(classes), states.reindex(classes, fill_value=0)
        return {h: Numbers(medians[h].to_numpy(), states[h].to_numpy()) for h in self.measured}

    @cached_property
    def logged_column(self) -> str | None:
        """The logged rock, or the target that guided the model."""
        if self.model.target_ is None:
            return self.holes.rock
        columns = [name for table in self.holes.tables.values() for name in category_columns(table)]
        target = self.model.target_.casefold()
        return next((name for name in columns if name.casefold() == target), None)

    @cached_property
    def logged(self) -> pd.DataFrame | None:
        """For a guided model, under the names of its classes."""
        model, logged = self.model, replace(self.holes, rock=self.logged_column).logged_rock()
        if logged is None or not model.guided:
            return logged
        rock = spelt_as(as_classes(logged["rock"], model.merge or {}), model.class_names_)
        logged = join_touching(logged.assign(rock=rock), "rock").dropna().reset_index(drop=True)
        return logged if len(logged) else None

    @cached_property
    def scored_log(self) -> pd.DataFrame | None:
        """The log of the holes that can be scored: not those that a guided model learnt from."""
        if self.logged is None or not self.model.guided or self.fitted is None:
            return self.logged
        seen = set(map(spelling_key, self.fitted.labelled["hole"].unique()))
        unseen = [hole for hole in self.logged["hole"].unique() if spelling_key(hole) not in seen]
        # A copy without its data lists no holes, and so cannot tell which it has seen.
        return self.logged[self.logged["hole"].isin(unseen)] if seen and unseen else None

    @cached_property
    def classes_by_sample(self) -> pd.DataFrame:
        """hole, from, to, rock: each sample's nearest class, taking no notice of its neighbours."""
        nearest = self.model.clusters_.nearest(self.signals.features, self.signals.assayed)
        names = pd.array(self.model.current_names_, "str").take(nearest, allow_fill=True)
        return join_touching(self.samples[INTERVAL].assign(rock=names), "rock")

    @cached_property
    def boundaries_by_signal(self) -> Floats:
        """A column for each signal: the strength of its own boundary at each sample's top."""
        finder = self.model.boundary_finder(self.holes.depth_unit)
        return finder.by_signal(self.sampled_runs, self.signals.curves)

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
        if self.scored_log is None or self.taught:
            return {}
        by_scale = {0.0: self.mosaic.pseudologs(0)} | self.by_scale
        compare: Callable[[pd.DataFrame, pd.DataFrame, pd.DataFrame | None], pd.DataFrame]
        if self.model.guided:
            compare = agreement.held_out_predictions
            reference = None if self.fitted else getattr(self.model, "folds_", None)
        else:
            compare = agreement.held_out_rocks
            reference = self.fitted.held_out if self.fitted else None
        tables = {
            scale: compare(logs, self.scored_log, reference) for scale, logs in by_scale.items()
        }
        return {scale: table for scale, table in tables.items() if len(table)}

    @cached_property
    def mostly_logged_as(self) -> pd.DataFrame | None:
        """See `agreement.mostly_logged_as`. New holes with no log have that of the fitted ones."""
        held_out = self.held_out.get(0, self.fitted.held_out if self.fitted else None)
        return None if held_out is None else agreement.mostly_logged_as(held_out)

    @cached_property
    def class_scores(self) -> dict[float, dict[str, float]]:
        score = agreement.guided_scores if self.model.guided else agreement.class_agreement
        return {scale: score(table) for scale, table in self.held_out.items()}

    @cached_property
    def contact_scores(self) -> dict[str, float]:
        """A guided model's stand beside those of the boundaries from chemistry alone."""
        if self.scored_log is None:
            return {}
        contacts = agreement.logged_contacts(self.sampled_runs, self.scored_log)
        scores = agreement.contact_hits(self.mosaic.boundaries, contacts)
        if scores and self.model.guided:
            unguided = agreement.contact_hits(self._unguided_boundaries(), contacts)
            scores["unguided_hit_rate"] = unguided["contact_hit_rate"]
        return scores

    def _unguided_boundaries(self) -> pd.DataFrame:
        runs, finder = self.sampled_runs, self.model.boundary_finder(self.holes.depth_unit)
        found = finder.find(runs, self.signals.curves, self.model.weights_, FittedScales())
        hole = runs.names[runs.hole[runs.starts[found.run]]]
        return pd.DataFrame({"hole": hole, "depth": found.depth, "strength": found.strength})
