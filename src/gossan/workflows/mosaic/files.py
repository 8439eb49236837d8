"""The tables, scenes and report sections of a set of pseudo-logs."""

from pathlib import Path

import pandas as pd

from gossan.io.holes.leapfrog import write_drillhole_tables, write_geopackage
from gossan.io.results.csv_file import write_csv
from gossan.models.mosaic.pseudologs import PseudoLogs
from gossan.progress import step
from gossan.views.exports.scene_files import write_meshes
from gossan.views.mosaic import sections as views
from gossan.views.scene.viewer import write_viewer
from gossan.workflows.outcome import Outcome


def write_logs(logs: PseudoLogs, folder: Path, outcome: Outcome) -> None:
    """Write the logs' files into `folder`, and add what they show to `outcome`."""
    _summarise(logs, outcome)
    traces = logs.holes.traces().polylines(logs.holes.ends)
    with step("Writing tables"):
        write_csv(logs.mosaic.boundaries, folder / "boundaries.csv")
        write_csv(pd.concat(logs.by_scale.values()), folder / "pseudologs.csv")
        write_csv(views.class_table(logs), folder / "classes.csv")
        leaves = logs.mosaic.leaves.copy()
        leaves.attrs = {"colours": list(views.colours(logs).items()), "scale": logs.scale}
        leaves.to_parquet(folder / "mosaic.parquet", index=False)
        tables = {f"pseudolog_{scale:g}": table for scale, table in logs.by_scale.items()}
        write_drillhole_tables(logs.holes, tables, folder / "leapfrog")
    scene = views.scene(logs, traces, outcome.title, outcome.maker)
    if scene is not None:
        with step("Writing the GeoPackage"):
            layers = {
                f"intervals_{scale:g}": table.assign(colour=table["rock_1"].map(scene.colours))
                for scale, table in logs.by_scale.items()
            }
            write_geopackage(
                traces, layers, logs.holes.crs, outcome.maker, folder / "pseudologs.gpkg"
            )
        with step("Drawing the scenes"):
            write_viewer(scene, folder / "scene.html")
            outcome.notes += write_meshes(scene, folder)
    outcome.sections += views.sections(logs, {path.name for path in folder.iterdir()})


def _summarise(logs: PseudoLogs, outcome: Outcome) -> None:
    gaps = logs.mosaic.bridged
    reasons = [
        f"The unsampled gap from {top:g} to {bottom:g} is short, and was bridged."
        for top, bottom in zip(gaps["from"], gaps["to"], strict=True)
    ]
    assays = gaps.assign(file=next(iter(logs.holes.tables)))
    outcome.findings.add("bridged", reasons, "changed", "note", assays)
    if len(lost := logs.unlogged):
        reasons = [
            f"A length of {length:g} has other results but too few of the variables, and no log."
            for length in lost
        ]
        outcome.findings.add(
            "unlogged", reasons, "kept", "warning", lost.reset_index(name="length")
        )
        outcome.notes.append(
            f"A length of {lost.sum():,.0f} in {len(lost):,} hole(s) lacks the variables, "
            "and has no log."
        )
    counts = {scale: len(table) for scale, table in logs.by_scale.items()}
    outcome.notes.append(
        f"{len(logs.mosaic.classes)} classes in {len(logs.samples):,} samples. Intervals: "
        + ", ".join(f"{count:,} at scale {scale:g}" for scale, count in counts.items())
        + "."
    )
    outcome.summary |= {
        "class_kind": logs.class_title.lower(),
        "classes": list(logs.mosaic.classes),
    }
    outcome.metrics |= {"samples": len(logs.samples), "boundaries": len(logs.mosaic.boundaries)}
    outcome.metrics |= logs.evidence().metrics
    if "agreement" in outcome.metrics:
        outcome.notes.append(
            f"The classes match {logs.holes.rock} over "
            f"{outcome.metrics['agreement']:.0%} of the length; the commonest rock alone matches "
            f"{outcome.metrics['commonest_rock']:.0%}."
        )
