"""What the fit found each unit to be."""

import pandas as pd

from gossan.models.geology.model import GeologicalModel
from gossan.spatial.implicit.orientation import dip_of
from gossan.spatial.implicit.series import Series


def shapes_table(model: GeologicalModel) -> pd.DataFrame:
    """A row for each unit of each fault block of each area, in the order in which they cut."""
    rows = []
    for area_number, area in enumerate(model.areas_, 1):
        for block_number, block in enumerate(area.blocks.values(), 1):
            for series in block:
                ratio = float(series.frame.stretch[2, 2])
                has_plane = ratio > 1 and not series.follows_ground
                dip, bearing = dip_of(series.frame.axes[2]) if has_plane else (None, None)
                rows += [
                    {
                        "area": area_number,
                        "fault_block": block_number,
                        "unit": model.class_names_[unit],
                        "type": _type_of(unit, series, is_last=series is block[-1]),
                        "follows": _followed_by(series),
                        "dip": dip,
                        "dip_direction": bearing,
                        "ratio": ratio,
                    }
                    for unit in series.rule.units
                ]
    return pd.DataFrame(rows).astype({"dip": float, "dip_direction": float}).round(1)


def _type_of(unit: int, series: Series, is_last: bool) -> str:
    units = series.rule.units
    is_host = is_last and unit == units[-1]
    if series.rule.layered and len(units) > 1:
        return "cover" if series.follows_ground and not is_host else "layer"
    shares_its_frame = len(units) > (2 if is_last else 1)
    if is_host or shares_its_frame or not series.frame.relief:
        return "massive"
    return "cover" if series.follows_ground else "vein"


def _followed_by(series: Series) -> str:
    if series.follows_ground:
        return "the ground"
    if series.frame.relief:
        return "a curved surface"
    return "a plane" if series.frame.stretch[2, 2] > 1 else "no plane"


def main_dip_direction(model: GeologicalModel) -> float | None:
    """That of the first series that dips, in the largest area."""
    shapes = shapes_table(model)
    dipping = shapes[(shapes["area"] == 1) & (shapes["dip"] > 5)]
    return float(dipping["dip_direction"].iloc[0]) if len(dipping) else None
