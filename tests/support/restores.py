"""The two ways in which a backup is restored: by the daemon, and over a store that does not open."""

import pytest

from helix_site.daemon.restoring import restore_backup
from strands import backups, live


def _live(_store, name):
    restore_backup(name)


def _offline(store, name):
    key = live.current().key
    store.close()
    backups.swap_in(store.home, name, key)
    store.open()


RESTORES = pytest.mark.parametrize("restore", [_live, _offline], ids=["live", "offline"])
