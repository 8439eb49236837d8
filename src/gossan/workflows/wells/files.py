"""An interpretation of wells: tables, LAS files, a section, strip logs and the scene."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from gossan.columns.labels import spelling_key
from gossan.errors import SettingsError
from gossan.io.results.csv_file import write_csv
from gossan.io.results.file_names import file_stems
from gossan.io.wells.las.file import write_las
from gossan.models.wells.classifier import LogClassifier, RozClassifier
from gossan.models.wells.interpretation import Interpretation
from gossan.progress import track
from gossan.spatial.holes.database import INTERVAL
from gossan.spatial.holes.intervals import join_touching
from gossan.spatial.wells.database import Wells
from gossan.views.palette import class_colours
from gossan.views.report.page import Section
from gossan.views.wells.cross_section import along_a_line, section
from gossan.workflows.outcome import Outcome
from gossan.workflows.rocks.files import write_rock_logs

CURVES_DRAWN = 6

ROWS_DRAWN = 140_000
"""Past this, rows are averaged for the strip logs and the scene. The files have them all."""


def section_wells(wells: Wells, named: Sequence[str] | None) -> list[str] | None:
    spelt = {spelling_key(name): name for name in wells.names}
    if unknown := [name for name in named or () if spelling_key(name) not in spelt]:
        raise SettingsError(f"--section names {unknown[0]}, which is not one of the wells.")
    return [spelt[spelling_key(name)] for name in named] if named else None


def write_interpretation(
    model: LogClassifier,
    said: Interpretation,
    wells: Wells,
    title: str,
    line: list[str] | None,
    folder: Path,
    outcome: Outcome,
) -> None:
    """`wells` are as they were read, and `line` names those of the section."""
    predictions, beds = said.predictions(model.layout_), said.beds()
    write_csv(predictions, folder / "predictions.csv")
    write_csv(beds, folder / "intervals.csv")
    _write_las(wells, predictions, model.classes_, outcome.maker, folder / "las")
    done = int(predictions["prediction"].count())
    outcome.metrics |= {"rows": len(predictions), "predicted": done}
    outcome.notes.append(
        f"{done:,} of {len(predictions):,} rows predicted, in {len(beds):,} beds; see "
        "predictions.csv, intervals.csv and las/."
    )

    holes, logged = said.wells.as_holes(), None
    if said.truth.count():
        logged = join_touching(said.labelled[INTERVAL].assign(rock=said.truth), "rock").dropna()
    others = sorted(set(said.truth.dropna().unique()) - set(model.classes_))
    sites, level = said.wells.rows.groupby("hole", sort=False)[["x", "y"]].median(), None
    if isinstance(model, RozClassifier):
        oxidised = said.labelled["prediction"] == model.codes_["oxidised"]
        level = oxidised.groupby(said.labelled["hole"]).mean()
    line = line or along_a_line(sites, level)
    hung = said.wells.rows.groupby("hole")["z"].count().reindex(line).all() and len(holes.points)
    figure = section(
        line,
        beds.rename(columns={"prediction": "rock"}),
        logged,
        class_colours([*model.classes_, *others]),
        holes.traces() if hung else None,
        (holes.length_unit if hung else None) or holes.depth_unit,
    )
    guide = f"The wide column is {title.lower()}" + ", and the narrow one as logged" * (
        logged is not None
    )
    outcome.sections.append(
        Section(
            "Section", [f"{guide}. Wells are evenly spaced; choose them with --section.", figure]
        )
    )
    curves = model.layout_.curves[:CURVES_DRAWN]
    drawn = _averaged(said.labelled[INTERVAL].join(said.wells.rows[[one.name for one in curves]]))
    logs = [one.name for one in curves if one.floor]
    labelled = said.labelled.dropna(subset="prediction")
    write_rock_logs(model.classes_, holes, drawn, logs, labelled, logged, title, folder, outcome)


def _averaged(rows: pd.DataFrame) -> pd.DataFrame:
    together = -(-len(rows) // ROWS_DRAWN)
    stretch = (
        (rows["hole"] != rows["hole"].shift()) | (rows["from"] != rows["to"].shift())
    ).cumsum()
    piece = (rows.groupby(stretch).cumcount() % together == 0).cumsum()
    rules = dict.fromkeys(rows, "mean") | {"hole": "first", "from": "first", "to": "last"}
    return rows.groupby(piece).agg(rules).reset_index(drop=True)


def _write_las(
    wells: Wells, predictions: pd.DataFrame, classes: Sequence[str], maker: str, folder: Path
) -> None:
    """The curves as they were read, with the prediction's. LAS holds only numbers, so classes that
    are words are numbered."""
    folder.mkdir()
    numeric = all(name.isdecimal() and str(int(name)) == name for name in classes)
    codes = {name: int(name) if numeric else at for at, name in enumerate(classes, 1)}
    said = predictions.set_axis(wells.listed["row"])
    said = said[~said.index.duplicated()].reindex(wells.rows.index)
    added = {"PRED": said["prediction"].map(codes).astype(float), "CONF": said["confidence"]}
    added |= {f"P_{code}": said[f"p_{name}"] for name, code in codes.items()}
    labels = wells.rows[wells.columns].drop(columns=wells.curves)
    coded = {n: v for n in labels if (v := _as_numbers(labels[n])).count() == labels[n].count()}
    table = (
        wells.rows[["depth", *wells.curves]]
        .rename(columns={"depth": "DEPT"})
        .assign(**coded | added)
    )
    described = {"PRED": "Predicted class", "CONF": "Probability of that class"}
    described |= {f"P_{code}": f"Probability of {name}" for name, code in codes.items()}
    remarks = "\n".join([maker, *(f"PRED {code} is {name}" for name, code in codes.items())])
    units = {**wells.units, "DEPT": wells.depth_unit or ""}
    scale = wells.depth_scale
    for (name, rows), stem in zip(
        track("Writing LAS", list(wells.each())), file_stems(wells.names), strict=True
    ):
        top = wells.rows.iloc[rows.start]
        collar = {"X": top["x"], "Y": top["y"], "EREF": round(top["z"] + scale * top["depth"], 3)}
        collar = {mnemonic: value for mnemonic, value in collar.items() if not np.isnan(value)}
        write_las(
            name,
            table.iloc[rows],
            units,
            described,
            (collar, wells.length_unit or ""),
            wells.crs,
            remarks,
            folder / f"{stem}.las",
        )


def _as_numbers(labels: pd.Series) -> pd.Series:
    distinct = labels.dropna().unique()
    return labels.map(
        dict(zip(distinct, pd.to_numeric(distinct, errors="coerce"), strict=True))
    ).astype(float)
