import numpy as np
import pandas as pd

import gossan
from gossan.views.colour_scale import ColourScale
from gossan.views.sections.grade_classes import GradeClasses
from gossan.workflows.grades.block_files import write_grade_model
from gossan.workflows.versions.destination import Destination, ModelCredit
from tests.spatial.sections.made_up import HOME, as_mesh, box
from tests.views.made_up_vein import place, vein_blocks


def test_grade_classes_are_round_and_break_at_the_cutoff():
    classes = GradeClasses.along(ColourScale(0.03, 12, log=True), 0.7)
    assert classes.edges == [0.05, 0.1, 0.2, 0.5, 0.7, 1, 2, 5, 10]
    codes = classes.of(np.array([np.nan, 0, np.float32(0.7), 99]))
    assert codes[0] == -1
    assert [[*classes.colours][code] for code in codes[1:]] == [
        "Below 0.05",
        "0.7 to 1",
        "10 and above",
    ]
    assert GradeClasses.along(ColourScale(3, 3, log=False)).edges == [3]


def test_a_grade_model_has_its_files_and_sections_with_drill_grades(tmp_path):
    blocks, data, out = vein_blocks(), tmp_path / "holes", tmp_path / "out"
    data.mkdir()
    out.mkdir()
    rows = [(f"H{x}", *place(blocks.grid, x, 30, 40), 40) for x in (30, 60, 90)]
    collars = pd.DataFrame(rows, columns=["hole", *"xyz", "depth"])
    collars.to_csv(data / "collar.csv", index=False)
    assays = collars[["hole"]].assign(**{"from": 0, "to": 40, "Zn": [0.1, 30, 0.1]})
    assays.to_csv(data / "assay.csv", index=False)
    holes = gossan.read_holes(data)
    traces = holes.traces().polylines(holes.ends)
    middle = place(blocks.grid, 60, 30, 20) - HOME
    solids = {"lens": as_mesh(box(middle - 9, middle + 9))}
    destination = Destination(out, "Vein", ModelCredit("vein/1", ""))

    outcome = write_grade_model(
        blocks, ["Zn"], [], {"Zn": 2.5}, holes, traces, solids, 50, destination
    )
    model, sections = outcome.layers
    assert model.files == ["blocks.csv", "blocks.vtu", "blocks.omf"]
    assert [*model.legend] == ["vein", "waste"]
    assert outcome.metrics["blocks"] == 6 * 4 * 8
    assert sections.files[0] == "sections.pdf"
    sheet = (out / "sections/section-01.svg").read_text(encoding="utf-8")
    assert "Outline of lens" in sheet
    # The richest hole is in a class that no block reaches, so its fills are the legend's two.
    richest = [*sections.legend.values()][-1]
    assert sheet.count(f'stroke="{richest}"') == 1
    assert sheet.count(f'fill="{richest}"') == 2
    assert sheet.count(f'fill="{sections.legend["5 to 10"]}"') == 3
