"""Cheap questions about files and checkouts, for paths that cannot afford to run git."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

_BRANCH_PREFIX = "ref: refs/heads/"
_CLOCK_TICK_NS = 10_000_000  # File times lag the clock by up to this.


def stamp_of(path: Path | str, *, unless_changed_after: int | None = None) -> str:
    """Return a value that changes whenever the file or folder does, at the cost of one `stat`. Empty if it is gone.

    What changed after that moment, in nanoseconds, gets a stamp that matches no other: it may have been read too early.
    """
    try:
        status = os.stat(path)  # noqa: PTH116 - Building a Path costs more than the call.
    except (OSError, ValueError):
        return ""
    if unless_changed_after is not None and status.st_ctime_ns > unless_changed_after - _CLOCK_TICK_NS:
        return "unsettled"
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


def git_folder(top: Path) -> Path:
    """Return the folder with a checkout's HEAD and index, which for a worktree or a submodule is elsewhere."""
    folder = top / ".git"
    with suppress(OSError, ValueError):  # Most often because it is a folder.
        return top / folder.read_text(encoding="utf-8").removeprefix("gitdir:").strip()
    return folder


def branch_at(top: Path) -> str:
    """Return the branch that a checkout is on. Empty when it is detached."""
    try:
        head = (git_folder(top) / "HEAD").read_text(encoding="utf-8", errors="replace").strip()
    except (OSError, ValueError):
        return ""
    return head.removeprefix(_BRANCH_PREFIX) if head.startswith(_BRANCH_PREFIX) else ""
