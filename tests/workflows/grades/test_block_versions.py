"""Block models as versions: stored, applied and compared, against known boxes of ore."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import gossan
from gossan.models.grades.block_changes import compare_blocks
from gossan.models.grades.stored_blocks import StoredBlocks
from gossan.service.queries import model_queries
from gossan.spatial.blocks.grid import Blocks, Grid, SubBlocks
from gossan.workflows.grades.registering import register_blocks
from gossan.workflows.outcome import Outcome
from gossan.workflows.versions.settings import FitSettings

CLASSES = ["high", "medium", "low", "beyond range"]


def seam(size=10, richer_from=100, rotation=0, header="Cu_pct", per_cent=1):
    """100 m square and 10 m high. The lowest 2.5 m is ore: 4 t/m³, and 1% Cu or in the east 2%."""
    count = 100 // size
    numbers = np.arange(count**2).repeat(2)
    is_ore = np.tile([True, False], count**2)
    grades = np.where(is_ore, np.where(numbers % count * size >= richer_from, 2, 1), 0.1)
    values = {
        header: np.float32(grades * per_cent),
        "domain": pd.Categorical(np.where(is_ore, "seam", "roof")),
        "density": np.where(is_ore, 4, 2.5),
        "confidence": pd.Categorical(["high"] * len(numbers), CLASSES, ordered=True),
        "slope": 0.9,
    }
    first = np.uint8([[0, 0, 0], [0, 0, 1]] * count**2)
    span = np.uint8([[1, 1, 1], [1, 1, 3]] * count**2)
    grid = Grid((1000, 2000, 0), (size, size, 10), (count, count, 1), rotation)
    return Blocks(grid, numbers, pd.DataFrame(values), SubBlocks((1, 1, 4), first, span))


def stored(blocks, cutoff=0.5, unit="m"):
    header = blocks.values.columns[0]
    return StoredBlocks.of(blocks, [header], {header: cutoff}, unit, None, ["A", "B"])


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("store")
    registry = gossan.Registry(folder)
    registry.register(stored(seam()), "seam")
    finer = seam(size=5, richer_from=90, header="Cu_ppm", per_cent=1e4)
    registry.register(stored(finer, cutoff=15_000), "seam")
    registry.register(stored(seam(richer_from=90, rotation=90)), "turned")
    return str(folder)


def test_a_version_gives_back_its_blocks_and_states_its_totals(store, tmp_path):
    registry = gossan.Registry(store)
    other = gossan.Registry(tmp_path / "other")
    loaded = other.load(other.import_(registry.export("turned", tmp_path, with_data=True))).blocks_
    made = seam(richer_from=90, rotation=90)
    assert loaded.grid == made.grid
    assert (loaded.centres == made.centres).all()
    assert_frame_equal(loaded.values, made.values.drop(columns="slope"), check_dtype=False)
    card = repr(registry.show("turned"))
    assert "tonnes: 100,000" in card
    assert "Cu_metal_t: 1,100" in card
    with pytest.raises(gossan.SettingsError, match="cannot be exported without"):
        registry.export("turned", tmp_path, with_data=False)


def test_a_version_names_its_geological_model(tmp_path):
    # No store can be made inside a file, so the version is left in the result folder.
    (tmp_path / "file").touch()
    settings = FitSettings(store=tmp_path / "file" / "store")
    arguments = seam(), ["Cu_pct"], {"Cu_pct": 0.5}, "m", None, ["A"], "seam", settings
    register_blocks(*arguments, Outcome(), tmp_path, ["lens/3"])
    registry = gossan.Registry(tmp_path / "store")
    record = registry.show(registry.import_(tmp_path / "model.gossan")).record
    assert (record.settings["made_from"], record.groups) == (["lens/3"], ["A"])


def test_points_take_the_values_of_their_sub_block_in_a_turned_grid(store):
    # Turned by 90 degrees, the grid's x runs south and its y east.
    points = pd.DataFrame({"x": [1050] * 4, "y": [1905, 1995, 1905, 2005], "z": [2, 2, 3, 2]})
    table = gossan.Registry(store).predict("turned", points)
    assert list(table["Cu_pct"]) == pytest.approx([2, 1, 0.1, np.nan], nan_ok=True)
    assert list(table["domain"][:3]) == ["seam", "seam", "roof"]
    assert list(table["within_model"]) == [True, True, True, False]


def test_a_planned_hole_meets_the_seam_at_its_depth(store, tmp_path):
    collar = "hole,x,y,z,depth,azimuth,dip\nP1,1055,2055,12.25,14,0,-90\n"
    (tmp_path / "collar.csv").write_text(collar)
    result = gossan.predict("seam/1", tmp_path / "collar.csv", store=store, out=tmp_path / "out")
    table = pd.read_csv(tmp_path / "out" / "predictions.csv")
    assert list(table.loc[table["domain"] == "seam", "from"]) == [10, 11]
    assert result.summary["metrics"]["predicted"] == 10


def test_compare_finds_the_change_and_its_place_across_grids_and_units(store, tmp_path):
    result = gossan.compare_models(["seam/1", "seam/2"], store=store, out=tmp_path / "out")
    by_domain = pd.read_csv(tmp_path / "out" / "changes_by_domain.csv")
    change = by_domain.set_index(["domain", "quantity"])["change"]
    assert change["seam"].to_dict() == pytest.approx(
        {"tonnes": 0, "Cu_pct": 0.1, "Cu_metal_t": 100}
    )
    by_swath = pd.read_csv(tmp_path / "out" / "changes_by_swath.csv")
    east = by_swath.query("axis == 'easting' and quantity == 'Cu_metal_t' and abs(change) > 1e-6")
    assert east[["from", "to", "change"]].to_numpy() == pytest.approx(np.array([[1090, 1100, 100]]))
    assert result.summary["comparisons"][0]["cutoff"] == 0.5


def test_swaths_share_out_the_blocks_that_they_cut():
    blocks = seam()
    moved = replace(blocks, grid=replace(blocks.grid, origin=(1003, 2000, 0)))
    swaths = compare_blocks("a", stored(blocks), "b", stored(moved)).by_swath
    east = swaths.query("axis == 'easting' and quantity == 'tonnes'")
    assert list(east["change"]) == pytest.approx([-3000, *[0] * 9, 3000], abs=0.01)


def test_a_model_without_density_or_domains_is_compared_by_its_total_volume():
    blocks = seam()
    bare = replace(blocks, values=blocks.values[["Cu_pct"]])
    changes = compare_blocks("a", stored(blocks), "b", stored(bare))
    assert list(changes.totals.loc["volume_m3", ["first", "second"]]) == [25_000, 25_000]
    assert changes.by_domain.query("domain == 'seam'")["change"].isna().all()
    assert "b has no tonnes, so volumes are used." in changes.verdict


def test_a_renamed_domain_loses_all_and_blocks_beyond_range_are_left_out():
    blocks = seam()
    values = blocks.values.assign(
        domain=blocks.values["domain"].map({"seam": "ore", "roof": "roof"})
    )
    values.loc[:19, "confidence"] = "beyond range"
    changes = compare_blocks("a", stored(blocks), "b", stored(replace(blocks, values=values)))
    tonnes = changes.by_domain.query("quantity == 'tonnes'").set_index("domain")["change"]
    assert tonnes.to_dict() == {"seam": -100_000, "ore": 90_000, "total": -10_000}


@pytest.mark.parametrize(
    ("cutoff", "expected"), [("15000ppm", "seam/1 has nothing"), (3, "2 has nothing")]
)
def test_another_cutoff_may_leave_nothing(store, tmp_path, cutoff, expected):
    gossan.compare_models(["seam/1", "seam/2"], cutoff=cutoff, store=store, out=tmp_path / "out")
    assert expected in (tmp_path / "out" / "report.html").read_text()


def test_models_that_share_no_unit_of_length_or_no_metal_are_refused():
    with pytest.raises(gossan.SettingsError, match="a is in m and b in ft"):
        compare_blocks("a", stored(seam()), "b", stored(seam(), unit="ft"))
    with pytest.raises(gossan.SettingsError, match="share no variable"):
        compare_blocks("a", stored(seam()), "b", stored(seam(header="Zn_pct")))


def test_a_block_model_beside_another_kind_is_refused(store):
    registry = gossan.Registry(store)
    holes = gossan.read_holes(gossan.layered_intrusion(2).tables)
    registry.register(gossan.DataMosaic(classes=3).fit(holes.desurvey()), "logs")
    with pytest.raises(gossan.SettingsError, match="Name versions of one kind"):
        registry.compare("logs/1", "seam/1")


def test_the_service_shows_promotes_compares_and_applies_them(store):
    assert model_queries.promote(store, "seam/1").champion == "seam/1"
    assert model_queries.show_version(store, "seam").metrics["tonnes"] == 100_000
    assert "+10.0% in metal" in model_queries.compare(store, ["seam/1", "seam/2"]).verdicts[0]
    rows = model_queries.predict(store, "seam", [{"x": 1005, "y": 2005, "z": 1}], {}).rows
    assert (rows[0]["Cu_pct"], rows[0]["domain"]) == (1, "seam")
