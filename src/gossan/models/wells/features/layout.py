"""What a model expects of a well, and wells brought into that form."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from gossan import parallel
from gossan.arrays import XYZ, Floats, Indices
from gossan.columns.curves import FAMILIES, family_of
from gossan.columns.labels import hole_codes, spelling_key
from gossan.columns.roles import METRES_PER_UNIT
from gossan.errors import InputError
from gossan.models.wells.features.log import P10_TO_P90, Log
from gossan.spatial.wells.database import Wells
from gossan.spatial.wells.resampling import Nodes, nearest, usual_step

MOST_NODES = 20_000_000

SKEWED = 4
"""A curve's logarithm is taken when its top hundredth is this many times its middle, or more."""


@dataclass(frozen=True)
class Curve:
    """`floor`, where there is one, is the least value before a logarithm is taken. `centre` and
    `spread` then standardise. `usual` spans the training wells' medians."""

    name: str
    unit: str | None
    lowest: float
    highest: float
    usual: Sequence[float]
    floor: float | None
    centre: float
    spread: float

    @classmethod
    def of(cls, name: str, wells: Wells) -> Curve:
        values = wells.rows[name].dropna().to_numpy()
        medians = wells.rows[name].groupby(wells.rows["hole"]).median()
        low, middle, high = np.quantile(values, [0.01, 0.5, 0.99])
        family = FAMILIES.get(family_of(name) or "")
        logarithmic = low > 0 and (bool(family and family.logarithmic) or high > SKEWED * middle)
        floor = float(low / 4) if logarithmic else None
        scaled = np.log(values.clip(floor)) if floor else values
        lower, centre, upper = np.quantile(scaled, [0.1, 0.5, 0.9])
        return cls(
            name=name,
            unit=wells.units.get(name),
            lowest=float(values.min()),
            highest=float(values.max()),
            usual=[float(medians.min()), float(medians.max())],
            floor=floor,
            centre=float(centre),
            spread=float((upper - lower) / P10_TO_P90 or scaled.std() or 1),
        )

    def standardised(self, values: Floats) -> Floats:
        scaled = np.log(values.clip(self.floor)) if self.floor else values
        return np.asarray(((scaled - self.centre) / self.spread).clip(-1e3, 1e3))


@dataclass(frozen=True)
class Layout:
    """`strata` has each stratigraphic column's units, from the top down, by `spelling_key`. `step`
    is in metres. So are the `depths` that were logged. `elevations` says whether the wells' heights
    were known."""

    curves: list[Curve]
    strata: dict[str, list[str]]
    step: float
    elevations: bool
    crs: str | None
    depths: Sequence[float]

    @classmethod
    def of(cls, wells: Wells, columns: Sequence[str]) -> Layout:
        rows, depth = wells.rows, wells.rows["depth"].to_numpy() * wells.metres
        steps = [usual_step(depth[span]) for _, span in wells.each() if span.stop - span.start > 1]
        if not steps:
            raise InputError("No well has more than one row, so these are not logs.")
        strata = {}
        for name in (name for name in columns if name not in wells.curves):
            downwards = rows["depth"].groupby(rows[name]).median().sort_values(kind="stable").index
            strata[name] = list(dict.fromkeys(map(spelling_key, downwards)))
        return cls(
            [Curve.of(name, wells) for name in columns if name in wells.curves],
            strata,
            float(f"{np.quantile(steps, 0.5, method='lower'):.6g}"),
            bool(rows["z"].count() > rows["x"].count() / 2),
            wells.crs,
            [float(depth.min()), float(depth.max())],
        )

    @classmethod
    def from_facts(cls, facts: Mapping[str, Any]) -> Layout:
        return cls(**{**facts, "curves": [Curve(**curve) for curve in facts["curves"]]})

    @property
    def names(self) -> list[str]:
        return [*(curve.name for curve in self.curves), *self.strata]

    @property
    def units(self) -> int:
        return sum(map(len, self.strata.values()))

    def logs(self, wells: Wells, rock: Indices) -> list[Log]:
        """`wells` have every one of `names`, in its unit. `rock` is each row's class, or -1.

        A well with none of the curves has no log.
        """
        rows, depth = wells.rows, wells.rows["depth"].to_numpy() * wells.metres
        values = np.array(
            [curve.standardised(rows[curve.name].to_numpy(float)) for curve in self.curves]
        )
        measured, strata = ~np.isnan(values).all(axis=0), self._strata(rows)
        xyz = rows[XYZ].to_numpy() * METRES_PER_UNIT[wells.length_unit or wells.depth_unit or "m"]
        if not self.elevations:
            xyz[:, 2] = -depth
        in_other_crs = bool(self.crs and wells.crs and self.crs != wells.crs)
        xyz[np.isnan(xyz[:, 2]) | in_other_crs] = np.nan
        spans = rows["depth"][measured].groupby(rows["hole"]).agg(np.ptp) * wells.metres
        if spans.sum() / self.step > MOST_NODES:
            raise InputError(
                f"At a step of {self.step:g} m the wells would have more than {MOST_NODES:,} rows. "
                f"The longest, {spans.idxmax()}, spans {spans.max():,.0f} m: is a depth wrong?"
            )

        def resample(well: tuple[str, slice]) -> Log:
            name, span = well
            used = span.start + np.flatnonzero(measured[span])
            nodes = Nodes.of(depth[used], self.step)
            nearest_row = used[nearest(depth[used], nodes.depth)]
            curves = [nodes.curve(depth[used], curve[used]) for curve in values]
            return Log(
                name=name,
                group=name,
                nodes=nodes,
                curves=np.ascontiguousarray(np.array(curves, np.float32).T),
                xyz=np.column_stack([nodes.curve(depth[used], axis) for axis in xyz[used].T]),
                strata=strata[nearest_row],
                rock=rock[nearest_row],
                rows=used,
                node=nearest(nodes.depth, depth[used]),
            )

        with_curves = [(name, span) for name, span in wells.each() if measured[span].any()]
        return parallel.map_threads("Resampling", resample, with_curves)

    def _strata(self, rows: pd.DataFrame) -> Indices:
        """Units are numbered on from one column to the next."""
        numbers, first = np.full((len(rows), len(self.strata)), -1, np.int16), 0
        for column, (name, units) in enumerate(self.strata.items()):
            codes, spellings = hole_codes(rows[name].astype("str"))
            unit_numbers = pd.Index(units).get_indexer(
                [spelling_key(spelling) for spelling in spellings]
            )
            numbers[:, column] = np.append(
                np.where(unit_numbers < 0, -1, unit_numbers + first), -1
            )[codes]
            first += len(units)
        return numbers  # type: ignore[return-value]
