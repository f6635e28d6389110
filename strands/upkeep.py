"""Looks after the store: checks it once it is open, backs it up daily, and says when something is wrong."""

import logging
import threading
import time
from datetime import UTC, datetime, timedelta

from memory.errors import HelixError
from memory.history.commits import current_version
from strands import backups, live, placement

logger = logging.getLogger(__name__)

BACKUP_EVERY = timedelta(days=1)
# Reading a large store whole would compete with the first questions.
SETTLE_SECONDS, SMALL_STORE_BYTES = 120, 16 * 1024**2
RETRY_SECONDS = 3600
DAMAGED = "The store is damaged. Run `helix backups restore` to go back to a backup."


class Caretaker:
    def __init__(self) -> None:
        self.started = self.next_try = time.monotonic()
        self.is_checked = False
        self.backed_up_version = 0
        self.problem = ""
        self._thread = threading.Thread()

    def tick(self) -> None:
        """A chore. The work has its own thread, since it takes a large store a minute."""
        is_settled = time.monotonic() - self.started > SETTLE_SECONDS
        if self._thread.is_alive() or time.monotonic() < self.next_try:
            return
        if not self.is_checked and (is_settled or live.current().home.store.stat().st_size <= SMALL_STORE_BYTES):
            self._thread = threading.Thread(target=self.check, name="helix-check", daemon=True)
        elif is_settled and self.is_backup_due():
            self._thread = threading.Thread(target=self.back_up, args=[current_version()], daemon=True)
        else:
            return
        self._thread.start()

    def check(self) -> None:
        store = live.current()
        self.problem = "" if backups.is_sound(store.home.store, store.key) else DAMAGED
        self.is_checked = True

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


caretaker = Caretaker()


def notices() -> list[str]:
    return [notice for notice in (caretaker.problem, placement.warning(live.current().home.path)) if notice]
