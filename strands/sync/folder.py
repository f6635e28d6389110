"""Keeps sync files in a folder."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from memory.core.errors import Unavailable
from strands import files
from strands.sync.storage import ROOT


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
        """Return a path to write to, refusing symbolic links, by which others could steer our writes elsewhere."""
        path = self.root / name
        if self.root.is_symlink() or path.parent.is_symlink():
            raise Unavailable(f"{path.parent} is, or lies in, a symbolic link.", "Remove the link.")
        with files.disk_errors(path.parent):
            path.parent.mkdir(parents=True, exist_ok=True)
        return path
