"""gossan grid: a survey's elements as plain and filtered rasters."""

from pathlib import Path

import numpy as np

from gossan.models.prospectivity.layers import Sites, pathfinders
from gossan.models.prospectivity.terrain import fault_distance
from gossan.progress import track
from gossan.spatial.maps.gridding import Ground
from gossan.spatial.maps.spectra import Butterworth
from gossan.workflows.map_files import MapFiles
from gossan.workflows.reading import files_section
from gossan.workflows.results import Outcome
from gossan.workflows.settings.maps import LayerSettings
from gossan.workflows.survey_reading import note_ground, open_survey


def run(settings: LayerSettings, folder: Path) -> Outcome:
    survey, outcome = open_survey(settings.samples, settings, "Geochemical layers")
    headers = pathfinders(survey, settings.elements)
    sites = Sites.of(survey, headers, settings.transform)
    ground = Ground.of(survey, settings.cell, settings.reach)
    band = Butterworth.for_spacing(
        ground.spacing, settings.low_pass, settings.high_pass, settings.order, survey.metre
    )
    note_ground(ground, survey, outcome)
    outcome.chosen |= {"elements": headers, "low_pass": band.shortest}

    files = MapFiles(survey, ground, band, "Gossan", folder)
    for header in track("Gridding", headers):
        grid = sites.raster(header, ground, settings.interpolation)
        files.element(header, headers, grid, settings.transform)
    for name, read in survey.layers.items():
        files.raster(name, name, np.where(ground.mask, read(ground.lattice), np.nan))
    if len(survey.faults):
        files.raster(
            "fault_distance",
            "Distance to a fault",
            ground.raster(fault_distance(survey.faults, ground)),
        )
    outcome.notes.append(f"Wrote {', '.join(f'{stem}.tif' for stem in files.stems)}.")
    outcome.sections = [*files.finish("survey.gpkg"), files_section(survey)]
    return outcome
