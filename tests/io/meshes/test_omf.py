import warnings

import numpy as np
import pandas as pd
import pytest

from gossan.io.meshes.omf import write_omf
from tests.io.meshes.made_up_meshes import CORNER, EMPTY, awkward, box

# The reference reader calls datetime.utcnow, on import and in use.
with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
    import omf
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")

SOLIDS = {"Жила\n/2": awkward(), "Nothing": EMPTY, "Host": box(3)}
COLOURS = {"Жила\n/2": "#ff8000", "Nothing": "#000000", "Host": "#0072b2"}
# Hole 007 goes down for 10 and then east. Hole B goes down.
TRACES = pd.DataFrame({"hole": ["007"] * 3 + ["B"] * 2, "depth": [0, 10, 20, 0, 8]})
TRACES[[*"xyz"]] = CORNER + np.array([[0, 0, 0], [0, 0, -10], [10, 0, -10], [0, 5, 0], [0, 5, -8]])
INTERVALS = pd.DataFrame(
    [
        ("B", 2, 99, "Rare"),
        ("007", 0, 4, "Host"),
        ("007", 6, 15, "Жила\n/2"),
        ("007", 15, 20, None),
        ("No trace", 0, 5, "Host"),
    ],
    columns=["hole", "from", "to", "unit"],
)


def written(path, solids=SOLIDS, colours=COLOURS, traces=TRACES, intervals=INTERVALS):
    write_omf(path, "Модель", "EPSG:32640", "m", solids, colours, traces, intervals)
    project = omf.OMFReader(str(path)).get_project()
    assert project.validate()
    return project


def labels(data):
    return [data.legends[0].values[code] if code >= 0 else None for code in data.array.array]


def test_the_reference_reader_gets_each_solid_exactly(tmp_path):
    project = written(tmp_path / "a.omf")
    assert (project.name, project.units) == ("Модель", "m") and "EPSG:32640" in project.description
    assert [element.name for element in project.elements] == ["Жила\n/2", "Host", "Drill holes"]
    vein = project.elements[0]
    assert tuple(vein.color) == (255, 128, 0)
    assert np.array_equal(vein.geometry.vertices.array, awkward().vertices)
    assert np.array_equal(vein.geometry.triangles.array, awkward().triangles)


def test_holes_are_cut_at_bends_and_contacts_and_gaps_have_no_unit(tmp_path):
    holes = written(tmp_path / "a.omf").elements[-1]
    unit, hole, top, base = holes.data
    assert labels(unit) == ["Host", None, "Жила\n/2", "Жила\n/2", None, None, "Rare"]
    assert labels(hole) == ["007"] * 5 + ["B"] * 2
    assert top.array.array.tolist() == [0, 4, 6, 10, 15, 0, 2]
    assert base.array.array.tolist() == [4, 6, 10, 15, 20, 2, 8]
    assert tuple(unit.value_dict(0)["unit colour"]) == (0, 114, 178)
    ends = np.asarray(holes.geometry.vertices.array)[holes.geometry.segments.array] - CORNER
    expected = [[[0, 0, -10], [5, 0, -10]], [[0, 5, -2], [0, 5, -8]]]
    np.testing.assert_allclose(ends[[3, 6]], expected, atol=1e-8)


def test_a_file_needs_no_holes_logs_or_solids(tmp_path):
    assert len(written(tmp_path / "a.omf", traces=TRACES[:0]).elements) == 2
    (holes,) = written(tmp_path / "b.omf", {}, {}, intervals=INTERVALS[:0]).elements
    assert labels(holes.data[0]) == [None] * 3


def test_one_model_gives_the_same_bytes_and_another_a_new_identity(tmp_path):
    first, _ = written(tmp_path / "a.omf"), written(tmp_path / "b.omf")
    assert (tmp_path / "a.omf").read_bytes() == (tmp_path / "b.omf").read_bytes()
    assert written(tmp_path / "c.omf", SOLIDS | {"Host": box(4)}).uid != first.uid
