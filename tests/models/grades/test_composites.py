import json

import numpy as np
import pandas as pd
import pytest

import gossan
from gossan import Kriging, Search, Structure, Variogram
from gossan.models.grades.composites import Grades
from gossan.models.grades.cross_validation import cross_validate
from gossan.models.grades.searches import usual_searches
from gossan.models.validation import twin_groups
from gossan.spatial.ellipsoids import axes
from tests.making import layered_holes


def reaches(search, model, place):
    found = Kriging(model, search).fit([place], [1.0]).predict([(0, 0, 0)])
    return bool(found["samples"].item())


@pytest.mark.parametrize("angles", [(0, 0, 0), (30, -20, 40)])
@pytest.mark.parametrize("ranges", [(40, 40, 150), (40, 150, 60), (150, 60, 40)])
def test_three_search_ranges_lie_along_the_variograms_three(ranges, angles):
    # The sphere is the greater structure, but has no axes to give.
    model = Variogram(
        0.1, [Structure("spherical", 0.4, ranges, angles), Structure("exponential", 0.5, 200)]
    )
    for search in (usual_searches(model, 50, ranges)[0], Search(ranges)):
        for axis, length in zip(axes(angles), ranges, strict=True):
            assert reaches(search, model, 0.99 * length * axis)
            assert not reaches(search, model, 1.01 * length * axis)


def test_a_tall_search_is_not_laid_on_its_side_by_a_steep_variogram():
    model = Variogram(0.1, [Structure("spherical", 1, (150, 40, 40), (0, -90, 0))])
    with pytest.raises(gossan.SettingsError, match="whose ranges are 150,40,40"):
        usual_searches(model, 50, [40, 40, 150])
    assert reaches(usual_searches(model, 50, [150, 40, 40])[0], model, (0, 0, -149))


@pytest.mark.parametrize("offset", [0, 0.3])
def test_twin_holes_do_not_flatter_the_cross_validation(offset):
    table = layered_holes()
    table["value"] = np.random.default_rng(0).normal(size=len(table))
    twins = table.assign(hole=table["hole"] + "T", x=table["x"] + offset)
    grades = Grades("Cu", "all", pd.concat([table, twins], ignore_index=True), cell=80)
    model = Variogram(0, [Structure("spherical", 1, 10)])
    kriging = Kriging(model).fit(grades.points, grades.values, grades.holes)
    scores = cross_validate(grades, kriging).scores
    assert scores["rmse_holes_out"] > 0.95
    assert scores["rmse_inverse_distance"] > 0.95


def test_copies_are_grouped_and_holes_that_cross_are_not():
    down = np.outer(np.arange(20.0), (0, 0, -2))
    across = np.outer(np.arange(20.0), (2, 0, 0)) + np.array([0, 0, -10])
    points = np.vstack([down, down, down + 0.2, across, down + np.array([30, 0, 0])])
    groups = twin_groups(points, pd.Series(np.repeat(list("ABCDE"), 20)), within=2)
    assert groups[::20].tolist() == list("AAADE")


def test_the_job_searches_down_and_gives_a_regular_grid_its_plain_mean(tmp_path):
    table = layered_holes()
    table.to_csv(tmp_path / "holes.csv", index=False)
    structure = {"kind": "spherical", "sill": 1, "ranges": [40, 40, 150], "angles": [0, 0, 0]}
    model = {"variable": "Mg_pct", "domain": "all", "nugget": 0.1, "structures": [structure]}
    (tmp_path / "model.json").write_text(json.dumps({"variograms": [model]}))
    result = gossan.krige(
        tmp_path / "holes.csv", variables="Mg", variogram=tmp_path / "model.json",
        search="15,15,150", min_samples=20, max_per_hole=20, block="10,10,20", out=tmp_path / "out",
    )  # fmt: skip
    blocks = pd.read_csv(result.folder / "blocks.csv")
    apart = np.hypot((blocks["x"] - 500_000 + 20) % 40 - 20, (blocks["y"] - 7e6 + 20) % 40 - 20)
    beside = (apart < 10) & blocks["x"].between(499_990, 500_130)
    beside &= blocks["y"].between(6_999_990, 7_000_130)
    assert beside.sum() > 50
    assert (blocks.loc[beside, "Mg_pct_pass"] == 1).all()
    declustered = result.summary["metrics"]["Mg_pct"]["declustered_mean"]
    assert declustered == pytest.approx(table["Mg_pct"].mean())
    assert result.summary["composites"][0]["declustered_mean"] == pytest.approx(declustered)
