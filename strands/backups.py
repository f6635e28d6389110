"""Encrypted copies of the live store, under the same key."""

from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from strands import cipher, live

KEPT_PER_REASON = 3


def back_up(reason: str) -> Path:
    store = live.current()
    store.home.backups.mkdir(mode=0o700, exist_ok=True)
    path = store.home.backups / f"{datetime.now(UTC):%Y%m%dT%H%M%S%f}-{reason}.db"
    draft = path.with_suffix(".tmp")
    try:
        # Recent commits may still be in the WAL, where a plain file copy would miss them.
        with (
            closing(cipher.connect(store.home.store, store.key)) as source,
            closing(cipher.connect(draft, store.key)) as copy,
        ):
            source.backup(copy)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    for old in sorted(store.home.backups.glob(f"*-{reason}.db"))[:-KEPT_PER_REASON]:
        old.unlink()
    return path


def put_back(backup: Path) -> None:
    """Overwrites the live store in one transaction. No other connection may be using it."""
    store = live.current()
    with (
        closing(cipher.connect(backup, store.key)) as source,
        closing(cipher.connect(store.home.store, store.key)) as target,
    ):
        source.backup(target)
