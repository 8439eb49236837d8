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
    """Additive log-ratios: the natural logarithm of each other part over one of them.

    Parameters
    ----------
    parts : array_like
        Concentrations above zero, in any one unit, with a column for each part.
    denominator : int
        The column to divide by. By default it is the last.

    Returns
    -------
    ndarray
        A column for each part but the denominator, in their order.

    Examples
    --------
    >>> import gossan
    >>> gossan.alr([[40, 20, 10]]).round(3).tolist()
    [[1.386, 0.693]]
    """
    return _coordinates(parts, "alr", denominator)


def clr(parts: ArrayLike) -> Floats:
    """Centred log-ratios: the natural logarithm of each part over its row's geometric mean.

    Parameters
    ----------
    parts : array_like
        Concentrations above zero, in any one unit, with a column for each part.

    Returns
    -------
    ndarray
        The same shape as `parts`. Each row sums to zero.

    Examples
    --------
    >>> import gossan
    >>> gossan.clr([[80, 10, 10]]).round(3).tolist()
    [[1.386, -0.693, -0.693]]
    """
    return _coordinates(parts, "clr")


def ilr(parts: ArrayLike) -> Floats:
    """Isometric log-ratios, which keep the distances of `clr` with one coordinate fewer.

    These are pivot coordinates: each part against the geometric mean of those after it.

    Parameters
    ----------
    parts : array_like
        Concentrations above zero, in any one unit, with a column for each part.

    Returns
    -------
    ndarray
        A column for each part but the last.

    Examples
    --------
    >>> import gossan
    >>> gossan.ilr([[40, 20, 10]]).round(3).tolist()
    [[0.849, 0.49]]
    """
    return _coordinates(parts, "ilr")


def _coordinates(parts: ArrayLike, transform: Transform, denominator: int = -1) -> Floats:
    try:
        parts = np.asarray(parts, float)
    except TypeError, ValueError:
        raise InputError("The parts must be numbers, with a column for each.") from None
    if parts.ndim == 0 or parts.shape[-1] < 2:
        raise InputError("Log-ratios need at least two parts.")
    if not ((parts > 0) & np.isfinite(parts)).all():
        raise InputError("Log-ratios need finite parts above zero. Impute zeros and blanks first.")
    whole_number(-parts.shape[-1], parts.shape[-1] - 1).check(denominator=denominator)
    return np.asarray(np.log(parts) @ contrasts(transform, parts.shape[-1], denominator))
