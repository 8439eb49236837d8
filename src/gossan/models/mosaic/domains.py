"""From boundaries to a mosaic: its finest units, what each is made of, and their tables."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gossan.arrays import Floats, Indices
from gossan.models.mosaic.boundaries import FittedScales
from gossan.models.mosaic.guide import WEAKEST, Reading
from gossan.models.mosaic.signals import Signals
from gossan.spatial.mosaic.finest_units import VARIABLE_PERCENTILE, FinestUnits
from gossan.spatial.mosaic.hierarchy import Mosaic
from gossan.spatial.mosaic.merging import steps_at_edges
from gossan.spatial.mosaic.sampled_runs import Boundaries, SampledRuns


@dataclass(frozen=True)
class DescribedUnits:
    """The finest `units`, their `features`, and which of those are `assayed` and not imputed."""

    units: FinestUnits
    features: Floats
    assayed: NDArray[np.bool_]

    @classmethod
    def between(
        cls, runs: SampledRuns, boundaries: Boundaries, signals: Signals, scales: FittedScales
    ) -> DescribedUnits:
        units = FinestUnits.between(runs, boundaries)
        unmixed = np.where(signals.assayed & ~boundaries.mixed[:, None], signals.features, np.nan)
        features = units.medians(unmixed)
        assayed = ~np.isnan(features)
        if not assayed.all():
            features = np.where(assayed, features, units.medians(signals.features))
        variability = units.variability(signals.features)
        if scales.variability is None:
            scales.variability = float(np.percentile(variability, VARIABLE_PERCENTILE))
        is_variable = variability > scales.variability + 1e-9
        return cls(units, units.with_extremes(features, unmixed, is_variable), assayed)


def likely_units(
    runs: SampledRuns, signals: Signals, reading: Reading
) -> tuple[FinestUnits, Indices, Floats]:
    """The units between a guide's boundaries, their likeliest rocks, and their probabilities."""
    edge = np.setdiff1d(np.flatnonzero(reading.strength > WEAKEST), signals.doubtful_edges)
    change = steps_at_edges(runs, signals.curves)[0][edge]
    none_mixed = np.zeros(len(runs.top), bool)
    boundaries = Boundaries(
        runs.run[edge], runs.top[edge], reading.strength[edge], change, none_mixed
    )
    units = FinestUnits.between(runs, boundaries)
    totals = np.add.reduceat(reading.probabilities, units.first)
    return units, totals.argmax(axis=1), totals / totals.sum(axis=1, keepdims=True)


def intervals_of(runs: SampledRuns, units: FinestUnits) -> pd.DataFrame:
    return pd.DataFrame({"hole": runs.names[units.hole], "from": units.top, "to": units.bottom})


def build_mosaic(
    runs: SampledRuns,
    units: FinestUnits,
    rock: Indices,
    membership: Floats,
    names: Sequence[str],
    signal_names: Sequence[str],
) -> Mosaic:
    """`rock` and the columns of `membership` follow `names`. Those that repeat are one class."""
    class_of_name, classes = pd.factorize(pd.Index(names))
    frame = intervals_of(runs, units)
    frame["rock"] = pd.array(list(names), "str").take(rock % len(names))
    frame["strength"] = units.strength
    # The top of a sampled run has infinite strength, and is no boundary between rocks.
    inner = np.isfinite(units.strength)
    leading = np.abs(units.change[inner]).argmax(axis=1)
    boundaries = frame.loc[inner, ["hole", "from", "strength"]].rename(columns={"from": "depth"})
    boundaries["signal"] = pd.array(list(signal_names), "str").take(leading)
    boundaries["polarity"] = np.where(units.change[inner, leading] > 0, 1, -1)
    membership = membership @ np.eye(len(classes))[class_of_name]
    return Mosaic(
        frame, boundaries.reset_index(drop=True), tuple(classes), membership, runs.bridged
    )
