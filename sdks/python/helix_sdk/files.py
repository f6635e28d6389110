"""Writes a file whole or not at all."""

import errno
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

_WINDOWS_PAUSES = (0.01, 0.05, 0.2, 0.5, 1)


@contextmanager
def written(path: Path, mode: int = 0o600) -> Iterator[BinaryIO]:
    """Write a file atomically.

    The file appears when it is complete and on disk. Until then only its owner can read the draft.
    """
    draft = path.with_name(f".helix-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb", opener=open_privately) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if mode != 0o600:
            draft.chmod(mode)
        replace(draft, path)
        sync_folder(path.parent)
    finally:
        with suppress(OSError):
            draft.unlink()


def sync_folder(folder: Path) -> None:
    """Flush a folder to disk, so that a power cut cannot undo a rename.

    Windows and some file systems have no such call.
    """
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def advice(error: OSError) -> str:
    """Say what to do about a home that cannot be used."""
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return "Free some space, then try again."
    return "Make it and its files writable, or point HELIX_HOME at a folder that you can write to."


def open_privately(name: str, flags: int) -> int:
    """Open a file that only its owner can read, as an `opener` for `open`."""
    return os.open(name, flags, 0o600)


def replace(draft: Path, path: Path) -> None:
    """Rename a draft into place, with retries on Windows.

    Windows refuses while another program has either file open, as a reader or a virus scanner briefly may.
    """
    for pause in _WINDOWS_PAUSES if sys.platform == "win32" else ():
        with suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(pause)
    draft.replace(path)
