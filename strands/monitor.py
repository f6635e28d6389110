"""Checks the store once it is open, backs it up daily, and says when something is wrong."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from functools import partial

from memory.core import runtime
from memory.core.errors import HelixError, Unavailable
from memory.history.commits import current_version
from strands import backups, cipher, keys, live, placement

logger = logging.getLogger(__name__)

BACKUP_EVERY = timedelta(days=1)
# Reading a large store whole would compete with the first questions.
SETTLE_SECONDS, SMALL_STORE_BYTES = 120, 16 * 1024**2
RETRY_SECONDS = 600
DAMAGED = "The store is damaged. Run `helix repair`."


class StoreMonitor:
    def __init__(self) -> None:
        self.started = self.next_try = time.monotonic()
        self.is_checked = False
        self.backed_up_version = 0
        self.problem = ""
        self._thread = threading.Thread()

    def tick(self) -> None:
        """Start a check or a backup if one is due, on its own thread, since a large store takes a minute."""
        _empty_write_log()
        is_settled = time.monotonic() - self.started > SETTLE_SECONDS
        if self._thread.is_alive() or time.monotonic() < self.next_try:
            return
        if not self.is_checked and (is_settled or live.current().home.store.stat().st_size <= SMALL_STORE_BYTES):
            self._start(self.check)
        elif is_settled and self.is_backup_due():
            self._start(partial(self.back_up, current_version()))

    def check_if_in_doubt(self) -> None:
        """Check the store after a failed read.

        That alone is no proof, since the keyword index reports the faults that it can repair in the same way.
        """
        if live.current().trouble.may_be_damaged and self.problem != DAMAGED:
            self._start(self.check)

    def check(self) -> None:
        with suppress(Unavailable):  # It says nothing about the store, and the next tick tries again.
            store = live.current()
            store.require_unreplaced()
            store.trouble.may_be_damaged = False
            self.problem = "" if backups.is_sound(store.home.store, store.key) else DAMAGED
            self.is_checked = True

    @property
    def is_stuck(self) -> bool:
        """Return whether background work cannot finish until someone steps in."""
        return self.problem == DAMAGED or bool(live.current().trouble.disk_fault)

    def is_backup_due(self) -> bool:
        made = [each.at for each in backups.listed(live.current().home) if each.reason == backups.AUTOMATIC]
        is_fresh = bool(made) and timedelta() <= datetime.now(UTC) - made[0] < BACKUP_EVERY
        return not is_fresh and self.problem != DAMAGED and current_version() != self.backed_up_version

    def back_up(self, version: int) -> None:
        try:
            backups.back_up(backups.AUTOMATIC)
            self.backed_up_version, self.problem = version, ""
        except HelixError as error:
            logger.exception("backup failed")
            self.problem, self.next_try = f"The daily backup failed. {error}", time.monotonic() + RETRY_SECONDS

    def _start(self, work: Callable[[], None]) -> None:
        if not self._thread.is_alive():
            self._thread = threading.Thread(target=work, name="helix-monitor", daemon=True)
            self._thread.start()


def current() -> StoreMonitor:
    return runtime.get(StoreMonitor)


def problems() -> dict[str, str]:
    """Return the current problems, by the name of the part."""
    store = live.current()
    found = {"store file": current().problem, "disk": store.trouble.disk_fault, "key": keys.loss(store.home)}
    return {name: problem for name, problem in found.items() if problem}


def notices() -> list[str]:
    return [*problems().values(), *filter(None, [placement.warning(live.current().home.path)])]


def _empty_write_log() -> None:
    """Checkpoint the write-ahead log.

    A write that is only in the log can be lost to one bad sector there. This never waits for a busy store.
    """
    store = live.current()
    with suppress(Unavailable, *cipher.ERRORS):
        store.require_unreplaced()  # Or this log would be written into another file.
        with closing(cipher.connect(store.home.store, store.key, timeout=0)) as connection:
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
