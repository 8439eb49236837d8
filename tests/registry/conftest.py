import shutil
import socket
from pathlib import Path

import pytest

import gossan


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


@pytest.fixture
def fit(holes):
    return lambda **options: gossan.DataMosaic(**options).fit(holes.desurvey())


@pytest.fixture
def registry(tmp_path):
    return gossan.Registry(tmp_path / "store")


@pytest.fixture
def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
