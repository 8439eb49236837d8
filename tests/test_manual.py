"""The manual's commands and links, and the examples, on a small made-up project."""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import geopandas as gpd
import pandas as pd
import pytest

import gossan
from gossan.service.cli.main import build_parser, main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
OPTIONAL = r"\[(--[^\]]*)\]"


def commands(page):
    blocks = re.findall(r"```sh\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    return re.findall(r"^gossan (.*)", "".join(blocks), re.MULTILINE)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    home = tmp_path_factory.mktemp("manual")
    for seed, (name, count) in enumerate({"drilling": 6, "infill": 2, "new-holes": 2}.items()):
        (home / name).mkdir()
        for table, rows in gossan.layered_intrusion(count, seed).tables.items():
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


@pytest.mark.parametrize("page", list(filter(commands, PAGES)), ids=lambda page: page.stem)
def test_a_pages_commands_run_in_order(page, project, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(project, tmp_path / "project"))
    monkeypatch.delenv("GOSSAN_STORE")
    for command in commands(page):
        assert build_parser().parse_args(shlex.split(re.sub(OPTIONAL, r"\1", command), True))
        # The service does not end, and has tests of its own.
        if not command.startswith("serve"):
            assert main(shlex.split(re.sub(OPTIONAL, "", command), True)) == 0, command


@pytest.mark.parametrize("page", ["holes", "kriging", "pseudologs", "python", "variograms"])
def test_a_pages_python_runs(page, project, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(project, tmp_path / "project"))
    text = (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8")
    (code,) = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    exec(code, names := {"gossan": gossan})
    assert len(names) > 2


@pytest.mark.parametrize("script", sorted(ROOT.glob("examples/*.py")), ids=lambda path: path.stem)
def test_an_example_runs(script, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(script), run_name="__main__")
    assert capsys.readouterr().out and not list(tmp_path.iterdir())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_and_python_names_are_real(page):
    text = page.read_text(encoding="utf-8")
    for link in re.findall(r'(?:\]\(|src=")([^)"#]+)', text):
        assert (page.parent / link).exists(), link
    assert set(re.findall(r"\bgossan\.([A-Za-z]\w+)", text)) <= set(gossan.__all__)
