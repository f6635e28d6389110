"""Brings the store's schema up to date, after a backup."""

import logging

from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from memory.errors import Unavailable
from strands import backups

logger = logging.getLogger(__name__)


def migrate() -> None:
    executor = MigrationExecutor(connection)
    applied = set(executor.loader.applied_migrations)
    if applied - set(executor.loader.disk_migrations):
        raise Unavailable("This store was written by a newer Helix. Nothing was changed.", "Upgrade Helix to open it.")
    targets = executor.loader.graph.leaf_nodes()
    if not executor.migration_plan(targets):
        return
    backup = backups.back_up("migration") if applied else None
    try:
        executor.migrate(targets)
    except Exception as error:
        logger.exception("migration failed")
        connection.close()
        # Each migration is its own transaction, so the earlier ones of this run have to be taken back too.
        if backup:
            backups.put_back(backup)
        raise Unavailable(
            f"The store could not be upgraded ({type(error).__name__}), and is as it was.",
            "Check for free disk space, or go back to the earlier Helix. The log has the details.",
        ) from None
