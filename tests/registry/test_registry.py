import hashlib
import io
import json
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from sklearn.cluster import KMeans

import gossan
from gossan.errors import OutputError, UnknownModelError


@pytest.mark.parametrize(
    "options",
    [{}, {"alr": "Ti", "method": "paper", "weights": {"Cr": 2}}, {"suite": "ore", "min_scale": 4}],
)
def test_a_loaded_model_gives_exactly_the_fitted_logs(registry, fit, holes, options):
    model = fit(**options)
    loaded = registry.load(registry.register(model, "m"))
    assert_frame_equal(
        loaded.pseudologs(0, holes.desurvey()), model.pseudologs(0), check_exact=True
    )
    assert_frame_equal(loaded.profiles_, model.profiles_)
    assert loaded.get_params() == model.get_params()


def test_a_bare_name_is_the_champion_or_else_the_newest(registry, fit):
    for _ in range(3):
        registry.register(fit(), "m")
    assert registry.resolve("m").as_meant_by("m") == "m/3 (the newest; there is no champion)"
    assert registry.promote("m/1") is None
    assert str(registry.promote("m/2")) == "m/1"
    registry.promote("m/3", alias="trial")
    assert registry.resolve("m").as_meant_by("m") == "m/2 (the champion)"
    assert registry.list()["aliases"].tolist() == ["", "champion", "trial"]
    assert str(registry.undo_promotion("m")) == str(registry.resolve("m@champion")) == "m/1"
    assert registry.undo_promotion("m") is None
    with pytest.raises(gossan.RegistryError, match="no promotion"):
        registry.undo_promotion("m")


def test_what_is_not_there_is_named_and_looking_makes_no_store(unmade_registry, fit, tmp_path):
    registry = unmade_registry
    assert registry.list().empty
    with pytest.raises(UnknownModelError, match="empty"):
        registry.load("m")
    assert not list(tmp_path.iterdir())
    registry.register(fit(), "m")
    for model, cause in {"x": "It has m", "m/9": "newest is 1", "m@best": "no alias"}.items():
        with pytest.raises(UnknownModelError, match=cause):
            registry.load(model)
    with pytest.raises(gossan.SettingsError, match="cannot name"):
        registry.register(fit(), "a' OR name LIKE '%")


def test_a_users_own_estimator_is_refused_with_the_reason(registry, fit):
    for model in (fit(estimator=KMeans(3)), KMeans()):
        with pytest.raises(gossan.RegistryError, match=r"KMeans cannot be registered.*pickle"):
            registry.register(model, "m")


def test_a_version_moves_between_stores_as_one_file(registry, fit, holes, tmp_path):
    version = registry.register(fit(), "m", holes)
    file = registry.export(version, tmp_path, with_data=True)
    other = gossan.Registry(tmp_path / "other ?#% é")
    assert [str(other.import_(file)) for _ in range(2)] == ["m/1", "m/1"]
    assert other.show("m").files == registry.show("m").files
    with pytest.raises(OutputError, match="left alone"):
        registry.export(registry.register(fit(), "m"), file, with_data=True)


@pytest.fixture
def tampered(registry, fit, tmp_path):
    """An exported file with some members replaced, and its checksums made good."""
    original = dict(registry.show(registry.register(fit(), "m")).files)

    def write(change):
        files = original | change(original)
        del files["checksums.json"]
        sums = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
        sums = {name: digest for name, digest in sums.items() if name in original}
        with zipfile.ZipFile(tmp_path / "m.gossan", "w") as archive:
            for name, content in (files | {"checksums.json": json.dumps(sums)}).items():
                archive.writestr(name, content)
        return tmp_path / "m.gossan"

    return write


def test_a_model_from_a_newer_gossan_is_refused(registry, tampered):
    file = tampered(lambda files: {"record.json": json.dumps({"format": 2}).encode()})
    with pytest.raises(gossan.RegistryError, match="newer Gossan"):
        registry.import_(file)


