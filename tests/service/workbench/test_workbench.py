import json

import geopandas as gpd
import pandas as pd
import pytest
from playwright.sync_api import expect

import gossan
from gossan.registry.bundle import Bundle
from tests.making import layered_holes
from tests.serving import until

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def page(browser, service):
    """The test fails on a script error, a dialogue, or a request to anywhere else."""
    context, faults = browser.new_context(viewport={"width": 1366, "height": 768}), []
    context.set_default_timeout(240_000)
    expect.set_options(timeout=60_000)
    page = context.new_page()
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    own = service.address, "blob:", "data:"
    page.on("request", lambda call: call.url.startswith(own) or faults.append(call.url))
    page.goto(service.link)
    page.visit = lambda place: page.goto(f"{service.address}/#/{place}")
    page.press_button = lambda name: page.get_by_role("button", name=name, exact=True).click()
    yield page
    context.close()
    assert not faults


@pytest.fixture
def demo(page, service):
    """A job of the demo project, which is opened from the first screen if it is not there yet."""
    if "Demo drilling" not in [one["name"] for one in service.read("/datasets")]:
        page.press_button("Open the demo project")
        page.get_by_role("heading", name="Explore the mosaic").wait_for()
        page.visit("")
    jobs = [job for job in service.read("/jobs") if "demo" in job["settings"].get("name", "")]
    return lambda name: service.wait([job["id"] for job in jobs if job["workflow"] == name][-1])


def downloaded(page, click):
    with page.expect_download() as download:
        click()
    return download.value.path()


def finished(page, service):
    page.wait_for_selector("iframe.page")
    return service.read("/jobs/" + page.url.rpartition("/")[2])


def test_exports_are_dropped_corrected_and_run_with_their_text_as_text(page, service):
    table = layered_holes(prefix=MARKUP).rename(columns={"hole": "Sondagem2", "rock": MARKUP})
    table.loc[3, "to"] = 1
    content = table.to_csv(index=False).encode()
    page.set_input_files(
        "[type=file]", {"name": "<b>.csv", "mimeType": "text/csv", "buffer": content}
    )
    expect(page.locator(".fault")).to_contain_text("hole")
    page.get_by_label("Role of Sondagem2").select_option("hole")
    expect(page.locator("tr", has_text="dropped")).to_contain_text(f"5{MARKUP}0")
    page.get_by_role("link", name="Pseudolog").click()
    for column in ("Si_pct", "Mg_pct"):
        page.locator(".field", has=page.locator("#setting-variables")).get_by_text(column).click()
    page.fill("#setting-classes", "0")
    page.press_button("Run")
    expect(page.locator("#setting-classes")).to_have_attribute("aria-invalid", "true")
    page.fill("#setting-classes", "2")
    page.press_button("Run")
    settings = finished(page, service)["settings"]
    assert (settings["variables"], settings["column"]) == (
        ["Si_pct", "Mg_pct"],
        {"_b_.csv:hole": "Sondagem2"},
    )
    page.get_by_role("link", name="Explore").click()
    expect(page.locator(".strips .hole")).to_contain_text(MARKUP)
    assert not page.locator("main img").count()


def test_a_job_is_watched_and_cancelled(page):
    page.visit("run/demo")
    page.press_button("Run")
    expect(page.locator(".state")).to_have_text("running")
    page.press_button("Cancel")
    expect(page.locator(".state")).to_have_text("cancelled")


def test_a_variogram_is_adjusted_and_kriged_with(page, service, layered):
    job = service.run("variogram", holes=service.dataset(layered), variables="Mg")
    page.visit(f"variogram/{job['id']}")
    curve = page.locator(".scatterlayer .js-line").first
    before = curve.get_attribute("d")
    page.get_by_label("Nugget").fill("1.5")
    expect(curve).not_to_have_attribute("d", before)
    until(lambda: "1.5," in json.dumps(service.read(f"/jobs/{job['id']}/edits")))
    page.reload()
    expect(page.get_by_label("Nugget")).to_have_value("1.5")
    page.press_button("Krige with it")
    page.press_button("Run")
    used = json.loads(service.file(finished(page, service), "variograms.json"))
    assert used["variograms"][0]["nugget"] == 1.5


