"""Naming classes by their chemistry."""

from collections.abc import Collection, Mapping, Sequence
from itertools import count

import numpy as np
import pandas as pd

from gossan.columns.cells import ABOVE, BELOW
from gossan.columns.chemistry import PPM_PER_UNIT, analyte
from gossan.columns.quantities import grade_unit

NOTABLE_Z_SCORE = 0.45
"""A variable is called high or low beyond this many standard deviations among the classes."""

NOTABLE_PPM = {
    "Au": 0.5, "Pt": 1, "Pd": 1, "Ag": 40, "Te": 200, "U": 300, "Mo": 500, "Co": 1000, "W": 1500,
    "Sn": 2000, "Bi": 2000, "Li": 3000, "Ni": 3000, "Cu": 5000, "Sb": 5000, "Zn": 20_000,
    "Pb": 20_000, "As": 20_000,
}  # fmt: skip
"""Roughly, grades that are of equal interest. They only order the words of a name."""

NOTABLE_PPM_OF_OTHERS = 300_000


def by_chemistry(profiles: pd.DataFrame, on_log_scale: Sequence[str]) -> list[str]:
    """Names such as `high Mg-Cr low Al`, from each class's medians against the other classes'."""
    levels = profiles.copy()
    levels[list(on_log_scale)] = np.log(levels[list(on_log_scale)])
    offset = levels - levels.mean()
    spread = levels.std(ddof=0)
    # A variable that hardly differs between classes should not name one.
    spread[list(on_log_scale)] = np.hypot(spread[list(on_log_scale)], 0.25)
    z_scores = (offset / spread.where(spread > 0)).fillna(0).rename(columns=_symbols(profiles))
    terms = [_terms(row) for row in z_scores.to_dict("records")]
    names = [_name(*pair) for pair in terms]
    # "high Ca-Ti" and "high Ti-Ca" read as one name, and so do two that differ only in a low.
    alike: dict[frozenset[str], list[int]] = {}
    for index, (high, low) in enumerate(terms):
        alike.setdefault(frozenset(high or [f"-{name}" for name in low]), []).append(index)
    for members in alike.values():
        if len(members) > 1:
            high, low = terms[members[0]]
            stem = _name(high, [] if high else low)
            for index, words in zip(members, _contrasts(z_scores.iloc[members]), strict=True):
                names[index] = f"{stem} {words}"
    distinct: list[str] = []
    for name in names:
        distinct.append(unused(name, distinct))
    return distinct


def unused(name: str, taken: Collection[str]) -> str:
    """`name`, with a number after it if it is taken."""
    candidates = (name if number == 1 else f"{name} {number}" for number in count(1))
    return next(candidate for candidate in candidates if candidate not in taken)


def in_order_of_grade(profiles: pd.DataFrame) -> pd.DataFrame:
    return profiles.iloc[_interest(profiles).sum(axis=1).argsort(kind="stable")]


def by_grade(profiles: pd.DataFrame, censored: pd.DataFrame) -> list[str]:
    """Names such as `G3 Cu 0.21% Mo 0.0034%`, for classes in order of grade.

    Each has up to three variables, with the one of most interest first. A variable that is mostly
    below detection comes last.
    """
    symbols, names = _symbols(profiles), []
    interest = _interest(profiles).mask(censored == BELOW, 0)
    for rank, code in enumerate(profiles.index, 1):
        words = [f"G{rank}"]
        for header in interest.loc[code].dropna().nlargest(3).index:
            sign = {BELOW: "<", ABOVE: ">"}.get(censored.at[code, header], "")
            grade = _two_figures(profiles.at[code, header])
            words.append(f"{symbols[header]} {sign}{grade}{_unit(header)}")
        names.append(" ".join(words))
    return names


def _interest(profiles: pd.DataFrame) -> pd.DataFrame:
    """Each grade as a share of a notable one. With any unit unknown, of its mean among classes."""
    notable = {}
    for header in profiles:
        assay, unit = analyte(header), grade_unit(header)
        if assay is None or unit is None:
            return profiles / profiles.mean()
        ppm = NOTABLE_PPM.get(assay.element, NOTABLE_PPM_OF_OTHERS)
        notable[header] = ppm / PPM_PER_UNIT[unit] / assay.element_share
    return profiles / pd.Series(notable)


def _unit(header: str) -> str:
    assayed = analyte(header)
    return assayed.unit if assayed and assayed.unit else ""


def _two_figures(value: float) -> str:
    return np.format_float_positional(value, precision=2, fractional=False, trim="-")


def _symbols(profiles: pd.DataFrame) -> dict[str, str]:
    short = {header: found.element if (found := analyte(header)) else header for header in profiles}
    return short if len(set(short.values())) == len(short) else {h: h for h in short}


def _terms(z_scores: Mapping[str, float]) -> tuple[list[str], list[str]]:
    """A class's highest variables and its lowest: up to three in all."""
    ranked = sorted(z_scores, key=z_scores.__getitem__)
    high = [name for name in reversed(ranked) if z_scores[name] > NOTABLE_Z_SCORE][:2]
    low = [name for name in ranked if z_scores[name] < -NOTABLE_Z_SCORE][: 3 - max(len(high), 1)]
    return high, low


def _name(high: Sequence[str], low: Sequence[str]) -> str:
    words = [f"{word} {'-'.join(names)}" for word, names in (("high", high), ("low", low)) if names]
    return " ".join(words) or "average"


def _contrasts(z_scores: pd.DataFrame) -> list[str]:
    """For each of several classes that are alike, what most sets it apart, such as `more Fe`."""
    words = []
    for index in range(len(z_scores)):
        gaps = z_scores.iloc[index] - z_scores.drop(z_scores.index[index])
        lead = pd.concat({"more": gaps.min(), "less": (-gaps).min()})
        words.append(" ".join(lead.idxmax()))
    return words
