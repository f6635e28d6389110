"""Cheap questions about files and checkouts, for paths that cannot afford to run git."""

import hashlib
import os
from pathlib import Path

_BRANCH_PREFIX = "ref: refs/heads/"


def stamp_of(path: Path | str) -> str:
    """Return a value that changes whenever the file or folder does, at the cost of one `stat`. Empty if it is gone."""
    try:
        status = os.stat(path)  # noqa: PTH116 - Building a Path costs more than the call.
    except (OSError, ValueError):
        return ""
    return f"{status.st_mtime_ns}:{status.st_ctime_ns}:{status.st_size}:{status.st_ino}"


def checksum_of(path: Path) -> str:
    """Hash a file's bytes. Empty if it cannot be read."""
    try:
        if not path.is_file():  # Opening a pipe would wait for ever.
            return ""
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()[:32]
    except (OSError, ValueError):
        return ""


def branch_at(top: Path) -> str:
    """Return the branch that a checkout is on. Empty when it is detached."""
    folder = top / ".git"
    try:
        if folder.is_file():  # A worktree or a submodule.
            folder = top / folder.read_text(encoding="utf-8").removeprefix("gitdir:").strip()
        head = (folder / "HEAD").read_text(encoding="utf-8", errors="replace").strip()
    except (OSError, ValueError):
        return ""
    return head.removeprefix(_BRANCH_PREFIX) if head.startswith(_BRANCH_PREFIX) else ""
