"""A scene as files for other software: scene.vtm, scene.gltf and scene.png."""

from dataclasses import replace
from pathlib import Path

from gossan.views.exports.scene_gltf import write_gltf
from gossan.views.scene.contents import Scene
from gossan.views.scene.framing import Framing
from gossan.views.scene.picture import picture_subject
from gossan.views.scene.snapshot import drawing


def write_meshes(scene: Scene, folder: Path, radius: float | None = None) -> list[str]:
    """Write scene.vtm with its folder scene/, scene.gltf and scene.png.

    `radius` is that of the tubes, in the data's length unit; the default suits the project's
    size. Returns notes for the user, such as that no picture could be made.
    """
    folder.mkdir(parents=True, exist_ok=True)
    framing = Framing.of(scene)
    if radius is not None:
        framing = replace(framing, radius=radius)
    with drawing(picture_subject(scene, framing), folder / "scene.png") as notes:
        write_gltf(scene, framing, folder / "scene.gltf")

        # VTK is slow to import, so the picture is under way first.
        from gossan.views.exports.multiblock import write_multiblock

        write_multiblock(scene, framing.radius, folder / "scene.vtm")
    return notes


def write_picture(scene: Scene, folder: Path) -> list[str]:
    """Write only scene.png. Returns a note if no picture could be made."""
    folder.mkdir(parents=True, exist_ok=True)
    with drawing(picture_subject(scene, Framing.of(scene)), folder / "scene.png") as notes:
        return notes
