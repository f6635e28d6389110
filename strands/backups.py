"""Keeps encrypted copies of the live store, under the same key. Restoring one needs no daemon."""

import secrets
import threading
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from helix_sdk.files import sync_folder
from helix_sdk.home import Home
from memory.core.errors import InvalidInput, NotFound, Unavailable, is_damage, storage_fault
from memory.jobs import priority
from strands import cipher, live

AUTOMATIC, DAMAGED = "automatic", "damaged"
PAGES_PER_STEP = 64
KEPT_AUTOMATIC, KEPT_PER_OTHER_REASON = 7, 3

_NOT_COPIED = "The store could not be copied."
_STAMP = "%Y%m%dT%H%M%S%f"
_TABLES = "SELECT name FROM sqlite_schema WHERE type = 'table' AND rootpage"  # Not the virtual one.
# A purge must not miss a copy that is still being written.
_copying = threading.RLock()


@dataclass(frozen=True)
class Backup:
    name: str
    at: datetime
    reason: str
    size: int


def listed(home: Home) -> list[Backup]:
    """List the backups, newest first."""
    paths = sorted(home.backups.glob(f"{'[0-9]' * 8}T{'[0-9]' * 12}-*.db"), reverse=True)
    return list(map(described, paths))


def described(path: Path) -> Backup:
    stamp, _, reason = path.stem.partition("-")
    return Backup(path.name, datetime.strptime(stamp, _STAMP).replace(tzinfo=UTC), reason, path.stat().st_size)


def back_up(reason: str, *, sparing: Path | None = None) -> Path:
    """Back up the store. Older ones are dropped only once the new one is known to be sound."""
    with _copying:
        path = _take(reason)
        _rotate(reason, sparing)
    return path


@contextmanager
def kept_if_successful(reason: str) -> Iterator[Path]:
    """Take a backup from before one transaction. If that fails, nothing changed, so the backups stay as they were."""
    path = _take(reason)
    try:
        yield path
    except Exception:
        with _copying:
            path.unlink(missing_ok=True)
        raise
    _rotate(reason)


def _take(reason: str) -> Path:
    store = live.current()
    with _copying, disk_faults(_NOT_COPIED):
        path = _new_path(store.home, reason)
        # Recent commits may still be in the WAL, where a plain file copy would miss them.
        with _copy_of(store.home.store, store.key, beside=path) as draft:
            draft.replace(path)
        sync_folder(path.parent)
    return path


def _rotate(reason: str, sparing: Path | None = None) -> None:
    kept = KEPT_AUTOMATIC if reason == AUTOMATIC else KEPT_PER_OTHER_REASON
    with _copying:
        for old in sorted(live.current().home.backups.glob(f"*-{reason}.db"))[:-kept]:
            if old != sparing:
                old.unlink()


def verified(home: Home, name: str, key: bytes) -> Path:
    if name not in [backup.name for backup in listed(home)]:
        raise NotFound("There is no backup of that name.", "`helix backups` lists them.")
    if not is_sound(path := home.backups / name, key):
        raise InvalidInput(f"The backup {name} is truncated or damaged. Nothing was changed.", "Try an earlier one.")
    return path


def is_sound(path: Path, key: bytes) -> bool:
    """Check a store file by reading every page in use.

    What the keyword index holds is not judged, since it is rebuilt if need be.
    """
    with disk_faults(f"{path.name} could not be checked."):
        try:
            with closing(cipher.connect(path, key)) as connection:
                connection.execute("BEGIN")
                tables = [table for (table,) in connection.execute(_TABLES)]
                checks = (f'PRAGMA quick_check("{table}")' for table in ("sqlite_schema", *tables))
                return bool(tables) and all(connection.execute(check).fetchall() == [("ok",)] for check in checks)
        except cipher.ERRORS as error:
            if is_damage(error):
                return False
            raise


def put_back(backup: Path) -> None:
    """Overwrite the live store in one transaction. No other connection may be writing to it."""
    store = live.current()
    _copy(backup, store.home.store, store.key)


def swap_in(home: Home, name: str, key: bytes) -> Path:
    """Restore a backup over a store that no longer opens, while no daemon runs.

    Return where the damaged store is kept.
    """
    with _copy_of(verified(home, name, key), key, beside=home.store) as draft:
        return replace_store(home, draft)


def replace_store(home: Home, draft: Path) -> Path:
    """Move the store aside, and put a draft in its place.

    The store moves before its log, so a crash midway leaves no store, which no daemon opens, and never a store without
    its log.
    """
    aside = _new_path(home, DAMAGED)
    for suffix in ("", "-wal", "-shm"):
        if (part := Path(f"{home.store}{suffix}")).exists():
            part.replace(f"{aside}{suffix}")
    draft.replace(home.store)
    sync_folder(home.path)
    return aside


