"""Asks the editor which repository is open, if it started the shim in a folder that is not one."""

from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from helix_sdk.connection import Connection

_REQUEST = {"jsonrpc": "2.0", "id": "helix-roots", "method": "roots/list"}
_CUES = ("notifications/initialized", "notifications/roots/list_changed")


class Roots:
    def __init__(self, connection: Connection, send: Callable[[dict[str, Any]], None]) -> None:
        self._connection, self._send, self._started_in = connection, send, connection.folder
        self._should_ask = False

    def observe(self, message: dict[str, Any]) -> None:
        """Inspect each message from the client, to ask for its roots or to read its answer."""
        match message:
            case {"method": "initialize", "params": {"capabilities": {"roots": dict()}}}:
                self._should_ask = not _is_in_repository(self._started_in)
            case {"method": method} if method in _CUES and self._should_ask:
                self._send(_REQUEST)
            case {"id": "helix-roots", "result": {"roots": list(roots)}}:
                folders = (_folder(root.get("uri")) for root in roots if isinstance(root, dict))
                self._connection.folder = next(filter(_is_in_repository, folders), self._started_in)


def _folder(uri: object) -> str:
    if not isinstance(uri, str) or not uri.startswith(("file:///", "file://localhost/")):
        return ""
    path = unquote(urlsplit(uri).path)
    return path[1:] if path[2:3] == ":" else path  # `/c:/work` on Windows.


def _is_in_repository(folder: str) -> bool:
    try:
        return bool(folder) and any((each / ".git").exists() for each in (Path(folder), *Path(folder).parents))
    except OSError:
        return False
