import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import distributed
import psycopg
import pytest
import yaml

import gossan
from gossan import parallel
from gossan.errors import ClusterError
from gossan.service.cli.main import main
from gossan.service.queue.records import Records
from tests.making import layered_holes
from tests.service.composing import COMPOSE, SECRETS, composed
from tests.serving import Api, closed_port, until


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    with composed(tmp_path_factory.mktemp("data")) as running:
        yield running


@pytest.fixture(scope="module")
def cluster(team):
    with distributed.Client(team.scheduler, set_as_default=False) as client:
        client.wait_for_workers(2, 120)
        yield client


def tasks_done(cluster):
    return sum(cluster.run(lambda dask_worker: dask_worker.state.executed_count).values())


def test_only_the_service_is_published_and_no_secret_has_a_default():
    text = COMPOSE.read_text(encoding="utf-8")
    services = yaml.safe_load(text)["services"]
    assert [name for name, own in services.items() if "ports" in own] == ["service"]
    assert all("healthcheck" in own for own in services.values())
    assert set(re.findall(r"\$\{\w*(?:TOKEN|PASSWORD)(..)", text)) == {":?"}


def test_a_job_goes_through_postgresql_dask_and_mlflow(team, cluster, layered, tmp_path):
    before = tasks_done(cluster)
    with Api(team.address, SECRETS["GOSSAN_TOKEN"]) as api:
        id = api.submit("train-rocks", holes=api.dataset(layered), target="rock", name="r", folds=2)
        api.wait(id, state="running")
        team.restart_database()
        assert api.wait(id)["model"] == "r/1"
        api.ask("/models/r/1/promote")
        held_out = api.file({"id": id}, "held_out.csv")
    near = gossan.train_rocks(blocks(tmp_path), target="rock", folds=2, out=tmp_path / "near")
    assert held_out == (near.folder / "held_out.csv").read_bytes()
    assert tasks_done(cluster) > before
    assert gossan.Registry(team.store).resolve("r").aliases == ("champion",)
    with psycopg.connect(team.database) as database:
        assert database.execute("SELECT id, state FROM gossan_jobs").fetchall() == [(id, "done")]


def test_a_second_service_on_the_database_is_refused_even_after_it_restarts(team, tmp_path):
    team.restart_database()
    with Api(team.address, SECRETS["GOSSAN_TOKEN"]) as api:
        id = api.submit("synth-deposit", hole_count=2)
        with pytest.raises(gossan.SettingsError, match="Another service"):
            Records(team.database, tmp_path)
        assert api.wait(id)["state"] == "done"


def test_the_documented_workers_share_most_of_the_memory(cluster):
    limits = cluster.run(lambda dask_worker: dask_worker.memory_manager.memory_limit)
    assert sum(limits.values()) == pytest.approx(0.8 * distributed.system.MEMORY_LIMIT)
    manual = (COMPOSE.parents[1] / "docs/deployment.md").read_text(encoding="utf-8")
    assert "--nworkers 2 --nthreads 1 --memory-limit 0.4" in manual


def test_a_worker_with_other_code_is_refused_whenever_it_joins(tmp_path):
    other = tmp_path / "gossan"
    shutil.copytree(Path(gossan.__file__).parent, other, ignore=shutil.ignore_patterns("*.pyc"))
    with (other / "parallel.py").open("a", encoding="utf-8") as source:
        source.write("# One line more, under the same version number.\n")
    local = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=1, processes=False, **local) as workers:
        address = workers.scheduler_address
        command = [sys.executable, "-m", "dask", "worker", address, "--no-nanny", "--no-dashboard"]
        command += ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0"]
        with gossan.on_cluster(address), ExitStack() as stack:
            assert parallel.map_cluster("Before", abs, [-1, -2]) == [1, 2]
            workers.scale(0)
            until(lambda: not workers.scheduler.workers)
            stranger = subprocess.Popen(command, env=os.environ | {"PYTHONPATH": str(tmp_path)})
            stack.enter_context(stranger)
            stack.callback(stranger.kill)
            with pytest.raises(ClusterError, match="A Dask worker has Gossan"):
                parallel.map_cluster("After", abs, [-1, -2])
            with pytest.raises(ClusterError, match="worker at tcp"), gossan.on_cluster(address):
                pass


BRIEFLY = "--steps 20 --occurrences {}/survey/occurrences.csv"


def blocks(folder):
    layered_holes().to_csv(folder / "holes.csv", index=False)
    return folder / "holes.csv"


def wells(folder):
    return gossan.synth_roll_front(well_count=9, length=15, out=folder / "wells").folder


def survey(folder):
    return gossan.synth_sediments(sample_count=300, out=folder / "survey").folder / "samples.csv"


@pytest.mark.parametrize(
    ("command", "data", "options", "file"),
    [
        ("krige", blocks, "--variables Mg --block 4,4,2", "blocks.csv"),
        ("simulate", blocks, "--variables Mg --block 10,10,5 --realisations 3", "blocks.csv"),
        ("train lithology", wells, "--target roz --folds 2 --learner lightgbm", "predictions.csv"),
        ("prospect", survey, f"--elements Au,Cu --networks 2 {BRIEFLY}", "prospectivity.tif"),
    ],
    ids=["krige", "simulate", "wells", "map"],
)  # fmt: skip
def test_results_are_those_of_one_process(team, cluster, tmp_path, command, data, options, file):
    given = [*command.split(), str(data(tmp_path)), *options.format(tmp_path).split()]
    before = tasks_done(cluster)
    for name, more in (("near", []), ("far", ["--scheduler", team.scheduler])):
        store = [] if command in ("krige", "simulate") else ["--store", str(tmp_path / f"{name}s")]
        assert main([*given, *more, *store, "--out", str(tmp_path / name)]) == 0
    assert tasks_done(cluster) > before
    assert (tmp_path / "near" / file).read_bytes() == (tmp_path / "far" / file).read_bytes()


def test_pieces_that_divide_again_do_not_wait_on_the_cluster(team, cluster):
    def outer(count):
        return sum(parallel.map_cluster("Inner", lambda number: number, range(count)))

    with gossan.on_cluster(team.scheduler):
        assert parallel.map_cluster("Outer", outer, [3, 4, 5]) == [3, 6, 10]


def test_a_worker_that_dies_loses_nothing_and_a_deadly_piece_fails(team, cluster, tmp_path):
    def once(number):
        if number == 2 and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return number**2

    with gossan.on_cluster(team.scheduler):
        assert parallel.map_cluster("Squaring", once, range(5)) == [0, 1, 4, 9, 16]
        with pytest.raises(ClusterError, match="kept dying"):
            parallel.map_cluster(
                "Dying", lambda n: n and os.kill(os.getpid(), signal.SIGKILL), [0, 1]
            )
        assert parallel.map_cluster("After", abs, [-1, -2]) == [1, 2]


def test_a_scheduler_that_is_not_there_is_named(monkeypatch):
    monkeypatch.setattr("gossan.cluster.PATIENCE", 1)
    with closed_port() as port:
        address = f"tcp://127.0.0.1:{port}"
        with pytest.raises(ClusterError, match=address), gossan.on_cluster(address):
            pass
