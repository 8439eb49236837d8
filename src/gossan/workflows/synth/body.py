"""gossan synth deposit --kind: a drilled ore body, with its true solids, tonnes and metal."""

from pathlib import Path

from gossan.io.holes.reader import read_holes
from gossan.io.meshes.obj import write_obj
from gossan.io.results.csv_file import write_csv
from gossan.layers import Layer
from gossan.progress import step
from gossan.synthetic.bodies import OreBody, ore_body
from gossan.synthetic.body_kinds import KINDS
from gossan.synthetic.deposit import CRS
from gossan.synthetic.geology import Plane
from gossan.synthetic.solids import plane_within
from gossan.views.holes.sections import drilling_sections
from gossan.views.report.page import Figure, Section, Table
from gossan.workflows.outcome import Outcome
from gossan.workflows.synth.body_figure import plan_figure, section_figure, unit_colours
from gossan.workflows.synth.settings import DepositSettings

HEADERS = {
    "unit": "Unit",
    "volume_m3": "Volume (m³)",
    "density": "Density (t/m³)",
    "tonnes": "Tonnes",
    "Zn_pct": "Zn (%)",
    "Zn_tonnes": "Zn (t)",
}


def run(settings: DepositSettings, folder: Path) -> Outcome:
    with step("Drilling a made-up deposit"):
        body = ore_body(settings.kind, settings.hole_count, settings.seed)
    with step("Measuring the true solids"):
        body.resources()
    return (
        Outcome(f"A made-up {KINDS[body.kind].title}")
        + _write_body(body, folder)
        + _describe_body(body)
        + _write_fault(body, folder)
    )


def _write_body(body: OreBody, folder: Path) -> Outcome:
    for name, table in body.tables.items():
        write_csv(table, folder / f"{name}.csv")
    (folder / "truth" / "solids").mkdir(parents=True)
    write_csv(body.resources().round(5), folder / "truth" / "resources.csv")
    colours = unit_colours(body)
    layers = [
        Layer("Collars", "points", ["collar.csv"]),
        Layer("Assays", "intervals", ["assay.csv"]),
        Layer("Logged rock", "intervals", ["lithology.csv"], colours),
    ]
    for unit, solid in body.solids().items():
        file = f"truth/solids/{unit}.obj"
        write_obj(solid, folder / file)
        layers.append(Layer(f"True {unit.lower()}", "solids", [file], {unit: colours[unit]}))
    return Outcome(layers=layers)


def _write_fault(body: OreBody, folder: Path) -> Outcome:
    if body.fault is None:
        return Outcome()
    write_obj(plane_within(body.fault, *body.bounds), folder / "truth" / "fault.obj")
    return Outcome(
        notes=[
            f"A normal fault dips {_attitude(body.fault)}, with {body.slip:.0f} m of slip. "
            "It is in truth/fault.obj."
        ],
        summary={"fault": _plane_summary(body.fault) | {"slip": round(body.slip, 3)}},
    )


def _describe_body(body: OreBody) -> Outcome:
    holes = read_holes(body.tables, crs=CRS)
    resources = body.resources()
    ore = resources.set_index("unit").loc[body.ore]
    log, pattern = body.tables["lithology"], body.pattern
    hole_count, sample_count = len(body.tables["collar"]), len(body.tables["assay"])
    ore_holes = log.loc[log["lithology"] == body.ore, "hole"].nunique()
    geology: list[str | Figure] = [
        f"The ore is the unit {body.ore}. Overall it dips {_attitude(body.plane)}. "
        "The section is true to scale, and its line is on the plan below it.",
        section_figure(body, holes),
        plan_figure(body, holes),
    ]
    truth: list[str | Table] = [
        "The units are measured within the drilled box and below the ground, with no cut-off.",
        Table(resources.rename(columns=HEADERS), unit_colours(body)),
    ]
    return Outcome(
        notes=[
            f"{hole_count:,} holes, {pattern.hole_spacing:.0f} m apart on fences "
            f"{pattern.fence_spacing:.0f} m apart, of which {ore_holes:,} cut ore. "
            f"{sample_count:,} samples. Coordinates are in {CRS}.",
            f"The ore is {ore['tonnes']:,.0f} t at {ore['Zn_pct']:.2f}% Zn, or "
            f"{ore['Zn_tonnes']:,.0f} t of zinc. The true solids and tonnes are in truth/.",
        ],
        sections=[
            Section("Geology", geology),
            Section("True resources", truth),
            *drilling_sections(holes, holes.traces()),
        ],
        summary={
            "kind": body.kind,
            "holes": hole_count,
            "crs": CRS,
            "ore": body.ore,
            "ore_plane": _plane_summary(body.plane),
            "bounds": [corner.tolist() for corner in body.bounds],
        },
        metrics={"samples": sample_count, "holes_with_ore": ore_holes},
    )


def _attitude(plane: Plane) -> str:
    return f"{plane.dip:.0f}° towards {plane.dip_direction:03.0f}°"


def _plane_summary(plane: Plane) -> dict[str, object]:
    return {
        "point": plane.point.round(3).tolist(),
        "dip": round(plane.dip, 4),
        "dip_direction": round(plane.dip_direction, 4),
    }
