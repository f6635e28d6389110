import pytest

from memory.core.caller import owner
from memory.core.errors import Conflict
from memory.history.commits import commit
from memory.history.previews import StalePreview
from memory.history.undo import undo
from memory.history.verify import first_broken_version
from memory.learning.folding import folded
from memory.models import Job, Memory
from memory.services import linking, remember
from memory.services.scopes import list_scopes, merge_scopes, rename_scope
from strands.merge import preview
from tests.support.replicas import OWNER, exchange
from tests.support.store import make_repository


@pytest.fixture
def shared(ann, bob):
    memory_id = ann.note("The timeout is 30s")
    bob.pull(ann)
    return memory_id


def scopes(replica):
    replica.use()
    return {scope.name: scope.memories for scope in list_scopes()}


def test_merging_a_file_twice_adds_nothing(ann, bob):
    ann.note("We deploy on Fridays")
    source = ann.export(bob)
    assert bob.merge(source).diff.counts == {"added": 1}
    version = bob.version()
    assert bob.merge(source).version is None
    assert (bob.version(), bob.active()) == (version, ["We deploy on Fridays"])
    assert bob.found("deploy", scope="project:shop") == ["We deploy on Fridays"]


def test_merging_each_into_the_other_leaves_both_alike(ann, bob):
    ann.note("We deploy on Fridays")
    bob.note("Invoices are kept for ten years")
    exchange(ann, bob)
    assert ann.states() == bob.states()
    assert len(ann.active()) == 2


def test_an_older_export_undoes_neither_an_edit_nor_a_forgetting(ann):
    edited, forgotten = ann.note("The timeout is 30s"), ann.note("We deploy on Fridays")
    older = ann.export(ann)
    ann.edit(edited, content="The timeout is 90s")
    ann.forget(forgotten)
    assert ann.merge(older).version is None
    assert ann.active() == ["The timeout is 90s"]


def test_changes_to_different_fields_and_both_sides_provenance_are_kept(ann, bob, shared):
    ann.note("The timeout is 30s", source="runbook.md")
    ann.edit(shared, pinned=True)
    bob.note("The timeout is 30s", source="adr-7.md")
    bob.edit(shared, importance=0.99)
    exchange(ann, bob)
    state = ann.states()[shared]
    assert state == bob.states()[shared]
    assert (state.pinned, state.importance) == (True, 0.99)
    assert {origin.source for origin in state.origins} == {"user", "runbook.md", "adr-7.md"}


def test_forgetting_beats_a_concurrent_edit(ann, bob, shared):
    ann.forget(shared)
    bob.edit(shared, content="The timeout is 90s")
    exchange(ann, bob)
    assert ann.active() == bob.active() == []


@pytest.mark.parametrize("how", ["edit", "replace", "one of each"])
def test_concurrent_corrections_are_flagged_and_never_decided(ann, bob, shared, how):
    texts = ["The timeout is 60s", "The timeout is 90s"]
    for replica, text in zip((ann, bob), texts, strict=True):
        if how == "edit" or (how == "one of each" and replica is ann):
            replica.edit(shared, content=text)
        else:
            replica.note(text, replaces=[shared])
    for replica in (ann, bob):
        replica.use()
        Job.objects.all().delete()
    for _ in range(2):
        exchange(ann, bob)
        for replica in (ann, bob):
            replica.use().drain()
            assert (replica.active(), replica.disputes()) == (texts, [texts])
    assert ann.states() == bob.states()


def test_a_dispute_settled_on_one_side_is_not_raised_again_on_the_other(ann, bob, shared):
    ids = [ann.note("The timeout is 60s", replaces=[shared]), bob.note("The timeout is 90s", replaces=[shared])]
    assert ann.pull(bob).conflicts == 2
    linking.unrelate(caller=OWNER, from_id=max(ids), to_id=min(ids), relation="contradicts")
    bob.pull(ann)
    assert bob.disputes() == []


def test_each_side_keeping_a_different_one_of_two_loses_neither(ann, bob, shared):
    other = ann.note("The timeout is 90s")
    bob.pull(ann)
    for replica, ends in ((ann, (shared, other)), (bob, (other, shared))):
        replica.use()
        linking.relate(caller=OWNER, from_id=ends[0], to_id=ends[1], relation="supersedes")
    exchange(ann, bob)
    assert ann.disputes() == bob.disputes() == [["The timeout is 30s", "The timeout is 90s"]]


def test_a_repeat_made_on_both_sides_folds_into_the_lowest_id(ann, bob):
    ids = [replica.note("We use pnpm", source=f"{number}.md") for number, replica in enumerate((ann, bob))]
    for _ in range(2):
        exchange(ann, bob)
        ann.use().drain()
        bob.use().drain()
    for replica in (ann, bob):
        [survivor] = [state for state in replica.states().values() if state.status == "active"]
        assert (survivor.id, len(survivor.origins)) == (min(ids), 2)


def test_a_purged_memory_does_not_come_back_from_an_older_or_an_edited_copy(ann, bob, shared):
    bob.edit(shared, content="The timeout is 90s")
    ann.purge(shared)
    ann.pull(bob)
    assert "timeout" not in ann.dump()
    assert first_broken_version() is None


def test_a_file_purges_only_with_consent_and_the_preview_names_what(ann, bob, shared):
    ann.purge(shared)
    ann.note("We deploy on Fridays")
    source = ann.export(bob)
    with bob.unchanged():
        first = preview(source=source).merge.diff.changes[0]
        with pytest.raises(Conflict, match="would purge"):
            bob.merge(source, "refuse")
    assert (first.kind, first.before.content) == ("purged", "The timeout is 30s")
    assert bob.merge(source, "skip").notices
    assert bob.active() == ["The timeout is 30s", "We deploy on Fridays"]
    bob.merge(source, "apply")
    assert "timeout" not in bob.dump()


