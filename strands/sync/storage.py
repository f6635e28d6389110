"""What sync needs from the place that holds a channel's files."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import Protocol


class Storage(Protocol):
    """Names are `DEVICE/FILE`. Every method raises `Unavailable` when the storage cannot be reached."""

    def sizes(self) -> dict[str, int]:
        """Every file, by name."""

    def reading(self, name: str) -> AbstractContextManager[Path]:
        """The file, on this machine."""

    def writing(self, name: str) -> AbstractContextManager[Path]:
        """A path to write with `files.written`."""

    def delete(self, name: str) -> None: ...


ROOT = "helix-sync"
