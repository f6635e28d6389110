"""Tracks the store file that this process has open."""

import os
import sys
from contextlib import closing
from dataclasses import dataclass, field

from helix_sdk.home import Home
from memory.core import runtime
from memory.core.errors import DAMAGED, Unavailable, explain
from strands import cipher, write_log

_SALT_BYTES = 16


class Locked(Unavailable):
    code = "locked"

    def __init__(self) -> None:
        super().__init__("Helix is locked: its store is protected by a passphrase.", "Run `helix unlock`.")


@dataclass
class Trouble:
    """Records what the connections have run into."""

    may_be_damaged: bool = False  # Until the store has been checked.
    disk_fault: str = ""  # Until a write succeeds again.


@dataclass(frozen=True)
class LiveStore:
    home: Home
    key: bytes = field(repr=False)
    # Held for good: on POSIX, closing any descriptor of the file would drop SQLite's locks on it.
    descriptor: int
    salt: bytes
    trouble: Trouble = field(default_factory=Trouble)

    def require_unreplaced(self) -> None:
        """Require the open file to still be the store, or a write would be acknowledged and then never seen again."""
        try:
            is_same = os.path.samestat(os.fstat(self.descriptor), self.home.store.stat())
        except FileNotFoundError:
            is_same = False
        if not is_same or _salt(self.descriptor) != self.salt:
            raise Unavailable(
                "The store file was replaced or removed while the daemon was running. Nothing was written.",
                "Run `helix stop`, then try again.",
            )


@dataclass
class StoreState:
    store: LiveStore | None = None
    is_ready: bool = False  # Once the store is unlocked and migrated.
    obstacle: Unavailable | None = None


def current() -> LiveStore:
    if (store := runtime.get(StoreState).store) is None:
        raise Locked
    return store


def is_ready() -> bool:
    return runtime.get(StoreState).is_ready


def set_ready() -> None:
    runtime.get(StoreState).is_ready = True


def require_ready() -> None:
    if not is_ready():
        problem = obstacle()
        raise Unavailable(problem.message, problem.hint) if problem else Locked()


def obstacle() -> Unavailable | None:
    """Return what keeps an unlocked home from being ready, such as a team's database that is down."""
    return runtime.get(StoreState).obstacle


def wait_for(problem: Unavailable | None) -> None:
    runtime.get(StoreState).obstacle = problem


def attach(home: Home, key: bytes) -> None:
    """Make this the store that new database connections open, creating it if need be."""
    _require_whole(home)
    _require_writable(home)
    descriptor = os.open(home.store, os.O_RDONLY | os.O_CREAT, 0o600)
    try:
        if not cipher.opens(home.store, key):
            raise Unavailable(
                f"{home.store} cannot be opened: it is damaged, or {home.key.name} is another store's key.",
                "Put back the matching key, or run `helix backups restore`. Nothing was changed.",
            )
        with closing(cipher.connect(home.store, key)) as connection:
            if not os.fstat(descriptor).st_size:  # Setting it is a write, and takes effect only in a new file.
                connection.execute("PRAGMA auto_vacuum = INCREMENTAL")
            connection.execute("PRAGMA journal_mode = WAL")
    except Exception as error:
        os.close(descriptor)
        raise explain(error) from None
    runtime.get(StoreState).store = LiveStore(home, key, descriptor, _salt(descriptor))


def detach() -> None:
    """Release the store file. Call this after every connection is closed."""
    state = runtime.get(StoreState)
    state.is_ready = False
    if state.store:
        os.close(state.store.descriptor)
    state.store = None


def _require_whole(home: Home) -> None:
    """Refuse a missing store that has backups, or a damaged write log.

    SQLite would open either silently, and what is missing would then be gone for good.
    """
    if not (home.store.exists() and home.store.stat().st_size) and any(home.backups.glob("*.db")):
        raise Unavailable(
            f"{home.store} is missing or empty, though it has backups. Nothing was changed.",
            f"Put it back, or run `helix backups restore`. To start afresh, move {home.backups} away.",
        )
    if write_log.hides_commits(home.store):
        raise Unavailable("The log of the store's latest writes is damaged. Nothing was changed.", DAMAGED[1])


def _require_writable(home: Home) -> None:
    """Refuse read-only store files.

    SQLite would give its two other files the store's mode, and they would stay read-only once that was put right.
    """
    for path in home.path.glob(f"{home.store.name}*"):
        if not os.access(path, os.W_OK):
            raise Unavailable(f"{path} is read-only. Nothing was changed.", "Make it writable, then try again.")


def _salt(descriptor: int) -> bytes:
    """Read the salt with which each SQLCipher file starts.

    Windows lets nobody replace an open file, so it needs no check.
    """
    if sys.platform == "win32":
        return b""
    return os.pread(descriptor, _SALT_BYTES, 0)
