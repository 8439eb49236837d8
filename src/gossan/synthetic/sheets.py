"""An ore body that thins to an edge all round, in one host rock."""

from dataclasses import dataclass

import numpy as np
from manifold3d import Manifold

from gossan.arrays import Floats, Indices
from gossan.synthetic.fields import Field, grid_nodes
from gossan.synthetic.geology import Plane
from gossan.synthetic.solids import grid_triangles, to_manifold

RINGS, SPOKES = 120, 240
"""The mesh is a globe, with this many steps from pole to pole and around the edge."""


@dataclass(frozen=True)
class Sheet:
    """A seam, lens or vein, or a stock if it is thick enough. Unit 0 is the host and 1 the ore.

    Attributes
    ----------
    plane
        Its point is the centre of the body. The fields take coordinates in this plane.
    radii
        Half the length along strike and down dip, in metres.
    lobes
        Complex amplitudes of the waves that make the outline uneven, as shares of the radius. The
        first goes round twice, the next three times, and so on.
    bluntness
        At a share r of the way to the edge, the thickness is multiplied by sqrt(1 - r**bluntness).
        So 2 is an ellipsoid, and a high number keeps its thickness almost to the edge.
    middle, thickness
        The height of the body's middle above the plane, and its thickness at right angles to the
        plane before it thins.
    """

    plane: Plane
    radii: tuple[float, float]
    lobes: tuple[complex, ...]
    bluntness: float
    middle: Field
    thickness: Field

    def target(self) -> Floats:
        return self._vertices()[::7]

    def unit_numbers(self, points: Floats) -> Indices:
        local = self.restore(points)
        along, down = (local[:, :2] / self.radii).T
        near = np.flatnonzero(np.abs(local[:, 2]) < self.thickness(local) / 2)
        share = np.hypot(along[near], down[near]) / self._outline(
            np.arctan2(down[near], along[near])
        )
        units = np.zeros(len(points), np.intp)
        units[near] = np.abs(local[near, 2]) < self._half_thickness(local[near], share)
        return units

    def restore(self, points: Floats) -> Floats:
        local = self.plane.to_local(points)
        local[:, 2] -= self.middle(local)
        return local

    def divide(self, rock: Manifold) -> list[Manifold]:
        vertices = self._vertices()
        # Each pole is one vertex, which every spoke shares.
        nodes = np.arange(len(vertices)).reshape(RINGS + 1, SPOKES)
        nodes[[0, -1]] = nodes[[0, -1], :1]
        triangles = grid_triangles(np.column_stack([nodes, nodes[:, 0]]))
        has_area = (triangles != np.roll(triangles, 1, axis=1)).all(axis=1)
        used, renumbered = np.unique(triangles[has_area], return_inverse=True)
        ore, host = rock.split(to_manifold(vertices[used], renumbered))
        return [host, ore]

    def _outline(self, angle: Floats) -> Floats:
        radius = np.ones(len(angle))
        for turns, lobe in enumerate(self.lobes, start=2):
            radius += abs(lobe) * np.cos(turns * angle + np.angle(lobe))
        return radius

    def _half_thickness(self, local: Floats, share: Floats) -> Floats:
        return np.asarray(
            self.thickness(local) / 2 * np.sqrt(1 - share.clip(0, 1) ** self.bluntness)
        )

    def _vertices(self) -> Floats:
        """Rings around the body, from the centre of its roof to the centre of its floor."""
        from_pole, angle = grid_nodes(
            np.linspace(0, np.pi, RINGS + 1), np.linspace(0, 2 * np.pi, SPOKES, endpoint=False)
        ).T
        share = np.sin(from_pole)
        radius = share * self._outline(angle)
        local = np.column_stack([radius * np.cos(angle), radius * np.sin(angle)]) * self.radii
        side = np.sign(np.cos(from_pole))
        height = self.middle(local) + side * self._half_thickness(local, share)
        return self.plane.from_local(np.column_stack([local, height]))
