"""Import a model into copies of a store, each time interrupted a little later, until one succeeds.

Usage: interrupting.py kill|"full disk" STORE FILE TRIALS STRIDE
"""

import itertools
import os
import resource
import shutil
import signal
import sys
from pathlib import Path

from sqlalchemy import Engine, event

import gossan
import gossan.registry.stores.store


def interrupted_import(fault, store, file, point):
    """At the given commit or opening of a file for writing, die or run out of room."""
    steps = itertools.count(1)

    def step(*_):
        if next(steps) == point:
            if fault == "kill":
                os.kill(os.getpid(), signal.SIGKILL)
            resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    def on_audit(name, details):
        writes = name == "open" and details[2] & (os.O_WRONLY | os.O_RDWR)
        if (writes or name in ("os.rename", "sqlite3.connect")) and str(store) in str(details[0]):
            step()

    event.listen(Engine, "commit", step)
    event.listen(
        Engine, "before_cursor_execute", lambda c, _, sql, *rest: "TABLE" in sql and step()
    )
    sys.addaudithook(on_audit)
    try:
        gossan.Registry(store).import_(file)
    except gossan.RegistryError:
        return 3
    return 0 if next(steps) <= point else 3


fault, store, file, trials, stride = sys.argv[1:]
gossan.Registry(Path(trials).with_name("warm")).import_(file)
for point in itertools.count(1, int(stride)):
    trial = Path(trials, f"{point:04}")
    shutil.copytree(store, trial) if Path(store).exists() else trial.mkdir(parents=True)
    if (child := os.fork()) == 0:
        try:
            os._exit(interrupted_import(fault, trial, file, point))
        finally:
            os._exit(1)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if status not in (3, -signal.SIGKILL):
        sys.exit(status)
