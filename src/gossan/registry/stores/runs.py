"""A bundle as an MLflow run, and back."""

import json
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import mlflow.pyfunc
from mlflow import MlflowClient
from mlflow.entities import Metric, Param, Run
from mlflow.exceptions import MlflowException
from mlflow.models import Model, ModelSignature
from mlflow.types import ColSpec, Schema

from gossan.registry.bundle import Bundle
from gossan.registry.card import setting_text

MODEL = "model"
BUNDLE = f"{MODEL}/data/bundle"


def log_run(client: MlflowClient, name: str, bundle: Bundle, artifacts: str | None) -> Run:
    """A finished run that holds the bundle. `artifacts` is where a new experiment keeps its own."""
    record = bundle.record
    tags = {"gossan.fit": record.fit_id, "gossan.kind": record.kind}
    run = client.create_run(_experiment(client, name, artifacts), tags=tags, run_name=name)
    params = {setting: setting_text(value) for setting, value in record.settings.items()}
    params |= {"seed": str(record.seed)}
    params |= {f"library.{library}": number for library, number in record.libraries.items()}
    # File names are not always valid keys.
    for number, (file, checksum) in enumerate(record.inputs.items(), 1):
        params[f"input.{number}"] = f"{checksum} {file}"
    now = int(time.time() * 1000)
    metrics = [Metric(metric, value, now, 0) for metric, value in record.metrics.items()]
    for fold, scores in enumerate(record.fold_metrics, 1):
        metrics += [Metric(f"fold_{metric}", value, now, fold) for metric, value in scores.items()]
    stated = [Param(key, text[:6000]) for key, text in params.items() if text]
    client.log_batch(run.info.run_id, metrics, stated)
    log_files(client, run.info.run_id, bundle)
    client.set_terminated(run.info.run_id)
    return run


def log_files(client: MlflowClient, run_id: str, bundle: Bundle) -> None:
    record = bundle.record
    with tempfile.TemporaryDirectory() as work:
        bundle.to_folder(Path(work, "bundle"))
        # Always written afresh, so that nothing that MLflow would run ever comes from an import.
        mlflow.pyfunc.save_model(
            str(Path(work, MODEL)),
            loader_module="gossan.registry.pyfunc",
            data_path=str(Path(work, "bundle")),
            mlflow_model=Model(run_id=run_id, artifact_path=MODEL, signature=_signature(bundle)),
            pip_requirements=["mlflow"],
            metadata={
                "gossan_format": record.format,
                "kind": record.kind,
                "inputs": record.variables,
            },
        )
        client.log_artifacts(run_id, str(Path(work, MODEL)), MODEL)


def _signature(bundle: Bundle) -> ModelSignature:
    """It has outputs alone, and the inputs are in the metadata. MLflow enforces a signature's
    inputs, and would refuse `<0.5` and drop the columns that go by another name."""
    types = {"f": "double", "i": "long", "u": "long", "b": "boolean"}
    outputs = bundle.kind.outputs(json.loads(bundle.files["state.json"]))
    columns = [ColSpec(types.get(dtype.kind, "string"), name) for name, dtype in outputs.items()]
    return ModelSignature(outputs=Schema(list(columns)))


def download_bundle(client: MlflowClient, run_id: str, label: str, seal: str) -> Bundle:
    with tempfile.TemporaryDirectory() as work:
        return Bundle.from_folder(
            Path(client.download_artifacts(run_id, BUNDLE, work)), label, seal
        )


def _experiment(client: MlflowClient, name: str, artifacts: str | None) -> str:
    title = f"gossan/{name}"
    if client.get_experiment_by_name(title) is None:
        # Another process may get there first.
        with suppress(MlflowException):
            return str(client.create_experiment(title, artifacts))
    experiment = client.get_experiment_by_name(title)
    if experiment is None:
        return str(client.create_experiment(title, artifacts))
    if experiment.lifecycle_stage != "active":
        client.restore_experiment(experiment.experiment_id)
    return str(experiment.experiment_id)
