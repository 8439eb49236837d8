"""The manual's commands and links, and the examples, on a small made-up project."""

import re
import runpy
import shlex
from pathlib import Path

import pytest

import gossan
from gossan.service.cli.main import build_parser, main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
OPTIONAL = r"\[(--[^\]]*)\]"


def commands(page):
    blocks = re.findall(r"```sh\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    return re.findall(r"^gossan (.*)", "".join(blocks), re.MULTILINE)


@pytest.mark.parametrize("page", list(filter(commands, PAGES)), ids=lambda page: page.stem)
def test_a_pages_commands_run_in_order(page, in_project):
    for command in commands(page):
        assert build_parser().parse_args(shlex.split(re.sub(OPTIONAL, r"\1", command), True))
        # The service does not end, and has tests of its own.
        if not command.startswith("serve"):
            assert main(shlex.split(re.sub(OPTIONAL, "", command), True)) == 0, command


@pytest.mark.parametrize(
    "page", ["geology", "holes", "kriging", "pseudologs", "python", "variograms"]
)
def test_a_pages_python_runs(page, in_project):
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
