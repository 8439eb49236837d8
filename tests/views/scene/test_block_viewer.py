import numpy as np
import pandas as pd
import pytest

from gossan.spatial.blocks.grid import Blocks, Grid
from gossan.views.palette import RAMP
from gossan.views.scene.block_display import coarsened
from tests.views.made_up_blocks import GRID, ROCK_COLOURS, block_scene, centre, made_up_blocks
from tests.views.made_up_scenes import COLLAR, position

SHADES = {"low": RAMP[0], "high": RAMP[-1]}
BASALT, GRANITE = ROCK_COLOURS


def totals(viewer):
    return " ".join(viewer["totals"].inner_text().split())


def test_the_cutoff_hides_blocks_and_totals_the_rest(show):
    viewer = show(block_scene(cutoffs={"Cu_pct": 0.5}))
    viewer["north"].click()
    points = [centre(0, 0, 1), centre(5, 0, 1)]
    assert viewer.seen(points, SHADES) == [None, "high"]
    assert totals(viewer) == "Blocks at 0.5 or above 39 Volume 195,000 m³ Mean Cu_pct 0.5487"
    viewer["cutoff"].fill("0")
    assert viewer.seen(points, SHADES) == ["low", "high"]
    assert totals(viewer).startswith("Blocks estimated 118 ")
    viewer["cutoff-value"].fill("7")
    assert viewer.seen(points, SHADES) == [None, None]
    assert totals(viewer).endswith("0 Volume 0 m³ Mean Cu_pct –")


def test_classes_toggle_under_a_cutoff_on_another_column(show):
    colours = {BASALT: "#cc0000", GRANITE: "#00cc44"}
    viewer = show(block_scene(cutoffs={"Cu_pct": 0.2}, logged_colours=colours))
    viewer["north"].click()
    viewer["block-colouring"].select_option("Rock")
    points = [centre(0, 0, 0), centre(1, 0, 0), centre(1, 0, 3)]
    assert viewer.seen(points, colours) == [None, BASALT, GRANITE]
    viewer["block-legend"].get_by_title(GRANITE).click()
    assert viewer.seen(points, colours) == [None, BASALT, None]
    viewer["show-blocks"].uncheck()
    assert viewer.seen(points, colours) == [None, None, None]


def test_hovering_finds_the_nearest_block_from_every_side(show):
    viewer = show(block_scene())
    viewer["show-holes"].uncheck()
    viewer["exaggeration"].fill("2")
    viewer["home"].click()
    details = viewer.hover(centre(3, 2, 3.5))
    assert f"E 512,355.0 · N 7,000,020.0 · Z 387.5 Cu_pct 0.4 Rock {GRANITE} Passes 2" in details
    viewer["plan"].click()
    assert "Z 362.5" in viewer.hover(centre(5, 0, 3))
    assert "Z 362.5" in viewer.hover(centre(0, 0, 3))
    viewer["cutoff-column"].select_option("Passes")
    assert "Z 387.5 Cu_pct no estimate" in viewer.hover(centre(0, 0, 3))
    viewer["east"].click()
    assert "E 512,325.0 · N 7,000,040.0 · Z 337.5" in viewer.hover(centre(4, 3, 1))


@pytest.mark.parametrize(
    ("axis", "place", "block"),
    [
        ("x", "Easting 512,330 to 512,340 m", "E 512,335.0 · N 7,000,040.0 · Z 312.5"),
        ("y", "Northing 6,999,990 to 7,000,010 m", "E 512,325.0 · N 7,000,000.0 · Z 312.5"),
        ("z", "Elevation 325 to 350 m", "E 512,325.0 · N 7,000,040.0 · Z 337.5"),
    ],
)
def test_slices_step_by_one_block(show, axis, place, block):
    viewer = show(block_scene())
    viewer["slice"].select_option(axis)
    viewer["slice-layer"].fill("0")
    viewer["slice-ahead"].click()
    assert viewer["slice-place"].inner_text() == place
    assert block in viewer.hover(centre(0, 3, 0))


def test_holes_show_over_a_slice_on_the_blocks_scale(show):
    viewer = show(block_scene())
    assert viewer["colouring"].input_value() == "Cu_pct"
    bars = [viewer[key].locator(".ramp-labels").inner_text() for key in ("legend", "block-legend")]
    assert bars[0] == bars[1]
    viewer["slice"].select_option("y")
    viewer["slice-layer"].fill("1")
    assert viewer.seen([position("007", 41), position("ARC", 65)], SHADES) == ["high", None]
    assert viewer.hover(position("007", 41)).startswith("007 at")
    viewer["corridor"].fill("70")
    assert viewer.seen(position("ARC", 65), SHADES) == ["high"]
    viewer["show-holes"].uncheck()
    assert viewer.seen(position("007", 41), SHADES) == [None]

    viewer["show-holes"].check()
    viewer["slice"].select_option("z")
    viewer["slice-layer"].fill("2")
    assert viewer.hover(COLLAR).startswith("007 at 25.0")


def test_a_section_thinner_than_a_block_keeps_one_layer(show):
    viewer = show(block_scene())
    viewer["slice"].select_option("z")
    viewer["section"].check()
    viewer["thickness"].fill("1")
    north = centre(0, 3, 0)[1] + 7 - viewer.page.evaluate("viewer.scene.framing.origin[1]")
    viewer["position"].fill(f"{north:g}")
    viewer["plan"].click()
    assert viewer.seen([centre(0, y, 0) for y in (2, 3, 4)], SHADES) == [None, "low", None]


def test_blocks_show_in_a_vast_grid_beside_holes_without_samples(show):
    grid = Grid(GRID.origin, GRID.size, (100_000, 100_000, 1000))
    samples = pd.DataFrame(columns=["hole", "from", "to"])
    viewer = show(block_scene(blocks=made_up_blocks(grid), samples=samples))
    viewer["north"].click()
    assert viewer.seen([centre(0, 0, 2), centre(5, 0, 2)], SHADES) == ["low", "high"]


def test_a_large_model_is_averaged_but_keeps_its_true_totals(show, tmp_path):
    grid = Grid(GRID.origin, (1.0, 1.0, 1.0), (80, 80, 80))
    grades = np.random.default_rng(0).lognormal(-1, 1, (80**3, 14))
    values = pd.DataFrame(grades).add_prefix("Cu ")
    viewer = show(block_scene(blocks=Blocks(grid, np.arange(80**3), values)))
    assert (tmp_path / "scene.html").stat().st_size < 30e6
    assert "Averaged to 2 × 1 × 1 m" in viewer["averaged"].inner_text()
    viewer["cutoff-value"].fill("1.25")
    above = grades[grades[:, 0] >= 1.25, 0]
    assert totals(viewer).endswith(
        f"{len(above):,} Volume {len(above):,} m³ Mean Cu 0 {above.mean():.4g}"
    )


def test_larger_blocks_take_the_mean_estimate_and_the_commonest_class():
    blocks = made_up_blocks()
    large = coarsened(blocks, 12)
    assert len(large.numbers) <= 12
    groups = blocks.values.groupby(large.grid.containing(GRID.centres(blocks.numbers)))
    assert [*groups.groups] == large.numbers.tolist()
    assert large.values["Cu_pct"].tolist() == pytest.approx(groups["Cu_pct"].mean().tolist())
    assert large.values["Rock"].tolist() == [rocks.mode()[0] for _, rocks in groups["Rock"]]
