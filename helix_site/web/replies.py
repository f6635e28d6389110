"""Turns errors into HTTP replies, for REST and MCP alike."""

import json

from starlette.types import Send

from memory.core.errors import HelixError, TooLarge
from memory.core.limits import MAX_REQUEST_BYTES

REQUEST_TOO_LARGE = TooLarge(f"The request is over the limit of {MAX_REQUEST_BYTES >> 20} MiB.", "Send less at once.")
_STATUSES = {
    "invalid": 400,
    "unauthenticated": 401,
    "forbidden": 403,
    "not_found": 404,
    "conflict": 409,
    "too_large": 413,
    "wrong_host": 421,
    "locked": 423,
    "unavailable": 503,
}


def status_of(error: HelixError) -> int:
    """Return an error's HTTP status.

    A more exact code, such as `wrong_passphrase`, has the status of the kind of error that it refines.
    """
    codes = (getattr(kind, "code", "") for kind in type(error).__mro__)
    return next((_STATUSES[code] for code in (error.code, *codes) if code in _STATUSES), 500)


def problem_body(error: HelixError) -> bytes:
    return json.dumps({"error": {"code": error.code, "message": error.message, "hint": error.hint}}).encode()


async def send_problem(send: Send, error: HelixError) -> None:
    await send_reply(send, status_of(error), problem_body(error), b"application/json")


async def send_reply(send: Send, status: int, body: bytes, content_type: bytes) -> None:
    headers = [(b"content-type", content_type), (b"content-length", str(len(body)).encode())]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": body})
