"""A mesh as a Wavefront OBJ file."""

from pathlib import Path

from gossan.io.meshes.text import write_rows
from gossan.spatial.meshes import Mesh


def write_obj(mesh: Mesh, path: Path) -> None:
    """Write the mesh in the project's coordinates, with z up.

    No coordinate is rounded, so a reader that merges equal vertices finds the same mesh. An empty
    mesh gives a file with no faces.
    """
    with path.open("wb") as file:
        file.write(b"# Gossan: x is east, y is north and z is up\n")
        write_rows(file, "v {} {} {}\n", mesh.vertices.astype(float))
        write_rows(file, "f {} {} {}\n", mesh.triangles + 1)
