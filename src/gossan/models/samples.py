"""A user's frame of samples, put in the order and the units that a model needs."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from gossan.arrays import Indices
from gossan.columns.assays import find_variable, from_frame, matching_headers
from gossan.columns.cells import Numbers, labels, numbers
from gossan.columns.chemistry import analyte, conversion
from gossan.columns.labels import hole_codes
from gossan.columns.roles import find_roles, length_unit
from gossan.errors import InputError
from gossan.models.chooser import candidate_columns
from gossan.models.ranges import Ranges
from gossan.spatial.holes.intervals import along_holes
from gossan.spatial.mosaic.sampled_runs import SampledRuns

MAJORS = ("Si", "Al", "Fe", "Mg", "Ca")


@dataclass(frozen=True)
class OrderedSamples:
    """hole, from and to of every row, and the `order` that lists the usable ones down each hole."""

    rows: pd.DataFrame
    order: Indices
    hole: Indices
    names: pd.Index
    depth_unit: str | None

    def assayed_in(self, columns: Mapping[str, Numbers], least: int = 1) -> OrderedSamples:
        """Only the rows that have at least `least` of `columns`."""
        values = np.column_stack([column.values for column in columns.values()])
        blank = np.count_nonzero(~np.isnan(values), axis=1) < least
        if len(columns) > 1 and any(map(_is_major_element, columns)):
            # No rock is free of all its major elements: such zeros stand for "not sampled".
            blank |= ~np.nan_to_num(values).any(axis=1)
        order = self.order[~blank[self.order]]
        if not len(order):
            raise InputError(f"No sample has values for {least} or more of {', '.join(columns)}.")
        return replace(self, order=order)

    def take(self, columns: Mapping[str, Numbers]) -> dict[str, Numbers]:
        return {h: Numbers(c.values[self.order], c.state[self.order]) for h, c in columns.items()}

    @cached_property
    def sampled_runs(self) -> SampledRuns:
        top, bottom = (self.rows[end].to_numpy()[self.order] for end in ("from", "to"))
        return SampledRuns.of(self.names, self.hole[self.order], top, bottom)


def _is_major_element(header: str) -> bool:
    assayed = analyte(header)
    return assayed is not None and assayed.element in MAJORS


def in_hole_order(samples: pd.DataFrame) -> OrderedSamples:
    if not isinstance(samples, pd.DataFrame):
        raise InputError("The samples must be a frame, such as read_holes(...).desurvey() gives.")
    roles = find_roles([name for name in samples if isinstance(name, str)])
    if lacking := [role for role in ("hole", "from", "to") if role not in roles]:
        raise InputError(f"The samples have no column for {' or '.join(lacking)}.")
    rows = pd.DataFrame(
        {"hole": labels(samples[roles["hole"]]).array}
        | {end: numbers(samples[roles[end]]).exact for end in ("from", "to")}
    )
    hole, names = hole_codes(rows["hole"])
    faulty = (hole < 0) | ~(rows["to"] > rows["from"])
    if faulty.any():
        raise InputError(
            f"The sample at index {samples.index[faulty.argmax()]} has no hole, or does not end "
            "below its top. gossan.read_holes(samples).desurvey() drops such rows and lists them."
        )
    order = np.argsort(along_holes(hole, rows["from"]), kind="stable")
    unit = length_unit(roles["from"]) or samples.attrs.get("depth_unit")
    return OrderedSamples(rows, order, hole, names, unit)


def matched_columns(samples: pd.DataFrame, ranges: Ranges) -> dict[str, Numbers]:
    """The columns that a model was fitted on, found by header or analyte, in the model's units."""
    headers, wanted = candidate_columns(samples), list(ranges.limits)
    if absent := [name for name in wanted if not matching_headers(name, headers)]:
        raise InputError(
            f"The model needs {', '.join(absent)}, which the data lacks. "
            f"It has {', '.join(headers) or 'no numbers'}; "
            f"if one of those is meant, use --alias {absent[0]}=HEADER."
        )
    columns, sources = {}, {name: find_variable(name, headers) for name in wanted}
    for name, header in sources.items():
        column = from_frame(samples, header)
        columns[name] = Numbers(column.values * _conversion(header, name), column.state)
    ranges.refuse_other_units(columns, sources)
    return columns


def _conversion(header: str, wanted: str) -> float:
    factor, model_analyte, data_analyte = (
        conversion(header, wanted),
        analyte(wanted),
        analyte(header),
    )
    if (
        factor is None
        and model_analyte
        and data_analyte
        and model_analyte.species != data_analyte.species
    ):
        raise InputError(
            f"The model needs {wanted}. {header} is another form of that element, and cannot be "
            "converted because one of the two headers states no unit."
        )
    return factor or 1.0
