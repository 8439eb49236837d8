"""Which classes of a refit are classes of the version before, and so keep their names."""

import pandas as pd

from gossan.models.mosaic.class_names import states_grades, unused
from gossan.models.mosaic.model import DataMosaic
from gossan.spatial.holes.database import INTERVAL
from gossan.spatial.holes.intervals import side_by_side
from gossan.spatial.mosaic.hierarchy import Mosaic

LEAST_SHARE = 2 / 3
"""A class continues an earlier one only if this much of its length is in that one."""


def is_same_sort(model: DataMosaic, earlier: DataMosaic) -> bool:
    """Rock classes, grade domains and the rocks of each logged column are named apart."""

    def sort(mosaic: DataMosaic) -> tuple[bool, bool, str]:
        return mosaic.guided, mosaic.grade_domains_, (mosaic.target_ or "").casefold()

    return sort(model) == sort(earlier)


def same_rocks(model: DataMosaic, earlier: DataMosaic) -> dict[str, str]:
    """For guided mosaics: the earlier name of each logged rock that both have."""
    names = zip(earlier.fitted_names_, earlier.current_names_, strict=True)
    return {rock: name for rock, name in names if rock in model.class_names_}


def persisting_classes(model: DataMosaic, earlier: DataMosaic, before: Mosaic) -> dict[str, str]:
    """The earlier class that each class continues. `before` is the earlier model on these holes.

    If a class has split, its longest part continues it. One that was merged from three classes
    may be continued by three, so that the merge lasts too.
    """
    logs = (mosaic.leaves[[*INTERVAL, "rock"]] for mosaic in (model.mosaic_, before))
    pieces = side_by_side(*logs).set_axis([*INTERVAL, "new", "old", "length"], axis=1)
    shared = pieces.groupby(["old", "new"], as_index=False)["length"].sum()
    share = shared["length"] / shared.groupby("new")["length"].transform("sum")
    shared = shared[share >= LEAST_SHARE].sort_values("length", ascending=False, kind="stable")
    places = shared["old"].map(pd.Series(earlier.current_names_).value_counts())
    shared = shared[shared.groupby("old").cumcount() < places]
    return dict(zip(shared["new"], shared["old"], strict=True))


def continuing(
    model: DataMosaic, earlier_class: dict[str, str], colours: dict[str, str]
) -> DataMosaic:
    """The model with the name and the colour of each class's `earlier_class`."""
    names = {new: old for new, old in earlier_class.items() if not states_grades(old)}
    for name in model.class_names_:
        if name not in names:
            others = {*model.class_names_} - {name}
            is_taken = name in names.values()
            names[name] = unused(name, {*names.values(), *others}) if is_taken else name
    renamed = model.renamed({old: new for old, new in names.items() if old != new})
    renamed.colours_ = {
        names[new]: colours[old] for new, old in earlier_class.items() if old in colours
    }
    return renamed
