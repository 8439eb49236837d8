"""A layered sequence, offset by one normal fault."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from manifold3d import Manifold

from gossan.arrays import Floats, Indices
from gossan.synthetic.fields import Field, grid_nodes
from gossan.synthetic.geology import Plane
from gossan.synthetic.solids import solid_below


@dataclass(frozen=True)
class FaultedBeds:
    """Beds numbered from the top down. The first and the last have no end.

    Attributes
    ----------
    plane, relief
        The base of the first bed in the footwall is this plane, raised by `relief`.
    thicknesses
        The vertical thickness of each bed between the first and the last. A bed is absent where
        this is negative.
    fault, slip
        The hanging wall has moved `slip` metres straight down the fault.
    half_width, depth
        Of the square of ground to be drilled, in metres.
    """

    plane: Plane
    relief: Field
    thicknesses: tuple[Field, ...]
    fault: Plane
    slip: float
    half_width: float
    depth: float

    def target(self) -> Floats:
        axis = np.linspace(-self.half_width, self.half_width, 60)
        return np.insert(grid_nodes(axis, axis), 2, -self.depth, axis=1)

    def unit_numbers(self, points: Floats) -> Indices:
        points = self._before_faulting(points)
        is_below = points[:, 2] < self._bases(points)
        return np.asarray(np.logical_and.accumulate(is_below).sum(axis=0), np.intp)

    def restore(self, points: Floats) -> Floats:
        return self.plane.to_local(self._before_faulting(points))

    def divide(self, rock: Manifold) -> list[Manifold]:
        corners = np.reshape(rock.bounding_box(), (2, 3))
        margin = np.array([self.slip + 10, self.slip + 10, 1000])
        low, high = corners[0] - margin, corners[1] + margin
        below_bases = [
            solid_below(partial(self._base, bed), low, high)
            for bed in range(len(self.thicknesses) + 1)
        ]
        # In the fault's own axes it is exactly level, so the two walls join without slivers.
        to_fault, from_fault = self.fault.transforms
        hanging_wall, footwall = rock.transform(to_fault).split_by_plane((0, 0, 1), 0)
        beds = []
        for below_base in below_bases:
            cutter = below_base.transform(to_fault)
            footwall, in_footwall = footwall.split(cutter)
            hanging_wall, in_hanging_wall = hanging_wall.split(cutter.translate((0, self.slip, 0)))
            beds.append(in_footwall + in_hanging_wall)
        return [bed.transform(from_fault) for bed in [*beds, footwall + hanging_wall]]

    def _before_faulting(self, points: Floats) -> Floats:
        _, down_dip, normal = self.fault.axes
        in_hanging_wall = (points - self.fault.point) @ normal > 0
        return np.asarray(points - np.outer(in_hanging_wall, self.slip * down_dip))

    def _bases(self, points: Floats) -> Floats:
        """A row of elevations for each bed's base. That of an absent bed is above its top."""
        normal = self.plane.axes[2]
        rise = -(points[:, :2] - self.plane.point[:2]) @ normal[:2] / normal[2]
        top = self.plane.point[2] + rise + self.relief(points)
        bases = [top]
        for thickness in self.thicknesses:
            bases.append(top - thickness(points))
            top = np.minimum(top, bases[-1])
        return np.array(bases)

    def _base(self, bed: int, points: Floats) -> Floats:
        return np.asarray(self._bases(points)[bed])
