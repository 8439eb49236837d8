"""The tables, scenes and description of a set of pseudo-logs, whether just fitted or applied."""

import json
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from gossan.io.holes.leapfrog import write_drillhole_tables, write_geopackage
from gossan.io.holes.leapfrog_colours import write_colour_file
from gossan.io.results.csv_file import write_csv
from gossan.models.mosaic.pseudologs import PseudoLogs
from gossan.progress import step
from gossan.views.exports.qgis import class_line_style
from gossan.views.exports.scene_files import write_meshes
from gossan.views.mosaic import sections as views
from gossan.views.mosaic.colours import colours
from gossan.views.scene.viewer import write_viewer
from gossan.workflows.mosaic.levelling import describe_levelling
from gossan.workflows.outcome import Outcome, finding, note
from gossan.workflows.versions.destination import Destination
from gossan.workflows.versions.headline import describe_commonest_and_missed


def describe_logs(logs: PseudoLogs) -> Outcome:
    intervals = ", ".join(
        f"{len(table):,} at scale {scale:g}" for scale, table in logs.by_scale.items()
    )
    classes = list(logs.mosaic.classes)
    counts = Outcome(
        notes=[f"{len(classes)} classes in {len(logs.samples):,} samples. Intervals: {intervals}."],
        summary={"class_kind": logs.class_title.lower(), "classes": classes},
        metrics={"samples": len(logs.samples), "boundaries": len(logs.mosaic.boundaries)},
    )
    ground = describe_levelling(logs) + _describe_gaps(logs) + _describe_unlogged(logs)
    return ground + counts + _describe_agreement(logs)


def _describe_gaps(logs: PseudoLogs) -> Outcome:
    gaps, assay_file = logs.mosaic.bridged, next(iter(logs.holes.tables))
    reasons = [
        f"The unsampled gap from {top:g} to {bottom:g} is short, and was bridged."
        for top, bottom in zip(gaps["from"], gaps["to"], strict=True)
    ]
    return finding("bridged", reasons, "changed", rows=gaps.assign(file=assay_file))


def _describe_unlogged(logs: PseudoLogs) -> Outcome:
    lengths = logs.unlogged
    if lengths.empty:
        return Outcome()
    reasons = [
        f"A length of {length:g} has other results but too few of the variables, and no log."
        for length in lengths
    ]
    total = note(
        f"A length of {lengths.sum():,.0f} in {len(lengths):,} hole(s) lacks the variables, "
        "and has no log."
    )
    holes = lengths.reset_index(name="length")
    return total + finding("unlogged", reasons, severity="warning", rows=holes)


def _describe_agreement(logs: PseudoLogs) -> Outcome:
    """How well the classes match the logged rock, if there is any."""
    scores = logs.evidence().metrics
    if "agreement" not in scores:
        return Outcome(metrics=scores)
    match = (
        f"match {logs.logged_column} over {scores['agreement']:.0%} of the length; the commonest "
        f"rock alone matches {scores['commonest_rock']:.0%}."
    )
    if not logs.model.guided:
        return Outcome(metrics=scores) + note(f"The classes {match}")
    return (
        Outcome(metrics=scores)
        + _describe_contacts(scores)
        + note(
            f"On unseen holes, the rocks {match} Weighted F1 is {scores['weighted_f1']:.3f} and "
            f"macro F1 {scores['macro_f1']:.3f}."
        )
        + describe_commonest_and_missed(logs.held_out[0])
    )


def _describe_contacts(scores: Mapping[str, float]) -> Outcome:
    if "contact_hit_rate" not in scores:
        return Outcome()
    guided, unguided = scores["contact_hit_rate"], scores["unguided_hit_rate"]
    verdict = " Here the log has made the boundaries worse." if guided < unguided else ""
    return note(
        f"On unseen holes, {guided:.0%} of logged contacts are hit; chemistry alone hits "
        f"{unguided:.0%}, and chance {scores['chance_hit_rate']:.0%}.{verdict}"
    )


def write_logs(logs: PseudoLogs, destination: Destination) -> Outcome:
    """The outcome has the logs' layer, and the sections of the report that show them."""
    leapfrog_tables = {f"pseudolog_{scale:g}": table for scale, table in logs.by_scale.items()}
    with step("Writing tables"):
        _write_tables(logs, destination.folder)
        write_drillhole_tables(logs.holes, leapfrog_tables, destination.folder / "leapfrog")
        write_colour_file(colours(logs), destination.folder / "leapfrog" / "colours.lfc")
    strips = views.strip_logs(logs)
    (destination.folder / "strips.json").write_text(json.dumps(strips.spec), encoding="utf-8")
    notes = _write_in_3d(logs, destination)
    files = [
        "pseudologs.csv",
        "mosaic.parquet",
        "pseudologs.gpkg",
        *(f"leapfrog/{name}.csv" for name in leapfrog_tables),
        "scene.vtm",
        "scene.gltf",
    ]
    return Outcome(
        notes=notes,
        layers=[destination.layer("Pseudo-logs", "intervals", files, colours(logs))],
        sections=views.sections(logs, strips, destination.file_names()),
    )


def _write_tables(logs: PseudoLogs, folder: Path) -> None:
    write_csv(logs.mosaic.boundaries, folder / "boundaries.csv")
    write_csv(pd.concat(logs.by_scale.values()), folder / "pseudologs.csv")
    write_csv(views.class_table(logs), folder / "classes.csv")
    units = logs.mosaic.leaves.copy()
    units.attrs = {"colours": list(colours(logs).items()), "scale": logs.scale}
    units.to_parquet(folder / "mosaic.parquet", index=False)


def _write_in_3d(logs: PseudoLogs, destination: Destination) -> list[str]:
    """The GeoPackage and the scenes, if any hole has a position. Returns notes for the user."""
    folder, caption = destination.folder, destination.credit.caption
    traces = logs.holes.traces().polylines(logs.holes.ends)
    scene = views.scene(logs, traces, destination.title, caption)
    if scene is None:
        return []
    with step("Writing the GeoPackage"):
        tables = {
            f"intervals_{scale:g}": table.assign(colour=table["rock_1"].map(scene.colours))
            for scale, table in logs.by_scale.items()
        }
        style = class_line_style("rock_1", scene.colours)
        write_geopackage(traces, tables, logs.holes.crs, caption, folder / "pseudologs.gpkg", style)
    with step("Drawing the scenes"):
        write_viewer(scene, folder / "scene.html")
        return write_meshes(scene, folder)
