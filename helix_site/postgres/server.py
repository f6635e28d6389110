"""Checks that the server has what Helix needs, before anything is written to it."""

from django.db import DatabaseError, transaction

from helix_site.postgres import address
from helix_site.postgres.faults import RETRIES
from memory.core.outages import DatabaseUnavailable
from memory.db.raw import fetch

MIN_POSTGRES = 14
MIN_PGVECTOR = (0, 8)  # The first with iterative scans.


def check() -> None:
    """Check the server's version, encoding and pgvector, and turn pgvector on if this user may."""
    place = f"The team's Postgres database at {address.current().label}"
    [(major, encoding)] = fetch(
        "SELECT current_setting('server_version_num')::int / 10000, current_setting('server_encoding')"
    )
    if major < MIN_POSTGRES:
        raise DatabaseUnavailable(f"{place} is version {major}.", f"Helix needs Postgres {MIN_POSTGRES} or newer.")
    if encoding != "UTF8":
        raise DatabaseUnavailable(
            f"{place} stores text as {encoding}.", "Make it with `createdb -E UTF8 -T template0`."
        )
    if not pgvector_version():
        _enable_pgvector(place)
    version = pgvector_version()
    if tuple(map(int, version.split(".")[:2])) < MIN_PGVECTOR:
        hint = f"Install 0.8 or newer, then run `ALTER EXTENSION vector UPDATE` there. {RETRIES}"
        raise DatabaseUnavailable(f"{place} has pgvector {version}, which is too old.", hint)


def pgvector_version() -> str:
    return next((version for (version,) in fetch("SELECT extversion FROM pg_extension WHERE extname = 'vector'")), "")


def _enable_pgvector(place: str) -> None:
    try:
        with transaction.atomic():
            fetch("CREATE EXTENSION IF NOT EXISTS vector")
    except DatabaseError:
        is_installed = fetch("SELECT 1 FROM pg_available_extensions WHERE name = 'vector'")
        first = "Run" if is_installed else "Install pgvector on the server, then run"
        hint = f"{first} `CREATE EXTENSION vector` in that database as a superuser. {RETRIES}"
        raise DatabaseUnavailable(f"{place} lacks the pgvector extension.", hint) from None
