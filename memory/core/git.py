"""Runs read-only git commands, in a way that runs nothing from the repository."""

import os
import subprocess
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