class Touch:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_an_import_runs_no_code_and_passes_none_on(registry, tampered, tmp_path):
    pickled = io.BytesIO()
    np.savez(pickled, centre=np.array([Touch(tmp_path / "ran")], object))
    with pytest.raises(gossan.RegistryError, match="not a valid mosaic"):
        registry.import_(tampered(lambda files: {"arrays.npz": pickled.getvalue()}), "bad")
    extras = {"MLmodel": b"loader_module: other", "code/other.py": b"", "../escape.json": b"{}"}
    registry.import_(tampered(lambda files: extras), "extras")
    assert not [p for p in tmp_path.rglob("*") if p.name in ("ran", "other.py", "escape.json")]


def test_mlflow_loads_the_whole_pipeline(registry, fit, holes, deposit, tmp_path, monkeypatch):
    registry.register(fit(), "m", holes)
    monkeypatch.setenv("MLFLOW_TRACKING_URI", registry.tracking_uri)
    import mlflow.pyfunc

    loaded = mlflow.pyfunc.load_model("models:/m/1")
    raw = deposit.assay.rename(columns={"hole": "BHID", "Ti_pct": "TI (%)"}).sample(
        frac=1, random_state=0
    )
    assert raw["K_pct"].str.startswith("<").any()
    raw.to_csv(tmp_path / "new.csv", index=False)
    result = gossan.predict(
        "m", tmp_path / "new.csv", store=tmp_path / "store", out=tmp_path / "out"
    )
    written, given = pd.read_csv(result.folder / "predictions.csv"), loaded.predict(raw)
    assert given.index.equals(raw.index)
    assert written["hole"].tolist() == raw["BHID"].tolist()
    assert_frame_equal(
        given.reset_index(drop=True).iloc[:, :-3], written.iloc[:, :-3], check_dtype=False
    )
    declared = loaded.metadata.signature.outputs.input_names()
    assert declared == [*given.filter(regex="^(prediction|confidence|p_.*)$")]
    assert loaded.metadata.metadata["inputs"][0]["name"] == "Al_pct"
    assert not [p for p in (tmp_path / "store").rglob("*") if p.suffix in (".pkl", ".py")]


@pytest.mark.filterwarnings("ignore:This model's map rests on faults")
def test_the_store_of_format_1_still_opens(tmp_path):
    fixtures = Path(__file__).parent / "fixtures"
    with zipfile.ZipFile(fixtures / "format-1.zip") as archive:
        archive.extractall(tmp_path)
    registry = gossan.Registry(tmp_path / "store")
    versions = registry.list()
    assert set(versions["kind"]) == set(gossan.registry.kinds.KINDS)
    assert registry.resolve("mosaic").number == 1
    for model in versions["model"]:
        expected = pd.read_parquet(tmp_path / f"{model.replace('/', '-')}.parquet")
        kind = registry.show(model).kind
        new = tmp_path / ("points.csv" if kind.takes_bare_points else f"{kind.takes}.csv")
        predicted = registry.predict(model, new)
        assert_frame_equal(predicted[expected.columns], expected, atol=2e-3, rtol=0.02)
        declared = kind.outputs(json.loads(registry.show(model).files["state.json"]))
        for name, dtype in declared.items():
            assert (dtype.kind == "f") == (predicted[name].dtype.kind == "f")
        evidence = registry.show(model).evidence
        if kind.name == "blocks":
            assert registry.load(model).inventory.total(0.3)["tonnes"] == pytest.approx(
                evidence.metrics["tonnes"], rel=0.005
            )
        else:
            assert evidence.ranked is not None or evidence.held_out["fold"].nunique() == 5


def test_other_holes_cannot_pass_for_the_fitted_ones(registry, fit):
    with pytest.raises(gossan.RegistryError, match="not the holes"):
        registry.register(fit(), "m", gossan.read_holes(gossan.layered_intrusion(2, 1).tables))


def test_an_export_repairs_its_damaged_version(registry, fit, tmp_path):
    file = registry.export(registry.register(fit(), "m"), tmp_path, with_data=True)
    shutil.rmtree(tmp_path / "store/artifacts")
    with pytest.raises(gossan.RegistryError, match="m/1 is damaged"):
        registry.load("m")
    assert str(registry.import_(file)) == "m/1"
    assert registry.load("m").class_names_
