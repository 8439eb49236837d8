"""MLflow's own pages, on a store."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile

from gossan.errors import RegistryError
from gossan.registry.registry import Registry
from gossan.registry.stores.environment import OFFLINE
from gossan.registry.stores.local import ARTIFACTS

HOST = "127.0.0.1"


@contextmanager
def serving(registry: Registry, port: int) -> Iterator[subprocess.Popen[bytes]]:
    """MLflow's server for a store in a folder, on this machine only, once it is listening."""
    uri, database = registry.tracking_uri, registry.location.database
    assert database is not None
    if _listening(port):
        raise RegistryError(f"Port {port} is in use. Choose another with --port.")
    command = [
        sys.executable, "-m", "mlflow", "server", "--backend-store-uri", uri,
        "--default-artifact-root", (database.parent / ARTIFACTS).as_uri(), "--no-serve-artifacts",
        "--host", HOST, "--port", str(port), "--workers", "1",
    ]  # fmt: skip
    # The server migrates any other database that its environment names.
    environment = {
        name: value
        for name, value in os.environ.items()
        if not (name.startswith("MLFLOW_") and name.endswith("_URI"))
    }
    # Job execution would take nearly 2 GB more, for features that Gossan does not use.
    environment |= OFFLINE | {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"}
    with TemporaryFile() as log:
        server = subprocess.Popen(
            command, stdout=log, stderr=log, env=environment, cwd=database.parent
        )
        try:
            while not _listening(port):
                if server.poll() is not None:
                    log.seek(0)
                    last = log.read().decode(errors="replace").strip().rpartition("\n")[2]
                    raise RegistryError(f"MLflow's server did not start: {last}")
                time.sleep(0.1)
            yield server
        finally:
            server.terminate()
            server.wait()


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0
