"""Brings a database's schema up to date, wholly or not at all."""

import logging
from contextlib import suppress

from django.db import DEFAULT_DB_ALIAS, connections, transaction
from django.db.migrations.executor import MigrationExecutor

from memory.core.errors import Unavailable, explain
from memory.db import write_counter
from memory.db.backend import backend
from memory.db.backends.postgres import lock_key
from memory.db.raw import fetch
from memory.models import WriteCounter
from strands import backups, live

logger = logging.getLogger(__name__)


def migrate() -> None:
    """Back up the home's SQLite store, then migrate it. Meanwhile a file tells clients to keep waiting."""
    executor = _executor(backend.local, "This store")
    marker = live.current().home.migrating
    try:
        if _is_behind(executor):
            if executor.loader.applied_migrations:
                with suppress(OSError):  # The backup says best what is wrong with the disk.
                    marker.touch()
                backups.back_up("migration")
            _apply(executor)
    finally:
        marker.unlink(missing_ok=True)


def migrate_team() -> None:
    """Migrate a team's database under a lock, so that only one of several starting daemons does it."""
    with transaction.atomic():
        fetch("SELECT pg_advisory_xact_lock(%s)", [lock_key("migrations")])
        executor = _executor(DEFAULT_DB_ALIAS, "The team's database")
        schema = len(executor.loader.disk_migrations)
        if _is_behind(executor):
            if executor.loader.applied_migrations:  # Waits for the daemons of the earlier release, and stops them.
                fetch(f"UPDATE {WriteCounter._meta.db_table} SET schema = %s", [schema])
            _apply(executor)
            WriteCounter.objects.get_or_create(pk=1, defaults={"schema": schema})
    write_counter.expect_schema(schema)


def _executor(alias: str, name: str) -> MigrationExecutor:
    executor = MigrationExecutor(connections[alias])
    if set(executor.loader.applied_migrations) - set(executor.loader.disk_migrations):
        raise Unavailable(f"{name} was written by a newer Helix. Nothing was changed.", "Upgrade Helix to open it.")
    return executor


def _is_behind(executor: MigrationExecutor) -> bool:
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def _apply(executor: MigrationExecutor) -> None:
    connection = executor.connection
    try:
        # One transaction for them all. Django's own are one each, and it may record a migration after committing it,
        # so a crash could leave a schema that neither release opens.
        with connection.constraint_checks_disabled(), transaction.atomic(connection.alias):
            executor.migrate(executor.loader.graph.leaf_nodes())
    except Exception as error:
        logger.exception("migration failed")
        connection.close()
        if isinstance(problem := explain(error), Unavailable):
            raise Unavailable(f"The store could not be upgraded. {problem.message}", problem.hint) from None
        raise Unavailable(
            f"The store could not be upgraded ({type(error).__name__}), and is as it was.",
            "Go back to the earlier Helix. The log has the details.",
        ) from None
