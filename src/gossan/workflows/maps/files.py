"""A prospectivity map's files and report, whether it was just fitted or applied."""

from pathlib import Path

import numpy as np
import pandas as pd

from gossan.io.maps.geopackage import outlines
from gossan.io.results.csv_file import write_csv
from gossan.models.maps.map import ProspectivityMap
from gossan.models.maps.model import Prospectivity
from gossan.models.maps.scoring import MAP, Validation, occurrence_cells
from gossan.models.maps.success import percentile
from gossan.progress import step
from gossan.views.maps import sections as views
from gossan.views.report.page import Section
from gossan.workflows.maps.rasters import MapFiles
from gossan.workflows.outcome import Outcome


def write_map(
    model: Prospectivity, mapped: ProspectivityMap, top: float, folder: Path, outcome: Outcome
) -> Section:
    """Adds the map and its targets to the report. Returns the section of spectra, for later."""
    terrain, ground, survey = mapped.terrain, mapped.terrain.ground, mapped.terrain.survey
    files = MapFiles(survey, ground, model.band(ground), outcome.maker, folder)
    table, ranks = mapped.targets(top)
    _note_pathfinders(mapped, outcome)
    with step("Writing the map"):
        files.raster("prospectivity", "Score", mapped.raster(), draw=False)
        files.raster("percentile", "Prospectivity (percentile)", ground.raster(mapped.percentile))
        files.raster(
            "spread",
            "Spread (percentiles)",
            ground.raster(mapped.spread),
            bool(mapped.spread.any()),
        )
        for name, values in mapped.members.items() if len(mapped.members) > 1 else ():
            title = f"{views.name_of(name)} (percentile)"
            files.raster(f"member_{name}", title, ground.raster(100 * percentile(values)))
        if terrain.fault_distance is not None:
            files.raster(
                "fault_distance",
                "Distance to a fault",
                ground.raster(terrain.fault_distance),
                False,
            )
        for name, values in terrain.extras.items():
            files.raster(name, name, values)
        headers = [terrain.headers[name] for name in terrain.pathfinders]
        for name, header in zip(terrain.pathfinders, headers, strict=True):
            files.element(header, headers, terrain.grids[name], model.transform)
        samples = survey.samples.assign(**mapped.at_samples()[["score", "percentile"]])
        shown, spectra = files.finish(
            "prospectivity.gpkg", (table, outlines(ranks, ground.lattice)), samples
        )
    write_csv(table, folder / "targets.csv")
    outcome.metrics["targets"] = len(table)
    new = table[table["occurrences"] == 0] if "occurrences" in table else table
    share = np.count_nonzero(ranks) / len(mapped.score)
    note = f"{len(table):,} target(s) cover the best {share:.2%} of the map; see targets.csv."
    for best in new.head(1).itertuples():
        which = "The best" + " with no known occurrence" * ("occurrences" in table)
        note += f" {which} is number {best.rank}, at {best.x:.0f}, {best.y:.0f}."
    outcome.notes.append(note)
    outcome.sections += [shown, views.targets_section(table, top)]
    return spectra


def note_success(
    mapped: ProspectivityMap, validation: Validation | None, unseen: str, outcome: Outcome
) -> None:
    """`unseen` says what the scores were measured on."""
    known = mapped.terrain.survey.occurrences
    if len(off := known[occurrence_cells(mapped.terrain) < 0]):
        reasons = [f"The occurrence {name} is far from the samples." for name in off["name"]]
        outcome.findings.add("occurrence", reasons, "dropped", "warning", off)
        outcome.notes.append(
            f"{len(off):,} of {len(known):,} occurrences are far from the samples, and do not "
            "count."
        )
    if validation is None:
        outcome.notes.append("With no known occurrences on it, the map's worth is not measured.")
        return
    outcome.metrics |= (scores := validation.metrics) | {"occurrences": len(validation.found)}
    interval = (
        " (95% interval {auc_low:.2f} to {auc_high:.2f})"
        if "auc_low" in scores
        else ", from too few places to trust"
    )
    plain = pd.Series({name: one.scores["auc"] for name, one in validation.baselines.items()})
    outcome.notes.append(
        f"On {unseen}, the success-rate AUC is {scores['auc']:.3f}{interval.format_map(scores)}, "
        f"and {scores['top_30']:.0%} of occurrences lie in the top 30% of the area. Alone, "
        + ", ".join(f"{name} scores {auc:.3f}" for name, auc in plain.items())
        + "."
    )
    if scores.get("auc_low", 1) <= 0.5:
        outcome.warn("validation", "The map is not clearly better than chance. Do not drill on it.")
    elif plain.max() >= validation.maps[MAP].scores["auc"] and plain.idxmax() in (
        "iron",
        "sample density",
    ):
        meaning = "found the host rock" if plain.idxmax() == "iron" else "followed the sampling"
        outcome.warn(
            "validation",
            f"The map does no better than {plain.idxmax()}, so it may only have {meaning}.",
        )


def _note_pathfinders(mapped: ProspectivityMap, outcome: Outcome) -> None:
    terrain = mapped.terrain
    for name in terrain.pathfinders:
        scores = terrain.scores[name][terrain.ground.mask]
        if not np.nanmax(np.abs(scores)):
            outcome.warn("pathfinder", f"{name} never varies, and adds nothing.")
        elif (share := np.isnan(scores).mean()) > 0.05:
            reason = (
                f"{name} was not measured over {share:.0%} of the map, which may rank low for that."
            )
            outcome.warn("pathfinder", reason)
