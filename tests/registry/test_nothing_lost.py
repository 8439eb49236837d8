import itertools
import os
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from alembic import command
from mlflow import MlflowClient
from mlflow.store.db.utils import _get_alembic_config
from pandas.testing import assert_frame_equal

import gossan
from gossan.registry.bundle import Bundle
from gossan.registry.stores.local import database_uri
from tests.serving import closed_port


@pytest.fixture
def exported(fit, tmp_path):
    """Make files of new fits, ready to import."""

    def export(name):
        model = fit(classes=3)
        kind = gossan.registry.kinds.kind_of(model)
        Bundle.of(model, "m", kind.own_evidence(model, None), {}, {}, {}).to_file(tmp_path / name)
        return tmp_path / name

    return export


@pytest.mark.parametrize("keep_original", [False, True])
def test_a_moved_or_copied_store_works_from_its_new_place(registry, fit, tmp_path, keep_original):
    registry.register(fit(), "m")
    old, new = tmp_path / "store", tmp_path / "else where" / "renamed"
    (shutil.copytree if keep_original else shutil.move)(old, new)
    before = sorted(old.rglob("*"))
    moved = gossan.Registry(new)
    assert moved.load("m/1").class_names_
    assert str(moved.register(fit(), "m")) == "m/2"
    assert sorted(old.rglob("*")) == before
    assert len(list(new.rglob("arrays.npz"))) == 2
    client = MlflowClient(moved.tracking_uri, moved.tracking_uri)
    for number in "12":
        assert client.get_model_version_download_uri("m", number).startswith(new.as_uri())


def test_no_stray_store_appears_in_the_working_folder(unmade_registry, fit, tmp_path, monkeypatch):
    registry = unmade_registry
    (tmp_path / "cwd").mkdir()
    monkeypatch.chdir(tmp_path / "cwd")
    registry.promote(registry.register(fit(), "m"))
    registry.load("m")
    assert not list(Path.cwd().iterdir())
    assert str(Path.cwd()).encode() not in (tmp_path / "store/mlflow.db").read_bytes()


def test_eight_processes_at_once_in_a_new_store_get_eight_versions(
    unmade_registry, exported, tmp_path
):
    registry = unmade_registry
    files = [exported(f"{number}.gossan") for number in range(8)]

    def register(file):
        arguments = ["models", "import", file, "--store", tmp_path / "store"]
        return subprocess.run([sys.executable, "-m", "gossan", *arguments], capture_output=True)

    with ThreadPoolExecutor(9) as pool:
        assert [done.stderr for done in pool.map(register, [*files, files[0]])] == [b""] * 9
    assert registry.list()["model"].tolist() == [f"m/{number}" for number in range(1, 9)]
    assert len({registry.load(f"m/{number}").fit_id_ for number in range(1, 9)}) == 8


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork and file size limits")
@pytest.mark.parametrize("fault", ["kill", "full disk"])
@pytest.mark.parametrize("existing", [True, False])
def test_a_kill_or_a_full_disk_at_any_point_leaves_whole_versions(
    unmade_registry, exported, tmp_path, fault, existing
):
    if existing:
        unmade_registry.import_(exported("first.gossan"))
    file, driver = exported("second.gossan"), Path(__file__).with_name("interrupting.py")
    arguments = [sys.executable, driver, fault, tmp_path / "store", file, tmp_path / "trials"]
    subprocess.run([*arguments, "3" if existing else "90"], check=True)
    trials = sorted((tmp_path / "trials").iterdir())
    counts = []
    for trial in trials:
        store = gossan.Registry(trial)
        counts.append(len(store.list()))
        assert all(store.load(model).class_names_ for model in store.list()["model"])
        assert str(store.import_(file)) == f"m/{existing + 1}"
        assert store.load("m").fit_id_ == Bundle.from_file(file).record.fit_id
    assert len(trials) > 3
    assert [count for count, _ in itertools.groupby(counts)] == [existing, existing + 1]


@pytest.mark.parametrize("name", ["arrays.npz", "state.json", "record.json", "checksums.json"])
@pytest.mark.parametrize("lost", [False, True])
def test_a_damaged_artifact_is_detected(registry, fit, tmp_path, name, lost):
    registry.register(fit(), "m")
    (file,) = (tmp_path / "store").rglob(name)
    content = bytearray(file.read_bytes())
    content[len(content) // 2] ^= 1
    file.unlink() if lost else file.write_bytes(content)
    with pytest.raises(gossan.RegistryError, match="m/1 is damaged"):
        registry.load("m")


def revision(database):
    with closing(sqlite3.connect(database)) as connection:
        return connection.execute("SELECT * FROM alembic_version").fetchone()[0]


def test_an_older_database_is_backed_up_and_then_migrated(registry, fit, tmp_path):
    registry.register(fit(), "m")
    database, before = tmp_path / "store/mlflow.db", registry.list()
    latest = revision(database)
    command.downgrade(_get_alembic_config(database_uri(database)), "-1")
    older = revision(database)
    assert_frame_equal(registry.list(), before)
    (backup,) = (tmp_path / "store/backups").iterdir()
    assert revision(backup) == older != latest == revision(database)


def test_a_newer_database_is_left_alone(registry, fit, tmp_path):
    registry.register(fit(), "m")
    database = tmp_path / "store/mlflow.db"
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = 'future'")
    before = database.read_bytes()
    with pytest.raises(gossan.RegistryError, match="newer MLflow"):
        registry.list()
    assert database.read_bytes() == before


@pytest.mark.parametrize("store", ["server", "file"])
def test_an_unreachable_store_costs_no_result(registry, deposit, tmp_path, store):
    deposit.assay.to_csv(tmp_path / "assay.csv", index=False)
    with closed_port() as port:
        addresses = {
            "server": f"http://me:hunter2@127.0.0.1:{port}",
            "file": tmp_path / "assay.csv/store",
        }
        with pytest.raises(gossan.RegistryError, match="gossan models import") as raised:
            gossan.pseudolog(
                tmp_path / "assay.csv", name="m", store=addresses[store], out=tmp_path / "out"
            )
    assert len(str(raised.value).splitlines()) == 2
    assert (tmp_path / "out/pseudologs.csv").exists()
    assert "hunter2" not in str(raised.value)
    assert not [p for p in (tmp_path / "out").glob("*.*") if b"hunter2" in p.read_bytes()]
    assert str(registry.import_(tmp_path / "out/model.gossan")) == "m/1"
