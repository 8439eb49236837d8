"""Arithmetic on down-hole intervals: which overlap, by how much, and what they average to."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gossan.arrays import Floats, Indices
from gossan.columns.labels import hole_codes
from gossan.spatial.runs import gaps_above, run_ends, run_starts, runs_of

TOLERANCE = 1e-6
"""Depths closer than this are the same depth."""


def along_holes(hole: Indices, depth: Floats) -> NDArray[np.complex128]:
    """Keys that sort by hole, then depth. numpy orders complex numbers that way, exactly."""
    keys = np.empty(len(depth), np.complex128)
    keys.real, keys.imag = hole, depth
    return keys


@dataclass(frozen=True)
class Overlay:
    """Every piece that a target interval shares with a source interval."""

    target: Indices
    source: Indices
    length: Floats
    targets: int

    @classmethod
    def of(cls, targets: pd.DataFrame, sources: pd.DataFrame) -> Overlay:
        """Both have hole, from and to. Sources are sorted down each hole, without overlap."""
        source_hole, names = pd.factorize(sources["hole"])
        hole = hole_codes(targets["hole"], names)[0]
        top, bottom = targets["from"].to_numpy(float), targets["to"].to_numpy(float)
        tops, bottoms = sources["from"].to_numpy(float), sources["to"].to_numpy(float)
        first = np.searchsorted(along_holes(source_hole, bottoms), along_holes(hole, top), "right")
        stop = np.searchsorted(along_holes(source_hole, tops), along_holes(hole, bottom))
        target, place = runs_of(np.maximum(stop - first, 0))
        source = first[target] + place
        length = np.minimum(bottom[target], bottoms[source]) - np.maximum(top[target], tops[source])
        return cls(target, source, length, len(targets))

    def mean(self, values: Floats) -> tuple[Floats, Floats]:
        """Each target's length-weighted mean, and the length that had a value."""
        pieces = values[self.source]
        known = ~np.isnan(pieces)
        sampled = np.bincount(self.target, self.length * known, self.targets)
        metal = np.bincount(self.target, np.where(known, pieces, 0) * self.length, self.targets)
        return metal / np.where(sampled > 0, sampled, np.nan), sampled.astype(float)

    def longest(self) -> Indices:
        """The source with the longest piece of each target; the upper on a tie, and -1 for none."""
        return self._winners(self.target, self.source, self.length)

    def dominant(self, labels: pd.Series) -> pd.api.extensions.ExtensionArray:
        """Each target's label of greatest total length; the upper one on a tie."""
        codes, names = pd.factorize(labels)
        known = codes[self.source] >= 0
        target, code = self.target[known], codes[self.source][known]
        pair, _ = pd.factorize(target * len(names) + code)
        total = np.bincount(pair, self.length[known])[pair]
        return pd.array([*names, None], dtype="str").take(self._winners(target, code, total))

    def _winners(self, target: Indices, entrant: Indices, length: np.ndarray) -> Indices:
        longest = np.zeros(self.targets)
        np.maximum.at(longest, target, length)
        best = np.flatnonzero(length > longest[target] - TOLERANCE)
        best = best[run_starts(target[best])]
        winner = np.full(self.targets, -1)
        winner[target[best]] = entrant[best]
        return winner


def from_collars(ends: pd.Series) -> pd.DataFrame:
    """hole, from, to of whole holes, from their lengths by name."""
    return pd.DataFrame({"hole": ends.index, "from": 0.0, "to": ends.to_numpy()})


def in_order_down_holes(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.iloc[np.lexsort((rows["from"], hole_codes(rows["hole"])[0]))].reset_index(drop=True)


def gaps_between(intervals: pd.DataFrame) -> Floats:
    """The length above each of some sorted intervals; infinite at the top of a hole."""
    top, bottom = (intervals[end].to_numpy(float) for end in ("from", "to"))
    return gaps_above(pd.factorize(intervals["hole"])[0], top, bottom)


def join_touching(intervals: pd.DataFrame, label: str) -> pd.DataFrame:
    """hole, from, to and `label`, with touching intervals of one label joined."""
    begins = (gaps_between(intervals) > TOLERANCE) | run_starts(pd.factorize(intervals[label])[0])
    joined = intervals.loc[begins, ["hole", "from", "to", label]].reset_index(drop=True)
    joined["to"] = intervals["to"].to_numpy()[run_ends(begins)]
    return joined


def cut_at_every_edge(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """hole, from, to of the ground that any of the tables covers, in pieces that lie within one
    row of each."""
    if len(tables) == 1:
        return tables[0]
    spans = pd.concat(tables)
    hole, names = hole_codes(spans["hole"])
    cuts = np.unique([along_holes(hole, spans[end].to_numpy()) for end in ("from", "to")])
    pieces = pd.DataFrame(
        {"hole": names[cuts.real[:-1].astype(int)], "from": cuts.imag[:-1], "to": cuts.imag[1:]}
    )
    is_kept = _is_inside(pieces, spans) & (pieces["to"] - pieces["from"] > TOLERANCE)
    return pieces[is_kept].reset_index(drop=True)


def uncovered(intervals: pd.DataFrame, covers: pd.DataFrame) -> pd.DataFrame:
    """hole, from, to of the parts of `intervals` outside all of `covers`, sorted. Rows of
    either may overlap."""
    columns = ["hole", "from", "to"]
    intervals, covers = (
        table[columns].astype({"from": float, "to": float}) for table in (intervals, covers)
    )
    pieces = cut_at_every_edge([intervals, covers])
    is_kept = _is_inside(pieces, intervals) & ~_is_inside(pieces, covers)
    return pieces[is_kept].reset_index(drop=True)


def _is_inside(pieces: pd.DataFrame, spans: pd.DataFrame) -> NDArray[np.bool_]:
    """Whether the top of each piece lies in any of the spans, which may overlap."""
    hole = hole_codes(pd.concat([pieces["hole"], spans["hole"]]))[0]
    piece_hole, span_hole = hole[: len(pieces)], hole[len(pieces) :]
    places = along_holes(piece_hole, pieces["from"].to_numpy())
    begun, ended = (
        np.searchsorted(np.sort(along_holes(span_hole, spans[end].to_numpy())), places, "right")
        for end in ("from", "to")
    )
    return np.asarray(begun > ended)


def cut_up(intervals: pd.DataFrame, length: float) -> pd.DataFrame:
    """Each interval in equal pieces that are no longer than `length`."""
    whole = (intervals["to"] - intervals["from"]).to_numpy()
    counts = np.ceil(whole / length - 1e-9).astype(np.intp)
    row, place = runs_of(counts)
    pieces = intervals.iloc[row].reset_index(drop=True)
    top, step = pieces["from"].to_numpy(), whole[row] / counts[row]
    pieces["from"], pieces["to"] = (
        (top + place * step).round(6),
        (top + (place + 1) * step).round(6),
    )
    return pieces


def side_by_side(first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
    """The ground that two tables share, cut at the edges of both: hole, from, to, the other columns
    of each, and its length as `weight`."""
    overlay = Overlay.of(first, second)
    shared = overlay.length > TOLERANCE
    pieces = first.iloc[overlay.target[shared]].reset_index(drop=True)
    others = second.iloc[overlay.source[shared]].reset_index(drop=True)
    pieces["from"] = np.maximum(pieces["from"], others["from"])
    pieces["to"] = np.minimum(pieces["to"], others["to"])
    others = others.drop(columns=["hole", "from", "to"])
    return pd.concat([pieces, others], axis=1).assign(weight=overlay.length[shared])
