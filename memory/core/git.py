"""Runs read-only git commands, in a way that runs nothing from the repository."""

import os
import subprocess
from collections.abc import Container
from pathlib import Path

from memory.core.subprocesses import NO_WINDOW

TIMEOUT_SECONDS = 20


def git(folder: Path | str, *arguments: str, also_ok: int = 0) -> str | None:
    """Run git and return its output, or None if it failed or is missing.

    `also_ok` is an exit code that is no failure.
    """
    # A GIT_DIR inherited from whoever started the daemon would override the folder.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    environment.update(GIT_OPTIONAL_LOCKS="0", GIT_NO_LAZY_FETCH="1", GIT_TERMINAL_PROMPT="0")
    try:
        result = subprocess.run(
            ["git", "-c", "core.fsmonitor=false", "-c", "protocol.allow=never", "-C", str(folder), *arguments],
            capture_output=True,
            stdin=subprocess.DEVNULL,
            env=environment,
            timeout=TIMEOUT_SECONDS,
            check=False,
            creationflags=NO_WINDOW,
        )
    except (OSError, ValueError, subprocess.SubprocessError):
        return None
    return result.stdout.decode(errors="replace").strip() if result.returncode in (0, also_ok) else None


def branch_tips(top: Path) -> dict[str, str]:
    """Return the commit of each local branch."""
    listing = git(top, "for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", "refs/heads") or ""
    return {name: tip for name, _, tip in (line.partition(" ") for line in listing.splitlines())}


def trunk_among(top: Path, branches: Container[str]) -> str:
    """Return the branch that the others are merged into. Empty if none of these is."""
    remote = git(top, "symbolic-ref", "--quiet", "refs/remotes/origin/HEAD") or ""
    names = (remote.removeprefix("refs/remotes/origin/"), "main", "master", "trunk")
    return next((name for name in names if name in branches), "")


def tracked_paths(top: Path) -> frozenset[str]:
    return frozenset(filter(None, (git(top, "ls-files", "-z") or "").split("\0")))
