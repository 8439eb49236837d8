"""Where each hole starts, which way it points and how deep it goes."""

import numpy as np
import pandas as pd

from gossan.spatial.holes.database import Holes

COLLAR_XYZ = ["collar_x", "collar_y", "collar_z"]
COLLAR_DETAILS = [*COLLAR_XYZ, "azimuth", "dip", "hole_depth"]


def collar_details(holes: Holes) -> pd.DataFrame:
    """`COLLAR_DETAILS` for every hole, by its name, and blank where unknown.

    Azimuths are from grid north, and negative dips are down.
    """
    ends, traces = holes.ends, holes.traces()
    names, tops = pd.Series(ends.index), np.zeros(len(ends))
    details = pd.DataFrame(traces.locate(names, tops), ends.index, COLLAR_XYZ)
    # A hole with one placed sample has no direction.
    directed = names[names.isin(holes.points.loc[holes.points["hole"].duplicated(), "hole"])]
    stations = (
        traces.headings(directed, tops[: len(directed)]) if len(holes.points) else holes.surveys
    )
    first = stations.sort_values("depth", kind="stable").drop_duplicates("hole").set_index("hole")
    return details.join(first[["azimuth", "dip"]].astype(float)).assign(hole_depth=ends)
