"""Opens the store and starts the work that depends on it."""

import hmac
import os
import threading

from django.conf import settings
from django.db import connections

from helix_sdk.home import Home
from helix_site.daemon import chores, team
from helix_site.daemon.migrate import migrate
from helix_site.preferences import services as preferences
from mcp_bridge import agents
from mcp_bridge.activity import journal
from memory import worker
from memory.core import runtime
from memory.db.backend import backend
from memory.db.transactions import drop_cached_reads
from memory.index import rebuild
from memory.jobs import tasks
from memory.modelhost import ModelHost
from memory.models import Strand
from strands import keys, live
from strands.sync import choices

STOP_SECONDS = 5


class Lifecycle:
    def __init__(self) -> None:
        self.unlocking = threading.Lock()
        self.worker = worker.Worker([*chores.STORE_CHORES, *chores.PROCESS_CHORES])


def open_store(home: Home, passphrase: str = "", database_url: str = "") -> None:
    """Makes the ORM and the services usable. Raises `PassphraseNeeded` for a protected store without one."""
    _open_home(home, passphrase, database_url)
    _open_strand()


def prepare() -> None:
    """Prepare the store again after its file was restored from a backup."""
    drop_cached_reads()
    _prepare_home(live.current().home, team.database_url())
    _open_strand()


def unlock(passphrase: str) -> None:
    """Open the store. If a team's database is unreachable, keep trying and tell each caller why."""
    with runtime.get(Lifecycle).unlocking:
        if live.is_ready() or live.obstacle():
            return
        os.environ.pop("HELIX_DATABASE_URL", None)  # So that child processes do not inherit its password.
        try:
            _open_home(settings.HELIX_HOME, passphrase, settings.DATABASE_URL)
            if backend.is_team:
                team.start_when_reachable(_start)
            else:
                _start()
        finally:
            connections.close_all()


def shut() -> None:
    team.stop()
    tasks.stop_all(STOP_SECONDS)
    runtime.get(ModelHost).close()
    if (background := runtime.get(Lifecycle).worker).is_alive():
        background.stop(STOP_SECONDS)
    journal.flush()


def _open_home(home: Home, passphrase: str, database_url: str) -> None:
    key = keys.store_key(home, passphrase)
    live.attach(home, key)
    settings.SECRET_KEY = hmac.new(key, b"sessions", "sha256").hexdigest()
    _prepare_home(home, database_url)


def _prepare_home(home: Home, database_url: str) -> None:
    migrate()
    team.locate(home, database_url)
    preferences.load()


def _open_strand() -> None:
    """Brings what is held in memory in line with the store."""
    if backend.is_team:
        team.join()
    Strand.get()
    rebuild.prepare()
    choices.reinstate()
    agents.reinstate_revocations()
    live.set_ready()


def _start() -> None:
    _open_strand()
    runtime.get(Lifecycle).worker.start()
