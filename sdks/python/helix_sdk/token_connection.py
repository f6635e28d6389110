"""Sends requests with a token, for a program that may not read the home folder."""

import os
from collections.abc import Mapping
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from urllib.parse import quote, urlsplit

from helix_sdk.connection import Connection, Reply
from helix_sdk.credentials import FOLDER_HEADER
from helix_sdk.errors import HelixError


class TokenConnection(Connection):
    """Calls the daemon with a token, and cannot start it."""

    def __init__(self, url: str, token: str, *, folder: str) -> None:
        super().__init__(folder=folder)
        address = urlsplit(url)
        if address.scheme != "http" or address.hostname not in ("127.0.0.1", "localhost") or not token.strip():
            raise HelixError(
                "This needs a token and a `url` on this machine.",
                "`helix token NAME` prints one and `helix status` the other.",
                code="invalid",
            )
        self._address, self._token = address.netloc, token.strip()

    def send(self, method: str, path: str, body: bytes | None, headers: Mapping[str, str]) -> Reply:
        identity = {"Authorization": f"Bearer {self._token}", FOLDER_HEADER: quote(os.fsencode(self.folder))}
        try:
            with closing(HTTPConnection(self._address, timeout=self.timeout)) as http:
                http.request(method, path, body, {**headers, **identity})
                response = http.getresponse()
                return Reply(response.status, response.read())
        except (OSError, HTTPException):
            raise HelixError(
                f"Helix did not answer at {self._address}.", "Start it with `helix status`.", code="unavailable"
            ) from None
