"""Block models of ground whose truth is known, with no option and with each source of domains."""

import json

import numpy as np
import pandas as pd
import pytest
import pyvista as pv

import gossan
from tests.drilled import LENS_VOLUME, ORIGIN, assayed, lens, tables

ORE, WASTE = 8.0, 0.05
ZINC = {"variables": "Zn", "cutoff": 1, "coordinate_unit": "m"}


def write(folder, **frames):
    folder.mkdir()
    for name, frame in frames.items():
        frame.to_csv(folder / f"{name}.csv", index=False)
    return folder


def lens_grade(x, y, z):
    return np.where(lens(x, y, z) == "Ore", ORE, WASTE)


def ore_of(result):
    blocks = pd.read_csv(result.folder / "blocks.csv").query("Zn_pct >= 1")
    return blocks.assign(volume=blocks[["dx", "dy", "dz"]].prod(axis=1))


def assert_is_the_lens(result, tolerance=0.1):
    ore = ore_of(result)
    volume = ore["volume"].sum()
    assert volume == pytest.approx(LENS_VOLUME, rel=tolerance)
    assert ore["volume"] @ ore["Zn_pct"] == pytest.approx(LENS_VOLUME * ORE, rel=tolerance)
    shared = ore["volume"] @ (lens(*(ore[list("xyz")] - ORIGIN).T.to_numpy()) == "Ore")
    assert shared / (volume + LENS_VOLUME - shared) > 0.75


@pytest.fixture(scope="module")
def holes(tmp_path_factory):
    """The log lists only the lens. Density is measured on every fifth sample."""
    made = assayed(lens_grade, count=9, spacing=30, depth=100)
    log = tables(lens, count=9, spacing=30, depth=100)["log"].query("rock == 'Ore'")
    assay = made["assay"]
    assay["SG"] = np.where(assay["Zn_pct"] > 2, 4.0, 2.7)
    assay.loc[assay.index % 5 > 0, "SG"] = np.nan
    return write(tmp_path_factory.mktemp("lens") / "holes", **made, log=log)


@pytest.fixture(scope="module")
def default(holes):
    return gossan.krige(holes, **ZINC, name="lens-blocks", out=holes.with_name("default"))


def test_with_no_option_a_lens_has_its_tonnes_metal_and_place(default):
    assert default.summary["shell"]["built"]
    assert_is_the_lens(default)
    ratio = default.summary["metrics"]["block_volume_over_solid"]["shell"]
    assert ratio == pytest.approx(1, abs=0.02)
    assert default.summary["made_from"] == ["lens-domains/1"]


def test_density_comes_from_the_column_in_each_domain(default):
    tonnes = default.summary["metrics"]["resources"]["tonnes"]
    assert tonnes / ore_of(default)["volume"].sum() == pytest.approx(4, rel=0.03)


def test_confidence_falls_away_from_the_holes(default):
    blocks = pd.read_csv(default.folder / "blocks.csv")
    reach = (blocks[["x", "y"]] - ORIGIN[:2]).abs().max(axis=1)
    assert blocks["drill_spacing"][reach < 100].median() == pytest.approx(30, rel=0.15)
    assert blocks["drill_spacing"][reach > 135].median() > 40


def test_the_rule_of_the_classes_can_be_set(holes, tmp_path):
    rule = {"class_spacings": "30,40", "class_slopes": "0,0", "domains": "none"}
    blocks = pd.read_csv(gossan.krige(holes, **ZINC, **rule, out=tmp_path).folder / "blocks.csv")
    spacings = blocks.groupby("confidence")["drill_spacing"]
    assert spacings.max()["high"] <= 30 < spacings.min()["medium"]
    assert spacings.max()["medium"] <= 40 < spacings.min()["low"]


def test_a_repeat_builds_the_same_shell(default, tmp_path):
    again = gossan.run(default.folder / "settings.toml", name="again", out=tmp_path)
    pd.testing.assert_frame_equal(ore_of(again), ore_of(default))


def test_simulation_fills_the_same_shell(holes, tmp_path):
    assert_is_the_lens(gossan.simulate(holes, **ZINC, realisations=4, out=tmp_path))