@contextmanager
def draft_beside(path: Path) -> Iterator[Path]:
    """Yield a draft file beside a path.

    It is removed afterwards, with whatever else has a name that starts with its own.
    """
    _drop_drafts(path.parent)  # Those of a crash.
    try:
        draft = path.with_name(f"copy-{secrets.token_hex(4)}.tmp")
        draft.touch(mode=0o600)
        yield draft
    finally:
        _drop_drafts(path.parent)


def _drop_drafts(folder: Path) -> None:
    for draft in folder.glob("copy-*.tmp*"):
        draft.unlink()


@contextmanager
def disk_faults(outcome: str) -> Iterator[None]:
    try:
        yield
    except (*cipher.ERRORS, OSError) as error:
        cause = f"{getattr(error, 'strerror', error)}. Nothing was changed."
        fault = storage_fault(error) or Unavailable(cause, "Check the disk, and that HELIX_HOME is writable.")
        raise Unavailable(f"{outcome} {fault.message}", fault.hint) from None


def erase(ids: Collection[str]) -> list[str]:
    """Replace the backups that hold these memories with one fresh backup. Returns where copies remain."""
    store = live.current()
    with _copying:
        for folder in (store.home.path, store.home.backups):
            _drop_drafts(folder)  # A copy that a crash cut short may hold them too.
        verdicts = {each.name: _holds(store.home.backups / each.name, store.key, ids) for each in listed(store.home)}
        remaining = [
            f"{store.home.backups / name} cannot be read, and may hold it. Delete it."
            for name, holds in verdicts.items()
            if holds is None
        ]
        if doomed := [store.home.backups / name for name, holds in verdicts.items() if holds]:
            try:
                _take(AUTOMATIC)  # Without rotating, which could cost a backup that never held them.
            except Unavailable as error:
                return [
                    *remaining,
                    *(f"{path} was kept, since no new backup could be made. {error}" for path in doomed),
                ]
            for path in doomed:
                path.unlink(missing_ok=True)
        return remaining


def holding(ids: Collection[str]) -> list[Backup]:
    """List the backups that `erase` would delete."""
    store = live.current()
    with _copying:
        return [each for each in listed(store.home) if _holds(store.home.backups / each.name, store.key, ids)]


def _holds(path: Path, key: bytes, ids: Collection[str]) -> bool | None:
    try:
        with closing(cipher.connect(path, key)) as connection:
            # A slice that was still queued may be what the memory was later drawn from.
            if connection.execute("SELECT 1 FROM memory_job WHERE payload ->> 'text' IS NOT NULL").fetchone():
                return True
            sql = "SELECT 1 FROM memory_revision WHERE subject = ?1 AND payload != ''"
            if connection.execute("SELECT 1 FROM sqlite_schema WHERE name = 'memory_workentry'").fetchone():
                sql += " UNION ALL SELECT 1 FROM memory_workentry WHERE id = ?1"
            return any(connection.execute(sql, [memory_id]).fetchone() for memory_id in ids)
    except cipher.ERRORS:
        return None


def _new_path(home: Home, reason: str) -> Path:
    home.backups.mkdir(mode=0o700, exist_ok=True)
    return home.backups / f"{datetime.now(UTC):{_STAMP}}-{reason}.db"


@contextmanager
def _copy_of(path: Path, key: bytes, *, beside: Path) -> Iterator[Path]:
    with draft_beside(beside) as draft:
        _copy(path, draft, key)
        if not is_sound(draft, key):
            raise Unavailable("The store is damaged, so it was not copied.", "Run `helix repair`.")
        _drop_replies(draft, key)
        yield draft


def _drop_replies(copy: Path, key: bytes) -> None:
    """Empty a copy's log of replies, which quotes prompts and memories where no purge would find them."""
    with disk_faults(_NOT_COPIED), closing(cipher.connect(copy, key)) as connection:
        if connection.execute("SELECT 1 FROM sqlite_schema WHERE name = 'memory_sentreply'").fetchone():
            connection.execute("PRAGMA secure_delete = ON")
            connection.execute("DELETE FROM memory_sentreply")
            connection.commit()


def _copy(source: Path, target: Path, key: bytes) -> None:
    with (
        disk_faults(_NOT_COPIED),
        closing(cipher.connect(source, key)) as reading,
        closing(cipher.connect(target, key)) as writing,
    ):
        # One read transaction, or each write to the store would start the copy again.
        reading.execute("BEGIN")
        reading.execute("SELECT count(*) FROM sqlite_schema").fetchall()
        reading.backup(writing, pages=PAGES_PER_STEP, progress=lambda *_: priority.yield_to_callers())
