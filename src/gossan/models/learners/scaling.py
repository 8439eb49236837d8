"""Standardised features, for the learners that need them."""

import numpy as np

MOST_DEVIATIONS = 6
"""Standardised features are clipped here, so that a spike cannot dominate a distance."""


def scales_of(features: np.ndarray) -> dict[str, np.ndarray]:
    """Each column's mean and deviation. A constant column standardises to zero."""
    columns = np.ma.masked_invalid(features)
    spread = np.ma.masked_less(columns.std(axis=0), 1e-9).filled(np.inf)
    return {"centre": columns.mean(axis=0).filled(0), "spread": spread}


def prepared(
    features: np.ndarray, arrays: dict[str, np.ndarray], furthest: float = MOST_DEVIATIONS
) -> np.ndarray:
    """Standardised, with blanks at the mean, for a learner that needs that."""
    if "centre" not in arrays:
        return features
    scores = np.nan_to_num((features - arrays["centre"]) / arrays["spread"])
    return np.asarray(scores.clip(-furthest, furthest), np.float32)
