"""Starts and stops a home's daemon.

Clients import this at their start: after an upgrade, a late import would bring new code into an old process.
"""

import os
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.client import HTTPException
from importlib.util import find_spec
from pathlib import Path

from helix_sdk.errors import HelixError
from helix_sdk.files import advice, open_privately
from helix_sdk.greeting import Line, greet
from helix_sdk.home import Home
from helix_sdk.version import ALREADY_RUNNING, is_older

START_SECONDS = 120
STOP_SECONDS = 30
DAEMON_ARGUMENTS = ("-P", "-m", "helix_site.daemon")


def launch(home: Home) -> Line:
    """Connect to a daemon at least as new as this client, starting one if needed.

    Of several clients at once, one does the work.
    """
    try:
        home.create()
        with _holding(home, home.launch_lock, START_SECONDS):
            line = greet(home)
            if line and is_older(line.daemon.version) and find_spec("helix_site"):
                stop(home)
                line = None
            return line or _start(home)
    except OSError as error:
        raise HelixError(f"Helix cannot use {home.path}: {error.strerror}.", advice(error)) from None


def stop(home: Home) -> bool:
    """Stop the daemon and wait until it releases the store. Return False if none was running."""
    while not (line := greet(home, timeout=STOP_SECONDS)) and home.awaits_successor():
        time.sleep(0.1)
    if line is None:
        return False
    with suppress(OSError, HTTPException):
        line.http.request("POST", "/api/v1/daemon/stop", headers={"Authorization": f"Bearer {line.daemon.secret}"})
        line.http.getresponse().read()
    line.http.close()
    with _holding(home, home.daemon_lock, STOP_SECONDS):
        return True


@contextmanager
def _holding(home: Home, lock: Path, patience: float) -> Iterator[None]:
    from filelock import FileLock, Timeout  # It would slow every client's start.

    try:
        with FileLock(lock, timeout=patience, mode=0o600):
            yield
    except Timeout:
        raise _not_answering(home) from None


def _start(home: Home) -> Line:
    deadline = time.monotonic() + START_SECONDS
    stale, daemon = home.announcement(), spawn(home)
    while time.monotonic() < deadline:
        ended = daemon.poll()
        if ended is None and home.migrating.exists():  # A very large store takes minutes.
            deadline = time.monotonic() + START_SECONDS
        if (ended is not None or home.announcement() != stale) and (line := greet(home)):
            threading.Thread(target=daemon.wait, daemon=True).start()  # Or it would linger as a zombie.
            return line
        if ended == ALREADY_RUNNING:  # One that is still starting, or still stopping.
            time.sleep(0.3)
            daemon = spawn(home)
        elif ended is not None:
            said = (home.logs / "start.log").read_text(encoding="utf-8", errors="replace").strip()[-1500:]
            if not said:  # A full disk would have swallowed the reason, and then refuses this too.
                (home.logs / "start.log").write_text("The daemon stopped without a word.", encoding="utf-8")
            raise HelixError(said or "The daemon stopped as it started.", code="unavailable")
        time.sleep(0.02)
    raise _not_answering(home)


def spawn(home: Home) -> "subprocess.Popen[bytes]":
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        # An agent may keep its servers in a job that ends them with it. Not every job lets a process leave.
        with suppress(PermissionError):
            return _spawn(home, flags | subprocess.CREATE_BREAKAWAY_FROM_JOB)
    return _spawn(home, flags)


def _spawn(home: Home, flags: int) -> "subprocess.Popen[bytes]":
    with open(home.logs / "start.log", "wb", opener=open_privately) as log:
        return subprocess.Popen(
            _command(),
            cwd=home.path,
            env={**os.environ, "HELIX_HOME": str(home.path)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=log,
            start_new_session=True,
            creationflags=flags,
        )


def _command() -> list[str]:
    if find_spec("helix_site"):
        return [sys.executable, *DAEMON_ARGUMENTS]
    if helix := shutil.which("helix"):
        return [helix, "serve"]
    raise HelixError(
        "Helix is not running, and `helix` is not on the PATH.", "Start it with `helix`.", code="unavailable"
    )


def _not_answering(home: Home) -> HelixError:
    if home.migrating.exists():
        hint = "A very large one takes minutes. Leave it running, and try again."
        return HelixError("Helix is upgrading its store.", hint, code="unavailable")
    daemon = home.announcement()
    hint = f"End process {daemon.pid}, then try again." if daemon else f"See the logs in {home.logs}."
    return HelixError("The daemon is not answering.", hint, code="unavailable")
