import re
import zlib
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from gossan.spatial.meshes import Mesh
from gossan.views.palette import rgb
from gossan.views.report.page import write_report
from gossan.views.sections import gallery
from gossan.views.sections.panel import tint
from gossan.workflows.geology.sections import write_sections
from gossan.workflows.versions.destination import Destination, ModelCredit
from tests.spatial.sections.made_up import HOME, as_mesh, box, grid, holes_at

BLUE, ORANGE = "#0072b2", "#e69f00"
X, Y = HOME[:2]


def write(folder, unit="m", name="Ore", depth=200, prefix="H", **options):
    """Three east-west fences through a box 300 long, whose height is 0.4 of the holes' depth."""
    traces = holes_at(grid(90, 3, 100, 7, 50), length=depth, prefix=prefix)
    ore = box((0, -250, 400 - 0.7 * depth), (300, 50, 400 - 0.3 * depth))
    solids = {name: as_mesh(ore), "None": Mesh(np.empty((0, 3)), np.empty((0, 3), int))}
    intervals = {"from": 0.3 * depth, "to": 0.8 * depth, "unit": name}
    log = pd.DataFrame({"hole": traces["hole"].unique(), **intervals})
    destination = Destination(folder, name, ModelCredit("geology/1", "fit"))
    colours = {name: BLUE, "None": ORANGE}
    return write_sections(solids, colours, traces, log, unit, destination, **options)


def texts(file):
    return [text.text for text in ElementTree.parse(file).iterfind("{*}text")]


def svg_extent(file, attribute, colour):
    """The corners, in millimetres, of the first line of the first path in this colour."""
    root = ElementTree.parse(file).getroot()
    mm = float(root.get("width").removesuffix("mm")) / float(root.get("viewBox").split()[2])
    data = root.find(f"{{*}}path[@{attribute}='{colour}']").get("d").split("M")[1]
    points = np.array(re.findall(r"-?\d+", data), float).reshape(-1, 2).cumsum(axis=0) * mm
    return np.array([points.min(axis=0), points.max(axis=0)])


def pdf_size(file, colour):
    """In millimetres, of the first shape with this fill."""
    streams = re.findall(rb"stream\n(.*?)endstream", file.read_bytes(), re.S)
    page = " ".join(zlib.decompress(streams[0]).decode("latin-1").split())
    for fill in re.finditer(r"([\d.]+) ([\d.]+) ([\d.]+) rg(.*?) h", page):
        if tuple(round(255 * float(band)) for band in fill.groups()[:3]) == rgb(colour):
            points = np.array(re.findall(r"([\d.]+) ([\d.]+) [ml]\b", fill[4]), float)
            return np.ptp(points, axis=0) * 25.4 / 72
    raise AssertionError(f"Nothing is filled with {colour}.")


@pytest.mark.parametrize(
    ("unit", "mm", "depth", "scale", "exaggeration"),
    [("m", 1000, 200, 2000, 1), ("ft", 304.8, 200, 500, 1), ("m", 1000, 15, 2000, 10)],
)
def test_sheets_measure_true_to_their_stated_scale(tmp_path, unit, mm, depth, scale, exaggeration):
    write(tmp_path, unit, depth=depth)
    svg, pdf = tmp_path / "sections" / "section-01.svg", tmp_path / "sections.pdf"
    words = texts(svg)
    assert {f"Scale 1:{scale:,} at A3", f"Easting ({unit})", "Looking N (000°)"} <= {
        word.split(", from")[0] for word in words
    }
    assert (f"Vertical exaggeration ×{exaggeration}" in words) == (exaggeration > 1)
    expected = np.array([300, 0.4 * depth * exaggeration]) * mm / scale
    assert np.ptp(svg_extent(svg, "fill", tint(BLUE)), axis=0) == pytest.approx(expected, abs=0.06)
    assert pdf_size(pdf, tint(BLUE)) == pytest.approx(expected, abs=0.01)
    paper = re.search(rb"/MediaBox \[ 0 0 (\S+) (\S+)", pdf.read_bytes()).groups()
    assert np.array(paper, float) * 25.4 / 72 == pytest.approx([420, 297])


def test_coordinates_and_a_misfit_are_where_they_belong(tmp_path):
    write(tmp_path)
    svg = tmp_path / "sections" / "section-01.svg"
    solid, log = svg_extent(svg, "fill", tint(BLUE)), svg_extent(svg, "stroke", BLUE)
    assert log[:, 1] - solid[:, 1] == pytest.approx([0, 20 / 2], abs=0.06)
    tick = ElementTree.parse(svg).find("{*}text[.='512,300']")
    assert float(tick.get("x")) / 20 == pytest.approx(solid[1, 0], abs=0.06)
    assert {"H0", "H6", "Ore"} <= set(texts(svg))
    assert not {"H7", "None"} & set(texts(svg))


def test_each_sheet_is_a_file_and_a_page(tmp_path):
    outcome = write(tmp_path, None, confidence=lambda points: np.zeros(len(points)))
    [layer] = outcome.layers
    assert len(layer.files) == 1 + 3 + 3
    assert b"/Count 6" in (tmp_path / layer.files[0]).read_bytes()
    words = " ".join(texts(tmp_path / layer.files[-1]))
    assert "confidence below 0.6" in words
    assert "metres are assumed" in words
    assert not outcome.notes


def test_given_lines_and_levels_replace_the_defaults_and_misses_are_explained(tmp_path):
    lines = [(X, Y - 200, X + 300, Y), (0, 0, 100, 0)]
    outcome = write(tmp_path, lines=lines, levels=[300, 390, -50])
    drawn = {file.stem for file in (tmp_path / "sections").iterdir()}
    assert drawn == {"section-01", "level-300", "level-390"}
    assert outcome.notes == [
        "Section 02, from 0 E 0 N to 100 E 0 N, misses the model, so it is not drawn. "
        "The solids span 512,000 to 512,300 E and 7,344,750 to 7,345,050 N.",
        "Level 390 misses the model, so it shows only holes. "
        "The solids span elevations 260 to 340.",
        "Level -50 misses the model, so it is not drawn. The solids span elevations 260 to 340.",
    ]


def test_nothing_is_written_if_everything_misses(tmp_path):
    assert len(write(tmp_path, lines=[(0, 0, 1, 1)], levels=[0]).notes) == 2
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", [r"$\x$ <b>&\"'#%", "Руда 花崗岩"])
def test_the_report_holds_the_sheets_and_text_stays_text(tmp_path, open_page, name):
    outcome = write(tmp_path, name=name, prefix="$a$\x01")
    assert {name, "$a$ 0"} <= set(texts(tmp_path / "sections" / "section-01.svg"))
    report = tmp_path / "elsewhere" / "report.html"
    report.parent.mkdir()
    write_report("", [], outcome.sections, "", report)
    assert report.stat().st_size < 150_000
    page = open_page(report)
    page.get_by_text("Section 03").click()
    shown = page.locator("img:visible")
    assert shown.get_attribute("alt") == "Section 03"
    assert shown.evaluate("image => image.decode().then(() => image.naturalWidth)") > 1000


def test_sheets_that_would_swell_the_report_are_linked(tmp_path, monkeypatch):
    monkeypatch.setattr(gallery, "MOST_CHARACTERS", 25_000)
    [section] = write(tmp_path).sections
    _, sheets, links = section.blocks
    assert 0 < sheets.count("<img") < 6
    assert sheets.count("<img") + len(links.targets) == 6 + 1
