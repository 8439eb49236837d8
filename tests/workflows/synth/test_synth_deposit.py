import numpy as np
import pandas as pd
import pytest
import trimesh
from pandas.testing import assert_frame_equal

import gossan
from gossan.synthetic.body_kinds import KINDS


def test_the_default_is_the_intrusion_with_36_holes(tmp_path):
    folder = gossan.synth_deposit(out=tmp_path / "made").folder
    assert_frame_equal(pd.read_csv(folder / "collar.csv"), gossan.layered_intrusion(36).collar)
    assert "hole_count = 36" in (folder / "settings.toml").read_text()


def test_the_files_agree_with_one_another(tmp_path):
    made = gossan.synth_deposit(kind="faulted", seed=2, out=tmp_path / "made")
    assert len(gossan.read_holes(made).names) == made.summary["holes"]
    resources = pd.read_csv(made.folder / "truth/resources.csv", index_col="unit")
    assert len(resources) == 5
    for unit, volume in resources["volume_m3"].items():
        solid = trimesh.load_mesh(made.folder / f"truth/solids/{unit}.obj")
        solid.apply_translation(-solid.bounds[0])
        assert solid.is_volume
        assert solid.volume == pytest.approx(volume)

    fault, surface = made.summary["fault"], trimesh.load_mesh(made.folder / "truth/fault.obj")
    dip, direction = np.radians([fault["dip"], fault["dip_direction"]])
    normal = [np.sin(dip) * np.sin(direction), np.sin(dip) * np.cos(direction), np.cos(dip)]
    assert np.abs((surface.vertices - fault["point"]) @ normal).max() < 0.01
    assert surface.area > 50_000


@pytest.mark.parametrize("kind", KINDS)
def test_one_hole_is_enough(kind, tmp_path):
    made = gossan.synth_deposit(kind=kind, hole_count=1, out=tmp_path / "made")
    assert made.summary["holes"] == 1
    assert (made.folder / f"truth/solids/{made.summary['ore']}.obj").exists()