def test_the_log_and_the_scene_follow_the_scale_and_the_download_is_what_is_shown(page, demo):
    page.visit(f"explore/{demo('pseudolog')['id']}")
    scene = page.wait_for_selector("iframe").content_frame()
    scene.wait_for_selector("aside", state="hidden")
    scene.wait_for_selector('[aria-busy="false"]')
    drawn = page.locator("iframe"), page.locator(".strips canvas")
    before = [part.screenshot() for part in drawn]
    page.get_by_label("Scale", exact=True).fill("0.6")
    scene.wait_for_selector('[aria-busy="false"]')
    assert all(part.screenshot() != old for part, old in zip(drawn, before, strict=True))

    x, y, name = scene.evaluate(
        """() => {
          const shown = parent.document.querySelector(".hole").value;
          for (let x = 0; x < innerWidth; x += 3) {
            const hit = viewer.pick(x, 300), name = hit && viewer.drilling.traces.names[hit.hole];
            if (name && name !== shown) return [x, 300, name];
          }
        }"""
    )
    scene.locator('[data-part="front"]').click(position={"x": x, "y": y})
    expect(page.locator(".strips .hole")).to_have_value(name)

    for number in (1, 2):
        page.get_by_label(f"Name of class {number}").fill("Gabbro")
        page.keyboard.press("Tab")
    page.get_by_label("Colour of class 1").fill("#123456")
    logs = pd.read_csv(downloaded(page, lambda: page.press_button("Download these logs")))
    expect(page.locator(".explorer aside")).to_contain_text(f"0.36: {len(logs)} domains")
    assert set(logs["colour"][logs["rock_1"] == "Gabbro"]) == {"#123456"}


def test_a_map_and_its_targets_are_browsed_and_downloaded(page, demo, tmp_path):
    page.visit(f"jobs/{demo('prospect')['id']}")
    report = page.frame_locator("iframe")
    report.locator(".figure").first.wait_for(state="attached")
    page.press_button("Map and targets")
    expect(report.locator(".main-svg").first).to_be_visible()
    file = downloaded(page, report.get_by_role("link", name="GeoPackage").click)
    targets = gpd.read_file(file.rename(tmp_path / "map.gpkg"), layer="targets")
    expect(report.locator(".notes")).to_contain_text(f"{len(targets)} target")


def test_versions_are_compared_and_one_is_promoted(page, service, demo):
    service.run("pseudolog", **demo("pseudolog")["settings"], classes=3)
    page.visit("models")
    for version in (1, 2):
        page.get_by_label(f"Choose demo-mosaic/{version}").check()
    page.press_button("Compare")
    expect(page.locator(".notes")).to_contain_text("demo-mosaic/1 is better")
    page.locator("tr", has=page.get_by_label("demo-mosaic/1")).get_by_text("Promote").click()
    expect(page.locator(".champion")).to_be_visible()
    assert gossan.Registry(service.store).resolve("demo-mosaic").number == 1


def test_a_model_is_downloaded_only_once_the_user_has_chosen(page, service):
    model = gossan.DataMosaic(classes=2).fit(layered_holes(2))
    gossan.Registry(service.store).register(model, "m é")
    refusal = service.get("/models/m é/1/export")
    assert (refusal.status_code, refusal.json()["error"]["field"]) == (422, "with_data")

    page.visit("models")
    page.locator("tr", has_text="m é/1").get_by_role("button", name="Export").click()
    page.get_by_text("m é/1 carries the names of its fitted holes").wait_for()
    for choice, name, holes in (
        ("Without the data", "m é-1-no-data.gossan", []),
        ("With the data", "m é-1.gossan", ["H0", "H1"]),
    ):
        with page.expect_download() as download:
            page.press_button(choice)
        assert download.value.suggested_filename == name
        assert Bundle.from_file(download.value.path()).record.groups == holes
