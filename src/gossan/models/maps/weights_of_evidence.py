"""Weights of evidence (Bonham-Carter, 1994). Each layer is cut at its greatest studentised
contrast.
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from gossan.arrays import Floats, Indices
from gossan.models.maps.evidence_layers import EvidenceLayers

CUTS = (0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.98)
FAULTS = "distance to a fault"

LEAST_STUDENTISED = 2.0
"""A layer whose studentised contrast is less is left out."""

COLUMNS = ["layer", "cut", "weight_above", "weight_below", "contrast", "studentised", "used"]


def cell_values(evidence_layers: EvidenceLayers) -> dict[str, np.ndarray]:
    """Each layer that is weighed, with a value for each mapped cell."""
    rasters = {name: evidence_layers.scores[name] for name in evidence_layers.pathfinders} | {
        **evidence_layers.extras
    }
    layers = {name: raster[evidence_layers.survey_mask.mask] for name, raster in rasters.items()}
    return (
        layers
        if evidence_layers.fault_distance is None
        else layers | {FAULTS: evidence_layers.fault_distance}
    )


def weigh(layers: Mapping[str, np.ndarray], found: Indices, area: Indices) -> pd.DataFrame:
    """A row for each layer. `found` are the cells with an occurrence, among those of `area`."""
    rows = []
    for name, values in layers.items():
        at_occurrences, at_all_cells = (
            layer[~np.isnan(layer)] for layer in (values[found], values[area])
        )
        if len(at_all_cells):
            trials = [
                _weights(cut, at_occurrences, at_all_cells)
                for cut in np.quantile(at_all_cells, CUTS)
            ]
            *best, studentised = max(trials, key=lambda trial: abs(trial[-1]))
            rows.append([name, *best, studentised, abs(studentised) >= LEAST_STUDENTISED])
    return pd.DataFrame(rows, columns=COLUMNS)


def _weights(cut: float, at_occurrences: np.ndarray, at_all_cells: np.ndarray) -> tuple[float, ...]:
    """Half a cell is added to each count, so that none is zero."""
    with_ore, all_cells = (
        np.array([(layer > cut).sum(), (layer <= cut).sum()])
        for layer in (at_occurrences, at_all_cells)
    )
    if not all_cells.all():
        return float(cut), 0.0, 0.0, 0.0, 0.0
    with_ore, barren = with_ore + 0.5, all_cells - with_ore + 0.5
    above, below = np.log(with_ore / with_ore.sum() / (barren / barren.sum())).tolist()
    standard_error = float(np.sqrt((1 / with_ore + 1 / barren).sum()))
    return float(cut), above, below, above - below, (above - below) / standard_error


def log_odds(weights: pd.DataFrame, layers: Mapping[str, np.ndarray]) -> Floats:
    """What the layers add to the prior. A blank adds nothing."""
    total = np.zeros(len(next(iter(layers.values()))))
    for row in weights[weights["used"] & weights["layer"].isin(list(layers))].itertuples():
        values = layers[row.layer]
        total += row.weight_above * (values > row.cut) + row.weight_below * (values <= row.cut)
    return total
