import pytest

from memory.core.caller import owner
from memory.core.errors import Conflict
from memory.db.raw import fetch
from memory.db.transactions import writing
from memory.history.commits import commit, current_version, own_device
from memory.history.projection import state_of
from memory.history.state import MemoryState
from memory.history.undo import undo
from memory.history.verify import first_broken_version
from memory.models import Commit, Memory, Revision
from memory.services import curate


def edit(memory_id, content, **options):
    return curate.edit(caller=owner(), ids=[memory_id], changes=curate.Edit(content=content), **options)


def test_each_revision_names_its_parent_and_device_and_holds_the_whole_state(store):
    memory_id = store.note("Builds use Bazel")
    store.tool("memory_relate", from_id=memory_id, to_id=store.note("CI is slow"), relation="related_to")
    first, second = Revision.objects.filter(subject=memory_id).order_by("row")
    assert (first.parents, second.parents, second.device) == ([], [first.id], own_device())
    assert MemoryState.from_payload(second.payload) == state_of(memory_id)


@pytest.mark.parametrize(
    "tampering",
    [
        lambda: Revision.objects.filter(commit_id=2).update(payload="{}"),
        lambda: Revision.objects.filter(commit_id=2).update(payload="", salt=""),
        lambda: Revision.objects.filter(commit_id=2).update(device="elsewhere"),
        lambda: Revision.objects.filter(commit_id=2).delete(),
        lambda: Commit.objects.filter(version=2).update(actor="someone"),
    ],
)
def test_the_chain_shows_where_it_was_altered(store, tampering):
    for text in ("First fact", "Second fact", "Third fact"):
        store.note(text)
    assert first_broken_version() is None
    tampering()
    assert first_broken_version() == 2


def test_the_chain_stays_valid_when_a_memorys_payloads_are_erased(store):
    memory_id = store.note("The launch codename is Bluefin")
    edit(memory_id, "The launch codename is Bluefin Two")
    with commit(actor="user", action="purge") as change:
        change.purge([memory_id])
    assert first_broken_version() is None
    assert not Revision.objects.filter(payload__contains="Bluefin").exists()
    assert store.found("Bluefin") == []


def test_a_failed_change_leaves_no_trace_in_the_store_or_the_index(store):
    store.found("anything")
    with pytest.raises(ZeroDivisionError), writing():
        store.note("Never committed")
        raise ZeroDivisionError
    assert (current_version(), store.found("Never committed"), store.listed()) == (0, [], [])


def test_undoing_a_replacement_brings_back_the_old_fact_as_a_new_version(store):
    store.note("Timeout is 90s", replaces=store.note("Timeout is 30s"))
    assert undo(caller=owner(), version=2) == 3
    assert store.found("timeout") == ["Timeout is 30s"]
    undo(caller=owner(), version=3)
    assert store.found("timeout") == ["Timeout is 90s"]


def test_undo_goes_from_the_newest_change_back(store):
    memory_id = store.note("One")
    second, third = edit(memory_id, "Two").version, edit(memory_id, "Three").version
    with pytest.raises(Conflict):
        undo(caller=owner(), version=second)
    undo(caller=owner(), version=third)
    undo(caller=owner(), version=second)
    assert store.listed() == ["One"]


def test_an_edit_of_a_stale_revision_overwrites_nothing(store):
    memory_id = store.note("The cache holds 100 items")
    seen = curate.revision_tag(Memory.objects.get())
    edit(memory_id, "The cache holds 200 items", seen_revision=seen)
    with pytest.raises(Conflict):
        edit(memory_id, "The cache holds 300 items", seen_revision=seen)
    assert store.listed() == ["The cache holds 200 items"]


def test_an_edit_is_searched_by_its_new_words_and_meaning(store):
    edit(store.note("The mascot is a purple otter"), "Invoices are generated nightly")
    assert (store.found("otter"), store.found("when do bills get created?")) == ([], ["Invoices are generated nightly"])


@pytest.mark.sqlite_only
def test_the_store_is_in_wal_mode_and_syncs_each_commit(store):
    assert (fetch("PRAGMA journal_mode"), fetch("PRAGMA synchronous")) == ([("wal",)], [(2,)])
