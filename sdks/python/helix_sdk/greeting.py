"""Opens a connection that is known to reach this home's daemon, before any token is sent down it."""

import hmac
import os
from http.client import HTTPConnection, HTTPException
from typing import NamedTuple

from helix_sdk.credentials import HELLO_PATH, proof
from helix_sdk.home import Announcement, Home


class Line(NamedTuple):
    http: HTTPConnection
    daemon: Announcement


def greet(home: Home, *, timeout: float = 2.0) -> Line | None:
    """Connect to the home's daemon, or return None if its announcement is stale or another program has the port."""
    daemon = home.announcement()
    if daemon is None:
        return None
    challenge = os.urandom(16).hex()
    http = HTTPConnection("127.0.0.1", daemon.port, timeout=timeout)
    try:
        http.request("GET", f"{HELLO_PATH}?{challenge}")
        answer = http.getresponse().read(128)
        if http.sock and hmac.compare_digest(answer, proof(daemon.secret, challenge, daemon.port).encode()):
            http.auto_open = False  # A silent reconnection would skip this check.
            return Line(http, daemon)
    except (OSError, HTTPException, OverflowError):
        pass
    http.close()
    return None
