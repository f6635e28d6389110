"""Restores a backup while the daemon runs."""

from django.db import connections

from helix_site.daemon import store
from memory.core import signals
from memory.core.errors import HelixError
from memory.db.transactions import writers_paused
from memory.history.commits import current_version
from memory.history.previews import require_as_previewed, store_fingerprint
from memory.history.verify import RESTORE
from memory.models import Commit
from strands import backups, live, monitor
from strands.restore_edits import outlast_sync
from strands.sync import runner


def restore_backup(name: str, *, previewed: str = "") -> backups.Backup:
    """Verify and restore a backup, and return the backup made of the store that it replaced."""
    current = live.current()
    with runner.lock, writers_paused():
        chosen = backups.verified(current.home, name, current.key)
        if previewed:  # Only then is the store read, since it may be damaged.
            require_as_previewed(previewed, store_fingerprint())
        earlier = backups.back_up("restore", sparing=chosen)
        connections.close_all()
        backups.put_back(chosen)
        try:
            store.prepare()
        except HelixError:  # Such as a backup made by a newer Helix.
            backups.put_back(earlier)
            store.prepare()
            raise
        outlast_sync(earlier)
        monitor.current().check()
    signals.committed.send_robust(Commit, version=current_version(), action=RESTORE, actor="user")
    return backups.described(earlier)
