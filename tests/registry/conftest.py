import socket

import pytest

import gossan


@pytest.fixture(scope="session")
def deposit():
    return gossan.layered_intrusion(10)


@pytest.fixture(scope="session")
def holes(deposit):
    return gossan.read_holes(deposit.tables)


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
