"""Made-up well logs, as logs.csv and in a report."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from gossan.arrays import XYZ
from gossan.io.results.csv_file import write_csv
from gossan.io.wells.reader import read_wells
from gossan.layers import Layer
from gossan.spatial.holes.intervals import join_touching
from gossan.views.palette import class_colours
from gossan.views.report.page import Section
from gossan.views.report.strips import StripBuilder
from gossan.workflows.outcome import Outcome

WELLS_DRAWN = 40
CURVES_SHOWN = 8


def write_logs(logs: pd.DataFrame, label_columns: Sequence[str], folder: Path) -> Outcome:
    curves = [name for name in logs if name not in ("hole", "depth", *XYZ, *label_columns)]
    rounded = logs.round({name: _decimals(logs[name]) for name in curves})
    write_csv(rounded.rename(columns={"depth": "depth_m"}), folder / "logs.csv")
    return Outcome(layers=[Layer("Well logs", "points", ["logs.csv"])])


def _decimals(curve: pd.Series) -> int:
    """Enough to give a usual reading about six figures."""
    return 5 - int(np.log10(curve.abs().median() or 1))


def count_logs(logs: pd.DataFrame) -> Outcome:
    well_count = int(logs["hole"].nunique())
    return Outcome(
        notes=[f"{well_count:,} wells and {len(logs):,} rows, in logs.csv."],
        metrics={"wells": well_count, "rows": len(logs)},
    )


def plot_logs(logs: pd.DataFrame, classes: Mapping[str, list[str]]) -> Outcome:
    """Strip logs of the first wells. `classes` has those of each column of labels."""
    first_wells = logs[logs["hole"].isin(logs["hole"].unique()[:WELLS_DRAWN])]
    wells = read_wells(first_wells, target=list(classes)[-1])
    intervals = wells.intervals()
    strips = StripBuilder(intervals, "m")
    strips.add_curves("Curves", wells.rows[wells.curves[:CURVES_SHOWN]], {})
    for column, names in classes.items():
        strips.add_legend(column, class_colours(names))
        beds = join_touching(intervals.assign(rock=wells.rows[column]), "rock").dropna()
        strips.add_rocks(column, beds)
    return Outcome(sections=[Section("Logs", [strips.build()])])
