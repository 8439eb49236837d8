"""gossan serve"""

import os
import secrets
import signal
import socket
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

import uvicorn

from gossan.errors import OutputError
from gossan.registry.stores.location import Location
from gossan.service.api.app import make_app
from gossan.service.api.context import Context
from gossan.service.cli.terminal import print_safely
from gossan.service.options import ServeOptions


def serve(options: ServeOptions) -> str:
    # Drivers run in other folders, so every place is made absolute first.
    store = Location.of(options.store)
    absolute = {
        "home": options.home.resolve(),
        "store": store.server or str(store),
        "database": options.database or os.environ.get("GOSSAN_DATABASE"),
    }
    options = options.model_copy(update=absolute)
    family = socket.AF_INET6 if ":" in options.host else socket.AF_INET
    try:
        listener = socket.create_server((options.host, options.port), family=family, backlog=512)
    except OSError as error:
        raise OutputError(
            f"Cannot listen on port {options.port}: {error.strerror}. Try --port."
        ) from None
    options.home.mkdir(mode=0o700, parents=True, exist_ok=True)
    chosen_token = options.token or os.environ.get("GOSSAN_TOKEN")
    token = chosen_token or _stored_token(options.home / "token")
    app = make_app(Context(options), token)

    link = _address(options, listener.getsockname()[1])
    # A token that somebody chose is theirs to pass on, and is kept out of the logs.
    if not chosen_token:
        link += f"?token={quote(token)}"
    print_safely(f"Gossan is at {link} (Ctrl+C stops it).")
    config = uvicorn.Config(
        app, log_level="warning", server_header=False, timeout_graceful_shutdown=5
    )
    # uvicorn raises the signal again once it has stopped.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
    return "The service has stopped."


def _address(options: ServeOptions, port: int) -> str:
    host = options.host
    if host in ("0.0.0.0", "::"):
        host = next(iter(options.allow_hosts), "localhost")
    is_ipv6 = ":" in host
    return f"http://[{host}]:{port}/" if is_ipv6 else f"http://{host}:{port}/"


def _stored_token(path: Path) -> str:
    """So that the link still works after a restart."""
    path.touch(0o600)
    if not path.read_bytes().strip():
        path.write_text(secrets.token_urlsafe(24), encoding="ascii")
    return path.read_text(encoding="ascii").strip()
