"""The geologist's log as a guided mosaic learns from it: classes, in folds of whole holes."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from gossan.arrays import XYZ, Indices
from gossan.models.labels import FEWEST_HOLES, as_classes, check_classes
from gossan.models.samples import OrderedSamples
from gossan.models.validation import folds_by_group, holes_and_twins


@dataclass(frozen=True)
class LoggedSamples:
    """`rock` is each ordered sample's place in `classes`, or -1, and `fold` is 0 in a hole with no
    log. `holes` has the `group` and the `fold` of each logged hole."""

    classes: list[str]
    rock: Indices
    fold: Indices
    holes: pd.DataFrame

    @classmethod
    def of(
        cls,
        samples: pd.DataFrame,
        ordered: OrderedSamples,
        logged: pd.Series,
        merge: Mapping[Any, Any],
        seed: int,
    ) -> LoggedSamples:
        rows = ordered.rows.join(samples.reindex(columns=XYZ).reset_index(drop=True))
        rows = rows.assign(rock=as_classes(logged, merge)).iloc[ordered.order]
        named = rows.dropna(subset="rock")
        group = holes_and_twins(named)
        check_classes(logged, named["rock"], group, merge, FEWEST_HOLES)
        holes = pd.DataFrame({"group": group, "fold": folds_by_group(group, seed=seed)})
        holes = holes.groupby(named["hole"]).first()

        lengths = (named["to"] - named["from"]).groupby(named["rock"]).sum()
        classes = lengths.sort_values(ascending=False, kind="stable").index
        fold = rows["hole"].map(holes["fold"]).fillna(0).to_numpy(np.intp)
        return cls(list(classes), classes.get_indexer(rows["rock"]), fold, holes)