def test_a_table_of_lenses_leaves_the_rest_outside_and_each_domain_has_its_settings(
    holes, tmp_path
):
    by_domain = {"density": "Ore=4.2,*=2.6", "top_cut": "outside:Zn=0.04"}
    result = gossan.krige(holes, **ZINC, domains="rock", **by_domain, out=tmp_path)
    assert_is_the_lens(result, 0.15)
    blocks = pd.read_csv(result.folder / "blocks.csv").groupby("domain")
    assert blocks["density"].unique().map(list).to_dict() == {"Ore": [4.2], "outside": [2.6]}
    assert blocks["Zn_pct"].max()["outside"] <= 0.04001


def test_a_soft_boundary_lends_one_way(holes, tmp_path):
    result = gossan.krige(holes, **ZINC, domains="rock", soft="Ore:outside=5", out=tmp_path)
    means = pd.read_csv(result.folder / "blocks.csv").groupby("domain")["Zn_pct"].median()
    assert means["Ore"] < 0.85 * ORE
    assert means["outside"] == pytest.approx(WASTE, rel=0.2)


def test_a_registered_model_gives_its_units_on_a_stated_grid(holes, tmp_path):
    gossan.geology(holes, target="rock", name="logged", out=tmp_path / "geology")
    origin = ORIGIN + np.array([3, 7, 1])
    grid = {"origin": origin.tolist(), "rotation": 30, "block": "12,16,4"}
    result = gossan.krige(holes, **ZINC, domains="logged/1", **grid, out=tmp_path / "out")
    assert_is_the_lens(result, 0.15)
    assert result.summary["made_from"] == ["logged/1"]
    whole = pd.read_csv(result.folder / "blocks.csv").query("dx == 12 and dy == 16")
    along_y = (whole[["x", "y"]] - origin[:2]) @ [np.sin(np.pi / 6), np.cos(np.pi / 6)]
    assert len(whole) > 100
    np.testing.assert_allclose(along_y % 16, 8, atol=0.01)


def test_a_mesh_far_thinner_than_a_block_gets_its_volume(tmp_path):
    def grade(x, y, z):
        return np.where((np.abs(x - 0.5) < 2) & (np.abs(y) < 60) & (z < -20), ORE, WASTE)

    made = write(tmp_path / "holes", **assayed(grade, count=5, spacing=30, depth=120, dip=-50))
    vein = pv.Box((-1.5, 2.5, -60, 60, -80, -20)).triangulate()
    vein.points = vein.points.astype(float) + ORIGIN
    vein.save(tmp_path / "vein.vtk")
    given = {"domains": str(tmp_path / "vein.vtk"), "block": "20,20,10", "out": tmp_path / "out"}
    blocks = ore_of(gossan.krige(made, **ZINC, **given)).query("domain == 'vein'")
    assert blocks["volume"].sum() == pytest.approx(4 * 120 * 60, rel=0.1)
    assert blocks["Zn_pct"].mean() > 0.75 * ORE


def test_samples_that_run_across_a_thin_seam_do_not_thicken_it(tmp_path):
    def grade(x, y, z):
        return np.where(np.abs(z + 30 - 0.11 * x - 0.07 * y) < 3, ORE, WASTE)

    made = write(tmp_path / "holes", **assayed(grade, length=2, noise=0.1, depth=60))
    ore = ore_of(gossan.krige(made, **ZINC, extent=extent(100), out=tmp_path / "out"))
    assert ore["volume"].sum() == pytest.approx(200 * 200 * 6, rel=0.07)
    assert ore["volume"] @ ore["Zn_pct"] == pytest.approx(200 * 200 * 6 * ORE, rel=0.05)


def test_an_iron_seam_keeps_its_walls_silica_out_and_no_grade_is_impossible(tmp_path):
    def iron(x, y, z):
        return np.where(np.abs(z + 30 - 0.11 * x - 0.07 * y) < 3, 66.0, 5.0)

    made = assayed(iron, length=2, noise=0.005, depth=60)
    assay = made["assay"] = made["assay"].rename(columns={"Zn_pct": "Fe_pct"})
    assay["SiO2_pct"] = 70 - 67 * (assay["Fe_pct"].clip(5, 66) - 5) / 61
    holes = write(tmp_path / "holes", **made)
    result = gossan.krige(holes, variables="Fe,SiO2", out=tmp_path / "out")
    seam = pd.read_csv(result.folder / "blocks.csv").query("domain == 'shell'")
    assert seam["Fe_pct"].mean() == pytest.approx(66, abs=1)
    assert seam["Fe_pct"].max() <= assay["Fe_pct"].max()
    assert seam["SiO2_pct"].mean() == pytest.approx(3, abs=0.7)


