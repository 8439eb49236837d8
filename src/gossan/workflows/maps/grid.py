"""gossan grid: a survey's elements as plain and filtered rasters."""

from pathlib import Path

import numpy as np

from gossan.models.maps.evidence_layers import fault_distance
from gossan.models.maps.layers import Sites, pathfinders
from gossan.progress import track
from gossan.spatial.maps.gridding import SurveyMask
from gossan.spatial.maps.spectra import Butterworth
from gossan.workflows.inputs import describe_files
from gossan.workflows.maps.rasters import MapFiles
from gossan.workflows.maps.reading import describe_mapped_area, describe_survey, load_survey
from gossan.workflows.maps.settings import LayerSettings
from gossan.workflows.outcome import Outcome, note, title_for


def run(settings: LayerSettings, folder: Path) -> Outcome:
    survey = load_survey(settings.samples, settings)
    headers = pathfinders(survey, settings.elements)

    sites = Sites.of(survey, headers, settings.transform)
    mask = SurveyMask.of(survey, settings.cell, settings.reach)
    band = Butterworth.for_spacing(
        mask.spacing, settings.low_pass, settings.high_pass, settings.order, survey.metre
    )

    # Each raster is written as soon as it is made, so that only one is in memory.
    files = MapFiles(survey, mask, band, "Gossan", folder)
    for header in track("Gridding", headers):
        grid = sites.raster(header, mask, settings.interpolation)
        files.element(header, headers, grid, settings.transform)
    for name, read_onto in survey.layers.items():
        files.raster(name, name, np.where(mask.mask, read_onto(mask.lattice), np.nan))
    if len(survey.faults):
        distances = mask.raster(fault_distance(survey.faults, mask))
        files.raster("fault_distance", "Distance to a fault", distances)
    written = files.finish("survey.gpkg", survey.samples)

    return (
        Outcome(title_for("Geochemical layers", settings.samples))
        + describe_survey(survey)
        + describe_mapped_area(mask, survey)
        + Outcome(chosen={"elements": headers, "low_pass": band.shortest})
        + note(f"Wrote {', '.join(f'{stem}.tif' for stem in files.stems)}.")
        + written
        + files.describe_spectra()
        + describe_files(survey.assumptions["files"])
    )
