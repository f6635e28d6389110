"""Talks MCP to Helix the way that an agent's config says to."""

import json
import os
import subprocess
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from helix_sdk.connection import Reply, error_in
from helix_sdk.credentials import PROBE_URI
from helix_sdk.errors import HelixError
from mcp_bridge.connect.entries import Wiring
from memory.core.subprocesses import NO_WINDOW

TIMEOUT_SECONDS = 60
_VERSION = "2025-11-25"
_HELLO = {"protocolVersion": _VERSION, "capabilities": {}, "clientInfo": {"name": "helix-doctor", "version": "1"}}
# The manifest passes through the token, the limits and the store, names the store, and does not count as use.
_CALLS: list[tuple[str, dict[str, Any]]] = [
    ("initialize", _HELLO),
    ("tools/list", {}),
    ("resources/read", {"uri": PROBE_URI}),
]
_REQUESTS = [
    json.dumps({"jsonrpc": "2.0", "id": number, "method": method, "params": params})
    for number, (method, params) in enumerate(_CALLS)
]
# As little as a desktop app passes on.
_INHERITED = ("HOME", "USERPROFILE", "SYSTEMROOT", "APPDATA", "LOCALAPPDATA", "TEMP", "PYTHON_KEYRING_BACKEND")


def strand_reached(wiring: Wiring, folder: Path) -> str:
    """Return the id of the strand that answers. Raises `HelixError` with the reason if none does."""
    lines = _over_http(wiring) if wiring.url else _over_stdio(wiring, folder)
    try:
        answers: dict[int, Any] = {answer["id"]: answer for answer in map(json.loads, lines)}
        if refusal := next((answer["error"] for answer in answers.values() if "error" in answer), None):
            raise HelixError(refusal["message"], code="refused")
        return str(json.loads(answers[2]["result"]["contents"][0]["text"])["strand_id"])
    except (ValueError, LookupError, TypeError):
        raise HelixError("Its command did not answer as Helix does.") from None


def _over_stdio(wiring: Wiring, folder: Path) -> list[bytes]:
    environment = {"PATH": os.defpath, **{name: os.environ[name] for name in _INHERITED if name in os.environ}}
    try:
        finished = subprocess.run(
            [word.replace("${workspaceFolder}", str(folder)) for word in wiring.command],
            input="\n".join([*_REQUESTS, ""]).encode(),
            env={**environment, **wiring.environment},
            cwd=folder,
            capture_output=True,
            timeout=TIMEOUT_SECONDS,
            creationflags=NO_WINDOW,
        )
    except OSError as error:
        raise HelixError(f"Its command {wiring.command[0]} cannot be run: {error.strerror}.") from None
    except subprocess.TimeoutExpired:
        raise HelixError(f"Its command gave no answer in {TIMEOUT_SECONDS} seconds.") from None
    return finished.stdout.splitlines()


def _over_http(wiring: Wiring) -> list[bytes]:
    headers = {
        "Authorization": f"Bearer {wiring.token}",
        "Content-Type": "application/json",
        "Accept": "application/json, text/event-stream",
        "MCP-Protocol-Version": _VERSION,
    }
    http, bodies = HTTPConnection(urlsplit(wiring.url).netloc, timeout=TIMEOUT_SECONDS), []
    try:
        for request, (method, params) in zip(_REQUESTS, _CALLS, strict=True):
            name = {"Mcp-Name": PROBE_URI} if "uri" in params else {}
            http.request("POST", "/mcp", request, {**headers, "Mcp-Method": method, **name})
            response = http.getresponse()
            reply = Reply(response.status, response.read())
            if reply.status >= 400:
                raise HelixError(f"Its token was refused: {error_in(reply).message}")
            bodies.append(reply.body)
    except (OSError, HTTPException, ValueError):
        raise HelixError(f"Nothing answers at {wiring.url}.") from None
    finally:
        http.close()
    return bodies
