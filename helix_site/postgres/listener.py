"""Listens for the other daemons' writes, and passes them on to this one's dashboards."""

import logging
import threading

import psycopg
from django.db import connections

from helix_site.postgres import sessions
from memory.core import signals, wakeup
from memory.core.outages import is_outage
from memory.db import write_counter
from memory.history.commits import current_version
from memory.index import cache
from memory.services import team_changes

logger = logging.getLogger(__name__)

RETRY_SECONDS = 1
GATHER_SECONDS = 0.1


class Listener(threading.Thread):
    def __init__(self, stopping: threading.Event) -> None:
        super().__init__(name="helix-listener", daemon=True)
        self._stopping = stopping
        self._was_cut_off = False
        self._version = 0

    def run(self) -> None:
        while not self._stopping.is_set():
            try:
                self._listen()
            except Exception as error:
                if not isinstance(error, psycopg.Error) and not is_outage(error):
                    logger.exception("following the team failed")
                elif not self._was_cut_off:
                    logger.warning("database away")
                    signals.progressed.send_robust(Listener)
                self._was_cut_off = True
                self._stopping.wait(RETRY_SECONDS)

    def _listen(self) -> None:
        with sessions.open_new() as session:
            session.execute(f"LISTEN {write_counter.CHANNEL}")
            if self._was_cut_off:
                logger.info("database back")
                cache.unload()  # It may be another copy, restored from a backup.
                wakeup.wake_worker()
                self._was_cut_off = False
            self._pass_on()  # What happened while nobody listened.
            while not self._stopping.wait(GATHER_SECONDS):
                senders = {each.payload for each in session.notifies(timeout=RETRY_SECONDS, stop_after=1)}
                if senders - {write_counter.SENDER}:
                    self._pass_on()

    def _pass_on(self) -> None:
        try:
            if (version := current_version()) != self._version:
                team_changes.announce()
                team_changes.follow()
                self._version = version
            signals.progressed.send_robust(Listener)
        finally:
            connections.close_all()
