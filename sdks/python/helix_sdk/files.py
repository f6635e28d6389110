"""Writing a file whole or not at all."""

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
    """The file appears when it is complete and on disk. Until then only its owner can read the draft."""
    draft = path.with_name(f".helix-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb", opener=open_privately) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if mode != 0o600:
            draft.chmod(mode)
        replace(draft, path)
    finally:
        with suppress(OSError):
            draft.unlink()


def open_privately(name: str, flags: int) -> int:
    """An `opener` for `open`."""
    return os.open(name, flags, 0o600)


def replace(draft: Path, path: Path) -> None:
    """Windows refuses while another program has either file open, as a reader or a virus scanner briefly may."""
    for pause in _WINDOWS_PAUSES if sys.platform == "win32" else ():
        with suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(pause)
    draft.replace(path)
