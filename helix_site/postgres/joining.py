"""Ties a home to its team's database."""

import getpass
from contextlib import suppress

from helix_sdk.home import Home, write_private
from helix_site.postgres import address, sessions
from helix_site.postgres.address import VARIABLE
from memory.core.errors import Conflict, Unavailable
from memory.db.backend import backend
from memory.db.raw import fetch
from memory.db.transactions import writing_locally
from memory.history.commits import current_version
from memory.ids import new_id
from memory.models import Membership, Strand
from memory.services import membership

_MARKER = "This home holds a team's strand, which lives in Postgres.\n"
_ROLES_OF_NOBODY = ("postgres", "helix")


def locate(home: Home, url: str) -> None:
    """Choose the database without reaching it: the one given, else the one that the home remembers."""
    if Strand.objects.using(backend.local).exists():
        raise Conflict(
            f"{VARIABLE} is set, but {home.path} holds a personal strand. Nothing was changed.",
            f"Give the team a home of its own with HELIX_HOME, or unset {VARIABLE}.",
        )
    stored = Membership.objects.first()
    if stored and not url:
        url = stored.database_url
    if not url:
        raise Unavailable(f"{home.path} is a team's home, and its database is not known.", f"Set {VARIABLE} once.")
    place = address.parse(url)
    if not home.team.exists():
        write_private(home.team, _MARKER)
    if stored is None:
        with writing_locally():
            Membership.objects.create(database_url=place.url, device=new_id())
    sessions.close_spare()
    address.use(place)


def join(wanted_name: str) -> None:
    """Join the team once its database has answered. Only then does a new URL replace the remembered one."""
    stored, url = Membership.objects.get(), address.current().url
    # A new home has no copies of what came before it.
    seen_version = current_version() if stored.seen_version is None else stored.seen_version
    if (stored.database_url, stored.seen_version) != (url, seen_version):
        with writing_locally():
            Membership.objects.update(database_url=url, seen_version=seen_version)
    membership.join(stored.device, [wanted_name] if wanted_name else _likely_names())


def _likely_names() -> list[str]:
    [(role, database)] = fetch("SELECT session_user::text, current_database()::text")
    names = [] if role in (*_ROLES_OF_NOBODY, database) else [role]
    with suppress(KeyError, OSError):
        names.append(getpass.getuser())
    return names
