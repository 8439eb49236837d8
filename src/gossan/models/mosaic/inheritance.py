"""Which classes of a refit are classes of an earlier version, and so keep their names."""

from collections.abc import Collection, Mapping

import pandas as pd

from gossan.models.mosaic.class_names import unused
from gossan.models.mosaic.model import DataMosaic
from gossan.spatial.holes.database import INTERVAL
from gossan.spatial.holes.intervals import side_by_side

LEAST_SHARE = 2 / 3
"""A class continues an earlier one only if this much of its length is in that one."""


def persisting_classes(
    model: DataMosaic, earlier: DataMosaic, samples: pd.DataFrame, earlier_holes: Collection[str]
) -> dict[str, str]:
    """The earlier class that each class continues, where `model` was fitted to `samples`.

    If a class has split, it is continued by its longest part in the `earlier_holes`, or failing
    those, in all. One that was merged from three classes may be continued by three, so that the
    merge lasts too.
    """
    now = model.mosaic_.leaves[[*INTERVAL, "rock"]]
    pieces = side_by_side(now, earlier.familiar_units(samples))
    pieces = pieces.set_axis([*INTERVAL, "new", "old", "length"], axis=1)
    pieces["in_earlier_holes"] = pieces["length"] * pieces["hole"].isin(earlier_holes)
    order = ["in_earlier_holes", "length"]
    shared = pieces.groupby(["old", "new"], as_index=False)[order].sum()
    share = shared["length"] / shared["new"].map(pieces.groupby("new")["length"].sum())
    shared = shared[share >= LEAST_SHARE].sort_values(order, ascending=False, kind="stable")
    merged_from = [earlier.current_names_.count(name) for name in shared["old"]]
    shared = shared[shared.groupby("old").cumcount() < merged_from]
    return dict(zip(shared["new"], shared["old"], strict=True))


def with_names(model: DataMosaic, names: Mapping[str, str]) -> tuple[DataMosaic, dict[str, str]]:
    """The model with `{old: new}` names, and what every class is now called.

    Any other class that has one of the new names gives way, so that it is not merged by chance.
    """
    called = dict(names)
    for name in model.class_names_:
        if name not in names:
            taken = {*called.values(), *model.class_names_} if name in names.values() else set()
            called[name] = unused(name, taken)
    return model.renamed(called), called
