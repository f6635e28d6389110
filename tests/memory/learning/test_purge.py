import pytest
from django.db import connection
from django.utils import timezone

from memory.core import signals
from memory.core.caller import Caller, owner
from memory.core.errors import Forbidden, NotFound
from memory.db.backend import backend
from memory.db.raw import fetch
from memory.history import verify
from memory.models import CachedAnswer
from memory.services import curate
from memory.services.purge import IN_POSTGRES, purge
from strands import backups, files
from tests.support.bulk import stored_vectors

PRIVATE = "The zanzibar ledger listens on port 8080"


def tables_holding(word):
    """Reads every cell, the keyword index's own pages included."""
    names = connection.introspection.table_names()
    return [name for name in names if word in repr(fetch(f"SELECT * FROM {connection.ops.quote_name(name)}")).lower()]


def test_a_purge_leaves_no_trace_in_any_table(store):
    kept = store.note("Logs are kept in Loki")
    first = store.note("The zanzibar ledger is old")
    curate.edit(caller=owner(), ids=[first], changes=curate.Edit(content=PRIVATE))
    second = store.note("The zanzibar ledger is listening on port 8080")
    store.drain()
    waiting = store.tool("memory_write", content=f"We use pnpm for every package.\n{PRIVATE}.\n" + "ok\n" * 900)
    CachedAnswer.objects.create(key="k", answer=["zanzibar, in other words"], at=timezone.now())
    assert waiting["status"] == "queued"
    assert len(tables_holding("nzibar")) >= 5

    purged = purge(caller=owner(), ids=[max(first, second)])
    assert (set(purged.ids), purged.remaining) == ({first, second}, [IN_POSTGRES] if backend.is_team else [])
    assert tables_holding("nzibar") == []
    assert len(stored_vectors()) == 1
    assert not [path for path in store.home.path.glob("*-wal") if path.stat().st_size]
    assert verify.first_broken_version() is None

    store.drain()
    assert set(store.listed()) == {"Logs are kept in Loki", "We use pnpm for every package."}
    assert store.tool("memory_search", query="Loki")["memories"][0]["id"] == kept
    with pytest.raises(NotFound):
        curate.restore(caller=owner(), ids=[first])


def test_a_purge_says_where_copies_remain(store):
    def keeps_a_copy(ids, **_):
        return ["a folder that is not mounted"]

    def fails(ids, **_):
        raise OSError

    purged_ids, duplicate = store.note(PRIVATE, scope="project:a"), store.note(PRIVATE, scope="project:b")
    for receiver in (keeps_a_copy, fails):
        signals.purged.connect(receiver)
    try:
        remaining = purge(caller=owner(), ids=[purged_ids]).remaining
    finally:
        for receiver in (keeps_a_copy, fails):
            signals.purged.disconnect(receiver)
    assert duplicate in remaining[0]
    assert remaining[1] == "a folder that is not mounted"
    assert "may still hold it" in remaining[2]


@pytest.mark.sqlite_only
def test_an_export_that_cannot_be_deleted_is_named_and_the_backups_are_still_erased(store):
    memory_id = store.note(PRIVATE)
    backup = backups.back_up(backups.AUTOMATIC)
    export = files.held(files.new_held(is_export=True))
    export.unlink()
    export.mkdir()  # Refuses `unlink`, as a file that is being downloaded does on Windows.
    [remaining] = purge(caller=owner(), ids=[memory_id]).remaining
    assert (str(export) in remaining, backup.exists()) == (True, False)


def test_an_agent_cannot_purge(store):
    with pytest.raises(Forbidden):
        purge(caller=Caller("tester"), ids=[store.note(PRIVATE)])


def test_one_unknown_id_purges_nothing(store):
    with pytest.raises(NotFound):
        purge(caller=owner(), ids=[store.note(PRIVATE), "000000000000"])
    assert store.listed() == [PRIVATE]
