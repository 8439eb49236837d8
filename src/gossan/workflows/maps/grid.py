"""gossan grid: a survey's elements as plain and filtered rasters."""

from pathlib import Path

import numpy as np

from gossan.models.maps.evidence_layers import fault_distance
from gossan.models.maps.layers import Sites, pathfinders
from gossan.progress import track
from gossan.spatial.maps.gridding import SurveyMask
from gossan.spatial.maps.spectra import Butterworth
from gossan.workflows.holes.reading import files_section
from gossan.workflows.maps.rasters import MapFiles
from gossan.workflows.maps.reading import note_ground, open_survey
from gossan.workflows.maps.settings import LayerSettings
from gossan.workflows.outcome import Outcome


def run(settings: LayerSettings, folder: Path) -> Outcome:
    survey, outcome = open_survey(settings.samples, settings, "Geochemical layers")
    headers = pathfinders(survey, settings.elements)
    sites = Sites.of(survey, headers, settings.transform)
    ground = SurveyMask.of(survey, settings.cell, settings.reach)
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
