"""Defines what sync needs from the place that holds a channel's files."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import Protocol


class Storage(Protocol):
    """Stores a channel's files.

    Names are `DEVICE/FILE`. Every method raises `Unavailable` when the storage cannot be reached.
    """

    def sizes(self) -> dict[str, int]:
        """Return the size of every file, by name."""

    def reading(self, name: str) -> AbstractContextManager[Path]:
        """Make a file available on this machine, and yield its path."""

    def writing(self, name: str) -> AbstractContextManager[Path]:
        """Yield a path to write with `files.written`."""

    def delete(self, name: str) -> None: ...


ROOT = "helix-sync"
