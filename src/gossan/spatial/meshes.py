"""Closed triangle meshes."""

from dataclasses import dataclass

import numpy as np

from gossan.arrays import Floats, Indices


@dataclass(frozen=True, repr=False)
class Mesh:
    """A closed surface, which may be in several pieces, or be empty.

    Attributes
    ----------
    vertices
        A row of x, y, z for each vertex, in the project's coordinates.
    triangles
        Three rows of `vertices` for each triangle, anticlockwise as seen from outside.
    """

    vertices: Floats
    triangles: Indices

    @property
    def volume(self) -> float:
        """In cubes of the coordinates' unit."""
        if not len(self.triangles):
            return 0.0
        # Products of whole UTM coordinates would lose the digits that matter.
        a, b, c = (self.vertices - self.vertices[0])[self.triangles].transpose(1, 0, 2)
        return float(np.sum(a * np.cross(b, c)) / 6)

    def __repr__(self) -> str:
        return f"<Mesh: {len(self.triangles):,} triangles, volume {self.volume:,.0f}>"
