"""A prospectivity map's rasters and targets, whether it was just fitted or applied."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from gossan.io.maps.geopackage import outlines
from gossan.io.results.csv_file import write_csv
from gossan.models.maps.map import ProspectivityMap
from gossan.models.maps.model import Prospectivity
from gossan.models.maps.success import percentile
from gossan.progress import step
from gossan.views.maps import sections as views
from gossan.workflows.maps.rasters import MapFiles
from gossan.workflows.outcome import Outcome
from gossan.workflows.versions.destination import Destination


class WrittenMap(NamedTuple):
    """Two parts of the description, since the report puts the scores between them."""

    map_and_targets: Outcome
    spectra: Outcome


def write_map(
    model: Prospectivity, mapped: ProspectivityMap, top_percent: float, destination: Destination
) -> WrittenMap:
    """The best `top_percent` of the map becomes targets."""
    mask, survey = mapped.evidence_layers.survey_mask, mapped.evidence_layers.survey
    targets, rank_of_cell = mapped.targets(top_percent)
    share_covered = np.count_nonzero(rank_of_cell) / len(mapped.score)

    credit, folder = destination.credit, destination.folder
    files = MapFiles(survey, mask, model.band(mask), credit.caption, folder, credit.sources)
    with step("Writing the map"):
        _write_scores(mapped, files)
        _write_evidence(model, mapped, files)
        samples = survey.samples.assign(**mapped.at_samples()[["score", "percentile"]])
        polygons = outlines(rank_of_cell, mask.lattice)
        written = files.finish("prospectivity.gpkg", samples, (targets, polygons))
        spectra = files.describe_spectra()
    write_csv(targets, folder / "targets.csv")
    return WrittenMap(written + _describe_targets(targets, share_covered, top_percent), spectra)


def _write_scores(mapped: ProspectivityMap, files: MapFiles) -> None:
    as_raster = mapped.evidence_layers.survey_mask.raster
    files.raster("prospectivity", "Score", mapped.raster(), draw=False)
    files.raster("percentile", "Prospectivity (percentile)", as_raster(mapped.percentile))
    has_spread = bool(mapped.spread.any())
    files.raster("spread", "Spread (percentiles)", as_raster(mapped.spread), draw=has_spread)
    if len(mapped.members) > 1:
        for name, scores in mapped.members.items():
            title = f"{views.name_of(name)} (percentile)"
            files.raster(f"member_{name}", title, as_raster(100 * percentile(scores)))


def _write_evidence(model: Prospectivity, mapped: ProspectivityMap, files: MapFiles) -> None:
    evidence = mapped.evidence_layers
    if evidence.fault_distance is not None:
        distances = evidence.survey_mask.raster(evidence.fault_distance)
        files.raster("fault_distance", "Distance to a fault", distances, draw=False)
    for name, values in evidence.extras.items():
        files.raster(name, name, values)
    headers = [evidence.headers[name] for name in evidence.pathfinders]
    for name, header in zip(evidence.pathfinders, headers, strict=True):
        files.element(header, headers, evidence.grids[name], model.transform)


def _describe_targets(targets: pd.DataFrame, share_covered: float, top_percent: float) -> Outcome:
    text = (
        f"{len(targets):,} target(s) cover the best {share_covered:.2%} of the map; "
        "see targets.csv."
    )
    candidates, subject = targets, "The best"
    if "occurrences" in targets:
        candidates = targets[targets["occurrences"] == 0]
        subject = "The best with no known occurrence"
    if len(candidates):
        best = next(candidates.itertuples())
        text += f" {subject} is number {best.rank}, at {best.x:.0f}, {best.y:.0f}."
    return Outcome(
        notes=[text],
        metrics={"targets": len(targets)},
        sections=[views.targets_section(targets, top_percent)],
    )
