"""Where a channel's files lie: a folder, or a bucket."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Protocol

from memory.errors import Unavailable
from memory.paths import chosen_path
from strands import files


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


class Folder:
    def __init__(self, path: Path) -> None:
        # A drive that is not mounted must not be mistaken for an empty one, and written under.
        if not os.path.isdir(path):  # noqa: PTH112 - It never raises.
            raise Unavailable(f"There is no folder at {path}.", "Create or mount it, then try again.")
        self.root = path / ROOT

    def sizes(self) -> dict[str, int]:
        with files.disk_errors(self.root):
            found = [path for path in self.root.glob("*/*") if path.is_file() and not path.is_symlink()]
            return {f"{path.parent.name}/{path.name}": path.stat().st_size for path in found}

    @contextmanager
    def reading(self, name: str) -> Iterator[Path]:
        with files.disk_errors(self.root / name):
            yield self.root / name

    @contextmanager
    def writing(self, name: str) -> Iterator[Path]:
        yield self._own(name)

    def delete(self, name: str) -> None:
        with files.disk_errors(path := self._own(name)):
            path.unlink(missing_ok=True)

    def _own(self, name: str) -> Path:
        """Whoever else writes here must not be able to steer our writes elsewhere."""
        path = self.root / name
        if self.root.is_symlink() or path.parent.is_symlink():
            raise Unavailable(f"{path.parent} is, or lies in, a symbolic link.", "Remove the link.")
        with files.disk_errors(path.parent):
            path.parent.mkdir(parents=True, exist_ok=True)
        return path


def storage_at(location: str, endpoint: str = "", region: str = "") -> Storage:
    if location.startswith("s3://"):
        from strands.sync.bucket import Bucket  # Its client is slow to import.

        return Bucket(location, endpoint, region)
    return Folder(chosen_path(location))
