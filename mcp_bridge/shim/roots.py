"""Asks the editor which folders are open, since the one that it started the shim in may be any other."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from helix_sdk.connection import Connection

PATIENCE_SECONDS = 2
_CUES = ("notifications/initialized", "notifications/roots/list_changed")


class Roots:
    def __init__(self, connection: Connection, send: Callable[[dict[str, Any]], None]) -> None:
        """Follow a client's roots, unless `--folder` has sent the shim to a repository elsewhere."""
        self._connection, self._send, self._started_in = connection, send, connection.folder
        self._is_fixed = _repository_of(self._started_in) is not None and not _is_current(self._started_in)
        self._should_ask = False
        self._questions = 0
        self._answered = threading.Event()
        self._answered.set()

    def observe(self, message: dict[str, Any]) -> None:
        """Inspect each message from the client, to ask for its roots or to read its answer."""
        match message:
            case {"method": "initialize", "params": {"capabilities": {"roots": dict()}}}:
                self._should_ask = not self._is_fixed
            case {"method": method} if method in _CUES and self._should_ask:
                self._questions += 1
                self._answered.clear()
                self._send({"jsonrpc": "2.0", "id": self._latest_id, "method": "roots/list"})
            case {"id": self._latest_id, "result": {"roots": list(roots)}}:
                folders = [_folder(root.get("uri")) for root in roots if isinstance(root, dict)]
                self._connection.folder = _chosen(self._started_in, list(filter(_exists, folders)))
                self._answered.set()
            case {"id": self._latest_id}:
                self._answered.set()

    def wait(self) -> None:
        """Wait for the answer that is due, so that a note does not go to the project that was just closed."""
        if not self._answered.wait(PATIENCE_SECONDS):
            self._answered.set()

    @property
    def _latest_id(self) -> str:
        return f"helix-roots-{self._questions}"


def _chosen(started_in: str, roots: list[str]) -> str:
    """Prefer the repository that the shim started in if it is open, then any open repository, then any open folder."""
    top, opened = _repository_of(started_in), [Path(root).resolve() for root in roots]
    if top and any(Path(started_in).is_relative_to(root) or _repository_of(str(root)) == top for root in opened):
        return started_in
    return next(filter(_repository_of, roots), roots[0] if roots else started_in)


def _folder(uri: object) -> str:
    if not isinstance(uri, str) or not uri.startswith(("file:///", "file://localhost/")):
        return ""
    path = unquote(urlsplit(uri).path)
    return path[1:] if path[2:3] == ":" else path  # `/c:/work` on Windows.


def _exists(folder: str) -> bool:
    try:
        return bool(folder) and Path(folder).exists()
    except OSError:
        return False


def _is_current(folder: str) -> bool:
    try:
        return Path(folder) == Path.cwd()
    except OSError:
        return False


def _repository_of(folder: str) -> Path | None:
    above = (Path(folder), *Path(folder).parents) if folder else ()
    return next((each for each in above if _exists(str(each / ".git"))), None)
