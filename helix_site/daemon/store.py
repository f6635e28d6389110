"""Opening the store and starting the work that depends on it."""

import hmac
import threading

from django.conf import settings
from django.db import connection

from helix_sdk.home import Home
from helix_site.daemon import resting
from helix_site.daemon.migrate import migrate
from helix_site.preferences import services as preferences
from mcp_bridge.activity import journal
from memory.background import tasks, worker
from memory.embedding import download, selection
from memory.index import rebuild, resident, vectors
from memory.modelhost.shared import host
from memory.models import IndexState, Strand
from strands import keys, live

STOP_SECONDS = 5

_unlocking = threading.Lock()
_worker = worker.Worker()


def open_store(home: Home, passphrase: str = "") -> None:
    """Makes the ORM and the services usable. Raises `PassphraseNeeded` for a protected store without one."""
    key = keys.store_key(home, passphrase)
    live.attach(home, key)
    settings.SECRET_KEY = hmac.new(key, b"sessions", "sha256").hexdigest()
    prepare()
    live.ready.set()


def prepare() -> None:
    """Brings the schema up to date, and what is held in memory in line with the store."""
    migrate()
    Strand.get()
    preferences.load()
    rebuild.prepare()
    if not IndexState.get().space:
        vectors.start_over(selection.current().space)


def unlock(passphrase: str) -> None:
    with _unlocking:
        if live.is_ready():
            return
        try:
            open_store(settings.HELIX_HOME, passphrase)
        finally:
            connection.close()
        worker.schedule(_warm_up, every_seconds=float("inf"))
        worker.schedule(resting.rest_if_quiet, every_seconds=resting.CHECK_SECONDS)
        _worker.start()


def shut() -> None:
    tasks.stop_all(STOP_SECONDS)
    host.close()
    if _worker.is_alive():
        _worker.stop(STOP_SECONDS)
    journal.flush()


def _warm_up() -> None:
    """So that the first question pays for neither the index nor the model."""
    resident.get()
    if selection.current().is_quick and not download.is_needed():
        selection.embed(["warm up"])
