import os
import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from gossan.views.palette import RAMP
from gossan.views.scene.viewer import write_viewer
from tests.views.made_up_scenes import COLLAR, COLOURS, SCALES, made_up, position

DEPTHS = [5, 20, 35, 55, 75, 90]
ROCKS = [None, "Skarn", "Granite", "Basalt", None, "Granite"]


def test_tubes_lie_on_the_curved_trace_from_every_side(show):
    viewer = show(made_up())
    for button in ("home", "east"):
        viewer[button].click()
        assert viewer.seen(position("ARC", DEPTHS)) == ROCKS
    viewer["exaggeration"].fill("3")
    viewer["north"].click()
    assert viewer.seen(position("ARC", DEPTHS[2:])) == ROCKS[2:]
    assert set(viewer.seen(position("ARC", np.linspace(41, 69, 60)))) == {"Basalt"}


def test_a_single_vertical_hole_shows_its_top_in_plan(show):
    viewer = show(made_up(["007"]))
    viewer["labels"].uncheck()
    viewer["plan"].click()
    assert viewer.seen(COLLAR + np.array([[0.4, 0, 0], [0, -0.2, 0]]) / 2) == ["Skarn", "Skarn"]
    assert "10–30 m Skarn 100%" in viewer.hover(COLLAR)


def test_domains_agree_with_the_exported_pseudologs(show):
    random = np.random.default_rng(0)
    # Equal lengths and few strengths make many ties of both kinds.
    edges = np.linspace(0, 100, 301)
    strengths = [np.inf, *random.choice([0, 0.05, 0.1, 0.25, 0.3, 0.9], 299)]
    leaves = zip(edges, edges[1:], random.choice([*COLOURS], 300), strengths, strict=False)
    scene = made_up(leaves=list(leaves))
    viewer = show(scene)
    for scale in SCALES:
        viewer["scale-ticks"].get_by_title(f"Exported scale {scale:g}", exact=True).click()
        domains = viewer.page.evaluate("viewer.drilling.domains")
        expected = scene.pseudologs[scene.pseudologs["scale"] == scale]
        assert domains["from"] == expected["from"].tolist()
        assert domains["to"] == expected["to"].tolist()
        assert [[*COLOURS][rock] for rock in domains["rock"]] == expected["rock_1"].tolist()


def test_the_slider_merges_domains_between_the_exported_scales(show):
    viewer = show(made_up())
    viewer["scale"].fill("0.4")
    assert viewer["scale-value"].input_value() == "0.16"
    assert viewer["domain-count"].inner_text().startswith("6 domains")
    assert viewer.seen(position("ARC", [35, 55])) == ["Skarn", "Basalt"]


def test_the_legend_hides_and_isolates_classes(show):
    viewer = show(made_up())
    points = position("ARC", [20, 35, 55])
    viewer["legend"].get_by_title("Skarn").click()
    assert viewer.seen(points) == [None, "Granite", "Basalt"]
    viewer["legend"].get_by_title("Skarn").click(modifiers=["Shift"])
    assert viewer.seen(points) == ["Skarn", None, None]


def test_hovering_gives_rocks_values_and_real_coordinates(show):
    viewer = show(made_up(scale=0.6))
    viewer["east"].click()
    details = viewer.hover(position("007", 41))
    assert details.startswith("007 at 4")
    assert "E 512,345.0 · N 7,000,000.0 · Z 35" in details
    assert "10–70 m Basalt 50% Skarn 33% Granite 17%" in details
    assert "40–42 m Cu_pct 0.1 Fe_pct 40" in details
    assert viewer.hover(position("007", 75)).endswith("Not sampled")


