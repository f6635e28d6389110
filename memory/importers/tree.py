"""Lists the files below a folder, and remembers what it looked at."""

import os
import time
from collections.abc import Iterator
from pathlib import Path

from memory.importers.layout import AGENT_FOLDERS, could_be_read, could_instruct

_INSTALLED = {"node_modules", "site-packages", "__pycache__", "__MACOSX"}
# Inside an agent's folder, these are as likely the name of a skill.
_NOT_OURS = {"vendor", "third_party", "venv", "dist", "build", "target"}
# A folder with one of these is another checkout, a virtual environment or a cache.
_MARKS_OF_OTHERS = {".git", "pyvenv.cfg", "CACHEDIR.TAG"}


def checkout_of(path: Path) -> Path | None:
    return next((folder for folder in (path, *path.parents) if (folder / ".git").exists()), None)


class Tree:
    """The files under `root`. No symbolic link is followed out of it, except the one that the user `named`."""

    def __init__(self, root: Path, named: Path | None = None) -> None:
        self.root = root
        self.opened_at = time.time_ns()
        self._named = named
        self._real_root = root.resolve()
        self._watched: dict[Path, None] = {}

    def take_watched(self) -> list[Path]:
        """Return the paths that were looked at since the last call."""
        watched, self._watched = self._watched, {}
        return list(watched)

    def name(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    def walk(self, folder: Path, *, is_deep: bool = True) -> Iterator[Path]:
        """Yield the files that could be read, in a fixed order. Unless `is_deep`, only those for agents."""
        waiting = [(folder, False)]
        while waiting:
            current, is_linked = waiting.pop()
            entries = self._entries(current)
            if current != folder and any(entry.name in _MARKS_OF_OTHERS for entry in entries):
                continue
            is_agents = not AGENT_FOLDERS.isdisjoint(current.relative_to(self.root).parts)
            is_wanted_file = could_be_read if is_deep or is_agents else could_instruct
            below = []
            for entry in entries:
                if not _is_folder(entry):
                    yield from [current / entry.name] if is_wanted_file(entry.name) else []
                    continue
                is_wanted = is_deep or current != folder or entry.name in AGENT_FOLDERS
                if is_wanted and self._enters(entry, is_agents=is_agents, is_linked=is_linked):
                    below.append((current / entry.name, is_linked or entry.is_symlink()))
            waiting += reversed(below)

    def real_file(self, path: Path) -> Path | None:
        """Return the ordinary file under the root that `path` leads to, and watch it, or else where it would appear."""
        real = self._resolved(path) or (path if path == self._named else None)
        if real is None:
            return None
        if real != path:
            self._watch_nearest(path.parent)
        self._watch_nearest(real)
        return real if _is_file(real) else None

    def is_linked(self, path: Path) -> bool:
        return self._resolved(path) != path

    def exists(self, path: Path) -> bool:
        self._watch_nearest(path.parent)
        return _is_file(path)

    def _entries(self, folder: Path) -> list[os.DirEntry[str]]:
        self._watched[folder] = None
        try:
            with os.scandir(folder) as entries:
                return sorted(entries, key=lambda entry: entry.name)
        except OSError:
            return []

    def _enters(self, entry: os.DirEntry[str], *, is_agents: bool, is_linked: bool) -> bool:
        name = entry.name
        is_agents = is_agents or name in AGENT_FOLDERS
        if name in _INSTALLED or (name in _NOT_OURS and not is_agents):
            return False
        # In the home folder, an agent's folder is the user's own and no project's.
        if name.startswith(".") and (name not in AGENT_FOLDERS or Path(entry.path).parent == Path.home()):
            return False
        # Agents share their skills through linked folders. One link on a path is enough, and cannot loop.
        return not entry.is_symlink() or (is_agents and not is_linked and self._resolved(Path(entry.path)) is not None)

    def _resolved(self, path: Path) -> Path | None:
        try:
            return self.root / Path(os.path.realpath(path)).relative_to(self._real_root)
        except (OSError, ValueError):
            return None

    def _watch_nearest(self, path: Path) -> None:
        if nearest := next(filter(os.path.exists, (path, *path.parents)), None):
            self._watched[nearest] = None


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:  # A name that is too long, or a folder that may not be entered.
        return False


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # A loop of links.
        return False
