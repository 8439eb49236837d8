import os
import shutil
from pathlib import Path

import pandas as pd
import pytest

# Before any test imports MLflow, so that its telemetry is off.
import gossan.registry
from gossan.service.job_process import collect_garbage_rarely


def pytest_configure(config):
    """Networks are compiled once for all the tests, and for the jobs that they start."""
    os.environ.setdefault("JAX_COMPILATION_CACHE_DIR", str(config.cache.mkdir("jax")))
    os.environ.setdefault("JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS", "0.05")


def pytest_collection_modifyitems(items):
    """The slow files go first, so that the processes finish together."""
    collect_garbage_rarely()
    slow = {"service", "test_manual.py", "test_public_names.py", "workflows", "registry"}
    items.sort(key=lambda item: not slow.intersection(item.path.parts[-3:]))


def absent(reason):
    """Skip for want of something outside the checkout, which CI must have."""
    if os.environ.get("CI") == "true":
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(scope="session", autouse=True)
def own_store(tmp_path_factory):
    """Keep tests that name no store out of the developer's own."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GOSSAN_STORE", str(tmp_path_factory.mktemp("store")))
        patch.setenv("GOSSAN_PICTURES", "no")
        patch.delenv("MLFLOW_TRACKING_URI", raising=False)
        yield


@pytest.fixture(autouse=True)
def pictures_where_marked(request, monkeypatch):
    if request.node.get_closest_marker("pictures"):
        monkeypatch.delenv("GOSSAN_PICTURES")


@pytest.fixture(scope="session")
def real_data():
    default = Path(__file__).parents[2] / "shared" / "data"
    folder = Path(os.environ.get("GOSSAN_TEST_DATA", default))
    if not folder.is_dir():
        absent(f"no real data at {folder}; set GOSSAN_TEST_DATA")
    return folder


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    names = [os.environ.get("GOSSAN_TEST_BROWSER", "chromium"), "chromium-browser", "google-chrome"]
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        absent("no Chromium on PATH; set GOSSAN_TEST_BROWSER")
    with sync_playwright() as playwright:
        flags = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=program, args=flags)


@pytest.fixture
def open_page(browser):
    """Open a local file offline. The test fails on a script error or a request to a network."""
    context = browser.new_context(viewport={"width": 1366, "height": 768}, offline=True)
    faults = []

    def visit(path):
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("request", lambda call: call.url.startswith("http") and faults.append(call.url))
        page.goto(Path(path).resolve().as_uri())
        return page

    yield visit
    context.close()
    assert not faults


def in_longer_samples(assays):
    """Every third sample stands for the three, so that jobs are quick."""
    third = assays.groupby(assays.columns[0]).cumcount() // 3
    groups = assays.groupby([assays.columns[0], third], as_index=False, sort=False)
    bottom = assays.columns[2]
    return groups.first().assign(**{bottom: groups.last()[bottom]})[assays.columns]


@pytest.fixture(scope="session")
def manual_project(tmp_path_factory):
    """The files that the manual and the docstrings name, made up and small."""
    import geopandas as gpd

    home = tmp_path_factory.mktemp("manual")
    for seed, (name, count) in enumerate({"drilling": 6, "infill": 2, "new-holes": 2}.items()):
        (home / name).mkdir()
        for table, rows in gossan.layered_intrusion(count, seed).tables.items():
            if table == "assay":
                rows = in_longer_samples(rows)
            if table == "collar":
                rows = rows.assign(deposit="North", year=2020)
            rows.to_csv(home / name / f"{table}.csv", index=False)

    for seed, name in enumerate(("new-wells", "wells")):
        field = gossan.synth_roll_front(well_count=5, length=20, seed=seed, out=home / "made")
        logs = pd.read_csv(field.folder / "logs.csv").rename(columns={"lithology": "LITH"})
        (home / name).mkdir()
        logs.drop(columns="roz").to_csv(home / name / "logs.csv", index=False)
    depth = logs.iloc[:, 1]
    core = {"from": depth, "to": depth + 0.1, "code": logs["roz"]}
    logs.iloc[:, :1].assign(**core).round(3).to_csv(home / "core.csv", index=False)

    for seed, names in enumerate([("other-survey", "other-faults"), ("sediments", "faults")]):
        made = gossan.synth_sediments(sample_count=150, seed=seed, out=home / "made").folder
        shutil.copy(made / "samples.csv", home / f"{names[0]}.csv")
        gpd.read_file(made / "faults.gpkg", layer="faults").to_file(home / f"{names[1]}.shp")
    shutil.copy(made / "occurrences.csv", home / "known.csv")
    return home


@pytest.fixture
def in_project(manual_project, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(manual_project, tmp_path / "project"))
    monkeypatch.delenv("GOSSAN_STORE")
