"""What stands between any request and the service: its host, origin, token and size."""

import json
from collections.abc import Collection
from hmac import compare_digest

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gossan.service.api.problems import Fault, Refusal
from gossan.service.options import MB

LOOPBACK = ("127.0.0.1", "localhost", "::1")
MAX_JSON = 20 * MB

HEADERS = {
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data: blob:; frame-ancestors 'self'; base-uri 'none'; form-action 'self'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "private, no-cache",
}

SIGN_IN = """<!doctype html><meta charset="utf-8"><title>Gossan</title>
<form style="font: 16px system-ui; max-width: 26em; margin: 20vh auto">
<h1 style="color: #9a3f16">Gossan</h1><p>Open the link that <code>gossan serve</code> printed, or
give its token.</p><input name="token" type="password" aria-label="Token" autofocus>
<button>Sign in</button></form>"""


def refusal(status: int, fault: Fault) -> Response:
    # As ASCII, since a request can hold halves of characters that UTF-8 cannot.
    content = json.dumps(Refusal(error=fault).model_dump())
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else None
    return Response(content, status, headers, "application/json")


class Guard:
    def __init__(self, app: ASGIApp, token: str, hosts: Collection[str], max_upload: int) -> None:
        self.app, self.token, self.max_upload = app, token, max_upload
        self.hosts = {name.casefold() for name in (*LOOPBACK, *hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        limit = self.max_upload if scope["path"] == "/api/datasets" else MAX_JSON
        received = 0
        too_large = f"The request is larger than the limit of {limit / MB:g} MB."

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise HTTPException(413, too_large)
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in HEADERS.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        request = HTTPConnection(scope)
        answer = self._intercept(request)
        if answer is None and int(request.headers.get("content-length", 0)) > limit:
            answer = refusal(413, Fault(message=too_large))
        await (answer or self.app)(scope, receive_within_limit, send_with_headers)

    def _intercept(self, request: HTTPConnection) -> Response | None:
        """A refusal or a sign-in; or None if the request may go on."""
        headers, path = request.headers, request.scope["path"]
        host = headers.get("host", "").casefold()
        name, port = _name_and_port(host)
        if name not in self.hosts:
            reason = "The service does not go by this name. Start it with --allow-hosts NAME."
            return refusal(403, Fault(message=reason, field="Host"))
        origin = headers.get("origin", f"http://{host}").casefold()
        if origin not in (f"http://{host}", f"https://{host}"):
            reason = "Other sites may not use the service."
            return refusal(403, Fault(message=reason, field="Origin"))
        if path == "/api/health":
            return None
        # Browsers share cookies among a machine's ports, so each service names its own.
        cookie = f"gossan-{port if port.isdecimal() else ''}"
        if path == "/" and self._is_token(request.query_params.get("token")):
            return self._sign_in(request, cookie)
        if self._is_signed_in(request, cookie):
            return None
        if path == "/":
            return HTMLResponse(SIGN_IN, 401)
        return refusal(401, Fault(message="The token is missing or wrong.", field="Authorization"))

    def _sign_in(self, request: HTTPConnection, cookie: str) -> Response:
        response = RedirectResponse("/", 303)
        secure = "https" in (request.scope["scheme"], request.headers.get("x-forwarded-proto"))
        response.set_cookie(cookie, self.token, httponly=True, samesite="strict", secure=secure)
        return response

    def _is_signed_in(self, request: HTTPConnection, cookie: str) -> bool:
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        if scheme.casefold() == "bearer" and self._is_token(bearer):
            return True
        is_from_workbench = request.headers.get("sec-fetch-site", "none") in ("none", "same-origin")
        may_use_cookie = is_from_workbench or request.scope["path"] == "/"
        return may_use_cookie and self._is_token(request.cookies.get(cookie))

    def _is_token(self, offered: str | None) -> bool:
        return compare_digest((offered or "").encode(errors="replace"), self.token.encode())


def _name_and_port(host: str) -> tuple[str, str]:
    """Of a Host header, in which an IPv6 address is in brackets."""
    name, port = host, ""
    if ":" in host and not host.endswith("]"):
        name, _, port = host.rpartition(":")
    return name.strip("[]"), port
