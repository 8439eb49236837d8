import json
import os
import subprocess
import sys
import time
import urllib.request

import pandas as pd
import pytest
from mlflow import MlflowClient

import gossan


def fetch(address):
    with urllib.request.urlopen(address, timeout=30) as answer:
        return answer.read()


def wait_for(address, process):
    for _ in range(600):
        assert process.poll() is None
        try:
            return fetch(f"{address}/health")
        except OSError:
            time.sleep(0.2)
    pytest.fail(f"nothing answered at {address}")


@pytest.fixture
def server(tmp_path, port):
    (home := tmp_path / "server").mkdir()
    options = f"--backend-store-uri sqlite:///mlflow.db --workers 1 --port {port}".split()
    environment = os.environ | {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"}
    process = subprocess.Popen(
        [sys.executable, "-m", "mlflow", "server", *options], cwd=home, env=environment
    )
    try:
        wait_for(f"http://127.0.0.1:{port}", process)
        yield f"http://127.0.0.1:{port}"
    finally:
        process.terminate()
        process.wait()


def test_everything_works_against_a_server(server, deposit, fit, holes, tmp_path, monkeypatch):
    monkeypatch.delenv("GOSSAN_STORE")
    monkeypatch.setenv("MLFLOW_TRACKING_URI", server)
    (tmp_path / "cwd").mkdir()
    monkeypatch.chdir(tmp_path / "cwd")
    deposit.assay.to_csv("assay.csv", index=False)
    assert gossan.pseudolog("assay.csv", name="m").summary["model"] == "m/1"
    registry, model = gossan.Registry(), fit(classes=3)
    assert [str(registry.register(model, "m", holes)) for _ in range(2)] == ["m/2", "m/2"]
    registry.promote("m/1")
    result = gossan.predict("m", "assay.csv")
    assert result.summary["model"] == "m/1"
    assert pd.read_csv(result.folder / "predictions.csv")["prediction"].notna().all()
    assert registry.compare("m/1", "m/2").contests[0].agreement["matched"] < 1
    exported = registry.export("m/2", with_data=True)
    assert str(gossan.Registry(tmp_path / "local").import_(exported)) == "m/1"
    assert registry.undo_promotion("m") is None
    MlflowClient(server, server).create_registered_model("not ours")
    assert registry.list()["model"].tolist() == ["m/1", "m/2"]
    assert not (tmp_path / "cwd/mlruns").exists()
    next((tmp_path / "server").rglob("arrays.npz")).write_bytes(b"")
    with pytest.raises(gossan.RegistryError, match="damaged"):
        registry.compare("m/1", "m/2")


def test_the_ui_serves_the_store_and_stops_with_the_command(registry, fit, tmp_path, port):
    version = registry.register(fit(), "m")
    options = ["--store", tmp_path / "store", "--port", str(port), "--no-browser"]
    address = f"http://127.0.0.1:{port}"
    with subprocess.Popen(
        [sys.executable, "-m", "gossan", "models", "ui", *options], cwd=tmp_path
    ) as ui:
        try:
            wait_for(address, ui)
            models = json.loads(fetch(f"{address}/api/2.0/mlflow/registered-models/search"))
            card = fetch(
                f"{address}/get-artifact?run_id={version.run_id}&path=model/data/bundle/card.md"
            )
        finally:
            ui.terminate()
    assert models["registered_models"][0]["name"] == "m"
    assert b"A mosaic" in card
    with pytest.raises(OSError, match="refused"):
        fetch(f"{address}/health")
    assert not list(tmp_path.rglob("mlruns"))
