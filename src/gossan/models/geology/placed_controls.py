"""Controls that have a position: whether they lie near the holes, and the surfaces of faults."""

import numpy as np
from scipy.spatial import KDTree

from gossan.arrays import Floats
from gossan.errors import SettingsError
from gossan.models.geology.controls import Controls, Fault
from gossan.spatial.implicit.faults import fault_frame
from gossan.spatial.implicit.frames import Frame
from gossan.spatial.implicit.orientation import best_normal, normal_of


def refuse_distant_controls(controls: Controls, drilled: Floats) -> None:
    """A control in other coordinates would drag the model to it, or silently do nothing.

    `drilled` are points down the holes. A fault's points may run on far beyond those.
    """
    tree = KDTree(drilled)
    limit = min(max(float(np.ptp(drilled, axis=0).max()), 200.0), 3000.0)
    for what, all_points, pick in (
        ("contact", [contact.points for contact in controls.contacts], np.argmax),
        ("measurement", [[one.at] for one in controls.measurements], np.argmax),
        ("fault", [fault.points for fault in controls.faults], np.argmin),
    ):
        for points in all_points:
            distances = tree.query(points)[0]
            if distances[row := pick(distances)] > limit:
                place = ", ".join(f"{value:.10g}" for value in points[row])
                raise SettingsError(
                    f"The {what} at {place} is {distances[row]:,.0f} from the nearest hole. Is it "
                    "in the holes' coordinates?"
                )


def frame_of(fault: Fault, around: Floats) -> Frame:
    points = np.array(fault.points)
    if fault.angles:
        return fault_frame(points, normal_of(*fault.angles), around)
    spreads = np.linalg.svd(points - points.mean(axis=0), compute_uv=False)
    if spreads[1] <= 0.01 * spreads[0]:
        raise SettingsError("A fault's points lie on one line. Give its dip and dip_direction too.")
    return fault_frame(points, best_normal(points), around)
