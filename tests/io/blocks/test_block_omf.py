import numpy as np
import pandas as pd
import pytest

from gossan.io.blocks.omf import write_block_omf
from gossan.spatial.blocks.grid import Blocks, Grid, SubBlocks
from tests.io.meshes.made_up_meshes import box
from tests.io.meshes.test_omf import labels, omf

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")


def written(path, shape):
    """Block (1, 0, 0) is a quarter vein, half waste and a quarter air. Block (0, 2, 1) is waste."""
    grid = Grid((500.0, 7000.0, 100.0), (20.0, 10.0, 5.0), shape, 90)
    numbers = np.ravel_multi_index(([1, 1, 0], [0, 0, 2], [0, 0, 1]), shape, order="F")
    first = np.array([[0, 0, 0], [1, 0, 0], [0, 0, 0]], np.uint8)
    span = np.array([[1, 1, 1], [2, 1, 1], [4, 1, 1]], np.uint8)
    values = {"Zn": [10, 1, np.nan], "domain": pd.Categorical(["vein", "waste", "waste"])}
    blocks = Blocks(grid, numbers, pd.DataFrame(values), SubBlocks((4, 1, 1), first, span))
    notes = write_block_omf(path, "Vein", None, "m", blocks, ["Zn"], {"vein": box(3)}, {})
    project = omf.OMFReader(str(path)).get_project()
    assert project.validate()
    model, solid = project.elements
    assert solid.name == "vein"
    return notes, model.geometry, {data.name: data for data in model.data}


def test_parents_have_their_mean_grade_and_each_domains_share_and_grade(tmp_path):
    notes, geometry, data = written(tmp_path / "blocks.omf", (2, 3, 4))
    assert not notes
    np.testing.assert_array_equal(geometry.origin, [500, 7000, 100])
    np.testing.assert_allclose(
        [geometry.axis_u, geometry.axis_v], [[0, -1, 0], [1, 0, 0]], atol=1e-9
    )
    assert [*geometry.tensor_v] == [10, 10, 10]
    cells = np.array(labels(data.pop("domain"))).reshape(2, 3, 4)
    assert [cells[1, 0, 0], cells[0, 2, 1], cells[0, 0, 0]] == ["waste", "waste", None]
    arrays = {name: np.reshape(one.array.array, (2, 3, 4)) for name, one in data.items()}
    assert {name: array[1, 0, 0] for name, array in arrays.items()} == {
        "Zn": 4, "share of vein": 0.25, "Zn in vein": 10, "share of waste": 0.5, "Zn in waste": 1,
    }  # fmt: skip
    assert arrays["share of waste"][0, 2, 1] == 1
    assert np.isfinite(arrays["Zn"]).sum() == 1


def test_the_blocks_of_a_vast_box_are_points(tmp_path):
    (note,), geometry, data = written(tmp_path / "blocks.omf", (10_000, 10_000, 100))
    assert "as points" in note
    np.testing.assert_allclose(geometry.vertices.array, [[505, 6970, 102.5], [525, 6990, 107.5]])
    assert [*data["share of vein"].array.array] == [0.25, 0]