def test_holes_can_be_coloured_by_the_log_or_by_a_variable(show):
    logged = pd.DataFrame({"hole": ["ARC"], "from": [0.0], "to": [50.0], "rock": ["BIF"]})
    colours = {"BIF": "#cc0000", "low": RAMP[0], "middle": RAMP[4], "high": RAMP[-1]}
    viewer = show(made_up(logged=logged, logged_colours={"BIF": colours["BIF"]}))
    viewer["east"].click()
    viewer["colouring"].select_option("Logged rock")
    assert viewer.seen(position("ARC", [5, 55]), colours) == ["BIF", None]

    viewer["colouring"].select_option("Cu_pct")
    assert "Logarithmic" in viewer["legend"].inner_text()
    assert viewer.seen(position("ARC", [11, 55, 99]), colours) == ["low", "middle", "high"]

    viewer["colouring"].select_option("Fe_pct")
    assert "Linear" in viewer["legend"].inner_text()
    assert viewer.seen(position("ARC", [49, 55]), colours) == ["high", None]


def test_a_section_cuts_intervals_at_its_faces(show):
    viewer = show(made_up())
    viewer["section"].check()
    viewer["azimuth"].fill("0")
    viewer["thickness"].fill("4")
    # From 4 to 8 m east of the collars: ARC between about 40 and 57 m down.
    east = COLLAR[0] + 6 - viewer.page.evaluate("viewer.scene.framing.origin[0]")
    viewer["position"].fill(f"{-east:g}")
    assert "E 512,351.0" in viewer["section-place"].inner_text()
    viewer["face"].click()
    for _ in range(6):
        viewer["front"].press("-")
    assert viewer.seen(position("ARC", [35, 45, 54, 60])) == [None, "Basalt", "Basalt", None]
    assert viewer["bearing"].inner_text() == "Looking 270°"
    assert viewer.seen(position("007", 50)) == [None]
    viewer.hover(position("ARC", 65))
    assert viewer["tooltip"].is_hidden()


def test_the_scale_bar_stays_true_after_zooming_and_panning(show):
    viewer = show(made_up())
    viewer["east"].click()
    mouse, before = viewer.page.mouse, viewer.pixel(position("007", 55))
    mouse.move(*before)
    mouse.wheel(0, -120)
    mouse.down(button="right")
    mouse.move(*before + np.array([40, 0]))
    mouse.up(button="right")
    assert viewer.seen([position("007", 55), position("ARC", 55)]) == ["Basalt", "Basalt"]
    assert viewer.pixel(position("007", 55)) == pytest.approx(before + np.array([40, 0]), abs=1)

    apart = viewer.pixel(position("007", 55))[0] - viewer.pixel(position("ARC", 55))[0]
    metres = float(viewer["scale-bar"].inner_text().removesuffix(" m"))
    assert viewer["scale-bar"].bounding_box()["width"] == pytest.approx(
        apart * metres / 60, abs=0.1
    )


def test_dragging_orbits(show):
    viewer = show(made_up())
    viewer["north"].click()
    viewer.page.mouse.move(700, 300)
    viewer.page.mouse.down()
    viewer.page.mouse.move(900, 400)
    viewer.page.mouse.up()
    assert viewer.seen(position("ARC", 55)) == ["Basalt"]
    assert viewer["bearing"].inner_text() == "Looking 060°, 30° down"


def test_users_words_stay_text(show):
    words = "</script><img src=x onerror=alert(1)><!--"
    scene = made_up([words], [(0.0, 100.0, words, np.inf)], {words: "#0072b2"}, title=words)
    samples = scene.samples.rename(columns={"Cu_pct": words})
    viewer = show(replace(scene, samples=samples, class_title=words))
    assert viewer.hover(position(words, 21)).count(words) == 4
    assert viewer["title"].inner_text() == words
    assert viewer.page.title().startswith(words)
    assert viewer.page.locator("img").count() == 0


def test_a_browser_without_webgl_says_so(browser, tmp_path):
    write_viewer(made_up(), tmp_path / "scene.html")
    program = os.environ.get("GOSSAN_TEST_BROWSER", "chromium")
    names = [program, "chromium-browser", "google-chrome"]
    plain = browser.browser_type.launch(
        executable_path=next(filter(None, map(shutil.which, names))), args=["--disable-3d-apis"]
    )
    page = plain.new_page(offline=True)
    page.goto((tmp_path / "scene.html").as_uri())
    message = page.get_by_role("alert").inner_text()
    plain.close()
    assert "needs WebGL 2" in message