@pytest.mark.parametrize(("halo", "noise", "length"), [(1, 0.4, 1), (0, 0.7, 1), (0, 0.3, 2)])
def test_a_thin_vein_is_found_in_a_halo_in_noise_or_in_long_samples(tmp_path, halo, noise, length):
    def grade(x, y, z):
        beyond = np.abs(z + 50 - 0.3 * x + 0.1 * y) - 2
        return np.where(beyond < 0, ORE, WASTE + halo * np.exp(-np.abs(beyond) / 12))

    made = write(tmp_path / "holes", **assayed(grade, length, noise, depth=110))
    result = gossan.krige(made, **ZINC, extent=extent(100), out=tmp_path / "out")
    vein = ore_of(result).query("domain == 'shell'")
    assert vein["volume"].sum() == pytest.approx(200 * 200 * 4, rel=0.15)
    assert vein["volume"] @ vein["Zn_pct"] == pytest.approx(200 * 200 * 4 * ORE, rel=0.2)


def extent(reach):
    return (
        (np.array([[-reach, reach], [-reach, reach], [-200, 0]]) + ORIGIN[:, None]).ravel().tolist()
    )


def test_grade_that_fades_gets_no_shell(tmp_path):
    def grade(x, y, z):
        return WASTE + 3 * np.exp(-((x / 70) ** 2 + (y / 70) ** 2 + ((z + 60) / 30) ** 2))

    made = write(tmp_path / "holes", **assayed(grade, length=2))
    result = gossan.krige(made, **ZINC, out=tmp_path / "out")
    assert not result.summary["shell"]["built"]
    asked = gossan.krige(made, **ZINC, shell=1, out=tmp_path / "asked")
    assert "shell" in ore_of(asked)["domain"].values
    true_volume = 4 / 3 * np.pi * 70 * 70 * 30 * np.log(3 / (1 - WASTE)) ** 1.5
    assert ore_of(result)["volume"].sum() == pytest.approx(true_volume, rel=0.1)


def test_the_ground_between_fences_is_filled_and_is_in_no_total_if_beyond_range(tmp_path):
    made = assayed(lambda x, y, z: 2 + 0 * z, length=4, count=8, spacing=20, depth=40)
    collar = made["collar"]
    collar["y"] = ORIGIN[1] + (collar.index // 8) * 200
    model = {"kind": "spherical", "sill": 0.1, "ranges": [40, 40, 40], "angles": [0, 0, 0]}
    entry = {"variable": "Zn", "domain": "all", "nugget": 0.05, "structures": [model]}
    (tmp_path / "short.json").write_text(json.dumps({"variograms": [entry]}))
    folder, short = write(tmp_path / "holes", **made), tmp_path / "short.json"
    result = gossan.krige(folder, **ZINC, variogram=short, density=1, out=tmp_path / "out")
    ore = ore_of(result)
    from_fence = ((ore["y"] - ORIGIN[1] + 100) % 200 - 100).abs()
    is_beyond = ore["confidence"] == "beyond range"
    assert from_fence.max() > 90
    assert is_beyond[from_fence > 65].all()
    assert not is_beyond[from_fence < 25].any()
    tonnes = result.summary["metrics"]["resources"]["tonnes"]
    assert tonnes == pytest.approx(ore["volume"][~is_beyond].sum())


def test_no_block_stands_over_a_valley(tmp_path):
    made = assayed(lambda x, y, z: 2 + 0 * z, length=4, count=5, ground=lambda x, y: np.abs(x))
    result = gossan.krige(write(tmp_path / "holes", **made), **ZINC, out=tmp_path / "out")
    x, y, z = (ore_of(result)[list("xyz")] - ORIGIN).T.to_numpy()
    assert (z - np.abs(x))[np.abs(y) < 75].max() < 8
    assert z.max() > 70


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"domains": "rok"}, "no column of labels called 'rok'"),
        ({"domains": "rock", "top_cut": "Oar:Zn=1"}, "(?i)names Oar, which is no domain"),
        ({"domains": "rock", "density": "Ore=4"}, "has none for outside"),
        ({"domains": "rock", "soft": "Ore=4"}, "DOMAIN:OTHER=LENGTH"),
    ],
)
def test_a_mistaken_domain_is_named(holes, tmp_path, setting, message):
    with pytest.raises(gossan.SettingsError, match=message):
        gossan.krige(holes, **ZINC, **setting, out=tmp_path)
