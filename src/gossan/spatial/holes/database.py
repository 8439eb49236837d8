"""A checked drill-hole database, and what can be worked out from it directly."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from gossan.arrays import XYZ
from gossan.columns.assays import CENSORED, is_concentration, matching_headers
from gossan.columns.labels import LEFT_OUT, hole_codes, names_no_rock
from gossan.columns.roles import names_sample
from gossan.errors import InputError, SettingsError
from gossan.findings import Findings
from gossan.spatial.holes.compositing import Mode, composite_intervals
from gossan.spatial.holes.intervals import (
    Overlay,
    cut_at_every_edge,
    in_order_down_holes,
    join_touching,
)
from gossan.spatial.holes.traces import DesurveyMethod, Traces

INTERVAL = ["hole", "from", "to"]


def value_columns(table: pd.DataFrame) -> list[str]:
    """The columns of measurements."""
    numeric = table.select_dtypes("number").columns
    return [name for name in numeric if name not in (*INTERVAL, *XYZ)]


def category_columns(table: pd.DataFrame) -> list[str]:
    """The columns of labels that describe the ground."""
    text = table.select_dtypes(exclude="number").columns
    return [n for n in text if n != "hole" and not n.endswith(CENSORED) and not names_sample(n)]


def _censored_throughout(overlay: Overlay, flags: pd.Series) -> pd.Series:
    """What the laboratory said, for each target whose sources were all censored."""
    return pd.Series(overlay.dominant(flags)).where(
        overlay.mean(flags.isna().to_numpy(float))[0] == 0
    )


def _averaged_onto(intervals: pd.DataFrame, table: pd.DataFrame) -> pd.DataFrame:
    overlay = Overlay.of(intervals, table)
    columns: dict[str, object] = {n: overlay.dominant(table[n]) for n in category_columns(table)}
    for name in table.columns[table.columns.str.endswith(CENSORED)]:
        columns[name] = _censored_throughout(overlay, table[name])
    columns |= {name: overlay.mean(table[name].to_numpy())[0] for name in value_columns(table)}
    return pd.DataFrame(columns, intervals.index)


def lower_bounds(overlay: Overlay, table: pd.DataFrame, name: str, means: np.ndarray) -> pd.Series:
    """`>7150` for each mean that takes in a result above range, as a laboratory would write it."""
    flags = table.get(name + CENSORED, pd.Series("", table.index, dtype="str"))
    is_bound = overlay.mean(flags.str.startswith(">").to_numpy(float))[0] > 0
    bounds = pd.Series(np.nan, range(len(means)), dtype="str")
    bounds[is_bound] = [f">{mean:.6g}" for mean in np.asarray(means)[is_bound]]
    return bounds


@dataclass(frozen=True, repr=False)
class Holes:
    """Drill holes, as `read_holes` returns them.

    Attributes
    ----------
    collars
        hole, x, y, z, end. Empty when the samples carry their own positions, or none is known.
    surveys
        hole, depth, azimuth, dip, with negative dips down. Every collared hole has a station.
    points
        hole, depth, x, y, z: the positions that samples carried, where there are no collars.
    tables
        Interval tables by name: hole, from, to and their own columns, sorted and free of overlaps.
        The first is the assay table. No other column name is used in two tables.
    listed
        hole, from, to of every row of the assay table as it came, faulty ones too, in its order.
    no_result
        hole, from, to, variable: core that was sampled and has no result, for that header or, where
        it is empty, for any.
    left_out
        hole, from, to: core that a condition removed from the holes that it kept. Nothing is known
        of it, and it is never barren.
    collar_columns
        The collar table under its own headers, such as deposit or year, indexed by hole.
    calculated
        The formula of each calculated column.
    support
        The tables whose intervals make the samples. By default, all that have assays.
    rock
        The column of logged rock, if there is one.
    depth_scale
        Coordinate units in one depth unit: 0.3048 for depths in feet on a grid in metres.
    assumptions
        How the files were understood, and how many of their rows were used.

    Examples
    --------
    >>> import gossan
    >>> import pandas as pd
    >>> assay = pd.DataFrame({"hole": "A", "from": [0, 1], "to": [1, 4], "Cu": [4.0, 2.0]})
    >>> gossan.read_holes(assay).composite(4)[["from", "to", "Cu"]]
       from   to   Cu
    0   0.0  4.0  2.5
    """

    collars: pd.DataFrame
    surveys: pd.DataFrame
    points: pd.DataFrame
    tables: Mapping[str, pd.DataFrame]
    findings: Findings = field(default_factory=Findings)
    listed: pd.DataFrame = field(default_factory=pd.DataFrame)
    no_result: pd.DataFrame = field(
        default_factory=lambda: pd.DataFrame(columns=[*INTERVAL, "variable"])
    )
    left_out: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=INTERVAL))
    collar_columns: pd.DataFrame = field(default_factory=pd.DataFrame)
    calculated: Mapping[str, str] = field(default_factory=dict)
    support: tuple[str, ...] | None = None
    rock: str | None = None
    crs: str | None = None
    depth_unit: str | None = None
    length_unit: str | None = None
    depth_scale: float = 1.0
    assumptions: Mapping[str, Any] = field(default_factory=dict)

    @property
    def assays(self) -> pd.DataFrame:
        if not self.tables:
            raise InputError(
                "There is no interval table: none has columns for hole, from and to. "
                "Name them with --column, as in --column from=HEADER."
            )
        return next(iter(self.tables.values()))

    @property
    def ends(self) -> pd.Series:
        """Each hole's length: its stated end or its deepest interval, whichever is greater.

        A survey station counts only for a hole that has neither.
        """
        depths = [table.groupby("hole")["to"].max() for table in self.tables.values()]
        ends = pd.concat([self.collars.set_index("hole")["end"], *depths]).groupby(level=0).max()
        ends = ends.fillna(self.surveys.groupby("hole")["depth"].max())
        return ends.reindex(hole_codes(ends.index)[1])

    @property
    def names(self) -> list[str]:
        """The holes of the assay table."""
        return list(self.assays["hole"].unique())

    def without(self, names: Collection[str]) -> Holes:
        tables = {
            name: table[~table["hole"].isin(names)].reset_index(drop=True)
            for name, table in self.tables.items()
        }
        return replace(self, tables=tables)

    def traces(self, method: DesurveyMethod = "minimum-curvature") -> Traces:
        if len(self.points):
            return Traces.from_points(self.points, self.depth_scale)
        return Traces.from_surveys(self.collars, self.surveys, method, self.depth_scale)

    def table_with(self, column: str) -> pd.DataFrame:
        return next(table for table in self.tables.values() if column in table)

    def numbers_logged_with(self, column: str | None) -> list[str]:
        """The columns of numbers in the table that has `column`, unless that is the assay table."""
        other_tables = list(self.tables.values())[1:]
        return [name for table in other_tables if column in table for name in value_columns(table)]

    def on_support_of(self, variables: Collection[str]) -> Holes:
        """The same holes, whose samples are the intervals that these columns were measured on."""
        headers = [h for name in variables for h in matching_headers(name, self.variables)]
        homes = [name for name, table in self.tables.items() if table.columns.isin(headers).any()]
        return replace(self, support=tuple(homes) or self.support)

    def supporting_tables(self) -> dict[str, pd.DataFrame]:
        """The tables whose intervals make the samples."""
        first = next(iter(self.tables), None)
        names = self.support or [
            name
            for name, table in self.tables.items()
            if name == first or any(map(is_concentration, value_columns(table)))
        ]
        return {name: self.tables[name] for name in names} or {"": self.assays}

    def desurvey(self, method: DesurveyMethod = "minimum-curvature") -> pd.DataFrame:
        """The samples, with x, y and z at each one's middle.

        They are the intervals of the assay table, cut wherever another table of assays has an edge,
        so that no assay is averaged. Other tables add their dominant labels and length-weighted
        values.
        """
        supporting = self.supporting_tables()
        intervals = cut_at_every_edge([table[INTERVAL] for table in supporting.values()])
        parts = []
        for name, table in self.tables.items():
            content = table.drop(columns=INTERVAL)
            if name not in supporting:
                parts.append(_averaged_onto(intervals, table))
            elif len(supporting) == 1:
                parts.append(content)
            else:
                rows = Overlay.of(intervals, table).longest()
                parts.append(content.reindex(rows).set_axis(intervals.index))
        columns = pd.concat(parts, axis=1)
        is_flag = columns.columns.str.endswith(CENSORED)
        located = self.located(intervals, method)
        samples = pd.concat([located, columns.loc[:, ~is_flag], columns.loc[:, is_flag]], axis=1)
        return self._with_units(samples)

    def _with_units(self, frame: pd.DataFrame) -> pd.DataFrame:
        stated = "depth_unit", "length_unit", "depth_scale", "crs"
        frame.attrs |= {name: getattr(self, name) for name in stated}
        return frame

    def in_coordinate_unit(self, intervals: pd.DataFrame) -> pd.DataFrame:
        """With from and to in the unit of x, y and z, for work that sets one against the other."""
        return intervals.assign(
            **{end: intervals[end] * self.depth_scale for end in ("from", "to")}
        )

    @property
    def variables(self) -> list[str]:
        """The columns of measurements in all the tables."""
        return [name for table in self.tables.values() for name in value_columns(table)]

    def composite(
        self,
        length: float,
        mode: Mode = "fixed",
        within: str | None = None,
        method: DesurveyMethod = "minimum-curvature",
    ) -> pd.DataFrame:
        """Length-weighted composites, with the sampled length behind each value.

        Parameters
        ----------
        length
            In the unit of the depths.
        mode
            "fixed" leaves a short last composite in each run; "equal" stretches or shrinks them
            all a little, so that nothing is left over.
        within
            A column of labels, such as rock type, whose contacts no composite crosses.
        """
        contacts = None if within is None else self.labelled(within)
        composites = composite_intervals(self.assays, length, mode, contacts)
        values: dict[str, Any] = {}
        categories: dict[str, Any] = {}
        bounds: dict[str, pd.Series] = {}
        for table in self.tables.values():
            overlay = Overlay.of(composites, table)
            categories |= {name: overlay.dominant(table[name]) for name in category_columns(table)}
            for name in value_columns(table):
                values[name], values[f"{name}_length"] = overlay.mean(table[name].to_numpy())
                if name + CENSORED in table:
                    bounds[name + CENSORED] = lower_bounds(overlay, table, name, values[name])
        bounds = {name: flags for name, flags in bounds.items() if flags.count()}
        columns = pd.DataFrame(values | categories | bounds, index=composites.index)
        sampled = columns[self.variables or list(categories)].notna().any(axis=1)
        located = pd.concat([self.located(composites, method), columns], axis=1)
        return self._with_units(located[sampled].reset_index(drop=True))

    def labelled(self, column: str) -> pd.DataFrame:
        """hole, from, to and one column of labels, named in any letter case.

        Core that was `left_out` has a label that names no rock, so that it is not taken for a gap
        between the lenses of a table.
        """
        homes = {name: table for table in self.tables.values() for name in category_columns(table)}
        for name, table in homes.items():
            if name.casefold() == column.casefold():
                log = table[[*INTERVAL, name]]
                if self.left_out.empty:
                    return log
                unknown = self.left_out.assign(**{name: LEFT_OUT})
                return in_order_down_holes(pd.concat([log, unknown]))
        raise SettingsError(
            f"There is no column of labels called '{column}'. Found: {', '.join(homes) or 'none'}."
        )

    def logged_rock(self) -> pd.DataFrame | None:
        """hole, from, to, rock: the geologist's units, less those logged as lost or unknown."""
        if self.rock is None:
            return None
        units = join_touching(self.labelled(self.rock), self.rock).dropna()
        units.columns = [*INTERVAL, "rock"]
        rocks = [code for code in units["rock"].unique() if not names_no_rock(code)]
        return units[units["rock"].isin(rocks)].reset_index(drop=True) if rocks else None

    def located(
        self, intervals: pd.DataFrame, method: DesurveyMethod = "minimum-curvature"
    ) -> pd.DataFrame:
        """hole, from, to, and x, y, z at each interval's middle."""
        middle = np.asarray((intervals["from"] + intervals["to"]) / 2)
        x, y, z = self.traces(method).locate(intervals["hole"], middle).T
        return intervals[INTERVAL].assign(x=x, y=y, z=z)

    def __repr__(self) -> str:
        tables = "".join(f"; {name}: {len(table):,} rows" for name, table in self.tables.items())
        return f"<Holes: {len(self.ends):,} holes{tables}; {len(self.findings):,} findings>"
