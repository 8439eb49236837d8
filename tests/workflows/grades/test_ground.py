"""The topography is compared with the collars."""

import numpy as np
import pandas as pd
import pytest

import gossan
from gossan.spatial.estimation.spacing import Spacing
from gossan.workflows.grades.block_grid import lay_out_blocks
from gossan.workflows.grades.block_settings import GridSettings


def level(height):
    return lambda x: height + 0 * x


def hillside(height):
    return lambda x: height + x / 3


def lay_out(folder, collar_z, ground_z, dip=-90):
    """Nine holes, 60 m apart and 100 m long. The heights are functions of the easting."""
    x, y = np.indices((3, 3)).reshape(2, -1) * 60.0 + 1000
    collar = pd.DataFrame({"hole": list("ABCDEFGHI"), "x": x, "y": y, "z": collar_z(x - 1000)})
    assay = collar[["hole"]].merge(pd.DataFrame({"from": range(0, 100, 10)}), how="cross")
    holes = gossan.read_holes(
        {
            "collar": collar.assign(azimuth=0, dip=dip),
            "assay": assay.assign(to=assay["from"] + 10, Cu=1),
        },
        dip="negative-down",
    )
    x, y = np.indices((17, 17)).reshape(2, -1) * 20.0 + 900
    pd.DataFrame({"x": x, "y": y, "z": ground_z(x - 1000)}).to_csv(folder / "dem.csv", index=False)
    settings = GridSettings(topography=folder / "dem.csv")
    return lay_out_blocks(holes, holes.desurvey(), Spacing(60, 60), [20, 20, 10], settings)


@pytest.mark.parametrize(
    ("collar_z", "ground_z", "cause"),
    [
        (
            level(420),
            level(1312),
            "at about 1,312 where the collars are at about 420.*in feet, and",
        ),
        (level(12), level(40), "in feet, and the holes in metres"),
        (level(1378), level(420), "in metres, and the holes in feet"),
        (level(420), level(42_000), "in centimetres"),
        (level(1020), level(20), "in the air"),
        (level(420), level(10_420), "No mine is so deep"),
        (hillside(420), hillside(1020), "follow its relief"),
        (hillside(420), hillside(350), "follow its relief"),
    ],
)
def test_ground_that_the_collars_contradict_stops_the_job(tmp_path, collar_z, ground_z, cause):
    with pytest.raises(gossan.InputError, match=rf"dem\.csv.*{cause}"):
        lay_out(tmp_path, collar_z, ground_z)


@pytest.mark.parametrize(
    ("collar_z", "ground_z", "dip"),
    [
        pytest.param(hillside(420), hillside(400), -90, id="a rough survey"),
        pytest.param(level(200), hillside(400), -90, id="down from a mine level"),
        pytest.param(level(128), level(420), 20, id="up from a level that looks like feet"),
        pytest.param(level(420), lambda x: np.where(x < -30, 420, 350), -90, id="a later pit"),
    ],
)
def test_a_mine_or_a_pit_explains_collars_off_the_ground(tmp_path, collar_z, ground_z, dip):
    layout = lay_out(tmp_path, collar_z, ground_z, dip)
    x, _, z = layout.grid.centres(layout.numbers).T
    assert len(z) > 100
    assert (z <= np.maximum(ground_z(x - 1010), ground_z(x - 990))).all()
