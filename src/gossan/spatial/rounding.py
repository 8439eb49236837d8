"""Round sizes and steps: 1, 2, 2.5, 5, 10, 20, 25, 50..."""

import numpy as np


def round_down(length: float, slack: float = 1.05) -> float:
    """The greatest round size that does not exceed `length` times `slack`."""
    return max(size for size in _round_sizes_near(length * slack) if size <= length * slack)


def round_up(length: float) -> float:
    return min(size for size in _round_sizes_near(length) if size >= length)


def _round_sizes_near(length: float) -> list[float]:
    power = int(np.floor(np.log10(length)))
    return [float(f"{size}e{power}") for size in (0.5, 1, 2, 2.5, 5, 10)]
