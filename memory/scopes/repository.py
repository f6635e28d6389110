"""Identifies which repository a folder belongs to, in terms that its clones and worktrees share."""

import os
import re
import time
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from memory.core.git import git
from memory.core.storable import storable
from memory.ids import derived_id

REFRESH_SECONDS = 60
_URL = re.compile(r"(?!file:)[a-z][a-z0-9+.-]*://(?:[^/]*@)?(?P<host>[^/:]+)(?::\d+)?/(?P<path>[^?#]+)", re.IGNORECASE)
_SCP = re.compile(r"(?:[^/]*@)?(?P<host>[^/\\:]{2,}):(?!//)(?P<path>.+)")


@dataclass(frozen=True)
class Repository:
    top: Path
    remote: str
    root_commit: str
    names: tuple[str, ...]  # What a person would call it, best first.
    upstream: str = ""  # The remote that it was forked from.
    superproject: Path | None = None  # The checkout that it is a submodule of.

    @property
    def marks(self) -> tuple[str, ...]:
        """Return the repository's identities, strongest first. Only one with no other is known by its path."""
        known = [f"{kind}:{value}" for kind, value in (("remote", self.remote), ("root", self.root_commit)) if value]
        return tuple(known) or (self.path_mark,)

    @property
    def has_storable_path(self) -> bool:
        """Say whether the path can be stored, which it cannot if a folder is named in a legacy encoding."""
        return storable(str(self.top)) == str(self.top)

    @property
    def path_mark(self) -> str:
        return f"path:{derived_id(str(self.top))}"

    def is_known_by(self, marks: str, root: str) -> bool:
        """Say whether a checkout that had these marks, one a line, and this folder is of the same repository."""
        theirs = marks.split("\n")
        # Projects started from one template share a root commit, so two remotes decide, unless one was only renamed.
        if self.remote and theirs[0].startswith("remote:") and root != str(self.top):
            return theirs[0] == self.marks[0]
        return not {*self.marks, self.path_mark}.isdisjoint(theirs)


def repository_at(folder: str) -> Repository | None:
    path = Path(folder)
    if not folder or not path.is_absolute():
        return None
    try:
        path = path.resolve()
        top = next((parent for parent in (path, *path.parents) if (parent / ".git").exists()), None)
    except (OSError, ValueError):
        return None
    return _inspect(top, int(time.monotonic() // REFRESH_SECONDS)) if top else None


def normalise_remote(url: str) -> str:
    """Reduce a remote to `host/owner/name`, without credentials.

    A local path gives an empty string, since it says nothing about identity.
    """
    match = _URL.match(url) or _SCP.fullmatch(url)
    return f"{match['host']}/{match['path'].strip('/').removesuffix('.git')}".lower() if match else ""


@lru_cache(maxsize=256)
def _inspect(top: Path, _period: int) -> Repository:
    lines = (git(top, "config", "--local", "--get-regexp", r"^remote\..*\.url$") or "").splitlines()
    urls = {key: url for key, _, url in (line.partition(" ") for line in lines)}
    remote = normalise_remote(urls.get("remote.origin.url") or next(iter(urls.values()), ""))
    shared = (top / (git(top, "rev-parse", "--git-common-dir") or ".git")).resolve()
    main_folder = shared.parent.name if shared.name == ".git" else shared.name.removesuffix(".git")
    names = dict.fromkeys(name for name in (remote.rpartition("/")[2], main_folder, top.name) if name)
    head = git(top, "rev-parse", "--verify", "--quiet", "HEAD")
    upstream = normalise_remote(urls.get("remote.upstream.url", ""))
    root_commit = _root_commit(top, head) if head else ""
    return Repository(top, remote, root_commit, tuple(names), upstream, _superproject(top))


def _superproject(top: Path) -> Path | None:
    if not any(os.path.lexists(parent / ".gitmodules") for parent in top.parents):
        return None
    found = git(top, "rev-parse", "--show-superproject-working-tree")
    return Path(found) if found else None


@lru_cache(maxsize=256)
def _root_commit(top: Path, head: str) -> str:
    return git(top, "rev-list", "--max-parents=0", "--first-parent", head) or ""
