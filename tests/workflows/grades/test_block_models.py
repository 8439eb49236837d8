import json

import numpy as np
import pandas as pd
import pytest
import pyvista as pv
import rasterio
from numpy.testing import assert_allclose

import gossan
from gossan.layers import layers_in
from gossan.spatial.estimation.simulation import with_unit_sill
from gossan.spatial.holes.intercepts import find_intercepts
from tests.making import samples, write

X0, Y0 = 500_000, 7_000_000

QUICK_FIT = {"structures": "spherical", "angles": "0,0,0"}
"""For tests of where the blocks lie, which no variogram changes."""


def drilling(folder, grade, blank=lambda z: z > 1e9, more_collars=(), seed=0):
    """Sixteen vertical holes, 40 m apart and 100 m deep, from flat ground at 300 m."""
    rng = np.random.default_rng(seed)
    rows = [(f"H{n}", X0 + n % 4 * 40, Y0 + n // 4 * 40, 300, -90) for n in range(16)]
    collar = pd.DataFrame([*rows, *more_collars], columns=["hole", "x", "y", "z", "dip"]).assign(
        azimuth=90, depth=100
    )
    assay = collar.merge(pd.DataFrame({"from": np.arange(0, 100, 2.0)}), how="cross").assign(
        to=lambda t: t["from"] + 2
    )
    z = assay["z"] + (assay["from"] + 1) * np.sin(np.radians(assay["dip"]))
    assay["Cu_pct"] = (
        (grade(assay["x"] - X0, z) * rng.lognormal(0, 0.1, len(z))).mask(blank(z)).round(4)
    )
    assay["Au_ppm"] = assay["Cu_pct"].where(assay["x"] == X0)
    assay["rock"] = np.where(z > 250, "upper", "lower")
    folder.mkdir()
    collar.to_csv(folder / "collar.csv", index=False)
    assay[["hole", "from", "to", "Cu_pct", "Au_ppm", "rock"]].to_csv(
        folder / "assay.csv", index=False
    )
    return folder


def layer(x, z):
    return 0.1 + np.exp(-(((z - 250) / 15) ** 2)) + 0 * x


def step(x, z):
    return pd.Series(np.where(z > 250, 2.0, 0.1), z.index)


def blocks(result):
    return pd.read_csv(result.folder / "blocks.csv")


@pytest.fixture(scope="module")
def layered(tmp_path_factory):
    return drilling(tmp_path_factory.mktemp("layered") / "holes", layer)


@pytest.fixture(scope="module")
def kriged(layered):
    options = {"density": 2.5, "coordinate_unit": "m", "cutoff": 0.5}
    return gossan.krige(layered, variables="Cu,Au", out=layered.with_name("kriged"), **options)


def test_blocks_follow_the_true_grade_below_ground_and_beside_the_holes(kriged):
    table = blocks(kriged)
    assert list(table)[:8] == ["x", "y", "z", "dx", "dy", "dz", "Cu_pct", "Au_ppm"]
    assert table[["dx", "dy"]].iloc[0].tolist() == [20, 20]
    assert 195 <= table["z"].min() < table["z"].max() < 300
    assert (table["Cu_pct"] - layer(table["x"], table["z"])).abs().mean() < 0.04
    scores = kriged.summary["metrics"]["cross_validation"]["Cu_pct"]
    assert scores["rmse_holes_out"] < 0.3 * scores["rmse_mean_alone"]


def test_an_element_left_out_is_missing_and_not_barren(kriged):
    table = blocks(kriged)
    far = table["x"] > X0 + 60
    assert table["Au_ppm"][far].isna().all()
    assert set(table["Au_ppm_reason"][far]) == {"no sample in reach"}
    assert table["Au_ppm"].mean() == pytest.approx(table["Cu_pct"].mean(), rel=0.1)


def test_tonnes_and_metal_add_up(kriged):
    ore = blocks(kriged).query("Cu_pct >= 0.5")
    tonnes = (ore["dx"] * ore["dy"] * ore["dz"]).sum() * 2.5
    above = kriged.summary["metrics"]["Cu_pct"]["above_cutoff"]
    assert (above["tonnes"], above["metal"]) == pytest.approx(
        (tonnes, tonnes * ore["Cu_pct"].mean() / 100)
    )


def test_the_vtk_file_has_the_same_blocks(kriged):
    grid, table = pv.read(kriged.folder / "blocks.vti"), blocks(kriged)
    made = ~np.isnan(grid["Cu_pct"])
    assert_allclose(grid.cell_centers().points[made], table[["x", "y", "z"]], atol=0.5, rtol=0)
    assert_allclose(grid["Cu_pct"][made], table["Cu_pct"], rtol=1e-6)


def test_the_layers_list_the_files_and_the_report_links_to_them(kriged):
    files = {layer.name: layer.files for layer in layers_in(kriged.summary)}
    assert files["Blocks"] == ["blocks.csv", "blocks.vti", "blocks.omf"]
    assert files["Composites"] == ["composites.csv"]
    report = kriged.page.read_text(encoding="utf-8")
    assert all(f'href="{file}"' in report for file in files["Blocks"])


def test_every_figure_of_the_report_draws(kriged, open_page):
    page = open_page(kriged.page)
    assert page.locator(".figure").count() == 10
    for figure in page.locator(".figure").all():
        figure.scroll_into_view_if_needed()
        figure.locator(".main-svg .trace").first.wait_for(state="attached")


def test_unassayed_core_is_barren_unless_ignored_and_the_metal_is_given_both_ways(tmp_path):
    holes = drilling(tmp_path / "holes", layer, blank=lambda z: z > 252)
    safe, bold = (
        gossan.krige(holes, variables="Cu", unsampled=way, domains="none", out=tmp_path / way)
        for way in ("background", "ignore")
    )
    assert blocks(safe).query("z > 270")["Cu_pct"].max() < 0.05
    assert blocks(bold).query("z > 270")["Cu_pct"].mean(skipna=False) > 0.5
    metal = safe.summary["metrics"]["Cu_pct"]["metal"]
    assert metal == pytest.approx(bold.summary["metrics"]["Cu_pct"]["metal"])
    assert metal["ignore"] == pytest.approx(
        (blocks(bold).eval("Cu_pct * dx * dy * dz")).sum(), rel=1e-5
    )


@pytest.mark.parametrize("domains", ["rock", "mesh"])
def test_domain_boundaries_are_hard(tmp_path, domains):
    if domains == "mesh":
        domains = tmp_path / "upper.obj"
        box = pv.Box((-200, 300, -200, 300, 250, 400)).triangulate()
        corners = [f"v {x + X0} {y + Y0} {z}" for x, y, z in box.points.tolist()]
        domains.write_text(
            "\n".join(corners + [f"f {a} {b} {c}" for a, b, c in box.regular_faces + 1]) + "\n"
        )
    table = blocks(
        gossan.krige(
            drilling(tmp_path / "holes", step),
            variables="Cu",
            domains=domains,
            block="20,20,5",
            out=tmp_path / "out",
        )
    )
    assert ((table["domain"] == "upper") == (table["z"] > 250)).all()
    assert_allclose(table["Cu_pct"], step(0, table["z"]), rtol=0.15)


def test_an_open_mesh_is_refused(layered, tmp_path):
    pv.Plane().save(tmp_path / "sheet.stl")
    with pytest.raises(gossan.InputError, match="not closed"):
        gossan.krige(layered, variables="Cu", domains=tmp_path / "sheet.stl", out=tmp_path / "out")


def test_underground_collars_dig_no_pit_and_no_sample_is_above_ground(tmp_path):
    below = [("UG", X0 + 60, Y0 + 60, 230, -80), ("UP", X0 + 300, Y0, 260, 60)]
    result = gossan.krige(
        drilling(tmp_path / "holes", layer, more_collars=below),
        variables="Cu",
        block="10,10,5",
        **QUICK_FIT,
        out=tmp_path / "out",
    )
    table = blocks(result)
    assert table.query(f"x == {X0 + 65} and y == {Y0 + 65}")["z"].max() == 297.5
    cells = np.floor(pd.read_csv(result.folder / "composites.csv")[["x", "y", "z"]] / [10, 10, 5])
    assert {*map(tuple, cells.to_numpy())} <= {
        *map(tuple, np.floor(table[["x", "y", "z"]] / [10, 10, 5]).to_numpy())
    }


@pytest.mark.parametrize("name", ["ground.csv", "ground.tif"])
def test_topography_and_extent_trim_the_blocks(layered, tmp_path, name):
    east, north = np.meshgrid(np.arange(-95, 300, 10), np.arange(295, -100, -10))
    heights = 281 - east / 4
    pd.DataFrame({"X": X0 + east.ravel(), "Y": Y0 + north.ravel(), "RL": heights.ravel()}).to_csv(
        tmp_path / "ground.csv", index=False
    )
    corner = rasterio.Affine(10, 0, X0 - 100, 0, -10, Y0 + 300)
    with rasterio.open(
        tmp_path / "ground.tif", "w", "GTiff", 40, 40, 1, None, corner, "float64"
    ) as raster:
        raster.write(heights, 1)
    extent = [X0 + 3, X0 + 83, Y0, Y0 + 60, 220, 400]
    table = blocks(
        gossan.krige(
            layered,
            variables="Cu",
            topography=tmp_path / name,
            extent=extent,
            block="20,20,2",
            **QUICK_FIT,
            out=tmp_path / "out",
        )
    )
    assert table.groupby("x")["z"].max().to_dict() == {
        X0 + 13: 277,
        X0 + 33: 271,
        X0 + 53: 267,
        X0 + 73: 261,
    }


def test_fanned_holes_are_spaced_by_depth_and_not_by_collar(tmp_path):
    collar = "hole,x,y,z,azimuth,dip\n" + "".join(
        f"F{n},{n / 10},0,0,{45 * n},-55\n" for n in range(8)
    )
    rng = np.random.default_rng(0)
    assay = pd.concat(samples(f"F{n}", 2.0, Cu=rng.lognormal(size=150)) for n in range(8))
    result = gossan.krige(
        write(tmp_path / "holes", collar=collar, assay=assay.to_csv(index=False)),
        variables="Cu",
        out=tmp_path / "out",
    )
    assert result.summary["block"][0] == 25
    assert "No spatial structure was found" in result.page.read_text(encoding="utf-8")


def test_an_edited_variogram_is_used_and_its_nulls_are_fitted(layered, tmp_path):
    path = gossan.variogram(layered, variables="Cu", out=tmp_path / "v").folder / "variograms.json"
    written = json.loads(path.read_text())
    written["variograms"][0] |= {
        "nugget": None,
        "structures": [{"kind": "spherical", "sill": 0.1, "ranges": [400, 400, None]}],
    }
    (tmp_path / "edited.json").write_text(json.dumps(written))
    result = gossan.krige(
        layered, variables="Cu", variogram=tmp_path / "edited.json", out=tmp_path / "k"
    )
    (used,) = json.loads((result.folder / "variograms.json").read_text())["variograms"][0][
        "structures"
    ]
    assert (used["sill"], used["ranges"][:2]) == (0.1, [400, 400])
    assert 20 < used["ranges"][2] < 80
    with pytest.raises(gossan.InputError, match="no variogram for Au_ppm"):
        gossan.krige(layered, variables="Au", variogram=path, out=tmp_path / "k")


def test_negative_estimates_become_zero_and_top_cuts_are_accounted_for(tmp_path):
    holes = drilling(tmp_path / "holes", lambda x, z: ((x == 40) & (z > 246) & (z < 254)) * 10.0)
    model = {
        "variable": "Cu",
        "nugget": 0.01,
        "structures": [{"kind": "gaussian", "sill": 0.5, "ranges": [90, 90, 20]}],
    }
    (tmp_path / "v.json").write_text(json.dumps({"variograms": [model]}))
    result = gossan.krige(
        holes,
        variables="Cu",
        variogram=tmp_path / "v.json",
        top_cut="Cu=5",
        length=2,
        out=tmp_path / "out",
    )
    assert blocks(result)["Cu_pct"].min() == 0
    assert result.summary["metrics"]["Cu_pct"]["negative_set_to_zero"] > 0
    assert result.summary["composites"][0]["metal_cut"] == pytest.approx(0.5, abs=0.03)


def test_a_block_size_that_would_exhaust_the_machine_is_refused(layered, tmp_path):
    with pytest.raises(gossan.SettingsError, match="greater --block"):
        gossan.krige(layered, variables="Cu", block="0.001,0.001,0.001", out=tmp_path / "out")


def test_simulation_summarises_its_realisations_and_agrees_with_kriging(layered, kriged, tmp_path):
    result = gossan.simulate(
        layered, variables="Cu", cutoff=0.5, realisations=10, out=tmp_path / "out"
    )
    table, each = (
        blocks(result),
        pd.read_parquet(result.folder / "realisations.parquet").filter(like="Cu"),
    )
    assert each.shape == (len(table), 10)
    expected = [each.mean(axis=1), each.quantile(0.9, axis=1), (each >= 0.5).mean(axis=1)]
    assert_allclose(table[["Cu_pct", "Cu_pct_p90", "Cu_pct_probability"]].T, expected, rtol=1e-5)
    assert (table["Cu_pct"] - blocks(kriged)["Cu_pct"]).abs().mean() < 0.05


@pytest.mark.parametrize(
    ("grades", "min_width", "dilution", "expected"),
    [
        ([0, 2, 2, 0, 2, 0], 0, 0, [(1, 3), (4, 5)]),
        ([0, 2, 2, 0, 2, 0], 0, 1, [(1, 5)]),
        ([0, 2, 2, 0, 2, 0], 2, 0, [(1, 3)]),
        ([1, 0, 0, 1], 0, 2, [(0, 1), (3, 4)]),
        ([1, 0, 1, 0, 9], 0, 1, [(0, 5)]),
        ([2, np.nan, np.nan, np.nan, 2], 0, 3, [(0, 1), (4, 5)]),
        ([0, 0], 0, 0, []),
    ],
)
def test_intercepts_average_the_cutoff(grades, min_width, dilution, expected):
    found = find_intercepts(samples(Cu=np.array(grades, float)), "Cu", 1, min_width, dilution)
    assert list(zip(found["from"], found["to"], strict=True)) == expected


def test_unassayed_ground_dilutes_an_intercept(tmp_path):
    holes = write(tmp_path / "holes", assay="hole,from,to,Cu,Au\nA,0,2,3,1\nA,3,4,2,\nB,0,1,0.1,\n")
    result = gossan.intercepts(holes, variables="Cu,Au", cutoff=1, out=tmp_path / "out")
    (row,) = pd.read_csv(result.folder / "intercepts.csv").to_dict("records")
    assert [row[name] for name in ("length", "Cu", "Au_length", "unassayed_length")] == [4, 2, 2, 1]


def test_babbitt_is_not_given_ore_that_was_never_assayed(real_data, tmp_path):
    result = gossan.krige(
        real_data / "holes/babbitt", variables="Cu", block="200,200,50", out=tmp_path / "out"
    )
    scores = result.summary["metrics"]["CU"]
    assert result.summary["never_assayed"] == pytest.approx(0.6, abs=0.01)
    assert scores["metal"]["ignore"] > 1.5 * scores["metal"]["background"]
    assert scores["mean"] == pytest.approx(scores["nearest_neighbour_mean"], rel=0.12)


def edited(folder, name, change):
    change(pd.read_csv(folder / name)).to_csv(folder / name, index=False)
    return folder


def test_scout_holes_do_not_stretch_the_model(tmp_path):
    scouts = [(f"S{n}", X0 + 2000 * (n + 1), Y0, 300, -90) for n in range(7)]
    folder = drilling(tmp_path / "in", layer, more_collars=scouts)
    made = blocks(gossan.krige(folder, variables="Cu", **QUICK_FIT, out=tmp_path / "out"))
    collars = pd.read_csv(folder / "collar.csv")[["x", "y"]].to_numpy()
    assert np.linalg.norm(made[["x", "y"]].to_numpy()[:, None] - collars, axis=2).min(1).max() < 101


def test_gaps_do_not_spread_an_element_to_holes_without_it(tmp_path):
    folder = drilling(tmp_path / "in", layer, blank=lambda z: z > 280)
    made = blocks(gossan.krige(folder, variables="Cu,Au", **QUICK_FIT, out=tmp_path / "out"))
    assert made.loc[made["Au_ppm"].notna(), "x"].max() <= X0 + 40 < made["x"].max()


def test_core_that_nobody_looked_at_dilutes_no_domain(tmp_path):
    folder = edited(drilling(tmp_path / "in", step), "assay.csv", lambda t: t[t["from"] >= 24])
    made = blocks(gossan.krige(folder, variables="Cu", domains="rock", out=tmp_path / "out"))
    means = made.groupby("domain")["Cu_pct"].mean()
    assert means["upper"] == pytest.approx(2, rel=0.05)
    assert means["neither logged nor assayed"] < 0.01


def test_a_mountainside_has_no_blocks_in_the_air(tmp_path):
    folder = drilling(tmp_path / "in", layer)
    edited(folder, "collar.csv", lambda t: t.assign(z=300 + 1.1 * (t["x"] - X0)))
    made = blocks(gossan.krige(folder, variables="Cu", **QUICK_FIT, out=tmp_path / "out"))
    inside = made[made["x"].between(X0, X0 + 120) & made["y"].between(Y0, Y0 + 120)]
    assert (inside["z"] - 300 - 1.1 * (inside["x"] - X0)).max() < inside["dz"].max()


def test_a_thin_rich_domain_keeps_its_metal(tmp_path):
    folder = drilling(tmp_path / "in", lambda x, z: 0.01 + 10 * (z == 251))
    edited(folder, "assay.csv", lambda t: t.assign(rock=np.where(t["from"] == 48, "vein", "wall")))
    given = {"variables": "Cu", "domains": "rock", "out": tmp_path / "out"}
    vein = blocks(gossan.krige(folder, **given)).query("domain == 'vein'")
    between_holes = vein[vein["x"].between(X0, X0 + 120) & vein["y"].between(Y0, Y0 + 120)]
    metal = between_holes[["dx", "dy", "dz", "Cu_pct"]].prod(axis=1).sum()
    assert metal == pytest.approx(120 * 120 * 2 * 10, rel=0.1)


def test_one_assay_is_not_the_grade_of_an_intercept(tmp_path):
    samples(Cu_pct=[1.0] * 10, Au_ppm=[30] + [None] * 9).to_csv(tmp_path / "a.csv", index=False)
    result = gossan.intercepts(tmp_path / "a.csv", variables="Cu,Au", cutoff=1, out=tmp_path / "o")
    found = pd.read_csv(result.folder / "intercepts.csv").iloc[0]
    assert (found["length"], found["Au_ppm_length"]) == (10, 1)
    assert np.isnan(found["Au_ppm"])


def test_a_sill_above_one_is_cut_without_flattening_short_lags():
    parts = [gossan.Structure("spherical", 0.3, 50), gossan.Structure("spherical", 1.6, 5000)]
    fitted, lags = gossan.Variogram(0.1, parts), [[20, 0, 0], [100, 0, 0]]
    assert with_unit_sill(fitted).sill == pytest.approx(1)
    assert_allclose(with_unit_sill(fitted)(lags), fitted(lags), rtol=1e-3)


def test_the_nearest_code_comes_through_exactly():
    rng = np.random.default_rng(0)
    codes = rng.integers(1, 50, 200)
    nearest = gossan.NearestNeighbour().fit(rng.uniform(0, 100, (200, 3)), codes)
    assert nearest.predict(rng.uniform(0, 100, (2000, 3)))["estimate"].isin(codes).all()
