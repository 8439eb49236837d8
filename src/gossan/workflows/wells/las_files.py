"""Each well as a LAS file: its curves as they were read, with those of the prediction."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from gossan.io.results.file_names import file_stems
from gossan.io.tables.las.file import write_las
from gossan.progress import track
from gossan.spatial.wells.database import Wells


def write_las_files(
    wells: Wells, predictions: pd.DataFrame, classes: Sequence[str], caption: str, folder: Path
) -> None:
    """`predictions` is the table of predictions.csv, and `caption` names the model."""
    codes = _class_codes(classes)
    table = (
        wells.rows[["depth", *wells.curves]]
        .rename(columns={"depth": "DEPT"})
        .assign(**_numeric_labels(wells) | _predicted_curves(wells, predictions, codes))
    )
    descriptions = {"PRED": "Predicted class", "CONF": "Probability of that class"}
    descriptions |= {f"P_{code}": f"Probability of {name}" for name, code in codes.items()}
    remarks = "\n".join([caption, *(f"PRED {code} is {name}" for name, code in codes.items())])
    units = {**wells.units, "DEPT": wells.depth_unit or ""}

    folder.mkdir()
    each_well = track("Writing LAS", list(wells.each()))
    for (name, rows), stem in zip(each_well, file_stems(wells.names), strict=True):
        collar = _collar(wells.rows.iloc[rows.start], wells.depth_scale)
        write_las(
            name,
            table.iloc[rows],
            units,
            descriptions,
            (collar, wells.length_unit or ""),
            wells.crs,
            remarks,
            folder / f"{stem}.las",
        )


def _class_codes(classes: Sequence[str]) -> dict[str, int]:
    """LAS holds only numbers, so classes that are not whole numbers already are numbered from 1."""
    if all(name.isdecimal() and str(int(name)) == name for name in classes):
        return {name: int(name) for name in classes}
    return {name: number for number, name in enumerate(classes, 1)}


def _predicted_curves(
    wells: Wells, predictions: pd.DataFrame, codes: dict[str, int]
) -> dict[str, pd.Series]:
    # `predictions` follows the rows of the input files, which may repeat a depth.
    by_row = predictions.set_axis(wells.listed["row"])
    by_row = by_row[~by_row.index.duplicated()].reindex(wells.rows.index)
    curves = {"PRED": by_row["prediction"].map(codes).astype(float), "CONF": by_row["confidence"]}
    return curves | {f"P_{code}": by_row[f"p_{name}"] for name, code in codes.items()}


def _numeric_labels(wells: Wells) -> dict[str, pd.Series]:
    """The columns of labels in which every label is a number."""
    columns = {}
    for name, labels in wells.rows[wells.columns].drop(columns=wells.curves).items():
        distinct = labels.dropna().unique()
        number_of = dict(zip(distinct, pd.to_numeric(distinct, errors="coerce"), strict=True))
        numbers = labels.map(number_of).astype(float)
        if numbers.count() == labels.count():
            columns[name] = numbers
    return columns


def _collar(top_row: pd.Series, depth_scale: float) -> dict[str, float]:
    """Those of the header's X, Y and reference elevation that are known."""
    elevation = round(top_row["z"] + depth_scale * top_row["depth"], 3)
    collar = {"X": top_row["x"], "Y": top_row["y"], "EREF": elevation}
    return {mnemonic: value for mnemonic, value in collar.items() if not np.isnan(value)}
