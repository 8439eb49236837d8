"""Down-hole tables, packed for the report's strip log."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from gossan.columns.labels import hole_codes
from gossan.views.embedding import packed
from gossan.views.report.page import StripLogs


class StripBuilder:
    """Collects tracks for the holes of `samples`. Every table is sorted by hole, then depth."""

    def __init__(self, samples: pd.DataFrame, unit: str | None) -> None:
        self._holes = pd.Index(samples["hole"].unique())
        counts = samples.groupby("hole", sort=False).size()
        self._spec: dict[str, Any] = {
            "holes": list(self._holes),
            # A long hole, but not the longest, shows best what the log is for.
            "first": int(counts.to_numpy().argsort(kind="stable")[len(counts) * 9 // 10]),
            "unit": unit,
            "samples": self._rows(samples),
            "curves": [],
            "tracks": [],
            "legends": [],
        }

    def add_curves(
        self,
        title: str,
        curves: pd.DataFrame,
        log: Mapping[str, bool],
        censored: Mapping[str, np.ndarray] | None = None,
        boundaries: Mapping[str, np.ndarray] | None = None,
    ) -> None:
        """A set of curves, with a row for each sample. Each has one range for all holes.

        For some curves, `censored` says whether each value is only a limit (BELOW or ABOVE), and
        `boundaries` has the strength, from 0 to 1, of its own boundary at each sample's top.
        """
        ranges = curves.quantile([0.005, 0.995]).fillna(1)
        tracks = []
        for name in curves:
            track = {
                "title": name,
                "values": packed(curves[name].to_numpy(np.float32)),
                "range": ranges[name].tolist(),
                "log": log.get(name, False),
            }
            if censored and name in censored and censored[name].any():
                track["censored"] = packed(censored[name].astype(np.int8))
            if boundaries and name in boundaries:
                track["boundaries"] = packed(np.ceil(100 * boundaries[name]).astype(np.uint8))
            tracks.append(track)
        self._spec["curves"].append({"title": title, "tracks": tracks})

    def add_legend(self, title: str, colours: Mapping[str, str]) -> None:
        """The legend for the tracks that are added next."""
        legend = {"title": title, "names": list(colours), "colours": list(colours.values())}
        self._spec["legends"].append(legend)

    def add_rocks(self, title: str, table: pd.DataFrame) -> None:
        """A track of intervals that have `rock`, or else `rock_1`, `share_1` and so on.

        With the columns `finest` and `coarsest` it is a mosaic, drawn across those scales.
        """
        table = table[table["hole"].isin(self._holes)]
        names = pd.Index(self._spec["legends"][-1]["names"])
        track = {
            "title": title,
            "legend": len(self._spec["legends"]) - 1,
            "rows": self._rows(table),
            "rocks": [
                packed(hole_codes(table[name], names)[0].astype(np.int16))
                for name in table.filter(like="rock")
            ],
            "shares": [
                packed(table[name].to_numpy(np.float32)) for name in table.filter(like="share")
            ],
        }
        for name in table.filter(["finest", "coarsest"]):
            track[name] = packed(table[name].to_numpy(np.float32))
        self._spec["tracks"].append(track)

    def build(self) -> StripLogs:
        return StripLogs(self._spec)

    def _rows(self, table: pd.DataFrame) -> dict[str, Any]:
        hole = hole_codes(table["hole"], self._holes)[0]
        return {
            "starts": packed(np.searchsorted(hole, np.arange(len(self._holes) + 1))),
            "top": packed(table["from"].to_numpy(np.float32)),
            "bottom": packed(table["to"].to_numpy(np.float32)),
        }
