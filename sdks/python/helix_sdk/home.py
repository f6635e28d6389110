"""Describes the folder that holds one Helix, and how a running daemon announces itself there."""

import json
import os
import time
from pathlib import Path
from typing import NamedTuple, Self

from helix_sdk.files import written

SUCCESSION_SECONDS = 30


class Announcement(NamedTuple):
    pid: int
    port: int
    version: str
    secret: str  # New at each start. Whoever can read it is the owner.

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"


class Home:
    def __init__(self, path: Path | str) -> None:
        self.path = Path(path).expanduser().absolute()
        self.store = self.path / "strand.db"
        self.key = self.path / "key.json"
        self.recovery = self.path / "recovery.json"
        self.backups = self.path / "backups"
        self.logs = self.path / "logs"
        self.port = self.path / "port"
        self.team = self.path / "team"  # Exists if this home's memory is shared with a team.
        self.daemon = self.path / "daemon.json"
        self.daemon_lock = self.path / "daemon.lock"
        self.launch_lock = self.path / "launch.lock"
        self.succession = self.path / "succession"
        self.migrating = self.path / "migrating"

    @classmethod
    def default(cls) -> Self:
        if path := os.environ.get("HELIX_HOME"):
            return cls(path)
        from platformdirs import user_data_path

        return cls(user_data_path("helix", appauthor=False))

    def create(self) -> None:
        for folder in (self.path, self.logs):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    def announcement(self) -> Announcement | None:
        """Read the last daemon's announcement. It may have died since."""
        try:
            data = json.loads(self.daemon.read_bytes())
            return Announcement(int(data["pid"]), int(data["port"]), str(data["version"]), str(data["secret"]))
        except (OSError, ValueError, KeyError, TypeError):
            return None

    def awaits_successor(self) -> bool:
        """Return whether the daemon is starting over after an upgrade. One that died at it is not waited for long."""
        try:
            return abs(time.time() - self.succession.stat().st_mtime) < SUCCESSION_SECONDS
        except OSError:
            return False


def write_private(path: Path, text: str) -> None:
    """Write a file that only its owner can read, whole or not at all, and flush it to disk."""
    with written(path) as file:
        file.write(text.encode())
