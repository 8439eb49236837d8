import pandas as pd
import pyogrio
import pytest
from numpy.testing import assert_allclose

import gossan
from gossan.io.meshes.obj import write_obj
from tests.making import samples, write
from tests.models.grades.test_true_widths import COLLAR, direction, slab

GOLD = {
    "RICH": [0.1, 1, 1, 95, 9, 1, 1, 0.1, 0.1, 0.1, 0.1, 2],
    "BARREN": [0.1] * 12,
    "HALF": [0.1] * 6 + ["pending"] * 6,
    "WAITING": ["pending"] * 12,
    "TOP": [0.1] * 4,
}


@pytest.fixture(scope="module")
def drilling(tmp_path_factory):
    collars = [
        f"{name},{500_000 + 50 * at},7000000,300,90,{-90 + 10 * at},12"
        for at, name in enumerate([*GOLD, "NEW"])
    ]
    return write(
        tmp_path_factory.mktemp("drilling"),
        collar="\n".join(["hole,x,y,z,azimuth,dip,depth", *collars]),
        assay=pd.concat(samples(name, Au_ppm=au) for name, au in GOLD.items()).to_csv(index=False),
    )


@pytest.fixture(scope="module")
def result(drilling, tmp_path_factory):
    folder = tmp_path_factory.mktemp("intercepts")
    write_obj(slab(COLLAR - [0, 0, 4], direction(90, 30), 3), folder / "reef.obj")
    return gossan.intercepts(
        drilling, variables="Au", cutoff="500ppb", including=5, top_cut="Au=30g/t",
        solids=str(folder / "reef.obj"), depth_unit="m", crs="EPSG:32750", out=folder / "out",
    )  # fmt: skip


def test_intercepts_have_cut_grades_true_widths_and_collars(result):
    found = pd.read_csv(result.folder / "intercepts.csv")
    columns = ["from", "to", "Au_ppm", "Au_ppm_cut", "true_width"]
    assert_allclose(found[columns], [[1, 7, 18, 43 / 6, 3], [11, 12, 2, 2, float("nan")]])
    collar = ["collar_x", "collar_y", "collar_z", "azimuth", "dip", "hole_depth"]
    assert_allclose(found[collar].iloc[0], [*COLLAR, 90, -90, 12])
    included = pd.read_csv(result.folder / "including.csv")
    assert_allclose(included[[*columns, "intercept_from"]], [[3, 5, 52, 19.5, 1, 1]])


def test_only_a_hole_with_all_its_results_is_called_barren(result):
    table = pd.read_csv(result.folder / "drill_results.csv").set_index("Hole")
    assert table.loc["RICH", "Result"].tolist() == ["Intercept", "including", "Intercept"]
    assert table.loc["RICH", "Au cut to 30 (g/t)"].tolist() == [7.17, 19.5, 2]
    others = table.drop("RICH")
    assert others["Result"].to_dict() == {
        "BARREN": "No significant intercept",
        "TOP": "No significant intercept",
        "HALF": "Assays incomplete",
        "WAITING": "Awaiting assays",
        "NEW": "No assays",
    }
    assert others.loc["TOP", "Note"] == "Assayed over 4 m."
    assert others.loc["NEW", "Dip (°)"] == -40
    assert "Awaiting\N{NO-BREAK SPACE}assays" in result.page.read_text(encoding="utf-8")


def test_the_geopackage_has_intercepts_where_they_lie(result):
    lines = pyogrio.read_dataframe(result.folder / "intercepts.gpkg", layer="intercepts")
    assert_allclose(lines.geometry[0].coords, COLLAR - [[0, 0, 1], [0, 0, 7]])
    assert lines.crs == "EPSG:32750"
    listed = {file for layer in result.summary["layers"] for file in layer["files"]}
    assert {"scene.html", "intercepts.gpkg"} <= listed <= set(result.summary["files"])


def test_desurvey_writes_in_3d_only_with_positions(drilling, tmp_path):
    placed = gossan.desurvey(drilling, out=tmp_path / "placed").folder
    assert pyogrio.read_info(placed / "samples.gpkg", layer="samples")["features"] == 52
    assert (placed / "scene.html").exists()
    unplaced = gossan.desurvey(drilling / "assay.csv", out=tmp_path / "unplaced")
    assert not {"samples.gpkg", "scene.html"} & set(unplaced.summary["files"])


def test_a_programme_with_no_intercept_still_lists_its_holes(drilling, tmp_path):
    write_obj(slab(COLLAR, direction(90, 30), 3), reef := tmp_path / "reef.obj")
    result = gossan.intercepts(
        drilling, variables="Au", cutoff=200, top_cut="Au=300", solids=str(reef), out=tmp_path / "o"
    )
    assert pd.read_csv(result.folder / "intercepts.csv").empty
    assert len(pd.read_csv(result.folder / "drill_results.csv")) == 6


def test_a_result_above_range_is_no_lower_bound_once_cut(tmp_path):
    samples(Au_ppm=[">100", 2]).to_csv(file := tmp_path / "assay.csv", index=False)
    result = gossan.intercepts(file, variables="Au", cutoff=1, top_cut="Au=30", out=tmp_path / "o")
    row = pd.read_csv(result.folder / "drill_results.csv").iloc[0]
    assert (row["Au cut to 30 (g/t)"], row["Note"]) == (16, "Au uncut (g/t) is a lower bound.")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"including": "400ppb"}, "--including must be above 0.5 g/t Au"),
        ({"top_cut": "Au=0.1"}, "--top-cut must be above"),
        ({"cutoff": 0}, "above zero"),
        ({"solids": "nowhere"}, "no solids at 'nowhere'"),
    ],
)
def test_settings_that_cannot_be_meant_are_refused(drilling, tmp_path, options, message):
    with pytest.raises(gossan.SettingsError, match=message):
        gossan.intercepts(drilling, variables="Au", out=tmp_path / "o", **{"cutoff": 0.5} | options)
