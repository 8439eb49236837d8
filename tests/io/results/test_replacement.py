"""A file that the user changed is the user's."""

import json
import os
import shutil
import sqlite3
from contextlib import closing

import pytest

import gossan
from gossan.errors import OutputError
from gossan.progress import reporting_to
from gossan.service.cli.main import main
from tests.io.results.test_folder import contents
from tests.making import layered_holes


@pytest.fixture
def holes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    layered_holes(4).to_csv("holes.csv", index=False)
    return tmp_path / "holes.csv"


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")
    return path.read_bytes()


def without_checksums(folder):
    """Make the result as Gossan 0.1.0 wrote it, with its files a tenth of a second apart."""
    summary = json.loads((folder / "summary.json").read_bytes())
    del summary["file_checksums"]
    (folder / "summary.json").write_text(json.dumps(summary), encoding="utf-8")
    last = ["report.html", "summary.json"]
    for order, name in enumerate([name for name in summary["files"] if name not in last] + last):
        os.utime(folder / name, (1e9, 1e9 + order / 10))


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("composites.csv", "H1", "H9"),
        ("settings.toml", "10.0", "20.0"),
        ("summary.json", '"holes": 4', '"holes": 5'),
    ],
)
def test_a_changed_file_stops_the_next_job_even_if_its_time_is_kept(holes, name, old, new):
    folder = gossan.composite(holes, length=10).folder
    written = (folder / name).stat()
    edit(folder / name, old, new)
    os.utime(folder / name, ns=(written.st_atime_ns, written.st_mtime_ns))
    before = contents(holes.parent)
    with pytest.raises(OutputError, match=f"{name}, which has been changed"):
        gossan.composite(holes, length=10)
    assert contents(holes.parent) == before


def test_a_variogram_is_edited_where_it_lies_and_used_again_and_again(holes):
    folder = gossan.variogram(holes, variables="Mg").folder
    file = folder / "variograms.json"
    structure = {"kind": "spherical", "sill": None, "ranges": 50}
    mine = json.dumps({"variograms": [{"variable": "Mg", "nugget": 2, "structures": [structure]}]})
    file.write_text(mine, encoding="utf-8")
    (folder / ".variograms.json.swp").write_text("an editor's", encoding="utf-8")
    with pytest.raises(OutputError, match="add --variogram"):
        gossan.run(folder)
    assert main(["run", str(folder), "--variogram", str(file)]) == 0
    assert gossan.run(folder).summary["inputs_changed"] == []
    assert file.read_text(encoding="utf-8") == mine
    (used,) = json.loads((folder / "variograms.used.json").read_bytes())["variograms"]
    assert used["nugget"] == 2 and used["structures"][0]["sill"] > 0
    with pytest.raises(OutputError, match=r"variograms\.json"):
        gossan.variogram(holes, variables="Mg")


def test_edited_settings_are_run_into_their_own_folder_and_stay(holes):
    folder = gossan.composite(holes, length=10).folder
    assert "settings.used.toml" not in gossan.run(folder).summary["files"]
    mine = edit(folder / "settings.toml", "length = 10.0", "length = 40  # a bench")
    for _ in range(2):
        gossan.run(folder / "settings.toml")
    assert (folder / "settings.toml").read_bytes() == mine
    assert "length = 40.0" in (folder / "settings.used.toml").read_text(encoding="utf-8")
    assert len((folder / "composites.csv").read_bytes().splitlines()) == 1 + 4 * 2


def test_an_edit_while_the_job_runs_costs_neither_the_edit_nor_the_result(holes):
    folder = gossan.composite(holes, length=10, out="out").folder

    def meddle(*_):
        (folder / "composites.csv").write_text("mine", encoding="utf-8")

    with reporting_to(meddle), pytest.raises(OutputError, match=r"result is in .*out-2"):
        gossan.composite(holes, length=20, out="out")
    assert (folder / "composites.csv").read_bytes() == b"mine"
    assert (holes.parent / "out-2/composites.csv").exists()


def test_opening_a_geopackage_is_no_change_but_editing_it_is(tmp_path):
    def run():
        return gossan.synth_sediments(sample_count=100, out=tmp_path / "out").folder

    with closing(sqlite3.connect(run() / "faults.gpkg")) as gis:
        gis.execute("PRAGMA journal_mode=WAL")
    with closing(sqlite3.connect(run() / "faults.gpkg")) as gis:
        gis.execute("PRAGMA journal_mode=WAL")
        gis.execute("CREATE TABLE notes (text)")
        with pytest.raises(OutputError, match=r"faults\.gpkg"):
            run()
    with pytest.raises(OutputError, match=r"faults\.gpkg"):
        run()


def test_a_result_without_checksums_gives_way_and_is_kept(holes):
    without_checksums(folder := gossan.composite(holes, length=10).folder)
    earlier = {path.name: path.read_bytes() for path in folder.iterdir()}
    result = gossan.desurvey(holes, out=folder)
    expected = {"summary.json", "earlier-result", *result.summary["files"]}
    assert {path.name for path in folder.iterdir()} == expected
    assert {p.name: p.read_bytes() for p in (folder / "earlier-result").iterdir()} == earlier


@pytest.mark.parametrize("is_read", [False, True])
def test_a_variogram_that_was_moved_in_with_an_old_time_is_kept(holes, is_read):
    without_checksums(folder := gossan.variogram(holes, variables="Mg").folder)
    file = folder / "variograms.json"
    mine = edit(file, '"variable"', ' "variable"')
    os.utime(file, (9e8, 9e8))
    gossan.variogram(holes, variables="Mg", variogram=file if is_read else None)
    kept = file if is_read else folder / "earlier-result/variograms.json"
    assert kept.read_bytes() == mine


@pytest.mark.parametrize("copied", [False, True])
def test_an_edit_to_a_result_without_checksums_is_kept(holes, copied):
    without_checksums(folder := gossan.composite(holes, length=10).folder)
    mine = edit(folder / "composites.csv", "H1", "H9")
    if copied:
        copy = folder.with_name("copy")
        copy.mkdir()
        for path in sorted(folder.iterdir()):
            shutil.copyfile(path, copy / path.name)
        folder = copy
    assert "earlier-result" in repr(gossan.composite(holes, length=20, out=folder))
    gossan.composite(holes, length=40, out=folder)
    assert (folder / "earlier-result/composites.csv").read_bytes() == mine
    assert len((folder / "composites.csv").read_bytes().splitlines()) == 1 + 4 * 2
