"""An interpretation of wells: tables, LAS files, a section, strip logs and the scene."""

import math
from collections.abc import Sequence

import pandas as pd

from gossan.columns.labels import spelling_key
from gossan.errors import SettingsError
from gossan.io.results.csv_file import write_csv
from gossan.models.kind import colours_of
from gossan.models.wells.classifier import LogClassifier, RozClassifier
from gossan.models.wells.interpretation import Interpretation
from gossan.spatial.holes.database import INTERVAL
from gossan.spatial.holes.intervals import join_touching
from gossan.spatial.wells.database import Wells
from gossan.views.report.page import Section
from gossan.views.scene.contents import Solid
from gossan.views.wells.cross_section import section, wells_along_a_line
from gossan.workflows.outcome import Outcome
from gossan.workflows.rocks.files import RockLogs, write_rock_logs
from gossan.workflows.versions.destination import Destination
from gossan.workflows.wells.las_files import write_las_files

CURVES_DRAWN = 6

ROWS_DRAWN = 140_000
"""Past this, rows are averaged for the strip logs and the scene. The files have them all."""


def section_wells(wells: Wells, named: Sequence[str] | None) -> list[str] | None:
    """The wells of --section, spelt as the data spells them."""
    if not named:
        return None
    spellings = {spelling_key(name): name for name in wells.names}
    if unknown := [name for name in named if spelling_key(name) not in spellings]:
        raise SettingsError(f"--section names {unknown[0]}, which is not one of the wells.")
    return [spellings[spelling_key(name)] for name in named]


def write_interpretation(
    model: LogClassifier,
    interpretation: Interpretation,
    wells: Wells,
    title: str,
    section_line: list[str] | None,
    destination: Destination,
    solids: Sequence[Solid] = (),
) -> Outcome:
    """The outcome has the interpretation's layer, and the report's section and strip logs.

    `wells` are as they were read, and `section_line` names those of the section. `solids` are
    added to the scene.
    """
    predictions, beds = interpretation.predictions(model.layout_), interpretation.beds()
    logs = _rock_logs(model, interpretation, title)
    section_line = section_line or _usual_section_line(model, interpretation)
    cross_section = _cross_section(logs, beds, interpretation.wells, section_line)

    folder = destination.folder
    write_csv(predictions, folder / "predictions.csv")
    write_csv(beds, folder / "intervals.csv")
    write_las_files(
        wells, predictions, model.class_names_, destination.credit.caption, folder / "las"
    )
    written = write_rock_logs(
        logs, destination, tables=["intervals.csv", "predictions.csv"], solids=solids
    )
    return _describe_counts(predictions, beds) + Outcome(sections=[cross_section]) + written


def _describe_counts(predictions: pd.DataFrame, beds: pd.DataFrame) -> Outcome:
    predicted = int(predictions["prediction"].count())
    sentence = (
        f"{predicted:,} of {len(predictions):,} rows predicted, in {len(beds):,} beds; see "
        "predictions.csv, intervals.csv and las/."
    )
    return Outcome(notes=[sentence], metrics={"rows": len(predictions), "predicted": predicted})


def _rock_logs(model: LogClassifier, interpretation: Interpretation, title: str) -> RockLogs:
    intervals, logged = interpretation.labelled[INTERVAL], None
    if interpretation.truth.count():
        logged = join_touching(intervals.assign(rock=interpretation.truth), "rock").dropna()
    curves = model.layout_.curves[:CURVES_DRAWN]
    readings = interpretation.wells.rows[[curve.name for curve in curves]]
    return RockLogs(
        name="Interpreted wells",
        title=title,
        holes=interpretation.wells.as_holes(),
        classes=model.class_names_,
        predicted=interpretation.labelled.dropna(subset="prediction"),
        logged=logged,
        curves=_averaged_for_drawing(intervals.join(readings)),
        on_log_scale=[curve.name for curve in curves if curve.floor],
        colours=colours_of(model),
    )


def _averaged_for_drawing(rows: pd.DataFrame) -> pd.DataFrame:
    """About `ROWS_DRAWN` rows at most. No average spans a gap, or two wells."""
    rows_per_average = math.ceil(len(rows) / ROWS_DRAWN)
    starts_run = (rows["hole"] != rows["hole"].shift()) | (rows["from"] != rows["to"].shift())
    place_in_run = rows.groupby(starts_run.cumsum()).cumcount()
    starts_average = place_in_run % rows_per_average == 0
    rules = dict.fromkeys(rows, "mean") | {"hole": "first", "from": "first", "to": "last"}
    return rows.groupby(starts_average.cumsum()).agg(rules).reset_index(drop=True)


def _usual_section_line(model: LogClassifier, interpretation: Interpretation) -> list[str]:
    """Wells along a line across the field, which for oxidation zones crosses the front."""
    sites = interpretation.wells.rows.groupby("hole", sort=False)[["x", "y"]].median()
    share_oxidised = None
    if isinstance(model, RozClassifier):
        rows = interpretation.labelled
        is_oxidised = rows["prediction"] == model.codes_["oxidised"]
        share_oxidised = is_oxidised.groupby(rows["hole"]).mean()
    return wells_along_a_line(sites, share_oxidised)


def _cross_section(logs: RockLogs, beds: pd.DataFrame, wells: Wells, line: list[str]) -> Section:
    """Drawn by elevation if every well of the line has one, and otherwise by depth."""
    holes, logged = logs.holes, logs.logged
    all_have_elevations = wells.rows.groupby("hole")["z"].count().reindex(line).all()
    if all_have_elevations and len(holes.points):
        traces, unit = holes.traces(), holes.length_unit or holes.depth_unit
    else:
        traces, unit = None, holes.depth_unit
    colours = logs.all_colours
    figure = section(
        line, beds.rename(columns={"prediction": "rock"}), logged, colours, traces, unit
    )

    columns = f"The wide column is {logs.title.lower()}"
    if logged is not None:
        columns += ", and the narrow one as logged"
    guide = f"{columns}. Wells are evenly spaced; choose them with --section."
    return Section("Section", [guide, figure])
