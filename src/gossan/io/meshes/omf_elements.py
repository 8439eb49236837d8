"""The parts of an OMF project. Each `add_` function adds to an `OmfFile`, and returns UUIDs."""

from collections.abc import Mapping, Sequence

from gossan.arrays import Floats, Indices
from gossan.io.meshes.omf_file import OmfFile
from gossan.spatial.meshes import Mesh

GREY = "#808080"
ORIGIN = [0.0, 0.0, 0.0]


def finish_project(
    omf: OmfFile, title: str, crs: str | None, length_unit: str | None, elements: list[str]
) -> None:
    project = omf.add(
        "Project",
        name=title,
        description=f"Coordinate reference system: {crs}" if crs else "",
        author="Gossan",
        revision="",
        units=length_unit or "",
        origin=ORIGIN,
        elements=elements,
    )
    omf.finish(project)


def add_element(
    omf: OmfFile,
    kind: str,
    name: str,
    subtype: str,
    geometry: str,
    data: list[str],
    colour: str = GREY,
    **fields: object,
) -> str:
    return omf.add(
        kind,
        name=name,
        description="",
        subtype=subtype,
        color=_rgb(colour),
        geometry=geometry,
        data=data,
        **fields,
    )


def add_surfaces(omf: OmfFile, solids: Mapping[str, Mesh], colours: Mapping[str, str]) -> list[str]:
    """One for each solid that is not empty."""
    return [
        _add_surface(omf, name, mesh, colours.get(name, GREY))
        for name, mesh in solids.items()
        if len(mesh.triangles)
    ]


def _add_surface(omf: OmfFile, name: str, mesh: Mesh, colour: str) -> str:
    geometry = omf.add(
        "SurfaceGeometry",
        origin=ORIGIN,
        vertices=omf.add_array("Vector3Array", mesh.vertices.astype(float)),
        triangles=omf.add_array("Int3Array", mesh.triangles),
    )
    return add_element(omf, "SurfaceElement", name, "surface", geometry, [], colour, textures=[])


def add_classes(
    omf: OmfFile,
    name: str,
    location: str,
    codes: Indices,
    labels: Sequence[str],
    colours: Sequence[str],
) -> str:
    """Mapped data: each code is a row of the legends, or -1 for none."""
    columns = {
        name: omf.add("StringArray", array=list(labels)),
        f"{name} colour": omf.add("ColorArray", array=[_rgb(colour) for colour in colours]),
    }
    legends = [
        omf.add("Legend", name=title, description="", values=values)
        for title, values in columns.items()
    ]
    array = omf.add_array("ScalarArray", codes)
    return omf.add(
        "MappedData", name=name, description="", location=location, array=array, legends=legends
    )


def add_numbers(omf: OmfFile, name: str, location: str, values: Floats) -> str:
    array = omf.add_array("ScalarArray", values)
    return omf.add("ScalarData", name=name, description="", location=location, array=array)


def _rgb(colour: str) -> list[int]:
    return list(bytes.fromhex(colour[1:]))
