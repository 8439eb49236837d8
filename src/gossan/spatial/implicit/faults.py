"""Faults: surfaces that split a model into blocks."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gossan.arrays import Floats, Indices
from gossan.spatial.implicit.frames import Frame
from gossan.spatial.implicit.logs import Logs
from gossan.spatial.implicit.orientation import axes_across
from gossan.spatial.implicit.surfaces import Covariance, Slopes, SmoothSurface
from gossan.spatial.runs import runs_of


def fault_frame(points: Floats, normal: Floats, around: Floats) -> Frame:
    """A frame whose level is zero on the fault. Beyond its points the fault goes on as a plane,
    through all the ground `around`."""
    axes = axes_across(normal)
    turned, plan = points @ axes.T, around @ axes[:2].T
    surface = SmoothSurface(turned, Slopes(), Covariance(rough=0.1))
    extent = max(float(np.ptp(around, axis=0).max()), 1.0)
    low, high = plan.min(axis=0) - extent / 4, plan.max(axis=0) + extent / 4
    return Frame(axes, surface.relief(low, high, extent / 100))


def block_numbers(faults: Sequence[Frame], points: Floats) -> Indices:
    """Bit `k` of a point's number is set if it lies in the hanging wall of fault `k`."""
    numbers = np.zeros(len(points), np.intp)
    for bit, fault in enumerate(faults):
        numbers |= (fault.flatten(points)[:, 2] > 0).astype(np.intp) << bit
    return numbers


def nearest_block(number: int, blocks: Sequence[int]) -> int:
    """Of `blocks`, the one that the fewest faults part from block `number`."""
    return min(blocks, key=lambda block: (block ^ number).bit_count())


def cut_at(faults: Sequence[Frame], logs: Logs) -> Logs:
    """With each segment that crosses a fault cut in two there."""
    for fault in faults:
        above, below = np.split(fault.flatten(logs.ends)[:, 2], 2)
        crosses = (above * below < 0) & (np.minimum(np.abs(above), np.abs(below)) > 1e-3)
        share = np.divide(above, above - below, out=np.zeros(len(logs)), where=crosses)
        crossing = logs.top + share[:, None] * (logs.bottom - logs.top)
        row, half = runs_of(1 + crosses)
        top = np.where((half == 1)[:, None], crossing[row], logs.top[row])
        bottom = np.where((crosses[row] & (half == 0))[:, None], crossing[row], logs.bottom[row])
        logs = replace(logs[row], top=top, bottom=bottom)
    return logs
