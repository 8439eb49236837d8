import subprocess
import sys

import pandas as pd
import pytest

import gossan
from gossan.progress import reporting_to
from gossan.service.cli.main import main
from tests.making import write


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a command line in this process, beside a folder of holes."""
    monkeypatch.chdir(tmp_path)
    write(
        tmp_path / "holes",
        collar="Sondage_X,x,y,z,azimuth,dip\nA,0,0,0,90,-60\n",
        assay="Sondage_X,from,to,Cu\nA,0,4,1\nA,4,8,-7\nA,8,10,3\n",
    )

    def command(line):
        try:
            status = main(line.split())
        except SystemExit as stop:
            status = stop.code
        return subprocess.CompletedProcess(line, status, *capsys.readouterr())

    return command


def test_options_reach_the_job(run, tmp_path):
    line = "composite holes --length 10 --column hole=Sondage_X --missing -7,-8 --out c"
    program = [sys.executable, "-m", "gossan"]
    done = subprocess.run([*program, *line.split()], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert "4 rows read: 4 used, 0 dropped" in done.stdout
    composite = pd.read_csv(tmp_path / "c/composites.csv").iloc[0]
    assert composite[["x", "Cu", "Cu_length"]].tolist() == pytest.approx([2.5, 10 / 6, 6])


def test_check_exits_with_1_only_when_there_are_errors(run, tmp_path):
    assert run("check holes --column hole=Sondage_X").returncode == 0
    write(tmp_path / "holes", rock="Sondage_X,from,to,rock\nA,0,4,X\nA,3,9,Y\n")
    done = run("check holes --column hole=Sondage_X")
    assert done.returncode == 1
    assert "rock.csv, row 3" in done.stdout
    assert (tmp_path / "gossan-check/findings.csv").exists()


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        ("desurvey nowhere", 1, "no file or folder at nowhere"),
        ("desurvey holes", 1, "--column hole=HEADER"),
        ("composite holes", 2, "--length"),
        ("composite holes --length 0", 2, "--length: input should be greater than 0"),
        ("pseudolog holes --scales 0,2", 2, "--scales"),
        ("pseudolog holes --column hole=Sondage_X --variables Zn", 1, "no variable 'Zn'"),
    ],
)
def test_an_error_is_a_line_or_two_that_names_its_cause(run, tmp_path, line, status, cause):
    done = run(line)
    assert done.returncode == status
    assert cause in done.stderr
    assert len(done.stderr.splitlines()) <= 2
    assert [path.name for path in tmp_path.iterdir()] == ["holes"]


def test_help_imports_nothing_heavy():
    script = (
        "import sys, gossan.service.cli.main as c; c.build_parser(); print('numpy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"


def test_the_api_process_imports_nothing_heavy():
    script = "import sys, gossan.service.serve; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"mlflow", "numba", "pandas", "scipy", "shapely", "sklearn"} & set(imported)


def test_every_public_name_exists():
    assert all(callable(getattr(gossan, name)) for name in gossan.__all__)


def test_steps_report_progress_to_a_listener_and_are_otherwise_silent(tmp_path, capsys):
    events = []
    with reporting_to(lambda *event: events.append(event)):
        gossan.desurvey(
            write(tmp_path / "in", a="hole,from,to,Cu\nA,0,1,1\n"), out=tmp_path / "out"
        )
    assert events.index(("Desurveying", 0, 1)) < events.index(("Desurveying", 1, 1))
    assert capsys.readouterr() == ("", "")
