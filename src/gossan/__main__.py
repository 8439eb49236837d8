"""The `gossan` program."""

import gc
import os
import sys

from gossan.service.cli.main import main


def program() -> None:
    if sys.getfilesystemencoding() == "ascii":
        # A locale that names no encoding. File names are then nearly always UTF-8.
        os.execve(
            sys.executable,
            [sys.executable, "-P", "-m", "gossan", *sys.argv[1:]],
            os.environ | {"PYTHONUTF8": "1"},
        )
    # The libraries make a million objects that never become garbage. Looking through them while
    # they load, and again at exit, would take a fifth of a small job's time.
    gc.set_threshold(200_000)
    status = main()
    gc.freeze()
    sys.exit(status)


if __name__ == "__main__":
    program()
