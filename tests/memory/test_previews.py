"""A preview of going back is exactly what then happens, and an import goes back as one. Both hold in a team too."""

import pytest

from memory.core.caller import owner
from memory.core.errors import NotFound
from memory.history import imports
from memory.history.commits import current_version
from memory.history.diff import between
from memory.history.log import log
from memory.history.previews import StalePreview
from memory.history.undo import rollback, undo, undo_import
from memory.history.verify import first_broken_version
from memory.models import Memory, Scope
from memory.services import curate
from memory.services.scopes import merge_scopes, rename_scope
from tests.support.imports import import_notes
from tests.support.store import make_repository


def preview(version, **options):
    return rollback(caller=owner(), version=version, dry_run=True, **options)


def roll_back_as_previewed(version):
    seen = preview(version)
    done = rollback(caller=owner(), version=version, previewed=seen.fingerprint)
    assert done.diff == seen.diff
    return done


def test_a_preview_lists_links_pins_and_sources_beside_the_text(store):
    note, other = store.note("Deploys run at noon"), store.note("CI is slow")
    start = current_version()
    store.tool("memory_relate", from_id=note, to_id=other, relation="depends_on")
    curate.edit(caller=owner(), ids=[note], changes=curate.Edit(content="Deploys run at dawn", pinned=True))

    done = roll_back_as_previewed(start)

    [change] = done.diff.changes
    assert [(link.relation, link.text, link.is_added) for link in change.links] == [("depends_on", "CI is slow", False)]
    assert [(side.pinned, side.sources) for side in (change.before, change.after)] == [(True, 2), (False, 1)]
    assert between(done.version - 1) == done.diff


def test_a_preview_lists_the_memories_that_leave_a_merged_project(store):
    store.note("Prices are in cents", scope="project:shop")
    store.note("Posts are Markdown", scope="project:blog")
    start = current_version()
    merge_scopes(caller=owner(), scope="project:blog", into="project:shop")

    diff = roll_back_as_previewed(start).diff

    assert [(each.before.scope, each.after.scope) for each in diff.changes] == [("project:shop", "project:blog")]
    assert [each.is_split_off for each in diff.scopes] == [True]


def test_a_preview_gives_the_name_that_a_project_will_really_have(store):
    store.note("Prices are in cents", scope="project:shop")
    start = current_version()
    rename_scope(caller=owner(), scope="project:shop", name="project:store")
    store.note("A newcomer took the name", scope="project:shop")

    [renamed] = roll_back_as_previewed(start).diff.scopes

    assert Memory.objects.get(content="Prices are in cents").scope.name == renamed.after


def test_a_preview_says_that_a_project_loses_its_repository(store, tmp_path):
    store.note("Prices are in cents", scope="project:shop")
    start = current_version()
    store.note("Posts are Markdown", folder=make_repository(tmp_path / "shop"))
    marks = Scope.objects.get(name="project:shop").repositories

    [scope] = roll_back_as_previewed(start).diff.scopes

    assert scope.repositories_removed == sorted(marks) != []


def test_a_write_since_the_preview_refuses_the_rollback_even_beyond_the_listed_changes(store):
    store.note("Deploys run at noon")
    seen = preview(0, limit=1)
    store.note("Written while the dialog was open")
    version = current_version()

    with pytest.raises(StalePreview):
        rollback(caller=owner(), version=0, previewed=seen.fingerprint)

    assert (current_version(), store.found("dialog")) == (version, ["Written while the dialog was open"])
    assert preview(0, limit=1).diff.changes == seen.diff.changes
    done = rollback(caller=owner(), version=0, previewed=preview(0, limit=1).fingerprint)
    assert store.listed() == []
    undo(caller=owner(), version=done.version)
    assert len(store.listed()) == 2


def test_an_import_is_one_entry_with_the_rulings_on_it_and_is_undone_as_one(store, tmp_path, monkeypatch):
    monkeypatch.setattr("memory.services.ingest.BATCH", 1)
    store.note("The request timeout is 30s")
    store.drain()
    first = import_notes(tmp_path, "The request timeout is 90s", "Logs go to Loki", "We bill monthly")
    store.note("Written by an agent meanwhile")
    store.drain()
    assert "The request timeout is 30s" not in store.listed()

    entries = log(limit=3, grouped=True)
    assert [(entry.action, entry.versions) for entry in entries[:2]] == [("ingest", 4), ("note", 1)]
    assert (entries[0].part_of, entries[2].touched[0].text) == (first, "The request timeout is 30s")
    assert [entry.action for entry in log(limit=9, part_of=first)] == ["supersede", "ingest", "ingest", "ingest"]
    assert imports.diff_of(first).counts == {"added": 3, "superseded": 1}

    for _ in range(2):  # Undoing the undo must not count as building on the import.
        done = undo_import(caller=owner(), version=first)
        assert sorted(store.listed()) == ["The request timeout is 30s", "Written by an agent meanwhile"]
        undo(caller=owner(), version=done.version)
        assert len(store.listed()) == 4
    assert first_broken_version() is None


def test_undoing_an_import_keeps_what_was_changed_since_and_the_next_import(store, tmp_path):
    first = import_notes(tmp_path, "Logs go to Loki", "We bill monthly")
    import_notes(tmp_path, "Builds use Bazel")
    seen = undo_import(caller=owner(), version=first, dry_run=True)
    pinned = Memory.objects.get(content="Logs go to Loki").id
    curate.edit(caller=owner(), ids=[pinned], changes=curate.Edit(pinned=True))

    with pytest.raises(StalePreview):
        undo_import(caller=owner(), version=first, previewed=seen.fingerprint)
    with pytest.raises(NotFound, match="No import began"):
        undo_import(caller=owner(), version=current_version())

    assert undo_import(caller=owner(), version=first).kept == 1
    assert sorted(store.listed()) == ["Builds use Bazel", "Logs go to Loki"]
