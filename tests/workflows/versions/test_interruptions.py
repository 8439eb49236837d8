"""A result and its model's version both appear, or neither does."""

import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

import gossan
from gossan.progress import reporting_to
from tests.making import layered_holes

# A job that waits, with its version reserved, until it is killed.
STALLING = """
import sys, gossan
from gossan.progress import reporting_to

def stall(step, *_):
    if step == "Writing the report":
        print("stalled", flush=True)
        sys.stdin.read()

with reporting_to(stall):
    gossan.pseudolog("../holes.csv", name="m", classes=3, store="../store", out=".")
"""


@pytest.fixture
def fit(tmp_path):
    layered_holes(4).to_csv(holes := tmp_path / "holes.csv", index=False)
    return lambda: gossan.pseudolog(holes, name="m", store=tmp_path / "store", out=tmp_path / "out")


def versions(tmp_path):
    return list(map(str, gossan.Registry(tmp_path / "store").versions()))


@contextmanager
def before_the_report(action):
    with reporting_to(
        lambda step, done, _: step == "Writing the report" and done == 0 and action()
    ):
        yield


@pytest.mark.parametrize("fault", [KeyboardInterrupt, OSError])
def test_a_job_that_stops_while_writing_leaves_no_version(fit, tmp_path, fault):
    def stop():
        assert versions(tmp_path) == ["m/1"]
        raise fault

    fit()
    with before_the_report(stop), pytest.raises(fault):
        fit()
    assert versions(tmp_path) == ["m/1"]
    assert len(list((tmp_path / "store").rglob("arrays.npz"))) == 1


def test_a_store_that_fails_at_the_last_step_costs_no_model(fit, tmp_path):
    database = tmp_path / "store/mlflow.db"

    def spoil():
        database.rename(tmp_path / "whole.db")
        database.write_bytes(b"not a database" * 100)

    with before_the_report(spoil), pytest.raises(gossan.RegistryError, match="models import"):
        fit()
    (tmp_path / "whole.db").replace(database)
    assert versions(tmp_path) == []
    gossan.Registry(tmp_path / "store").import_(tmp_path / "out/model.gossan")
    assert versions(tmp_path) == ["m/1"]


def test_a_running_jobs_draft_is_left_and_a_killed_ones_is_cleared(fit, tmp_path, monkeypatch):
    fit()
    monkeypatch.chdir(tmp_path / "out")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", STALLING], **pipes) as job:
        try:
            assert job.stdout.readline().strip() == b"stalled"
            gossan.desurvey("../holes.csv", out=".")
            assert len(list(Path().glob(".*.partial/new/pseudologs.csv"))) == 1
        finally:
            job.kill()
    assert str(gossan.Registry(tmp_path / "store").resolve("m")) == "m/1"
    model = fit().summary["model"]
    assert versions(tmp_path) == ["m/1", model]
    assert not list(tmp_path.rglob("*.partial"))
