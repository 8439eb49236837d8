"""Sections and level plans of a geological model, as files and in the report."""

import re
from collections.abc import Mapping, Sequence

import pandas as pd

from gossan.progress import step, track
from gossan.spatial.meshes import Mesh
from gossan.spatial.sections import placing
from gossan.spatial.sections.areas import drilled_areas
from gossan.spatial.sections.contents import Cut, LoggedTraces
from gossan.views.report.page import Links, Section
from gossan.views.sections.frame import frames_for
from gossan.views.sections.gallery import gallery
from gossan.views.sections.hatching import LOW_CONFIDENCE, Confidence
from gossan.views.sections.lettering import number
from gossan.views.sections.pdf import write_pdf
from gossan.views.sections.sheet import GradeLegend, SheetSet, draw_sheet
from gossan.views.sections.svg import as_svg
from gossan.workflows.outcome import Outcome, joined, note, warning
from gossan.workflows.versions.destination import Destination

PDF, FOLDER = "sections.pdf", "sections"


def write_sections(
    solids: Mapping[str, Mesh],
    colours: Mapping[str, str],
    traces: pd.DataFrame,
    log: pd.DataFrame,
    length_unit: str | None,
    destination: Destination,
    *,
    lines: Sequence[Sequence[float]] = (),
    levels: Sequence[float] = (),
    bearing: float | None = None,
    confidence: Confidence | None = None,
) -> Outcome:
    """Write sections.pdf, and an SVG of each of its sheets in sections/.

    Parameters
    ----------
    solids, colours
        Each unit's solid, and its colour as "#rrggbb".
    traces
        hole, depth, x, y, z.
    log
        hole, from, to, unit, with depths as in `traces`.
    length_unit
        Of the coordinates. None is taken as metres, and the sheets say so.
    lines
        x0, y0, x1, y1 of each section, in place of those along the drill fences.
    levels
        The elevation of each plan, in place of those through the best-drilled depths.
    bearing
        The geology's dip direction in degrees, which settles how a square grid is cut.
    confidence
        Gives a number from 0 to 1 for each row of x, y, z. Solids are hatched where it is low.
    """
    with step("Cutting sections"):
        if len(lines):
            sections = placing.along_lines(traces, lines)
        else:
            sections = placing.along_fences(traces, bearing=bearing)
        plans = placing.at_elevations(traces, levels) if len(levels) else placing.levels(traces)
        drilling = LoggedTraces.from_frames(traces, log)
        cuts = [Cut.through(plane, solids, drilling) for plane in [*sections, *plans]]
    asked_for = [cut for cut in cuts if len(levels if cut.plane.is_level else lines)]
    misses = joined(_describe_miss(cut, solids) for cut in asked_for if not cut.outlines)
    guide = (
        "Solids are pale, and the logs along the holes are in full colour. A log that differs "
        "from the solid around it is a misfit, or lies off the plane where the contact has moved."
    )
    if confidence is not None:
        guide += f" Hatching marks a confidence below {LOW_CONFIDENCE}."
    return misses + write_sheets(cuts, colours, traces, length_unit, destination, guide, confidence)


def write_sheets(
    cuts: Sequence[Cut],
    colours: Mapping[str, str],
    traces: pd.DataFrame,
    length_unit: str | None,
    destination: Destination,
    guide: str,
    confidence: Confidence | None = None,
    grades: GradeLegend | None = None,
) -> Outcome:
    """Draw each cut that shows anything. `guide` tells the report's reader how to read them."""
    cuts = [cut for cut in cuts if not cut.is_empty]
    if not cuts:
        return Outcome()

    planes, credit = [cut.plane for cut in cuts], destination.credit.caption
    sheet_set = SheetSet(
        destination.title, credit, colours, planes, drilled_areas(traces), confidence, grades
    )
    sheets = list(zip(cuts, frames_for(cuts, length_unit), strict=True))
    drawings = [
        draw_sheet(cut, frame, sheet_set) for cut, frame in track("Drawing sections", sheets)
    ]

    svgs = {drawing.title: as_svg(drawing) for drawing in drawings}
    (destination.folder / FOLDER).mkdir(exist_ok=True)
    for name, svg in svgs.items():
        (destination.folder / _file_for(name)).write_text(svg, encoding="utf-8")
    missing_letters = write_pdf(drawings, destination.title, destination.folder / PDF)

    legend = grades.colours if grades else colours
    layer = destination.layer("Sections", "polygons", [PDF, *map(_file_for, svgs)], legend)
    report = Outcome(sections=[_report_section(svgs, guide)], layers=[layer])
    return _describe_missing_letters(missing_letters) + report


def _file_for(name: str) -> str:
    """The sheet "Level -50, area 2" is in sections/level-minus-50-area-2.svg."""
    return f"{FOLDER}/{re.sub('[ ,]+', '-', name.lower().replace('-', 'minus '))}.svg"


def _report_section(svgs: Mapping[str, str], guide: str) -> Section:
    guide += f" Each sheet is also in {FOLDER}/. Print on A3 at actual size to keep the scale."
    sheets, left_out = gallery(svgs)
    links = {"All sheets (PDF)": PDF} | {name: _file_for(name) for name in left_out}
    return Section("Sections and plans", [guide, sheets, Links(links)])


def _describe_miss(cut: Cut, solids: Mapping[str, Mesh]) -> Outcome:
    """Say where the solids are, for a section or a level that was asked for and meets none."""
    plane = cut.plane
    reason = plane.name
    if not plane.is_level:
        start, end = (f"{x:,.0f} E {y:,.0f} N" for x, y in (plane.start, plane.end))
        reason += f", from {start} to {end},"
    reason += " misses the model, so it "
    reason += "is not drawn." if cut.is_empty else "shows only holes."
    if filled := [mesh.vertices for mesh in solids.values() if len(mesh.triangles)]:
        east, north, up = (
            f"{number(round(min(points[:, axis].min() for points in filled)))} to "
            f"{number(round(max(points[:, axis].max() for points in filled)))}"
            for axis in range(3)
        )
        span = f"elevations {up}" if plane.is_level else f"{east} E and {north} N"
        reason += f" The solids span {span}."
    return warning("section", reason)


def _describe_missing_letters(letters: set[str]) -> Outcome:
    if not letters:
        return Outcome()
    examples = " ".join(sorted(letters)[:5])
    return note(
        f"No installed font has some letters, such as {examples}, so {PDF} shows boxes for them. "
        f"The files in {FOLDER}/ keep them."
    )
