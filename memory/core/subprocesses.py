"""Starts python child processes that talk to the daemon over their standard input and output."""

import os
import subprocess
import sys
from collections.abc import Mapping
from typing import IO

NO_WINDOW: int = getattr(subprocess, "CREATE_NO_WINDOW", 0)  # Windows would flash a console for each child.


def start(module: str, *arguments: str, settings: Mapping[str, str] | None = None) -> "subprocess.Popen[bytes]":
    """Start a module as a child process.

    It gets the daemon's environment, less its passphrases and provider keys, plus `settings`.
    """
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not (name.startswith("HELIX_") or name.endswith("_API_KEY"))
    }
    return subprocess.Popen(
        # -P: a package named `memory` in the daemon's working folder must not be the one that runs.
        [sys.executable, "-P", "-m", module, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,  # A library's warning or traceback may quote a memory.
        env={**inherited, **(settings or {})},
        creationflags=NO_WINDOW,
    )


def claim_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Move a child's protocol to private descriptors, where no library's print can reach it.

    Standard input moves too: on Windows, loading a DLL hangs while another thread is reading it.
    """
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    return incoming, outgoing
