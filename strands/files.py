"""Manages files on their way in or out: uploads, downloads, scratch space, and writing one whole or not at all."""

import os
import re
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from helix_sdk import files as whole_files
from memory.core.errors import Conflict, InvalidInput, NotFound, Unavailable
from memory.core.paths import chosen_path
from strands import live
from strands.dna import archive

KEPT_SECONDS = 3600
_EXPORT, _OTHER = "out-", "in-"


def new_held(*, is_export: bool = False) -> str:
    """Make an empty file among those that the daemon holds for a while, and return its id."""
    file_id = f"{_EXPORT if is_export else _OTHER}{secrets.token_hex(16)}"
    with disk_errors(_folder()):
        _folder().mkdir(mode=0o700, exist_ok=True)
        (_folder() / file_id).touch(mode=0o600)
    return file_id


def held(file_id: str) -> Path:
    if not re.fullmatch(r"[a-z]+-[0-9a-f]{32}", file_id) or not (path := _folder() / file_id).exists():
        raise NotFound("That file is not held, or no longer.", "Upload or export it again.")
    path.touch()
    return path


def add_part(file_id: str, *, offset: int, data: bytes) -> int:
    """Write one part of an upload, and return the size so far. A part may be sent again."""
    archive.require_allowed(offset + len(data))
    with disk_errors(path := held(file_id)), path.open("r+b") as file:
        size = file.seek(0, os.SEEK_END)
        if not 0 <= offset <= size:
            raise Conflict("That part would leave a gap.", f"Go on from offset {size}.")
        file.seek(offset)
        file.write(data)
        return max(size, file.tell())


def exports() -> list[Path]:
    """List the exports that are held for a browser to download."""
    return list(_folder().glob(f"{_EXPORT}*"))


def drop_exports() -> list[Path]:
    """Delete the held exports, and return those that remain, as one does on Windows while it is being downloaded."""
    for path in exports():
        with suppress(OSError):
            path.unlink()
    return exports()


def drop_stale() -> None:
    for path in _folder().glob("*"):
        with suppress(OSError):
            if time.time() - path.stat().st_mtime >= KEPT_SECONDS:
                path.unlink()


@contextmanager
def scratch() -> Iterator[Path]:
    """Yield a temporary file, for ciphertext only."""
    path = held(new_held())
    try:
        with disk_errors(path.parent):
            yield path
    finally:
        path.unlink(missing_ok=True)


def export_path(text: str) -> Path:
    path, home = chosen_path(text), live.current().home
    if os.path.isdir(path) or not os.path.isdir(path.parent):  # noqa: PTH112 - These never raise.
        raise InvalidInput(f"{path} is a folder, or lies in one that does not exist.", "Name a file to write.")
    is_ours = path.name.startswith(home.store.name) or path.name in (
        home.key.name,
        home.recovery.name,
        home.daemon.name,
    )
    if is_ours and path.parent.resolve() == home.path.resolve():
        raise InvalidInput(f"{path} is one of Helix's own files.", "Pick another name.")
    return path


@contextmanager
def written(path: Path) -> Iterator[BinaryIO]:
    with disk_errors(path), whole_files.written(path) as file:
        yield file


@contextmanager
def disk_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        hint = "Check its disk's free space and its permissions, then try again."
        raise Unavailable(f"{path} cannot be used: {error.strerror}.", hint) from None


def _folder() -> Path:
    return live.current().home.path / "transfers"
