"""A survey's rasters, and everything else about its cells that needs no occurrences."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import shapely
from scipy import ndimage
from scipy.spatial import KDTree

from gossan import parallel
from gossan.models.maps.layers import Sites, Transform
from gossan.spatial.maps.gridding import Interpolation, SurveyMask
from gossan.spatial.maps.spectra import Butterworth
from gossan.spatial.maps.survey import Survey

CATCHMENT, DISTRICT = 1.5, 5
"""In sample spacings."""


@dataclass(frozen=True)
class EvidenceLayers:
    """`grids` are the elements' transformed rasters, by the model's names for them. `extras` are
    the other layers' rasters. With a `band`, the models see the grids through that filter."""

    survey: Survey
    survey_mask: SurveyMask
    pathfinders: Sequence[str]
    headers: Mapping[str, str]
    grids: Mapping[str, np.ndarray]
    extras: Mapping[str, np.ndarray]
    fault_distance: np.ndarray | None
    band: Butterworth | None = None

    @classmethod
    def of(
        cls,
        survey: Survey,
        survey_mask: SurveyMask,
        pathfinders: Sequence[str],
        headers: Mapping[str, str],
        transform: Transform,
        how: Interpolation,
    ) -> EvidenceLayers:
        """`headers` has the survey's own header for each element. Only pathfinders are kriged."""
        sites = Sites.of(survey, list(dict.fromkeys(headers.values())), transform)
        rasters = parallel.map_threads(
            "Gridding",
            lambda name: sites.raster(
                headers[name], survey_mask, how if name in pathfinders else "idw"
            ),
            list(headers),
        )
        grids = dict(zip(headers, rasters, strict=True))
        # Ground where no pathfinder was measured is not mapped.
        survey_mask = replace(
            survey_mask, mask=~np.all([np.isnan(grids[n]) for n in pathfinders], axis=0)
        )
        extras = {name: read(survey_mask.lattice) for name, read in survey.layers.items()}
        grids, extras = (
            {name: np.where(survey_mask.mask, raster, np.nan) for name, raster in layers.items()}
            for layers in (grids, extras)
        )
        distance = fault_distance(survey.faults, survey_mask) if len(survey.faults) else None
        return cls(survey, survey_mask, pathfinders, headers, grids, extras, distance)

    @cached_property
    def scores(self) -> dict[str, np.ndarray]:
        """Each element's raster as z-scores, which no unit or laboratory bias changes."""
        band, cell = self.band, self.survey_mask.lattice.cell
        return {
            name: standardised(band.filtered(raster, cell) if band else raster)
            for name, raster in self.grids.items()
        }

    @cached_property
    def pathfinder_mean(self) -> np.ndarray:
        """Each cell's mean z-score. A mean of fewer pathfinders varies more, so it is shrunk."""
        values = np.array([self.scores[name][self.survey_mask.mask] for name in self.pathfinders])
        return np.asarray(np.nanmean(values, axis=0) * np.sqrt((~np.isnan(values)).mean(axis=0)))

    def smoothed(self, raster: np.ndarray, spacings: float) -> np.ndarray:
        """Each cell's local mean, by a kernel whose standard deviation is `spacings` spacings."""
        width = (
            2
            * round(
                spacings * self.survey_mask.spacing / self.survey_mask.lattice.cell * 6**0.5 / 2
            )
            + 1
        )
        has_value = ~np.isnan(raster)
        both = np.array([np.where(has_value, raster, 0), has_value], np.float32)
        for _ in range(2):
            both = ndimage.uniform_filter(both, width, mode="constant", axes=(1, 2))
        total, weight = both[:, self.survey_mask.mask]
        return np.asarray(total / np.where(weight > 1e-4, weight, np.nan))


def standardised(raster: np.ndarray) -> np.ndarray:
    spread = np.nanstd(raster, dtype=float)
    return np.asarray(
        (raster - np.nanmean(raster, dtype=float)) / (spread if spread > 1e-5 else np.inf),
        np.float32,
    )


def fault_distance(faults: np.ndarray, survey_mask: SurveyMask) -> np.ndarray:
    """Each cell's distance to a fault, within an eighth of a cell. Faults off the map count too."""
    lattice = survey_mask.lattice
    around = shapely.box(*lattice.bounds).buffer(max(lattice.shape) * lattice.cell / 2)
    lines = shapely.segmentize(shapely.clip_by_rect(faults, *around.bounds), lattice.cell / 4)
    tree = KDTree(shapely.get_coordinates(lines), compact_nodes=False)
    return np.asarray(tree.query(lattice.centres(survey_mask.cells), workers=parallel.workers())[0])
