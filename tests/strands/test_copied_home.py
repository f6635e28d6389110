"""A home's folder is copied to another machine, and both go on syncing."""

import shutil

import pytest

from memory.history.commits import own_device
from strands.sync import channels
from strands.sync.channels import Place
from tests.support.replicas import OWNER
from tests.support.syncing import admit, files_of, readable_by, sync

pytestmark = pytest.mark.sqlite_only

ALL = ["From the desk", "From the laptop", "The timeout is 30s"]
CONFLICT_NAMES = {
    "Dropbox": "{stem} (Ann's conflicted copy 2026-03-31){suffix}",
    "Syncthing": "{stem}.sync-conflict-20260331-140000-ABCDEFG{suffix}",
    "iCloud": "{stem} 2{suffix}",
    "rclone": "{stem}{suffix}.conflict1",
    "overwritten": "",
}


def apart(folder, first, second, conflict_name):
    """Runs two steps on two copies of the folder, then joins those as a file-sync tool would. The second wins."""
    before = shutil.copytree(folder, folder.with_name("before"))
    first()
    aside = folder.rename(folder.with_name("aside"))
    shutil.copytree(before, folder)
    second()
    for path in aside.glob("*/*/*"):
        target = folder / path.relative_to(aside)
        if not target.exists():
            shutil.copy(path, target)
        elif conflict_name and target.read_bytes() != path.read_bytes():
            shutil.copy(path, target.with_name(conflict_name.format(stem=path.stem, suffix=path.suffix)))


def assert_converged(*homes):
    sync(*homes, *homes, *homes)
    assert [home.active() for home in homes] == [ALL] * len(homes)
    assert [(done.sent_bytes, done.notices) for done in map(sync, homes)] == [(0, [])] * len(homes)
    assert len({home.use() and own_device() for home in homes}) == len(homes)


def test_the_copy_takes_a_new_identity_and_says_so(ann, bob, team):
    laptop = ann.copy("laptop")
    ann.note("From the desk")
    laptop.note("From the laptop")
    [notice] = sync(ann, laptop).notices
    assert "copy of this home" in notice
    assert_converged(ann, laptop, bob)


@pytest.mark.parametrize("tool", CONFLICT_NAMES)
def test_two_copies_that_wrote_the_same_file_converge(ann, bob, folder, team, tool):
    laptop = ann.copy("laptop")
    ann.note("From the desk")
    laptop.note("From the laptop")
    apart(folder, lambda: sync(ann), lambda: sync(laptop, bob), CONFLICT_NAMES[tool])
    assert_converged(laptop, ann, bob)
    ann.purge(team)
    sync(ann, laptop, bob)
    assert "timeout" not in readable_by(bob, folder.rglob("*.dna*"))


def test_a_conflicted_copy_is_read_though_its_writer_never_syncs_again(ann, bob, folder, team):
    laptop = ann.copy("laptop")
    ann.note("From the desk")
    laptop.note("From the laptop")
    apart(folder, lambda: sync(ann), lambda: sync(laptop), CONFLICT_NAMES["Dropbox"])
    assert sync(bob).notices == []
    assert bob.active() == ALL


def test_a_plain_duplicate_of_a_file_is_no_twin(ann, folder, team):
    last = files_of(ann, folder)[-1]
    shutil.copy(last, last.with_stem(f"{last.stem} (1)"))
    last.with_name(f"{last.name}.part").write_bytes(last.read_bytes()[:100])
    assert sync(ann).notices == []
    assert len({path.parent for path in files_of(ann, folder, "*")}) == 1


def test_a_purge_does_not_delete_what_the_other_copy_sent(ann, bob, team):
    laptop = ann.copy("laptop")
    laptop.note("From the laptop")
    sync(laptop)
    assert any("until its next sync" in place for place in ann.purge(team).remaining)
    sync(ann, bob)
    assert bob.active() == ["From the laptop"]


def test_a_member_whom_one_copy_removed_is_not_kept_by_the_others_list(ann, bob, cat, replica, folder, team):
    dan = replica("dan")
    admit(ann, Place(str(folder)), cat)
    laptop = ann.copy("laptop")
    apart(
        folder,
        lambda: ann.use() and channels.remove_member("", member=cat.key),
        lambda: laptop.use() and channels.add_member("", key=dan.key),
        CONFLICT_NAMES["Dropbox"],
    )
    assert "Two copies" in sync(laptop).notices[0]
    for home in (ann, laptop, bob):
        sync(home)
        assert {member.key for member in channels.listed()[0].members} == {ann.key, bob.key}


def test_each_copy_keeps_its_own_choice_of_scopes(ann, bob, team):
    laptop = ann.copy("laptop")
    channels.change(caller=OWNER, name="", unshare=["project:shop"])
    laptop.note("PRIVATE: from the laptop")
    ann.note("From the desk")
    sync(ann, laptop, bob, ann, bob)
    assert bob.active() == ["From the desk", "The timeout is 30s"]
