"""A geological model along holes: what it predicts there, and how well it foresaw any log."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from gossan.arrays import XYZ
from gossan.columns.assays import matching_headers
from gossan.columns.labels import spelling_key
from gossan.errors import InputError
from gossan.models.geology.drilling import Drilling
from gossan.models.geology.fitted import collars_of, support_at
from gossan.models.geology.model import GeologicalModel
from gossan.models.geology.scoring import pieces_of, scores_of
from gossan.models.geology.shells import shell_log
from gossan.models.geology.units import unit_log
from gossan.models.kind import Evidence
from gossan.models.labels import spelt_as
from gossan.models.validation import commonest_elsewhere, folds_by_group
from gossan.spatial.holes.database import INTERVAL, Holes, category_columns
from gossan.spatial.holes.intervals import cut_up, from_collars, join_touching

FINEST_STEP, MOST_STEPS = 0.25, 400_000
"""The step down holes, in their depth unit, at which contacts are sought; and a limit on steps."""

SAME_HOLE = 0.1
"""In hole spacings. Further than this from the fitted core, a hole of the same name is another."""


@dataclass(frozen=True)
class ModelledHoles:
    model: GeologicalModel
    holes: Holes

    def __post_init__(self) -> None:
        for what, fitted, given in (
            ("coordinates", self.model.crs_, self.holes.crs),
            ("lengths", self.model.length_unit_, self.holes.length_unit),
        ):
            if fitted and given and fitted != given:
                raise InputError(f"The model's {what} are in {fitted}, and these are in {given}.")

    @cached_property
    def _drilling(self) -> Drilling:
        return Drilling.of(self.holes, None)

    def along(self, intervals: pd.DataFrame) -> pd.DataFrame:
        """`intervals`, with the x, y and z of each one's middle, and the prediction there."""
        table = intervals.reset_index(drop=True)
        has_length = table["to"] > table["from"]
        points = self._drilling.middles(table.assign(hole=table["hole"].where(has_length)))
        found = self.model.classify(points, collars_of(self._drilling, table["hole"]))
        return table.assign(**dict(zip(XYZ, points.T, strict=True))).join(found)

    def predictions(self) -> pd.DataFrame:
        """A row for each row of the data; or for planned holes, for each metre or foot."""
        rows = self.holes.listed[INTERVAL] if self.holes.tables else cut_up(self._whole_holes, 1)
        table = self.along(rows).round({"confidence": 4})
        table["within_model"] = self.model.contains(table[XYZ].to_numpy())
        return table.drop(columns=INTERVAL) if self.holes.assumptions.get("bare_points") else table

    def prognosis(self) -> pd.DataFrame:
        """hole, from, to, prediction and confidence, in short steps from each collar to its end."""
        step = max(FINEST_STEP, self._whole_holes["to"].sum() / MOST_STEPS)
        return self.along(cut_up(self._whole_holes, step)).drop(columns=XYZ)

    @cached_property
    def _whole_holes(self) -> pd.DataFrame:
        ends = self._drilling.ends
        if ends.empty:
            raise InputError("No hole has a length. Give each collar its planned depth.")
        return from_collars(ends)

    @cached_property
    def log(self) -> pd.DataFrame | None:
        """hole, from, to, unit, in the model's units, if the holes have what it was fitted to."""
        model, codes = self.model, self._codes()
        if codes is None or codes["code"].isna().all():
            return None
        drilling = self._drilling
        codes = codes[codes["hole"].isin(drilling.ends.index)]
        unlisted = "unknown" if model.shells else model.unlisted_
        log = unit_log(
            codes, drilling.examined_ends, model.merge or {}, unlisted, most_units=len(codes) + 1
        )
        renamed = dict.fromkeys(model.lumped_, model.other_) | {log.outside: model.outside_}
        units = spelt_as(log.intervals["unit"], [*model.class_names_, *model.lumped_])
        return log.intervals.assign(unit=units.map(lambda name: renamed.get(name, name)))

    def _codes(self) -> pd.DataFrame | None:
        model, holes = self.model, self.holes
        if model.target_ is None:
            return None
        if model.shells:
            if not matching_headers(model.target_, holes.variables):
                return None
            return shell_log(holes, model.target_, model.shells, model.bands_)
        columns = [name for table in holes.tables.values() for name in category_columns(table)]
        same = [name for name in columns if spelling_key(name) == spelling_key(model.target_)]
        return Drilling.of(holes, same[0]).codes if same else None

    def fitted_holes(self, names: list[str]) -> set[str]:
        """Those that have one of the `names` of the fitted holes, and lie where those do."""
        ends = self._whole_holes[self._whole_holes["hole"].isin(names)]
        if ends.empty:
            return set()
        pieces = cut_up(ends, ends["to"].median() / 10)
        distances = support_at(self.model.areas_, self._drilling.middles(pieces)).distance
        nearest = pd.Series(distances).groupby(pieces["hole"]).min()
        return set(nearest.index[nearest < SAME_HOLE])

    def scored(self, without: Collection[str] = ()) -> pd.DataFrame | None:
        """The log in pieces, each with its `truth` and `prediction`; None if there is no log."""
        log = None if self.log is None else self.log[~self.log["hole"].isin(without)]
        return None if log is None or log.empty else self.along(pieces_of(log)).drop(columns=XYZ)

    def evidence(self) -> Evidence:
        labelled, table = join_touching(self.prognosis(), "prediction"), self.scored()
        if table is None:
            return Evidence(labelled, depth_unit=self.holes.depth_unit)
        metrics = scores_of(table)
        table["group"], table["fold"] = table["hole"], folds_by_group(table["hole"])
        table["baseline"] = commonest_elsewhere(table, pd.Series(np.zeros(len(table))))
        return Evidence(labelled, table, metrics, self.holes.depth_unit)
