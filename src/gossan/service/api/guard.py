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
MOST_JSON = 20 * MB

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
    def __init__(self, app: ASGIApp, token: str, hosts: Collection[str], most_upload: int) -> None:
        self.app, self.token, self.most_upload = app, token, most_upload
        self.hosts = {name.casefold() for name in (*LOOPBACK, *hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        most, seen = self.most_upload if scope["path"] == "/api/datasets" else MOST_JSON, 0
        too_large = f"The request is larger than the limit of {most / MB:g} MB."

        async def counted() -> Message:
            nonlocal seen
            message = await receive()
            if (seen := seen + len(message.get("body", b""))) > most:
                raise HTTPException(413, too_large)
            return message

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in HEADERS.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        request = HTTPConnection(scope)
        answer = self._stopped(request)
        if answer is None and int(request.headers.get("content-length", 0)) > most:
            answer = refusal(413, Fault(message=too_large))
        await (answer or self.app)(scope, counted, with_headers)

    def _stopped(self, request: HTTPConnection) -> Response | None:
        headers, path = request.headers, request.scope["path"]
        host = headers.get("host", "").casefold()
        name, _, port = (
            host.rpartition(":") if not host.endswith("]") and ":" in host else (host, "", "")
        )
        if name.strip("[]") not in self.hosts:
            said = "The service does not go by this name. Start it with --allow-hosts NAME."
            return refusal(403, Fault(message=said, field="Host"))
        if headers.get("origin", f"http://{host}").casefold() not in (
            f"http://{host}",
            f"https://{host}",
        ):
            return refusal(
                403, Fault(message="Other sites may not use the service.", field="Origin")
            )
        if path == "/api/health":
            return None
        # Browsers share cookies among a machine's ports, so each service names its own.
        cookie, offered = (
            f"gossan-{port if port.isdecimal() else ''}",
            request.query_params.get("token"),
        )
        if path == "/" and self._is_token(offered):
            answer = RedirectResponse("/", 303)
            secure = "https" in (request.scope["scheme"], headers.get("x-forwarded-proto"))
            answer.set_cookie(cookie, self.token, httponly=True, samesite="strict", secure=secure)
            return answer
        scheme, _, bearer = headers.get("authorization", "").partition(" ")
        own_page = headers.get("sec-fetch-site", "none") in ("none", "same-origin") or path == "/"
        if (scheme.casefold() == "bearer" and self._is_token(bearer)) or (
            own_page and self._is_token(request.cookies.get(cookie))
        ):
            return None
        if path == "/":
            return HTMLResponse(SIGN_IN, 401)
        return refusal(401, Fault(message="The token is missing or wrong.", field="Authorization"))

    def _is_token(self, offered: str | None) -> bool:
        return compare_digest((offered or "").encode(errors="replace"), self.token.encode())
