"""The `gossan` program."""

import gc
import os
import sys

from gossan.service.cli.main import main
from gossan.service.job_process import collect_garbage_rarely


def program() -> None:
    if sys.getfilesystemencoding() == "ascii":
        # A locale that names no encoding. File names are then nearly always UTF-8.
        os.execve(
            sys.executable,
            [sys.executable, "-P", "-m", "gossan", *sys.argv[1:]],
            os.environ | {"PYTHONUTF8": "1"},
        )
    collect_garbage_rarely()
    status = main()
    # Or Python would look through every object once more as it exits.
    gc.freeze()
    sys.exit(status)


if __name__ == "__main__":
    program()
