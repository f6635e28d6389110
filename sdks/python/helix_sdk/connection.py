"""Sends requests to a home's daemon, which is started when it is not there."""

import json
import os
import selectors
import threading
from collections.abc import Mapping
from http.client import HTTPException
from typing import Any, NamedTuple
from urllib.parse import quote, urlencode

from helix_sdk.credentials import FOLDER_HEADER, RETRY_HEADER, local_token
from helix_sdk.errors import HelixError
from helix_sdk.greeting import Line, greet
from helix_sdk.home import Announcement, Home
from helix_sdk.launcher import launch
from helix_sdk.version import is_older

ATTEMPTS = 4


class Reply(NamedTuple):
    status: int
    body: bytes


class Connection:
    """Calls a home's daemon. Safe to share between threads. With no `agent` it acts as the owner."""

    def __init__(self, home: Home | None = None, *, agent: str = "", folder: str = "", timeout: float = 300) -> None:
        self.home = home or Home.default()
        self.agent = agent
        self.folder = folder
        self.timeout = timeout
        self._local = threading.local()

    def daemon(self) -> Announcement:
        return self._line().daemon

    def api(self, method: str, path: str, body: object = None, **query: object) -> Any:
        """Call a route under `/api/v1` and return its JSON. Raises `HelixError` if it refuses."""
        given = {name: value for name, value in query.items() if value is not None}
        path, search = quote(path, errors="replace"), urlencode(given, doseq=True, errors="replace")
        headers = {"Content-Type": "application/json"}
        if path.startswith("/tools/"):
            headers[RETRY_HEADER] = os.urandom(16).hex()
        data = None if body is None else json.dumps(body).encode()
        target = f"/api/v1{path}?{search}" if search else f"/api/v1{path}"
        reply = self.send(method, target, data, headers)
        if reply.status >= 400:
            raise error_in(reply)
        return json.loads(reply.body) if reply.body else None

    def send(self, method: str, path: str, body: bytes | None, headers: Mapping[str, str]) -> Reply:
        """Send a request. After a broken connection it is sent again, if it is a read or carries a retry key."""
        for _ in range(ATTEMPTS):
            line = self._line()
            token = local_token(line.daemon.secret, self.agent) if self.agent else line.daemon.secret
            identity = {"Authorization": f"Bearer {token}", FOLDER_HEADER: quote(os.fsencode(self.folder))}
            try:
                line.http.request(method, path, body, {**headers, **identity})
                response = line.http.getresponse()
                return Reply(response.status, response.read())
            except (OSError, HTTPException) as error:
                self.close()
                if isinstance(error, TimeoutError) or (method != "GET" and RETRY_HEADER not in headers):
                    break
        raise HelixError(
            "The daemon did not answer, so this may or may not have been done.",
            "Check with `helix log`, then try again.",
            code="unavailable",
        )

    def close(self) -> None:
        """Close the calling thread's connection."""
        if line := vars(self._local).pop("line", None):
            line.http.close()

    def _line(self) -> Line:
        line: Line | None = getattr(self._local, "line", None)
        if line is None or _has_hung_up(line):
            self.close()
            line = greet(self.home)
            if line is None or is_older(line.daemon.version):
                line = launch(self.home)
            line.http.sock.settimeout(self.timeout)
            self._local.line = line
        return line


def error_in(reply: Reply) -> HelixError:
    try:
        problem = json.loads(reply.body)["error"]
        return HelixError(problem["message"], problem["hint"], code=problem["code"])
    except (ValueError, KeyError, TypeError):
        return HelixError(f"The daemon answered {reply.status}.", "Run `helix stop`, then try again.")


def _has_hung_up(line: Line) -> bool:
    """Return whether the daemon has closed an idle connection, which otherwise has nothing to read."""
    if line.http.sock is None:
        return True
    with selectors.DefaultSelector() as selector:  # `select` itself fails in a program with over 1,024 open files.
        selector.register(line.http.sock, selectors.EVENT_READ)
        return bool(selector.select(0))
