"""A real `gossan serve`, and a client of it."""

import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import psutil


def until(condition, seconds=240):
    """The first true answer of `condition`."""
    deadline = time.monotonic() + seconds
    while not (answer := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return answer


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def closed_port():
    """One that refuses connections, and that nothing else can take meanwhile."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]


def ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


class Api(httpx.Client):
    def __init__(self, address, token):
        headers = {"Authorization": f"Bearer {token}"}
        super().__init__(base_url=f"{address}/api", headers=headers, timeout=240, trust_env=False)
        self.address, self.token = address, token

    def read(self, path, **query):
        return self.get(path, params=query).raise_for_status().json()

    def ask(self, path, **body):
        answer = self.post(path, json=body)
        assert answer.status_code == 200, answer.text
        return answer.json()

    def upload(self, files):
        """`files` maps names to contents, or lists paths."""
        named = files if isinstance(files, dict) else {f.name: f.read_bytes() for f in files}
        return self.post("/datasets", files=[("files", pair) for pair in named.items()])

    def dataset(self, files):
        return self.upload(files).raise_for_status().json()["id"]

    def submit(self, workflow, **settings):
        return self.ask(f"/jobs/{workflow}", **settings)["id"]

    def wait(self, id, **wanted):
        """The job, once it has these values or has finished."""

        def reached():
            job = self.read(f"/jobs/{id}")
            there = wanted and wanted.items() <= job.items()
            return job if there or job["finished"] else None

        return until(reached)

    def run(self, workflow, **settings):
        job = self.wait(self.submit(workflow, **settings))
        assert job["state"] == "done", job["message"] + self.get(f"/jobs/{job['id']}/log").text
        return job

    def file(self, job, name):
        return self.get(f"/jobs/{job['id']}/files/{name}").raise_for_status().content


class Service(Api):
    """Everything that it keeps is in `folder`."""

    def __init__(self, folder, *options):
        self.folder, self.home = Path(folder), Path(folder, "gossan-service")
        self.store = self.folder / "mlruns"
        command = [sys.executable, "-m", "gossan", "serve", "--port", "0", "--store", "mlruns"]
        self.process = subprocess.Popen(
            [*command, *map(str, options)], cwd=folder, stdout=subprocess.PIPE, text=True
        )
        link = re.search(r"((http://\S+)/\?token=(\S+))", self.process.stdout.readline())
        self.link = link[1]
        super().__init__(link[2], link[3])

    def children(self, mark=""):
        found = psutil.Process(self.process.pid).children()
        with suppress(psutil.Error):
            return [one for one in found if mark in " ".join(one.cmdline())]
        return []

    def driver(self, id):
        def busy():
            with suppress(psutil.Error):
                return [one for one in self.children("queue.driver") if one.cwd().endswith(id)]

        return until(busy)[0]

    def __exit__(self, *error):
        self.process.terminate()
        self.process.communicate()
        super().__exit__(*error)
