import pytest

from memory.core.caller import owner
from memory.history.undo import undo
from memory.models import Anchor
from memory.services import curate, review, scopes
from tests.memory.anchors.project import ABOUT_TAX
from tests.support.memories import cards, review_queue

OWNER = owner()


def anchors_of(memory_id):
    return list(Anchor.objects.filter(memory__id=memory_id).values_list("path", "said_commit", "digest", "said_at"))


def confirm(memory_id):
    return review.confirm(caller=OWNER, ids=[memory_id]).version


def reword(memory_id):
    return curate.edit(caller=OWNER, ids=[memory_id], changes=curate.Edit(content="VAT is worked out by hand")).version


def move(memory_id):
    return curate.edit(caller=OWNER, ids=[memory_id], changes=curate.Edit(scope="project:other")).version


def merge(_):
    return scopes.merge_scopes(caller=OWNER, scope="project:shop", into="project:other")


@pytest.mark.parametrize(
    ("change", "has_worker_run"), [(confirm, True), (confirm, False), (reword, True), (move, True), (merge, True)]
)
def test_an_undo_brings_back_the_anchors_and_marks_and_parts_what_was_folded(store, project, change, has_worker_run):
    memory_id = project.note(ABOUT_TAX)
    store.note(ABOUT_TAX, scope="project:other")
    project.commit({"billing/tax.py": None})
    before = project.outdated(memory_id), anchors_of(memory_id)
    assert all(before)

    version = change(memory_id)
    if has_worker_run:
        store.drain()
    assert store.listed(scope="project:other") == [ABOUT_TAX]
    undo(caller=OWNER, version=version)

    assert (cards(store, folder=project.folder)[memory_id].get("outdated"), anchors_of(memory_id)) == before
    assert (project.outdated(memory_id), anchors_of(memory_id)) == before
    assert store.listed(scope="project:other") == store.listed(folder=project.folder) == [ABOUT_TAX]


def test_undoing_a_merge_keeps_what_was_done_since(store):
    moved = store.note("The kiln is fired on Mondays", scope="project:shop")
    store.note("Glazes are mixed by weight", scope="project:other")
    version = merge(moved)
    curate.edit(caller=OWNER, ids=[moved], changes=curate.Edit(content="The kiln is fired on Fridays"))
    undo(caller=OWNER, version=version)
    assert store.listed(scope="project:shop") == ["The kiln is fired on Fridays"]
    assert store.listed(scope="project:other") == ["Glazes are mixed by weight"]


@pytest.mark.parametrize("answer", [review.confirm, curate.forget])
def test_undoing_an_answer_to_an_agents_request_asks_again(store, answer):
    pinned = store.note("Never deploy on Fridays")
    curate.edit(caller=OWNER, ids=[pinned], changes=curate.Edit(pinned=True))
    store.tool("memory_forget", id=pinned)
    undone = undo(caller=OWNER, version=answer(caller=OWNER, ids=[pinned]).version)
    assert [request.memory.id for request in review_queue().outdated] == [pinned]
    undo(caller=OWNER, version=undone)
    assert review_queue().outdated == []


def test_a_restored_memory_is_flagged_against_what_stands_in_its_place(store):
    first = store.note("CI runs on Jenkins")
    last = store.note("CI runs on Buildkite", replaces=store.note("CI runs on Travis", replaces=first))
    restored = curate.restore(caller=OWNER, ids=[first])
    store.drain()
    assert (restored.flagged, cards(store)[first]["conflicts_with"]) == (1, [last])
    assert [pair.reason for pair in review_queue().conflicts] == [curate.RESTORED]
    undo(caller=OWNER, version=restored.version)
    assert (store.listed(), review_queue().conflicts) == (["CI runs on Buildkite"], [])
