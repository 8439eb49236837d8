"""The processes of docker/compose.yaml, run on loopback with no containers."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace

import psutil
import yaml

from tests.conftest import absent
from tests.serving import free_port, until

COMPOSE = Path(__file__).parents[2] / "docker" / "compose.yaml"
SECRETS = {"GOSSAN_TOKEN": "a-token", "POSTGRES_PASSWORD": "password1"}
ORDER = ("postgres", "scheduler", "mlflow", "worker", "service")


def _local(folder, ports):
    """The file's services, with its names, ports, volume and variables made this machine's."""
    text = COMPOSE.read_text(encoding="utf-8")
    text = re.sub(r"\$\{(\w+):[-?]([^}]*)\}", lambda match: SECRETS.get(match[1], match[2]), text)
    text = re.sub(r"0\.0\.0\.0|\b(postgres|mlflow|scheduler)(?=:\d{4})", "127.0.0.1", text)
    text = re.sub("|".join(ports), lambda port: str(ports[port[0]]), text)
    return yaml.safe_load(text.replace(" /data/", f" {folder}/"))["services"]


def _stop(process):
    with suppress(psutil.Error):
        for one in [*psutil.Process(process.pid).children(True), process]:
            with suppress(psutil.Error):
                one.kill()
    process.wait()


@contextmanager
def _postgres(environment, port, path):
    """As the official image starts it. PostgreSQL will not run as root."""
    user, name = "postgres" if os.geteuid() == 0 else None, environment["POSTGRES_USER"]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "password").write_text(environment["POSTGRES_PASSWORD"], encoding="ascii")
        if user:
            shutil.chown(folder, user)

        def run(command):
            own = {"PATH": path, "PGPASSWORD": environment["POSTGRES_PASSWORD"]}
            subprocess.run(shlex.split(command), user=user, cwd=folder, env=own, check=True)

        run(f"initdb data -U {name} --pwfile password -A scram-sha-256 -E UTF8 --no-sync")
        run(f"pg_ctl start -D data -l log -o '-p {port} -h 127.0.0.1 -k {folder} -F'")
        try:
            run(f"createdb -h 127.0.0.1 -p {port} -U {name} {name}")
            yield lambda: run("pg_ctl restart -D data -l log -m fast")
        finally:
            run("pg_ctl stop -D data -m immediate")


@contextmanager
def composed(folder):
    debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")))
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"], *debian])
    if not shutil.which("initdb", path=path):
        absent("no PostgreSQL on PATH")
    ports = {port: free_port() for port in ("8000", "5432", "5000", "8786", "8787")}
    services, started = _local(folder, ports), {}
    assert services.keys() == set(ORDER)
    common = os.environ | {"PATH": path, "PGPORT": str(ports["5432"])}

    def healthy(own):
        check = map(str, own["healthcheck"]["test"][1:])
        return not subprocess.run([*check], env=common, capture_output=True).returncode

    with ExitStack() as stack:
        database = _postgres(services["postgres"]["environment"], ports["5432"], path)
        restart_database = stack.enter_context(database)
        for name in ORDER[1:]:
            own = services[name]
            for other in own.get("depends_on", ()):
                until(lambda other=other: healthy(services[other]))
            for replica in range(own.get("deploy", {}).get("replicas", 1)):
                # Each container has its own ports.
                command = own["command"].replace(
                    f":{ports['8787']}", ":0" if replica else f":{ports['8787']}"
                )
                environment = common | own.get("environment", {})
                started[name] = subprocess.Popen(shlex.split(command), cwd=folder, env=environment)
                stack.callback(_stop, started[name])
        until(lambda: all(map(healthy, services.values())))
        yield SimpleNamespace(
            address=f"http://127.0.0.1:{ports['8000']}",
            scheduler=f"tcp://127.0.0.1:{ports['8786']}",
            store=f"http://127.0.0.1:{ports['5000']}",
            database=services["service"]["environment"]["GOSSAN_DATABASE"],
            restart_database=restart_database,
        )
