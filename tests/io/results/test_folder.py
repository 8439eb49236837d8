import pytest

import gossan
from gossan.errors import OutputError
from tests.making import write

ASSAY = "hole,from,to,Cu\nA,0,10,1\n"


@pytest.fixture
def data(tmp_path):
    return write(tmp_path / "data", assay=ASSAY)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_an_earlier_result_is_replaced_whole(tmp_path, data):
    gossan.desurvey(data, out=tmp_path / "out")
    gossan.composite(data, length=5, out=tmp_path / "out")
    assert (tmp_path / "out/composites.csv").exists()
    assert not (tmp_path / "out/samples.csv").exists()
    assert {path.name for path in tmp_path.iterdir()} == {"data", "out"}


def test_a_failed_job_leaves_the_earlier_result_and_nothing_else(tmp_path, data):
    gossan.desurvey(data, out=tmp_path / "out")
    before = contents(tmp_path)
    with pytest.raises(gossan.SettingsError):
        gossan.composite(data, length=5, within="rock", out=tmp_path / "out")
    assert contents(tmp_path) == before


def test_a_users_file_is_never_overwritten_even_inside_a_result(tmp_path, data):
    gossan.desurvey(data, out=tmp_path / "out")
    (tmp_path / "out/project.qgz").write_text("mine")
    before = contents(tmp_path)
    for out in ("out", "data", "data/assay.csv", "."):
        with pytest.raises(OutputError, match="another --out"):
            gossan.desurvey(data, out=tmp_path / out)
    assert contents(tmp_path) == before


def test_a_result_that_is_the_input_is_not_replaced(tmp_path, data):
    first = gossan.desurvey(data, out=tmp_path / "out")
    with pytest.raises(OutputError, match="its own input"):
        gossan.composite(first.folder / "samples.csv", length=5, out=first.folder)


def test_the_current_folder_can_take_a_result(tmp_path, data, monkeypatch):
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    for _ in range(2):
        gossan.desurvey(data, out=".")
    assert len(list((tmp_path / "here").iterdir())) == 5
