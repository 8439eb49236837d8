"""Naming classes by their chemistry."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from gossan.columns.chemistry import analyte

NOTABLE_Z_SCORE = 0.45
"""A variable is called high or low beyond this many standard deviations among the classes."""


def by_chemistry(profiles: pd.DataFrame, logged: Sequence[str]) -> list[str]:
    """Names such as `high Mg-Cr low Al`, from each class's medians against the other classes'."""
    levels = profiles.copy()
    levels[list(logged)] = np.log(levels[list(logged)])
    offset = levels - levels.mean()
    spread = levels.std(ddof=0)
    # A variable that hardly differs between classes should not name one.
    spread[list(logged)] = np.hypot(spread[list(logged)], 0.25)
    z_scores = (offset / spread.where(spread > 0)).fillna(0).rename(columns=_symbols(profiles))
    rows = z_scores.to_dict("records")
    names, long_names = ([_name(row, terms) for row in rows] for terms in (3, 5))
    names = [
        long if names.count(name) > 1 else name
        for name, long in zip(names, long_names, strict=True)
    ]
    return [
        name if names.count(name) == 1 else f"{name} {names[: index + 1].count(name)}"
        for index, name in enumerate(names)
    ]


def by_grade(profiles: pd.DataFrame) -> list[str]:
    """Names such as `G3 Cu 0.21% Mo 0.0034%`, for classes in order of grade."""
    symbols, names = _symbols(profiles), []
    for rank, (_, grades) in enumerate(profiles.iterrows(), 1):
        words = [f"G{rank}"]
        for header, grade in grades.dropna()[:3].items():
            words.append(f"{symbols[header]} {_two_figures(grade)}{_unit(header)}")
        names.append(" ".join(words))
    return names


def _unit(header: str) -> str:
    assayed = analyte(header)
    return assayed.unit if assayed and assayed.unit else ""


def _two_figures(value: float) -> str:
    return np.format_float_positional(value, precision=2, fractional=False, trim="-")


def _symbols(profiles: pd.DataFrame) -> dict[str, str]:
    short = {header: found.element if (found := analyte(header)) else header for header in profiles}
    return short if len(set(short.values())) == len(short) else {h: h for h in short}


def _name(z_scores: Mapping[str, float], terms: int) -> str:
    """Name a class after its most extreme variables. High ones come before low ones."""
    ranked = sorted(z_scores, key=z_scores.__getitem__)
    high = [name for name in reversed(ranked) if z_scores[name] > NOTABLE_Z_SCORE][: terms - 1]
    low = [name for name in ranked if z_scores[name] < -NOTABLE_Z_SCORE][
        : terms - max(len(high), 1)
    ]
    words = [f"{word} {'-'.join(names)}" for word, names in (("high", high), ("low", low)) if names]
    return " ".join(words) or "average"
