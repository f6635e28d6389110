"""Connects the daemon to a team's database. psycopg is an extra, so it is imported only in a team's home."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress

from django.db import DatabaseError, connections

from helix_sdk.home import Home
from helix_site.daemon.migrate import migrate_team
from memory.core import options, runtime
from memory.core.errors import Conflict, HelixError, Unavailable, explain
from memory.db.backend import backend
from memory.models import Membership
from memory.services import membership
from strands import live

if backend.is_team:
    from helix_site.postgres import address, joining, listener, server

logger = logging.getLogger(__name__)

RETRY_SECONDS = 1


class Stopping(threading.Event):
    """Set when the daemon shuts down."""


def locate(home: Home, url: str) -> None:
    if backend.is_team:
        joining.locate(home, url)
    elif Membership.objects.exists():
        raise Unavailable(
            f"{home.path} is a team's home, but its `{home.team.name}` file is gone.", "Set HELIX_DATABASE_URL once."
        )


def join() -> None:
    server.check()
    migrate_team()
    joining.join(options.current().member_name)
    with suppress(Conflict):  # Such as on someone's second machine. `helix doctor` shows the name that it has instead.
        membership.rename(options.current().member_name)


def start_when_reachable(start: Callable[[], None]) -> None:
    def keep_trying() -> None:
        while not runtime.get(Stopping).wait(RETRY_SECONDS) and not _has_started(start):
            pass

    if not _has_started(start):
        logger.warning("database away")
        threading.Thread(target=keep_trying, name="helix-joining", daemon=True).start()


def stop() -> None:
    runtime.get(Stopping).set()


def database_url() -> str:
    return place.url if backend.is_team and (place := address.known()) else ""


def database_label() -> str:
    """Name the database, without the user or the password."""
    return place.label if backend.is_team and (place := address.known()) else ""


def require_database(url: str) -> None:
    """Refuse a command that names another database than the running daemon's."""
    if not backend.is_team:
        raise Conflict(
            "HELIX_DATABASE_URL is set, but this home's daemon serves a personal strand. Nothing was changed.",
            "Give the team a home of its own with HELIX_HOME, or unset HELIX_DATABASE_URL.",
        )
    if database_url() not in ("", url.strip()):
        raise Conflict(
            "This home's daemon was started with another HELIX_DATABASE_URL. Nothing was changed.",
            "Run `helix stop`, then try again.",
        )


def _has_started(start: Callable[[], None]) -> bool:
    try:
        start()
    except (HelixError, DatabaseError) as error:
        problem = explain(error)
        if str(problem) != str(live.obstacle()) and not isinstance(problem, Unavailable):
            logger.exception("joining the team failed")
        live.wait_for(Unavailable(problem.message, problem.hint))
        return False
    finally:
        connections.close_all()
    live.wait_for(None)
    listener.Listener(runtime.get(Stopping)).start()
    return True
