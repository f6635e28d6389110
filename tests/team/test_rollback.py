from datetime import timedelta

import pytest

from memory.core.caller import owner
from memory.core.errors import Conflict, Forbidden
from memory.history.commits import current_version
from memory.history.log import log
from memory.history.previews import StalePreview
from memory.history.projection import state_of
from memory.history.undo import rollback, undo, undo_import
from memory.history.verify import first_broken_version
from memory.models import Memory, Scope
from memory.services import curate
from memory.services.scopes import rename_scope
from tests.support.imports import import_notes
from tests.support.teammates import as_bob

pytestmark = pytest.mark.postgres_only


def edit(memory_id, **changes):
    return curate.edit(caller=owner(), ids=[memory_id], changes=curate.Edit(**changes)).version


def test_a_rollback_leaves_what_teammates_wrote(store):
    store.note("Kept from before")
    start = current_version()
    store.note("My mistake")
    with as_bob():
        store.note("Bob's fact")
    store.note("My other mistake")
    assert rollback(caller=owner(), version=start, dry_run=True).diff.total == 2
    done = rollback(caller=owner(), version=start)
    assert sorted(store.listed()) == ["Bob's fact", "Kept from before"]
    undo(caller=owner(), version=done.version)
    assert (len(store.listed()), first_broken_version()) == (4, None)


def test_in_one_memory_only_the_members_own_fields_go_back(store):
    reworded, contested = store.note("Deploys run at noon"), store.note("Backups run at night")
    start = current_version()
    edit(reworded, content="Deploys run at dawn")
    edit(contested, content="Backups run hourly")
    with as_bob():
        edit(reworded, pinned=True)
        edit(contested, content="Backups run weekly")
    rollback(caller=owner(), version=start)
    assert (state_of(reworded).content, state_of(reworded).pinned) == ("Deploys run at noon", True)
    assert state_of(contested).content == "Backups run weekly"


def test_a_correction_is_its_authors_even_when_a_teammates_daemon_applied_it(store, monkeypatch):
    monkeypatch.setattr("memory.jobs.queue.OWN_DAEMON_FIRST", timedelta())
    with as_bob():
        store.note("The request timeout is 30s")
        store.drain()
    start = current_version()
    store.note("The request timeout is 90s")
    with as_bob():
        store.drain()
        assert rollback(caller=owner(), version=start).version is None
    assert store.listed() == ["The request timeout is 90s"]
    rollback(caller=owner(), version=start)
    assert store.listed() == ["The request timeout is 30s"]


def test_a_memory_that_a_teammate_built_on_stays_and_so_does_what_it_replaced(store):
    old = store.note("We bill monthly")
    start = current_version()
    new = store.note("We bill yearly", replaces=[old])
    with as_bob():
        edit(new, pinned=True)
    done = rollback(caller=owner(), version=start)
    assert (done.version, done.kept, store.listed()) == (None, 1, ["We bill yearly"])


def test_only_the_members_own_renames_go_back(store):
    for name in ("mine", "his"):
        store.note("A fact", scope=f"project:{name}")
    start = current_version()
    rename_scope(caller=owner(), scope="project:mine", name="project:mine-2")
    with as_bob():
        rename_scope(caller=owner(), scope="project:his", name="project:his-2")
    rollback(caller=owner(), version=start)
    assert sorted(Scope.objects.values_list("name", flat=True)) == ["project:his-2", "project:mine"]


def test_a_teammates_version_cannot_be_undone(store):
    with as_bob():
        store.note("Bob's fact")
    with pytest.raises(Forbidden, match="bob's change"):
        undo(caller=owner(), version=current_version())


def test_a_rewording_stays_once_a_teammate_has_said_the_same(store):
    note = store.note("Deploys run at noon")
    start = current_version()
    edit(note, content="Deploys run at dawn")
    with as_bob():
        assert store.note("Deploys run at dawn") == note
    rollback(caller=owner(), version=start)
    assert store.listed() == ["Deploys run at dawn"]


def test_nothing_comes_back_from_under_a_chain_of_corrections_that_stays(store):
    monthly = store.note("We bill monthly")
    start = current_version()
    weekly = store.note("We bill weekly", replaces=[store.note("We bill yearly", replaces=[monthly])])
    with as_bob():
        edit(weekly, pinned=True)
    rollback(caller=owner(), version=start)
    assert store.listed() == ["We bill weekly"]


def test_a_teammates_lower_importance_holds(store):
    note = store.note("Deploys run at noon")
    edit(note, importance=0.9)
    start = current_version()
    edit(note, importance=0.5)
    with as_bob():
        edit(note, importance=0.2)
    rollback(caller=owner(), version=start)
    assert state_of(note).importance == 0.2


def test_a_teammates_write_makes_a_preview_stale_only_if_it_changes_the_result(store):
    mine = store.note("My mistake")
    store.note("My other mistake")
    seen = rollback(caller=owner(), version=0, dry_run=True)
    with as_bob():
        edit(mine, pinned=True)
    with pytest.raises(StalePreview):
        rollback(caller=owner(), version=0, previewed=seen.fingerprint)

    seen = rollback(caller=owner(), version=0, dry_run=True)
    with as_bob():
        store.note("Bob's fact")
    done = rollback(caller=owner(), version=0, previewed=seen.fingerprint)
    assert (done.diff, done.kept, sorted(store.listed())) == (seen.diff, 1, ["Bob's fact", "My mistake"])


def test_an_undo_is_refused_once_a_teammate_has_built_on_it(store):
    note = store.note("Deploys run at noon")
    version = edit(note, content="Deploys run at dawn")
    with as_bob():
        edit(note, content="Deploys run at dusk")
    with pytest.raises(Conflict, match="has changed since"):
        undo(caller=owner(), version=version)
    assert store.listed() == ["Deploys run at dusk"]


def test_an_import_stays_one_entry_and_its_members_own_whichever_daemon_ruled_on_it(store, tmp_path, monkeypatch):
    monkeypatch.setattr("memory.jobs.queue.OWN_DAEMON_FIRST", timedelta())
    monkeypatch.setattr("memory.services.ingest.BATCH", 1)
    with as_bob():
        store.note("The request timeout is 30s")
        store.drain()
    first = import_notes(tmp_path, "The request timeout is 90s", "Logs go to Loki", "We bill monthly")
    with as_bob():
        edit(Memory.objects.get(content="We bill monthly").id, pinned=True)
        store.drain()
        with pytest.raises(Forbidden):
            undo_import(caller=owner(), version=first)

    entries = log(limit=2, grouped=True)
    assert [(each.action, each.versions, each.member == "bob") for each in entries] == [
        ("ingest", 4, False),
        ("edit", 1, True),
    ]
    assert undo_import(caller=owner(), version=first).kept == 1
    assert sorted(store.listed()) == ["The request timeout is 30s", "We bill monthly"]
