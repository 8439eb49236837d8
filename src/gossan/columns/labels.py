"""Hole ids and codes: their order, their spellings, and codes that name no rock."""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gossan.columns.vocabulary import words

_LOST_CORE = frozenset({
    "nocore", "norecovery", "notrecovered", "coreloss", "lostcore", "naorecuperado",
    "semrecuperacao", "sinrecuperacion", "norecuperado", "nonrecupere", "неткерна",
})  # fmt: skip

_NO_ROCK = _LOST_CORE | frozenset({
    "", "notrecorded", "notlogged", "unlogged", "nolog", "nosample", "nodata", "unknown", "void",
    "cavity", "casing", "null", "sinmuestra", "leftout",
})  # fmt: skip

LEFT_OUT = "left out"
"""The label of core that a condition removed."""

OFTEN_MEANING_NO_LOG = ("NA", "NC", "NL", "NR", "NS", "CL", "LC", "UNK")
"""But each is also a rock in some logs."""

_NO_VALUE = re.compile(r"#?n/a|-99+(?:\.0+)?", re.IGNORECASE)


def spelling_key(label: str) -> str:
    """What labels share when they differ only in case or spaces."""
    return re.sub(r"[\s\x00\u200b\ufeff]", "", unicodedata.normalize("NFKC", label).casefold())


def code_key(code: str) -> str:
    """The same for logged codes. A column of numbers with blanks is often saved as `10.0`."""
    return re.sub(r"^(-?\d+)\.0+$", r"\1", spelling_key(code))


def usual_spellings(labels: pd.Series) -> dict[str, str]:
    """For each spelling key, its commonest spelling, without outer spaces."""
    counts = labels.value_counts()
    counts = counts.groupby(counts.index.str.strip()).sum()
    rarest_first = sorted(counts.items(), key=lambda item: (-item[1], item[0]), reverse=True)
    return {spelling_key(label): label for label, _ in rarest_first}


def names_no_rock(label: str) -> bool:
    """Whether a logged code only says that nothing was logged."""
    return "".join(words(label)) in _NO_ROCK or bool(_NO_VALUE.fullmatch(label.strip()))


def names_lost_core(label: str) -> bool:
    return "".join(words(label)) in _LOST_CORE


def natural_order(labels: Iterable[str]) -> list[str]:
    """Sorted as people count: DH2 before DH10."""
    return sorted(
        labels,
        key=lambda label: (re.sub(r"\d+", lambda m: m[0].zfill(24), label.casefold()), label),
    )


def hole_codes(
    holes: pd.Series, names: pd.Index | None = None
) -> tuple[NDArray[np.intp], pd.Index]:
    """Each row's place in `names` (-1 if absent), which default to the ids in natural order."""
    codes, distinct = pd.factorize(holes)
    if names is None:
        names = pd.Index(natural_order(distinct), dtype="str")
    return np.append(names.get_indexer(distinct), -1)[codes], names
