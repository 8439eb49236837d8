"""Log-ratios (Aitchison, 1986). Each is the logs of the parts times a matrix of contrasts."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from gossan.arrays import Floats
from gossan.errors import InputError
from gossan.spatial.requirements import whole_number

Transform = Literal["log", "alr", "clr", "ilr"]


def contrasts(transform: Transform, parts: int, denominator: int = -1) -> Floats:
    """The matrix that takes logs of `parts` parts to coordinates."""
    identity = np.eye(parts)
    match transform:
        case "log":
            return identity
        case "clr":
            return identity - 1 / parts
        case "alr":
            return np.delete(identity - identity[:, [denominator]], denominator, axis=1)
        case "ilr":
            # Pivot coordinates: each part against the geometric mean of those after it.
            after = np.arange(parts - 1, 0, -1)
            pivots = identity[:, :-1] - np.tril(np.ones((parts, parts - 1)), -1) / after
            return np.asarray(pivots * np.sqrt(after / (after + 1)))


def alr(parts: ArrayLike, denominator: int = -1) -> Floats:
    """Additive log-ratios: each other part over the one in column `denominator`."""
    return _coordinates(parts, "alr", denominator)


def clr(parts: ArrayLike) -> Floats:
    """Centred log-ratios: each part over the row's geometric mean."""
    return _coordinates(parts, "clr")


def ilr(parts: ArrayLike) -> Floats:
    """Isometric log-ratios: one coordinate fewer than `clr`, with the same distances."""
    return _coordinates(parts, "ilr")


def _coordinates(parts: ArrayLike, transform: Transform, denominator: int = -1) -> Floats:
    try:
        parts = np.asarray(parts, float)
    except (TypeError, ValueError):
        raise InputError("The parts must be numbers, with a column for each.") from None
    if parts.ndim == 0 or parts.shape[-1] < 2:
        raise InputError("Log-ratios need at least two parts.")
    if not ((parts > 0) & np.isfinite(parts)).all():
        raise InputError("Log-ratios need finite parts above zero. Impute zeros and blanks first.")
    whole_number(-parts.shape[-1], parts.shape[-1] - 1).check(denominator=denominator)
    return np.asarray(np.log(parts) @ contrasts(transform, parts.shape[-1], denominator))
