"""Checks every HTTP request and WebSocket first, and adds security headers to every reply."""

from urllib.parse import unquote_to_bytes

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from helix_sdk.credentials import HELLO_PATH, proof
from helix_site.web.replies import send_problem, send_reply
from mcp_bridge.access import DAEMON_SECRET
from memory.core.errors import Forbidden, HelixError, InvalidInput

_HEADERS = [
    (
        b"content-security-policy",
        b"default-src 'self'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:;"
        b" object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    ),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cross-origin-resource-policy", b"same-origin"),
]
_NO_STORE = (b"cache-control", b"no-store")  # Or the browser would keep memories on disk, in clear.


class WrongHost(HelixError):
    code = "wrong_host"


def guarded(inner: ASGIApp) -> ASGIApp:
    async def application(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                caching = [] if scope["path"].startswith("/static/") else [_NO_STORE]
                message["headers"] = [*message.get("headers", ()), *_HEADERS, *caching]
            await send(message)

        refusal = _refusal(scope)
        if scope["type"] == "websocket":
            await (send({"type": "websocket.close"}) if refusal else inner(scope, receive, send))
        elif refusal:
            await send_problem(send_with_headers, refusal)
        elif scope["path"] == HELLO_PATH:
            answer = proof(DAEMON_SECRET, scope["query_string"].decode(), scope["server"][1])
            await send_reply(send_with_headers, 200, answer.encode(), b"text/plain")
        else:
            await inner(scope, receive, send_with_headers)

    return application


def _refusal(scope: Scope) -> HelixError | None:
    """Return why a request is refused, or None.

    The Host check stops DNS rebinding. The Origin check stops other pages, those on other local ports too.
    """
    headers, port = Headers(scope=scope), scope["server"][1]
    hosts = [f"127.0.0.1:{port}", f"localhost:{port}"]
    if [host.lower() for host in headers.getlist("host")] not in ([hosts[0]], [hosts[1]]):
        return WrongHost("Helix answers only to its own address.", f"Use http://{hosts[0]}.")
    if any(origin not in [f"http://{host}" for host in hosts] for origin in headers.getlist("origin")):
        return Forbidden("Helix does not answer pages from other origins.", f"Open http://{hosts[0]}.")
    query = scope["query_string"]
    if "\0" in scope["path"] or b"\0" in unquote_to_bytes(query) or not query.isascii():
        return InvalidInput("The address holds a NUL, or is not percent-encoded.", "Encode it, and leave out `%00`.")
    return None
