"""The oxidation tongue as a solid, modelled from the zones down the wells."""

from dataclasses import replace

import numpy as np
import pandas as pd

from gossan.errors import InputError
from gossan.models.geology.model import GeologicalModel
from gossan.models.wells.interpretation import Interpretation
from gossan.spatial.holes.intervals import join_touching
from gossan.spatial.meshes import Mesh

FEWEST_WELLS = 3

CAP_SHARE = 0.1
"""Of a log's length."""

CELLS_BETWEEN_WELLS = 2
"""The solid is for looking at, so it is coarser than a geological model's, and quicker."""


def tongue_solid(interpretation: Interpretation, oxidised: str) -> Mesh:
    """The rock of class `oxidised`: as logged where there are labels, and otherwise as predicted.

    Raises
    ------
    InputError
        If the wells cannot make a solid. Its message says why.
    """
    holes, zones = interpretation.wells.as_holes(), _zones(interpretation, oxidised)
    zones = zones[zones["hole"].isin(placed_alike(interpretation.wells.rows))]
    sites = holes.points[holes.points["hole"].isin(zones["hole"])].groupby("hole")[["x", "y"]]
    if len(sites.first().drop_duplicates()) < FEWEST_WELLS:
        raise InputError(
            f"It takes {FEWEST_WELLS} wells with different positions, and with elevations if any "
            "well has one."
        )
    if not (zones["zone"] == "inside").any():
        raise InputError("No well with a position has oxidised rock.")
    holes = replace(
        holes, points=holes.points[holes.points["hole"].isin(zones["hole"])], tables={"log": zones}
    )
    model = GeologicalModel(unlisted="unknown").fit(holes, "zone")
    # Areas that are far apart may be drilled to different spacings, so each has its usual cells.
    cell = model.areas_[0].spacing / CELLS_BETWEEN_WELLS if len(model.areas_) == 1 else None
    solid = model.solids(cell)["inside"]
    if not solid.volume:
        raise InputError("The oxidised beds are too thin to make one.")
    return solid


def _zones(interpretation: Interpretation, oxidised: str) -> pd.DataFrame:
    """hole, from, to and `zone`: inside or outside the tongue."""
    rows = interpretation.labelled
    is_logged = interpretation.truth.isin(interpretation.classes)
    rock = interpretation.truth.where(is_logged, rows["prediction"])
    rows = rows.assign(zone=np.where(rock == oxidised, "inside", "outside"))
    return _capped(join_touching(rows[rock.notna()], "zone"))


def _capped(zones: pd.DataFrame) -> pd.DataFrame:
    """With rock outside the tongue above and below each log.

    A geological model carries a log's ends on for half a well spacing, which can be more than the
    whole logged horizon.
    """
    logs = zones.groupby("hole", sort=False).agg({"from": "min", "to": "max"}).reset_index()
    top, bottom = logs["from"], logs["to"]
    cap = CAP_SHARE * (bottom - top)
    above = logs.assign(**{"from": (top - cap).clip(lower=0), "to": top})
    below = logs.assign(**{"from": bottom, "to": bottom + cap})
    capped = pd.concat([above, zones, below]).fillna({"zone": "outside"})
    capped = capped[capped["to"] > capped["from"]].sort_values(["hole", "from"])
    return join_touching(capped.reset_index(drop=True), "zone")


def placed_alike(rows: pd.DataFrame) -> pd.Index:
    """The wells that have a position. One with no elevation is left out if any other has one."""
    counts = rows.groupby("hole")[["x", "z"]].count()
    placed = counts[counts["x"] > 0]
    return placed.index[placed["z"] > 0] if placed["z"].any() else placed.index
