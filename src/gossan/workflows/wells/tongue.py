"""The oxidation tongue of a result: its solid, the files that hold it, and the scene with it."""

from dataclasses import dataclass

from gossan.errors import GossanError
from gossan.io.meshes.dxf import write_dxf
from gossan.io.meshes.obj import write_obj
from gossan.models.kind import colours_of
from gossan.models.wells.classifier import RozClassifier
from gossan.models.wells.interpretation import Interpretation
from gossan.models.wells.tongue import placed_alike, tongue_solid
from gossan.progress import step
from gossan.spatial.meshes import Mesh
from gossan.views.palette import class_colours
from gossan.views.scene.contents import Solid
from gossan.workflows.outcome import Outcome, note
from gossan.workflows.versions.destination import Destination

NAME = "Oxidation tongue"
OBJ_FILE, DXF_FILE = "solids/oxidised.obj", "solids.dxf"


@dataclass(frozen=True)
class Tongue:
    """`solid` is None if the wells cannot make one, and `reason` then says why."""

    solid: Solid | None
    volume: float = 0.0
    length_unit: str = ""
    reason: str = ""
    wells_left_out: int = 0

    @property
    def solids(self) -> list[Solid]:
        return [self.solid] if self.solid else []


@step("Modelling the tongue")
def model_tongue(model: RozClassifier, interpretation: Interpretation) -> Tongue:
    oxidised, wells = model.codes_["oxidised"], interpretation.wells
    try:
        mesh = tongue_solid(interpretation, oxidised)
    except GossanError as error:
        return Tongue(None, reason=str(error))
    colour = (class_colours(model.class_names_) | colours_of(model))[oxidised]
    solid = Solid(NAME, colour, mesh.vertices, mesh.triangles)
    left_out = wells.rows["hole"].nunique() - len(placed_alike(wells.rows))
    unit = wells.length_unit or wells.depth_unit or "m"
    return Tongue(solid, mesh.volume, unit, wells_left_out=left_out)


def describe_tongue(tongue: Tongue) -> Outcome:
    if tongue.solid is None:
        return note(f"The oxidation tongue has no solid. {tongue.reason}")
    text = (
        f"The oxidation tongue holds about {float(f'{tongue.volume:.2g}'):,.0f} "
        f"{tongue.length_unit}³ of rock among the wells; see scene.html and {OBJ_FILE}."
    )
    if tongue.wells_left_out:
        text += f" It leaves out {tongue.wells_left_out:,} well(s) with no position or elevation."
    return Outcome(notes=[text], summary={"tongue_volume": round(tongue.volume, 1)})


def write_tongue(tongue: Tongue, destination: Destination) -> Outcome:
    """The outcome has the solid's layer."""
    if tongue.solid is None:
        return Outcome()
    mesh, legend = Mesh(tongue.solid.vertices, tongue.solid.triangles), {NAME: tongue.solid.colour}
    (destination.folder / OBJ_FILE).parent.mkdir()
    write_obj(mesh, destination.folder / OBJ_FILE)
    write_dxf({NAME: mesh}, legend, destination.folder / DXF_FILE)
    files = [OBJ_FILE, DXF_FILE, "scene.vtm", "scene.gltf"]
    return Outcome(layers=[destination.layer(NAME, "solids", files, legend)])
