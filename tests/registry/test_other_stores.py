"""Stores that Gossan did not make: it adds models to them, and changes nothing else."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from alembic import command
from mlflow import MlflowClient
from mlflow.store.db.utils import _get_alembic_config

import gossan
from gossan.registry.stores.local import database_uri
from gossan.registry.stores.location import Location
from gossan.registry.stores.ui import serving
from gossan.service.cli.main import main


@pytest.fixture(scope="module")
def made_by_mlflow(tmp_path_factory):
    home = tmp_path_factory.mktemp("team")
    uri = database_uri(home / "mlflow.db")
    client = MlflowClient(uri, uri)
    client.create_experiment("theirs", (home / "artifacts").as_uri())
    client.create_registered_model("theirs")
    return home / "mlflow.db"


@pytest.fixture
def team(made_by_mlflow, tmp_path):
    (tmp_path / "team").mkdir()
    return Path(shutil.copy(made_by_mlflow, tmp_path / "team"))


@pytest.fixture
def older_team(team):
    command.downgrade(_get_alembic_config(database_uri(team)), "-1")
    return team


def statements(database):
    with closing(sqlite3.connect(database)) as connection:
        return set(connection.iterdump())


def mark(database, root):
    """Leave the table that some versions of Gossan left in every database that they opened."""
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute("CREATE TABLE gossan_root (uri TEXT)")
        connection.execute("INSERT INTO gossan_root VALUES (?)", [root.as_uri()])


@pytest.mark.parametrize("marked", [False, True])
def test_no_command_migrates_a_teams_database(
    older_team, marked, registry, fit, tmp_path, monkeypatch, capsys, port
):
    if marked:
        mark(older_team, older_team.parent)
    registry.show(registry.register(fit(classes=3), "m")).to_file(tmp_path / "m.gossan")
    monkeypatch.delenv("GOSSAN_STORE")
    monkeypatch.setenv("MLFLOW_TRACKING_URI", database_uri(older_team))
    before = older_team.read_bytes()
    for arguments in (
        ["list"],
        ["list", "--store", str(older_team.parent)],
        ["list", "--store", f"{database_uri(older_team)}?timeout=30"],
        ["show", "m"],
        ["promote", "m"],
        ["import", str(tmp_path / "m.gossan")],
        ["ui", "--no-browser", "--port", str(port)],
    ):
        assert main(["models", *arguments]) == 1
        assert "mlflow db upgrade" in capsys.readouterr().err
    assert older_team.read_bytes() == before
    assert list(older_team.parent.iterdir()) == [older_team]


def test_work_in_another_store_leaves_the_teams_database_alone(
    older_team, deposit, tmp_path, monkeypatch, port
):
    for name in ("MLFLOW_TRACKING_URI", "MLFLOW_REGISTRY_URI", "MLFLOW_REGISTRY_STORE_URI"):
        monkeypatch.setenv(name, database_uri(older_team))
    before = older_team.read_bytes()
    deposit.assay.to_csv(tmp_path / "assay.csv", index=False)
    # In a process of its own, since MLflow reads some of its environment only once.
    fit = ["pseudolog", "assay.csv", "--classes", "3", "--store", "own"]
    subprocess.run([sys.executable, "-m", "gossan", *fit], cwd=tmp_path, check=True)
    with serving(gossan.Registry(tmp_path / "own"), port):
        address = f"http://127.0.0.1:{port}"
        assert MlflowClient(address, address).search_registered_models()[0].name == "assay-mosaic"
    assert older_team.read_bytes() == before


@pytest.mark.parametrize("marked", [False, True])
def test_a_teams_current_database_only_gains_models(team, made_by_mlflow, marked, fit):
    if marked:
        mark(team, made_by_mlflow.parent)
    registry, before, content = gossan.Registry(team.parent), statements(team), team.read_bytes()
    assert registry.list().empty
    assert team.read_bytes() == content

    model = fit(classes=3)
    assert registry.load(registry.register(model, "m")).class_names_ == model.class_names_
    assert before <= statements(team)
    assert all(line.startswith("INSERT") for line in statements(team) - before)
    assert ("gossan_root" in "".join(statements(team))) == marked


@pytest.mark.parametrize(
    "address",
    [
        "databricks",
        "databricks-uc",
        "databricks://profile",
        "databricks-uc://scope:prefix",
        "uc:http://catalogue.invalid",
        "arn:aws:sagemaker:eu-west-1:1:mlflow-tracking-server/team",
    ],
)
def test_the_address_of_a_hosted_store_is_not_a_folder(address, monkeypatch):
    with pytest.raises(gossan.SettingsError, match="cannot use"):
        Location.of(address)
    monkeypatch.delenv("GOSSAN_STORE")
    monkeypatch.setenv("MLFLOW_TRACKING_URI", address)
    with pytest.raises(gossan.SettingsError, match="MLFLOW_TRACKING_URI"):
        Location.of(None)


@pytest.mark.parametrize("folder", ["./databricks", Path("databricks"), "databricks-models"])
def test_a_folder_may_have_such_a_name(folder):
    assert Location.of(folder).database == Path(folder).resolve() / "mlflow.db"


def test_a_database_is_named_as_it_can_be_given_again(tmp_path):
    location = Location(tmp_path / "what? 100%41" / "team.db")
    assert Location.of(str(location)) == location
