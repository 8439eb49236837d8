import shutil
import uuid
from copy import deepcopy
from pathlib import Path

import pytest

import gossan
from gossan.registry.stores.local import prepare
from tests.serving import free_port


@pytest.fixture(scope="session")
def deposit():
    return gossan.layered_intrusion(10)


@pytest.fixture(scope="session")
def holes(deposit):
    return gossan.read_holes(deposit.tables)


@pytest.fixture(scope="session")
def stored(tmp_path_factory):
    """A folder with a store of format 1 that has every kind of model, and new data for each."""
    home = tmp_path_factory.mktemp("stored")
    shutil.unpack_archive(Path(__file__).parent / "fixtures" / "format-1.zip", home)
    return home


@pytest.fixture(scope="session")
def fit(holes):
    """Gives a mosaic that a store takes for a new fit, though each is fitted only once."""
    fitted = {}

    def new_fit(**options):
        key = repr(options)
        if key not in fitted:
            fitted[key] = gossan.DataMosaic(**options).fit(holes.desurvey())
        model = deepcopy(fitted[key])
        model.fit_id_ = uuid.uuid4().hex
        return model

    return new_fit


@pytest.fixture(scope="session")
def empty_store(tmp_path_factory):
    """To be copied, since making MLflow's tables takes longer than most tests do."""
    folder = tmp_path_factory.mktemp("empty")
    prepare(folder / "mlflow.db")
    return folder


@pytest.fixture
def registry(empty_store, tmp_path):
    return gossan.Registry(shutil.copytree(empty_store, tmp_path / "store"))


@pytest.fixture
def unmade_registry(tmp_path):
    """Its folder does not exist yet."""
    return gossan.Registry(tmp_path / "store")


@pytest.fixture
def port():
    return free_port()
