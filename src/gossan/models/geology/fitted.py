"""The fitted areas of a model, as one answer for any point."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from gossan.arrays import Floats, Indices
from gossan.models.geology.area import Area, Verdict
from gossan.models.geology.confidence import Support
from gossan.models.geology.drilling import Drilling


def nearest_areas(areas: Sequence[Area], points: Floats) -> Indices:
    if len(areas) == 1:
        return np.zeros(len(points), np.intp)
    boxes = [(area.logs.ends.min(axis=0), area.logs.ends.max(axis=0)) for area in areas]
    gaps = [np.linalg.norm(points - points.clip(low, high), axis=1) for low, high in boxes]
    return np.asarray(np.argmin(gaps, axis=0))


def verdict_at(areas: Sequence[Area], points: Floats, collars: Floats | None = None) -> Verdict:
    """`collars` has the collar of each point's hole, or NaN. It shows where the ground truly is."""
    verdict, nearest = Verdict.blank(points, areas[0].unit_count), nearest_areas(areas, points)
    for number, area in enumerate(areas):
        rows = nearest == number
        corrections = np.zeros(rows.sum())
        if collars is not None:
            is_known = ~np.isnan(collars[rows, 0])
            corrections[is_known] = area.ground.corrections(collars[rows][is_known])
        verdict.fill(rows, area.predict(points[rows], corrections))
    return verdict


def support_at(areas: Sequence[Area], points: Floats, collars: Floats | None = None) -> Support:
    verdict = verdict_at(areas, points, collars)
    distances, nearest = np.empty(len(points)), nearest_areas(areas, points)
    for number, area in enumerate(areas):
        distances[nearest == number] = area.distances(points[nearest == number]) / area.spacing
    return Support(verdict.unit, verdict.margin, distances)


def collars_of(drilling: Drilling, holes: pd.Series) -> Floats:
    """The collar of each of `holes`, or NaN where that says nothing of the ground."""
    return np.asarray(drilling.surface_collars().reindex(holes).to_numpy())
