"""Naming classes by their chemistry."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from gossan.columns.chemistry import analyte

MARKED = 0.45
"""Standard deviations, among the classes, from which a variable is called high or low."""


def by_chemistry(profiles: pd.DataFrame, logged: Sequence[str]) -> list[str]:
    """Names such as `high Mg-Cr low Al`, from how each class's medians stand among the classes."""
    levels = profiles.copy()
    levels[list(logged)] = np.log(levels[list(logged)])
    offset = levels - levels.mean()
    spread = levels.std(ddof=0)
    # A variable that hardly differs between classes should not name one.
    spread[list(logged)] = np.hypot(spread[list(logged)], 0.25)
    standing = (offset / spread.where(spread > 0)).fillna(0).rename(columns=_symbols(profiles))
    rows = standing.to_dict("records")
    names, fuller = ([_name(row, terms) for row in rows] for terms in (3, 5))
    names = [
        long if names.count(name) > 1 else name for name, long in zip(names, fuller, strict=True)
    ]
    return [
        name if names.count(name) == 1 else f"{name} {names[: index + 1].count(name)}"
        for index, name in enumerate(names)
    ]


def by_grade(profiles: pd.DataFrame) -> list[str]:
    """Names such as `G3 Cu 0.21% Mo 0.0034%`, for classes in order of grade."""
    symbols = _symbols(profiles)
    units = {h: (found.unit or "") if (found := analyte(h)) else "" for h in profiles}
    return [
        " ".join(
            [f"G{rank}"]
            + [
                f"{symbols[h]} {_two_figures(grade)}{units[h]}"
                for h, grade in row.dropna()[:3].items()
            ]
        )
        for rank, (_, row) in enumerate(profiles.iterrows(), 1)
    ]


def _two_figures(value: float) -> str:
    return np.format_float_positional(value, precision=2, fractional=False, trim="-")


def _symbols(profiles: pd.DataFrame) -> dict[str, str]:
    short = {header: found.element if (found := analyte(header)) else header for header in profiles}
    return short if len(set(short.values())) == len(short) else {h: h for h in short}


def _name(standing: Mapping[str, float], terms: int) -> str:
    """The most marked variables. What a rock is rich in says more than what it lacks."""
    ranked = sorted(standing, key=standing.__getitem__)
    high = [name for name in reversed(ranked) if standing[name] > MARKED][: terms - 1]
    low = [name for name in ranked if standing[name] < -MARKED][: terms - max(len(high), 1)]
    words = [f"{word} {'-'.join(names)}" for word, names in (("high", high), ("low", low)) if names]
    return " ".join(words) or "average"
