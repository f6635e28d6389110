"""A restore outlasts the next sync, and shares nothing that was private before it."""

import pytest

from memory.history.undo import undo
from memory.history.verify import first_broken_version
from memory.services.scopes import merge_scopes, rename_scope
from strands import backups, live
from strands.sync import channels
from strands.sync.channels import Place
from tests.support.replicas import OWNER
from tests.support.syncing import admit, files_of, readable_by, sync

pytestmark = pytest.mark.sqlite_only


def from_a_backup(home):
    name = home.back_up()
    return lambda: home.restore_backup(name)


def from_an_export(home):
    source = home.export(home)
    return lambda: home.restore(source, replacing=True)


def over_a_damaged_store(home):
    name = home.back_up()

    def restore():
        home.use()
        key = live.current().key
        home.close()
        home.home.store.write_bytes(b"damaged")
        backups.swap_in(home.home, name, key)
        home.open()

    return restore


over_a_sound_store = pytest.mark.parametrize("prepare", [from_a_backup, from_an_export])
in_any_way = pytest.mark.parametrize("prepare", [from_a_backup, from_an_export, over_a_damaged_store])


@over_a_sound_store
@pytest.mark.parametrize("who", [0, 1])
def test_a_forgotten_memory_stays_restored(ann, bob, team, prepare, who):
    restore = prepare(ann)
    (ann, bob)[who].forget(team)
    sync(ann, bob, ann)
    restore()
    sync(ann, bob, ann)
    assert ann.active() == bob.active() == ["The timeout is 30s"]
    assert first_broken_version() is None
    bob.forget(team)
    sync(bob, ann)
    assert ann.active() == []


@over_a_sound_store
def test_own_edits_go_back_while_a_teammates_edits_and_all_synced_notes_stay(ann, bob, team, prepare):
    other = ann.note("CI runs on Jenkins")
    sync(ann, bob)
    restore = prepare(ann)
    ann.edit(team, content="Garbled")
    ann.note("From Ann")
    bob.edit(other, content="CI runs on Buildkite")
    bob.note("From Bob")
    sync(ann, bob, ann)
    restore()
    ann.note("Afterwards")
    sync(ann, bob, ann)
    expected = ["Afterwards", "CI runs on Buildkite", "From Ann", "From Bob", "The timeout is 30s"]
    assert ann.active() == bob.active() == expected


@in_any_way
def test_an_unshared_scope_stays_private(ann, bob, team, prepare):
    restore = prepare(ann)
    channels.change(caller=OWNER, name="", unshare=["project:shop"])
    restore()
    ann.note("PRIVATE: written afterwards")
    sync(ann, bob)
    assert "PRIVATE" not in bob.dump()


@in_any_way
def test_a_scope_that_came_and_was_unshared_since_does_not_come_as_new(ann, bob, team, prepare):
    restore = prepare(ann)
    bob.note("Posts are Markdown", scope="project:blog")
    channels.change(caller=OWNER, name="", share=["project:blog"])
    sync(bob, ann)
    channels.change(caller=OWNER, name="", unshare=["project:blog"])
    restore()
    sync(ann)
    ann.note("PRIVATE: written afterwards", scope="project:blog")
    sync(ann, bob)
    assert "PRIVATE" not in bob.dump()


@in_any_way
def test_a_channel_that_was_left_stays_left(ann, team, prepare):
    restore = prepare(ann)
    channels.leave("")
    restore()
    assert channels.listed() == []


@in_any_way
def test_a_removed_member_stays_removed_though_the_storage_withholds_the_list(ann, bob, cat, folder, team, prepare):
    admit(ann, Place(str(folder)), cat)
    restore = prepare(ann)
    channels.remove_member("", member=cat.key)
    files_of(ann, folder, "*.roster")[-1].unlink()
    restore()
    sync(ann)
    assert {member.key for member in channels.listed()[0].members} == {ann.key, bob.key}


@over_a_sound_store
def test_a_memory_made_private_since_stays_private(ann, bob, folder, team, prepare):
    restore = prepare(ann)
    ann.edit(team, scope="project:diary")
    sync(ann, bob)
    restore()
    ann.edit(team, content="PRIVATE: the timeout is a guess")
    sync(ann, bob)
    assert "PRIVATE" not in readable_by(bob, folder.rglob("*.dna"))


@in_any_way
def test_a_merge_into_a_shared_scope_that_was_undone_shares_nothing_again(ann, bob, team, prepare):
    ann.note("Dear diary", scope="project:diary")
    version = merge_scopes(caller=OWNER, scope="project:diary", into="project:shop")
    restore = prepare(ann)
    undo(caller=OWNER, version=version)
    restore()
    ann.note("PRIVATE: written afterwards", scope="project:diary")
    sync(ann, bob)
    assert "PRIVATE" not in bob.dump()


def test_what_was_purged_since_does_not_come_back_from_a_teammates_files(ann, bob, team):
    name = ann.back_up()
    regretted = bob.note("Something regrettable")
    sync(bob, ann)
    ann.purge(regretted)
    ann.restore_backup(name)
    sync(ann, bob)
    assert "regrettable" not in ann.dump() + bob.dump()


def test_no_list_of_scopes_outlives_a_restore(ann):
    ann.note("Prices are in cents")
    name = ann.back_up()
    rename_scope(caller=OWNER, scope="project:shop", name="project:store")
    assert ann.listed(scope="project:store") == ["Prices are in cents"]
    ann.restore_backup(name)
    assert (ann.listed(scope="project:shop"), ann.listed(scope="project:store")) == (["Prices are in cents"], [])
