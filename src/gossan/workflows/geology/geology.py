"""gossan geology: from logs to closed solids, a score on unseen holes, and a registered model."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import pandas as pd

from gossan.io.results.csv_file import write_csv
from gossan.models.geology.checks import confidence_blocks, short_of_volume, unhonoured
from gossan.models.geology.description import main_dip_direction, shapes_table
from gossan.models.geology.kind import GeologyKind
from gossan.models.geology.model import GeologicalModel
from gossan.models.geology.scoring import can_be_scored
from gossan.progress import step
from gossan.spatial.blocks.grid import Blocks
from gossan.spatial.meshes import Mesh
from gossan.views.geology import sections as views
from gossan.views.palette import NO_DATA, class_colours
from gossan.workflows.geology.files import obj_files, write_confidence, write_solids
from gossan.workflows.geology.notes import (
    describe_controls,
    describe_scores,
    describe_solids,
    describe_units,
)
from gossan.workflows.geology.reading import (
    LoggedHoles,
    load_faults,
    load_logs,
    load_merges,
)
from gossan.workflows.geology.sections import write_sections
from gossan.workflows.geology.settings import GeologySettings
from gossan.workflows.holes.topography import load_ground
from gossan.workflows.inputs import describe_other_inputs
from gossan.workflows.outcome import Outcome, title_for
from gossan.workflows.versions.destination import Destination
from gossan.workflows.versions.registering import describe_registration, model_name, register


def run(settings: GeologySettings, folder: Path) -> Outcome:
    name = model_name(settings, folder)
    logs = load_logs(settings)
    holes = logs.holes

    model = _unfitted_model(logs, settings).fit(
        holes, logs.column, load_ground(settings.topography, holes)
    )
    colours = model.legend_ = _colours(model, logs.colours)
    solids = model.solids(settings.resolution)
    if is_scored := can_be_scored(model.areas_):
        model.validate(settings.folds)
    with step("Checking the solids"):
        missed, blocks = unhonoured(model, solids), confidence_blocks(model)
        short = short_of_volume(model, solids)
    volumes, shapes = _volumes(model, solids, blocks), shapes_table(model)

    title = title_for("Geology", settings.holes)
    fit = (
        Outcome(title)
        + logs.opening
        + describe_other_inputs([settings.lookup, settings.topography, *settings.fault_surfaces])
        + describe_units(model, holes)
        + describe_controls(model, has_lookup=settings.lookup is not None)
        + describe_solids(model, volumes, missed, short, holes.length_unit)
        + describe_scores(model)
    )
    figures = {"confusion": views.confusion(model.held_out_)} if is_scored else {}
    evidence = GeologyKind().own_evidence(model, holes)
    registration = register(model, name, evidence, figures, settings, fit, folder, logs.sources)

    tables = {"volumes": volumes, "shapes": shapes, "unhonoured": missed}
    if is_scored:
        tables["scores"] = views.unit_scores(model.held_out_)
        tables["held_out"] = _held_out_rows(model.held_out_)
    for file, table in tables.items():
        write_csv(table, folder / f"{file}.csv")
    destination = Destination(folder, title, registration.credit)
    traces, log = holes.traces().polylines(holes.ends), model.log_.intervals
    written = write_solids(solids, colours, holes, traces, log, destination)
    written += write_confidence(blocks, colours, holes, traces, log, destination)
    sheets = write_sections(
        solids,
        colours,
        traces,
        log,
        holes.length_unit,
        destination,
        lines=settings.sections,
        levels=settings.levels,
        bearing=main_dip_direction(model),
        confidence=model.confidence if is_scored else None,
    )

    files = destination.file_names()
    overview = views.solids_section(volumes.drop(columns="file"), colours, holes.length_unit, files)
    details = [views.shapes_section(shapes, colours), views.unhonoured_section(missed)]
    return (
        Outcome(sections=[overview])
        + Outcome(sections=sheets.sections)
        + fit
        + describe_registration(registration)
        + written
        + replace(sheets, sections=details)
        + logs.closing
    )


def _unfitted_model(logs: LoggedHoles, settings: GeologySettings) -> GeologicalModel:
    controls = settings.model_dump(
        include={"units", "order", "measurements", "contacts"}, exclude_none=True
    )
    return GeologicalModel(
        **controls,
        faults=load_faults(settings),
        shells=next(iter(settings.shells.values()), None),
        merge=load_merges(logs, settings),
        unlisted=settings.unlisted or logs.unlisted,
        max_units=settings.max_units,
        seed=settings.seed,
    )


def _colours(model: GeologicalModel, inherited: Mapping[str, str]) -> dict[str, str]:
    """Units keep the colours of the logs that they came from, and waste is grey."""
    units = [name for name in model.class_names_ if name != model.outside_]
    if model.shells:
        colours = class_colours([NO_DATA, *units[::-1]], ordered=True)
    else:
        new = [name for name in units if name not in inherited]
        colours = class_colours([*inherited, *new]) | dict(inherited)
    return {name: colours.get(name, NO_DATA) for name in model.class_names_}


def _volumes(model: GeologicalModel, solids: Mapping[str, Mesh], blocks: Blocks) -> pd.DataFrame:
    log = model.log_.intervals
    table = pd.DataFrame(
        {
            "volume": {name: round(mesh.volume, 1) for name, mesh in solids.items()},
            "logged_length": (log["to"] - log["from"]).groupby(log["unit"]).sum().round(2),
            "holes": log.groupby("unit")["hole"].nunique(),
            "mean_confidence": blocks.values.groupby("unit")["confidence"].mean().round(2),
            "file": obj_files(solids),
        },
        index=list(solids),
    )
    return table.reset_index(names="unit")


def _held_out_rows(held_out: pd.DataFrame) -> pd.DataFrame:
    table = held_out.drop(columns=["group", "weight"]).round({"confidence": 4})
    return table.rename(columns={"baseline": "nearest_neighbour"})
