import pytest
from django.utils import timezone

from memory.core.caller import owner
from memory.core.errors import Conflict
from memory.history.undo import undo
from memory.learning import consolidation
from memory.models import ConflictReason
from memory.scopes.resolve import view_for
from memory.services import curate, remember, review
from tests.support.memories import cards, review_queue, rewrite, state

SHORT, LONG = "Timeout is 30s", "Timeout is 90s"


@pytest.fixture
def pair(store):
    ids = {"older": remember.remember(caller=owner(), text=SHORT).id, "newer": store.note(LONG)}
    store.drain()
    return ids


@pytest.mark.parametrize(("keep", "left"), [("older", {SHORT}), ("newer", {LONG}), ("both", {SHORT, LONG})])
def test_a_settled_conflict_stays_settled_until_it_is_undone(store, pair, keep, left):
    [conflict] = review_queue().conflicts
    assert {"older": conflict.older.id, "newer": conflict.newer.id} == pair
    version = review.settle(caller=owner(), **pair, keep=review.Keep(keep)).version
    consolidation.enqueue(pair.values())
    store.drain()
    assert set(store.listed()) == left
    assert not any("conflicts_with" in card for card in cards(store).values())
    with pytest.raises(Conflict):
        review.settle(caller=owner(), **pair, keep=review.Keep.OLDER)

    undo(caller=owner(), version=version)
    assert review_queue().conflict_count == 1


def test_a_flag_from_a_device_that_had_not_heard_of_the_decision_is_dropped(store, pair):
    flag = state(pair["newer"]).links
    review.settle(caller=owner(), **pair, keep=review.Keep.BOTH)
    rewrite(pair["newer"], links=state(pair["newer"]).links + flag)
    consolidation.enqueue([pair["newer"]])
    store.drain()
    assert review_queue().conflict_count == 0


def test_a_pair_that_was_kept_can_be_flagged_again_on_purpose(store, pair):
    review.settle(caller=owner(), **pair, keep=review.Keep.BOTH)
    store.tool("memory_relate", from_id=pair["older"], to_id=pair["newer"], relation="contradicts")
    consolidation.enqueue(pair.values())
    store.drain()
    assert [conflict.reason for conflict in review_queue().conflicts] == ["flagged by tester"]


def test_forgetting_one_side_ends_the_conflict(store, pair):
    curate.forget(caller=owner(), ids=[pair["newer"]])
    assert review_queue().conflict_count == 0


def test_the_queue_shows_only_the_scope_asked_for(store):
    remember.remember(caller=owner(), text=SHORT, scope="project:a")
    store.note(LONG, scope="project:a")
    store.drain()
    counts = [review.waiting(view_for(owner(), name), limit=0).conflict_count for name in ("project:a", "project:b")]
    assert counts == [1, 0]


def test_the_owner_reviews_and_purges_from_the_command_line(shared_helix):
    helix, scope = shared_helix, "project:review"
    old = helix.run("note", SHORT, "--scope", scope).stdout.strip()
    new = helix.tool("memory_note", text=LONG, scope=scope)["id"]
    helix.run("wait")
    assert f"keep {old} {new}" in helix.run("review", "--scope", scope).stdout
    assert f"supersedes {old}" in helix.run("review", "keep", new).stdout
    assert helix.json("review", "--scope", scope)["conflicts"] == []
    assert f"Purged {new}" in helix.run("purge", new).stdout
    assert helix.run("purge", new, check=False).returncode == 1


def test_a_pair_has_one_reason_on_record_however_often_it_is_weighed(store, pair):
    for _ in range(3):
        consolidation.enqueue(pair.values())
        store.drain()

    assert ConflictReason.objects.count() == 1


def test_keeping_both_in_all_settles_what_was_open_as_one_version(store):
    def conflict(subject):
        ids = [store.tool("memory_write", content=f"{subject} {n}", type="episode")["ids"][0] for n in ("one", "two")]
        store.tool("memory_relate", from_id=ids[1], to_id=ids[0], relation="contradicts")

    conflict("Outage")
    conflict("Launch")
    read_at = timezone.now()
    conflict("Audit")
    kept = review.keep_all(caller=owner(), view=view_for(owner(), "*"), flagged_by=read_at)
    assert [pair.older.content for pair in review_queue().conflicts] == ["Audit one"]
    assert len(store.listed()) == 6
    undo(caller=owner(), version=kept.version)
    assert review_queue().conflict_count == 3
