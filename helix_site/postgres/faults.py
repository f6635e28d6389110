"""Explains what Postgres's errors mean, in words of our own: its messages may quote a memory or a password."""

import psycopg

from helix_site.postgres.address import VARIABLE
from memory.core.errors import HelixError, InvalidInput
from memory.core.outages import ConnectionLost, DatabaseRefuses, DatabaseUnavailable

RETRIES = "Helix keeps trying."
_CORRECT_URL = f"Run `helix stop`, then start Helix with the right {VARIABLE}."
_NOTHING_CHANGED = "Nothing was changed."

# libpq gives a failed connection no code, only text.
_REFUSALS = {
    "no password supplied": ("wants a password", _CORRECT_URL),
    "authentication failed": ("refused the user name or password", _CORRECT_URL),
    "pg_hba.conf": ("does not let this machine or user in", f"Ask its administrator about pg_hba.conf. {RETRIES}"),
    "permission denied": ("does not let this user in", f"Ask its administrator to grant CONNECT. {RETRIES}"),
    "certificate": ("could not be reached over TLS", f"Check `sslmode` and `sslrootcert` in {VARIABLE}."),
    "does not support SSL": ("could not be reached over TLS", f"Check `sslmode` in {VARIABLE}."),
    'role "': ("does not know that user", f"Create the role, or correct the URL. {_CORRECT_URL}"),
    "does not exist": ("does not exist", f"Create it with `createdb`, or correct {VARIABLE}. {RETRIES}"),
    "too many": ("has no connection to spare", f"Ask its administrator to raise `max_connections`. {RETRIES}"),
    "connection slots": ("has no connection to spare", f"Ask its administrator to raise `max_connections`. {RETRIES}"),
}
_UNREACHABLE = ("cannot be reached", f"Check that it is running and that this machine can reach it. {RETRIES}")

_BY_CODE = {
    "53100": ("The disk of the team's database is full.", "Ask its administrator to free some space."),
    "53200": ("The team's database is out of memory.", "Try again, or ask its administrator."),
    "25006": ("The team's database is read-only.", f"Point {VARIABLE} at the primary server."),
    "42501": ("This user lacks a right in the team's database.", "Members must act as the role that owns its tables."),
    "55P03": ("Another member's long change, such as an import, is holding the strand.", "Try again when it is done."),
    "40P01": ("This collided with upkeep of the team's database.", "Try again."),
    "57014": ("The team's database cancelled a query.", "Try again, or ask about its `statement_timeout`."),
}
_LOST = ("08", "57P", "25P03")


def of_connecting(error: psycopg.Error, label: str) -> DatabaseUnavailable:
    earlier = error.__context__
    while earlier:  # Django reconnects as it leaves a transaction that broke, which may yet have been committed.
        if isinstance(lost := getattr(earlier, "explanation", None), ConnectionLost):
            return lost
        earlier = earlier.__context__
    problem, hint = next((found for words, found in _REFUSALS.items() if words in str(error)), _UNREACHABLE)
    return DatabaseUnavailable(f"The team's Postgres database at {label} {problem}. {_NOTHING_CHANGED}", hint)


def of_query(error: psycopg.Error) -> HelixError | None:
    """Explain a failed query, or return None for what can only be a bug."""
    code = error.sqlstate or ""
    if code in _BY_CODE:
        return DatabaseRefuses(f"{_BY_CODE[code][0]} {_NOTHING_CHANGED}", _BY_CODE[code][1])
    if code.startswith(_LOST) or (not code and isinstance(error, psycopg.OperationalError | psycopg.InterfaceError)):
        return ConnectionLost(
            "The connection to the team's Postgres database was lost. A change under way is either whole or absent.",
            "Try again: Helix reconnects by itself, and the same text is never stored twice.",
        )
    if isinstance(error, psycopg.DataError):
        return InvalidInput(f"Postgres cannot hold one of the values. {_NOTHING_CHANGED}", "Remove any NUL characters.")
    return None
