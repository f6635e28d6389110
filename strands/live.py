"""The store file that this process has open."""

import os
import sys
import threading
from contextlib import closing
from dataclasses import dataclass, field

from helix_sdk.home import Home
from memory.errors import Unavailable
from strands import cipher

_SALT_BYTES = 16


class Locked(Unavailable):
    code = "locked"

    def __init__(self) -> None:
        super().__init__("Helix is locked: its store is protected by a passphrase.", "Run `helix unlock`.")


@dataclass(frozen=True)
class LiveStore:
    home: Home
    key: bytes = field(repr=False)
    # Held for good: on POSIX, closing any descriptor of the file would drop SQLite's locks on it.
    descriptor: int
    salt: bytes

    def require_unreplaced(self) -> None:
        """A write to a file that was moved or overwritten would be acknowledged and then never seen again."""
        try:
            is_same = os.path.samestat(os.fstat(self.descriptor), self.home.store.stat())
        except FileNotFoundError:
            is_same = False
        if not is_same or _salt(self.descriptor) != self.salt:
            raise Unavailable(
                "The store file was replaced or removed while the daemon was running. Nothing was written.",
                "Run `helix stop`, then try again.",
            )


_current: LiveStore | None = None
ready = threading.Event()  # Set once the store is unlocked and migrated.


def current() -> LiveStore:
    if _current is None:
        raise Locked
    return _current


def is_ready() -> bool:
    return ready.is_set()


def require_ready() -> None:
    if not ready.is_set():
        raise Locked


def attach(home: Home, key: bytes) -> None:
    """Makes this the store that new database connections open, creating it if need be."""
    global _current
    descriptor = os.open(home.store, os.O_RDONLY | os.O_CREAT, 0o600)
    if not cipher.opens(home.store, key):
        os.close(descriptor)
        raise Unavailable(
            f"{home.store} cannot be opened: it is damaged, or {home.key.name} is another store's key.",
            "Put back the matching key, or run `helix backups restore`. Nothing was changed.",
        )
    with closing(cipher.connect(home.store, key)) as connection:
        connection.execute("PRAGMA auto_vacuum = INCREMENTAL")  # Takes effect only in a new file.
        connection.execute("PRAGMA journal_mode = WAL")
    _current = LiveStore(home, key, descriptor, _salt(descriptor))


def detach() -> None:
    """Call it after every connection is closed."""
    global _current
    ready.clear()
    if _current:
        os.close(_current.descriptor)
    _current = None


def _salt(descriptor: int) -> bytes:
    """Each SQLCipher file starts with its own. Windows lets nobody replace an open file, so it needs no check."""
    return b"" if sys.platform == "win32" else os.pread(descriptor, _SALT_BYTES, 0)
