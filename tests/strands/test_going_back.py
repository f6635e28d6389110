"""Diffs between versions, undo and rollback."""

import pytest

from memory.core.errors import Conflict, InvalidInput, NotFound
from memory.history.diff import between
from memory.history.undo import rollback, undo
from memory.history.verify import first_broken_version
from memory.models import Revision
from memory.services.scopes import merge_scopes, rename_scope
from tests.support.replicas import OWNER


def test_a_diff_says_what_became_what(ann):
    edited, replaced = ann.note("The timeout is 30s"), ann.note("CI runs on Jenkins")
    ann.edit(edited, content="The timeout is 90s")
    ann.note("CI runs on Buildkite", replaces=[replaced])
    changes = {change.kind: change for change in between(2).changes}
    assert changes["edited"].before.content == "The timeout is 30s"
    assert changes["edited"].after.content == "The timeout is 90s"
    assert changes["superseded"].replaced_by == changes["added"].after.content == "CI runs on Buildkite"
    assert between(4, 2).counts == {"edited": 1, "restored": 1, "removed": 1}
    assert (between(0, limit=1).total, len(between(0, limit=1).changes)) == (3, 1)
    with pytest.raises(NotFound):
        between(99)


def test_a_rollback_is_a_new_version_with_a_preview(ann):
    memory_id = ann.note("The timeout is 30s")
    ann.edit(memory_id, content="The timeout is 90s")
    ann.note("We deploy on Fridays")
    with ann.unchanged():
        seen = rollback(caller=OWNER, version=1, dry_run=True)
    done = rollback(caller=OWNER, version=1)
    assert (done.version, done.diff) == (4, seen.diff)
    assert ann.found("timeout", scope="project:shop") == ann.active() == ["The timeout is 30s"]
    assert rollback(caller=OWNER, version=1).version is None
    rollback(caller=OWNER, version=3)
    assert ann.active() == ["The timeout is 90s", "We deploy on Fridays"]


def test_a_rollback_crosses_a_merge_and_reaches_the_other_replica(ann, bob):
    memory_id = ann.note("The timeout is 30s")
    bob.pull(ann)
    bob.edit(memory_id, content="The timeout is 90s")
    ann.edit(memory_id, pinned=True)
    merged = ann.pull(bob).version
    ann.edit(memory_id, importance=0.1)
    undo(caller=OWNER, version=merged + 1)
    assert ann.states()[memory_id].pinned
    rollback(caller=OWNER, version=1)
    bob.pull(ann)
    assert bob.active() == ["The timeout is 30s"]


def test_neither_undo_nor_rollback_revives_a_purge(ann):
    version = ann.purge(ann.note("Something regrettable")).version
    assert between(version - 1).counts == {"purged": 1}
    with pytest.raises(InvalidInput, match="final"):
        undo(caller=OWNER, version=version)
    assert rollback(caller=OWNER, version=version - 1).version is None
    assert "regrettable" not in ann.dump()


def test_undo_refuses_when_a_later_change_built_on_it(ann):
    memory_id = ann.note("The timeout is 30s")
    ann.edit(memory_id, content="The timeout is 60s")
    ann.edit(memory_id, content="The timeout is 90s")
    with ann.unchanged(), pytest.raises(Conflict, match="has changed since"):
        undo(caller=OWNER, version=2)
    undo(caller=OWNER, version=3)
    undo(caller=OWNER, version=2)
    assert ann.active() == ["The timeout is 30s"]


def test_a_rollback_takes_back_renamed_and_merged_scopes(ann):
    ann.note("Prices are in cents")
    ann.note("Posts are Markdown", scope="project:blog")
    merge_scopes(caller=OWNER, scope="project:blog", into="project:shop")
    rename_scope(caller=OWNER, scope="project:shop", name="project:store")
    rollback(caller=OWNER, version=2)
    assert ann.listed(scope="project:shop") == ["Prices are in cents"]
    assert ann.listed(scope="project:blog") == ["Posts are Markdown"]


@pytest.mark.parametrize("tampering", [{"payload": "{}"}, {"payload": "", "salt": ""}])
def test_an_altered_or_blanked_revision_breaks_the_chain(ann, tampering):
    ann.note("Prices are in cents")
    Revision.objects.filter(subject=ann.note("We deploy on Fridays")).update(**tampering)
    assert first_broken_version() == 2