def test_one_projects_file_purges_nothing_in_another(ann, bob, shared):
    ann.note("We deploy on Fridays")
    bob.edit(shared, scope="project:diary")
    ann.purge(shared)
    bob.pull(ann, scopes=["project:shop"])
    assert "The timeout is 30s" in bob.active()


def test_a_preview_shows_both_directions_and_is_what_the_merge_then_does(ann, bob, shared):
    ann.edit(shared, content="The timeout is 90s")
    bob.note("We deploy on Fridays")
    source = ann.export(bob)
    with bob.unchanged():
        seen = preview(source=source)
    [change] = seen.merge.diff.changes
    assert (change.before.content, change.after.content) == ("The timeout is 30s", "The timeout is 90s")
    assert [each.after.content for each in seen.only_here.changes] == ["We deploy on Fridays"]
    assert bob.merge(source).diff == seen.merge.diff


def test_a_merge_is_refused_only_if_it_would_now_differ_from_its_preview(ann, bob, shared):
    ann.edit(shared, content="The timeout is 90s")
    source = ann.export(bob)
    bob.use()
    seen = preview(source=source)
    bob.edit(shared, content="The timeout is 45s")
    with bob.unchanged(), pytest.raises(StalePreview):
        bob.merge(source, previewed=seen.fingerprint)

    seen = preview(source=source, limit=1)
    bob.note("Has nothing to do with the file")
    assert bob.merge(source, purges="skip", previewed=seen.fingerprint).version


def test_a_merge_is_one_version_that_can_be_undone_and_redone(ann, bob, shared):
    ann.edit(shared, content="The timeout is 60s")
    ann.note("We deploy on Fridays")
    bob.edit(shared, content="The timeout is 90s")
    before = bob.version()
    assert bob.pull(ann).version == bob.version() == before + 1
    merged, undone = bob.active(), undo(caller=OWNER, version=before + 1)
    assert bob.active() == ["The timeout is 90s"]
    undo(caller=OWNER, version=undone)
    assert bob.active() == merged


def note_in_repository(replica, folder, remote, text):
    replica.use()
    return remember.remember(caller=owner(str(make_repository(folder, remote))), text=text).id


def test_a_plainly_named_project_and_its_repository_become_one(ann, bob, tmp_path):
    ann.note("Prices are in cents", scope="project:shop")
    note_in_repository(bob, tmp_path / "shop", "https://example.invalid/acme/shop.git", "Orders are soft-deleted")
    exchange(ann, bob)
    ann.note("Refunds take a week", scope="project:shop")
    exchange(ann, bob)
    assert scopes(ann) == scopes(bob) == {"project:shop": 3}
    assert len(ann.use().listed(scope="project:shop")) == 3


def test_namesakes_from_different_repositories_stay_apart_and_keep_their_local_names(ann, bob, tmp_path):
    note_in_repository(ann, tmp_path / "work/api", "https://example.invalid/work/api.git", "The API speaks gRPC")
    note_in_repository(bob, tmp_path / "hobby/api", "https://example.invalid/me/api.git", "The API speaks REST")
    exchange(ann, bob)
    assert scopes(ann) == scopes(bob) == {"project:api": 1, "project:api-2": 1}
    assert ann.use().listed(scope="project:api") == ["The API speaks gRPC"]
    assert bob.use().listed(scope="project:api") == ["The API speaks REST"]


def test_a_rename_travels(ann, bob, shared):
    ann.use()
    rename_scope(caller=OWNER, scope="project:shop", name="project:store")
    bob.note("We deploy on Fridays")
    exchange(ann, bob)
    assert scopes(ann) == scopes(bob) == {"project:store": 2}


def test_merging_two_scopes_both_ways_leaves_one_with_every_memory(ann, bob, shared):
    ann.note("We deploy on Fridays", scope="project:store")
    bob.pull(ann)
    bob.note("Prices are in cents")
    for replica, names in ((ann, ("project:shop", "project:store")), (bob, ("project:store", "project:shop"))):
        replica.use()
        merge_scopes(caller=OWNER, scope=names[0], into=names[1])
    exchange(ann, bob)
    assert scopes(ann) == scopes(bob)
    assert list(scopes(ann).values()) == [3] == [Memory.objects.count()]


def fold(replica, duplicate, into):
    states = replica.states()
    with commit(actor="helix", action="fold") as change:
        change.put(*folded(states[into], states[duplicate], at=change.at))


@pytest.mark.parametrize("way", ["the purge arrives", "the fold arrives", "the fold replaces the store"])
def test_duplicates_folded_elsewhere_are_purged_with_their_memory(ann, bob, shared, way):
    first, second = bob.note("Our timeout is thirty seconds"), bob.note("Half a minute is the timeout")
    fold(bob, second, into=first)
    fold(bob, first, into=shared)
    ann.purge(shared)
    receiver, sender = (bob, ann) if way == "the purge arrives" else (ann, bob)
    take = receiver.restore if way == "the fold replaces the store" else receiver.merge
    take(sender.export(receiver))
    assert "timeout" not in receiver.dump()
    assert first_broken_version() is None


def test_a_fold_into_a_purged_memory_erases_one_of_ours_only_with_consent(ann, bob, shared):
    duplicate = ann.note("Our timeout is thirty seconds")
    bob.pull(ann)
    fold(bob, duplicate, into=shared)
    ann.purge(shared)
    source = bob.export(ann)
    with ann.unchanged():
        assert preview(source=source).merge.diff.counts["purged"] == 1
        with pytest.raises(Conflict, match="would purge"):
            ann.merge(source, "refuse")
    ann.merge(source, "apply")
    assert "timeout" not in ann.dump()
