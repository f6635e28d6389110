import json
import os
import shutil
from datetime import timedelta

import pytest
from django.utils import timezone

from memory.core.caller import Caller
from memory.core.errors import Conflict, Forbidden, InvalidInput, Unavailable
from memory.history.undo import undo
from memory.history.verify import first_broken_version
from memory.jobs import tasks
from memory.services import curate, remember
from memory.services.purge import IN_POSTGRES
from memory.services.scopes import merge_scopes, rename_scope
from strands import identity
from strands.dna.refusals import Refused
from strands.identity import Untrusted
from strands.models import Channel
from strands.sync import channels, credentials, runner, sending
from strands.sync.channels import Place, Plan
from tests.support import s3
from tests.support.daemon import eventually
from tests.support.replicas import OWNER
from tests.support.store import make_repository
from tests.support.syncing import SHOP, admit, files_of, readable_by, start, sync


@pytest.fixture
def bucket(tmp_path):
    if not (server := json.loads(os.environ.get(s3.VARIABLE, "{}"))):
        pytest.skip("needs the S3 server that .ci/run starts")
    place = Place(f"s3://{s3.BUCKET}/{os.urandom(6).hex()}", server.pop("endpoint"))
    credentials.offer(place.location, credentials.Credentials(**server))
    return place


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("storage", ["folder", "bucket"])
def test_concurrent_edits_synced_in_either_order_agree_and_then_go_quiet(request, storage, ann, bob, first):
    place = request.getfixturevalue(storage)
    memory_id = ann.note("The timeout is 30s")
    start(ann, Place(str(place)) if storage == "folder" else place, bob)
    ann.edit(memory_id, content="The timeout is 60s")
    bob.edit(memory_id, content="The timeout is 90s")
    bob.note("We deploy on Fridays")
    order = (ann, bob)[first:] + (ann, bob)[:first]
    sync(*order, *order)
    assert ann.states() == bob.states()
    assert ann.disputes() == [["The timeout is 60s", "The timeout is 90s"]]
    assert [(done.received, done.sent_bytes, done.notices) for done in map(sync, order)] == [(0, 0, [])] * 2
    assert first_broken_version() is None


def test_a_bucket_that_refuses_the_keys_says_so_and_they_are_never_stored(ann, bucket):
    start(ann, bucket)
    assert credentials.for_location(bucket.location).secret_key not in ann.dump()
    credentials.offer(bucket.location, credentials.Credentials("tests", "not-the-key"))
    assert "refused the request" in runner.sync()[0].error


def test_a_bucket_needs_keys_and_a_server(ann, monkeypatch):
    monkeypatch.delenv("AWS_ACCESS_KEY_ID", raising=False)
    place = Place("s3://absent/team", f"http://127.0.0.1:{s3.free_ports(1)[0]}")
    with pytest.raises(Unavailable, match="AWS_ACCESS_KEY_ID"):
        start(ann, place)
    credentials.offer(place.location, credentials.Credentials("made", "up"))
    with pytest.raises(Unavailable, match="cannot be reached"):
        start(ann, place)


def test_each_device_writes_only_its_own_files_and_a_small_change_sends_little(ann, bob, folder, team):
    for number in range(60):
        ann.note(f"Fact number {number}")
    large = sync(ann).sent_bytes
    before = {path: path.read_bytes() for path in files_of(ann, folder, "*")}
    assert sync(bob).sent_bytes == 0
    bob.note("We deploy on Fridays")
    assert 0 < sync(bob).sent_bytes < 25_000 < large / 3
    assert {path: path.read_bytes() for path in files_of(ann, folder, "*")} == before
    assert not [path for path in folder.rglob("*.*") if b"shop" in path.read_bytes()]


def test_global_and_other_projects_stay_private_unless_chosen(ann, bob, folder, team):
    ann.note("PRIVATE: I prefer tabs", scope="global")
    ann.note("PRIVATE: dear diary", scope="project:diary")
    assert sync(ann).sent_bytes == 0
    channels.change(caller=OWNER, name="", share=["project:shop"])
    sync(ann)
    assert "PRIVATE" not in readable_by(bob, files_of(ann, folder))


def test_your_own_machines_share_everything(ann, bob, folder):
    start(ann, Place(str(folder)), bob, plan=Plan("mine", [], everything=True, every_minutes=0))
    ann.note("I prefer tabs", scope="global")
    bob.note("Posts are Markdown", scope="project:blog")
    sync(ann, bob, ann)
    assert ann.active() == bob.active() == ["I prefer tabs", "Posts are Markdown"]


def test_a_member_can_neither_write_into_nor_draw_out_a_scope_that_is_private_here(ann, bob, folder, team):
    bob.note("PRIVATE: dear diary", scope="project:diary")
    for scope in ("global", "project:diary", "project:blog"):
        ann.note(f"From Ann in {scope}", scope=scope)
    channels.change(caller=OWNER, name="", share=["global", "project:diary", "project:blog"])
    notices = sync(ann, bob).notices
    assert [notice.split(",")[0] for notice in notices] == ["Left out global", "Left out project:diary"]
    assert bob.active() == ["From Ann in project:blog", "PRIVATE: dear diary", "The timeout is 30s"]
    sync(ann)
    assert "PRIVATE" not in ann.dump()
    bob.use()
    channels.change(caller=OWNER, name="", share=["project:diary"])
    sync(bob, ann)
    assert "From Ann in project:diary" in bob.active()
    assert "PRIVATE: dear diary" in ann.active()


def test_a_memory_made_private_leaves_the_team_and_is_out_of_its_reach(ann, bob, team):
    ann.edit(team, scope="project:diary")
    sync(ann, bob)
    assert bob.active() == []
    ann.edit(team, content="PRIVATE: the timeout is a guess")
    bob.use()
    curate.restore(caller=OWNER, ids=[team])
    sync(bob, ann, bob)
    assert "PRIVATE" not in bob.dump()
    bob.purge(team)
    sync(ann)
    assert ann.active() == ["PRIVATE: the timeout is a guess"]


def test_merging_a_shared_scope_into_a_private_one_does_not_publish_it(ann, bob, team):
    ann.note("PRIVATE: dear diary", scope="project:diary")
    merge_scopes(caller=OWNER, scope="project:shop", into="project:diary")
    assert "helix sync share project:diary" in sync(ann).notices[0]
    sync(bob)
    assert "PRIVATE" not in bob.dump()


def test_a_newcomer_gets_all_and_a_removed_member_nothing_more(ann, bob, cat, folder, team):
    bob.note("From Bob")
    sync(bob, ann)
    channels.remove_member("", member=bob.fingerprint)
    ann.note("After Bob left")
    sync(ann)
    for path in files_of(ann, folder):
        with pytest.raises(Refused, match="other people's keys"):
            readable_by(bob, [path])
    bob.use()
    [refused] = runner.sync()
    assert refused.error.startswith("You were removed")
    assert runner.failures() == {"team": refused.error}
    admit(ann, Place(str(folder)), cat)
    assert cat.active() == ["After Bob left", "From Bob", "The timeout is 30s"]


def test_a_failure_of_any_kind_is_kept_until_a_run_succeeds(ann, team, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr(runner, "send", lambda *_: 1 / 0)
        assert "hit a bug" in runner.sync()[0].error
    assert "hit a bug" in runner.failures()["team"]
    sync(ann)
    assert runner.failures() == {}


def test_a_member_whose_name_is_refused_is_not_added(ann, cat, team):
    ann.use()
    with pytest.raises(InvalidInput):
        channels.add_member("", key=cat.key, member_name="x" * 5000)
    assert cat.key not in channels.named("").members


def test_an_unknown_signers_files_are_ignored_with_a_notice(ann, bob, cat, folder, team):
    cat.note("Planted")
    planted = cat.export(ann, bob).path
    last = files_of(ann, folder)[-1]
    shutil.copy(planted, last.with_name("0000000099.new.dna"))
    (stranger := folder / "helix-sync" / f"{'0' * 32}-{'0' * 12}").mkdir()
    shutil.copy(planted, stranger / "0000000001.all.dna")
    assert ["unknown signer" in notice for notice in sync(bob).notices] == [True, True]
    assert bob.active() == ["The timeout is 30s"]


def test_a_half_written_file_waits_and_holds_up_no_other(ann, bob, folder, team):
    for text in ("First", "Second"):
        ann.note(text)
        sync(ann)
    whole = (path := files_of(ann, folder)[-2]).read_bytes()
    path.write_bytes(whole[:9000])
    assert "half-written" in sync(bob).notices[0]
    assert bob.active() == ["Second", "The timeout is 30s"]
    path.write_bytes(whole)
    assert (sync(bob).notices, len(bob.active())) == ([], 3)


def test_replayed_files_and_an_old_list_of_members_are_ignored_with_a_notice(ann, bob, cat, folder, team):
    admit(ann, Place(str(folder)), cat)
    old = (path := files_of(ann, folder)[0]).read_bytes()
    channels.remove_member("", member=cat.key)
    sync(ann, bob)
    files_of(ann, folder, "*.roster")[-1].unlink()
    path.write_bytes(old)
    path.with_name("0000000099.all.dna").write_bytes(old)
    assert sum("replayed" in notice for notice in sync(bob).notices) == 3
    assert cat.key not in Channel.objects.get().members


def test_a_purge_rewrites_this_devices_files_and_spreads(ann, bob, folder, team):
    [remaining] = set(ann.purge(team).remaining) - {IN_POSTGRES}
    assert "other devices" in remaining
    assert "timeout" not in readable_by(ann, files_of(ann, folder))
    assert sync(bob).purged == 1
    assert "timeout" not in bob.dump() + readable_by(bob, files_of(bob, folder))


def test_a_purge_while_the_folder_is_away_says_so_and_catches_up(ann, folder, team):
    away = folder.rename(folder.with_name("away"))
    assert "until its next sync" in ann.purge(team).remaining[0]
    assert "no folder" in runner.sync()[0].error
    away.rename(folder)
    sync(ann)
    assert "timeout" not in readable_by(ann, files_of(ann, folder))


def test_lost_files_are_written_again_and_many_become_one(ann, bob, folder, team, monkeypatch):
    ann.note("First")
    sync(ann)
    shutil.rmtree(folder / "helix-sync")
    sync(ann, bob)
    assert "First" in bob.active()
    monkeypatch.setattr(sending, "MAX_FILES", 2)
    for text in ("Second", "Third"):
        ann.note(text)
        sync(ann)
    assert len(files_of(ann, folder)) == 1
    assert (sync(bob).notices, len(bob.active())) == ([], 4)


def test_setting_up_refuses_what_would_be_a_mistake(ann, bob, cat, folder, team):
    place = Place(str(folder))
    cat.use()
    with pytest.raises(InvalidInput, match="Nothing is chosen"):
        channels.create(caller=OWNER, place=place, plan=Plan("team", [], everything=False, every_minutes=0))
    with pytest.raises(Conflict, match="helix sync join"):
        channels.create(caller=OWNER, place=place, plan=SHOP)
    with cat.unchanged(), pytest.raises(Untrusted):
        channels.join(caller=OWNER, place=place, plan=SHOP)
    with pytest.raises(InvalidInput, match="typo"):
        identity.trust(ann.key[:-1] + ("a" if ann.key[-1] != "a" else "b"))
    bob.use()
    with pytest.raises(Forbidden, match="owner"):
        channels.add_member("", key=cat.key)


def test_it_runs_by_itself_when_due(ann, bob, team):
    ann.note("We deploy on Fridays")
    sync(ann)
    bob.use()
    for minutes_ago, count in ((4, 1), (6, 2)):
        Channel.objects.update(every_minutes=5, ran_at=timezone.now() - timedelta(minutes=minutes_ago))
        runner.start_if_due()
        eventually(lambda: not tasks.running())
        assert len(bob.active()) == count


def test_a_purge_in_a_scope_that_is_no_longer_shared_leaves_the_members_their_copies(ann, bob, team):
    ann.use()
    channels.change(caller=OWNER, name="", unshare=["project:shop"])
    ann.purge(team)
    assert sync(ann, bob).purged == 0
    assert bob.active() == ["The timeout is 30s"]


def test_a_private_purge_is_in_no_team_file_and_no_projects_export(ann, bob, cat, team):
    private = ann.note("Dear diary", scope="project:diary")
    ann.purge(private)
    sync(ann, bob)
    cat.pull(ann, scopes=["project:shop"])
    assert private not in bob.dump() + cat.dump()


def test_a_purge_that_arrived_is_passed_on_with_its_scope(ann, bob, cat, team):
    cat.pull(bob, scopes=["project:shop"])
    ann.purge(team)
    sync(bob)
    cat.pull(bob, scopes=["project:shop"])
    assert cat.active() == []


@pytest.mark.parametrize("scope", ["", "project:api"])
def test_a_private_repository_does_not_claim_the_teams_namesake(ann, bob, cat, team, tmp_path, scope):
    ann.note("The API is versioned", scope="project:api")
    channels.change(caller=OWNER, name="", share=["project:api"])
    sync(ann, bob)
    hobby = make_repository(tmp_path / "hobby" / "api", remote="https://example.com/hobby/api.git")
    in_hobby = Caller("codex", folder=str(hobby))
    remember.remember(caller=in_hobby, text="PRIVATE: it runs on a toaster", scope=scope)
    sync(bob, ann)
    assert "PRIVATE" not in ann.dump()
    assert "hobby" not in ann.dump()
    cat.restore(ann.export(cat))
    remember.remember(caller=in_hobby, text="A restored scope is one's own", scope=scope)
    assert len(cat.listed(scope="project:api")) == 2


@pytest.mark.parametrize("shared_again", [[], ["project:shop"]])
def test_undoing_a_merge_into_a_shared_scope_makes_the_other_private_again(ann, bob, team, shared_again):
    ann.note("Dear diary", scope="project:diary")
    version = merge_scopes(caller=OWNER, scope="project:diary", into="project:shop")
    channels.change(caller=OWNER, name="", share=shared_again)
    sync(ann, bob)
    bob.note("From Bob")
    sync(bob, ann)
    undo(caller=OWNER, version=version)
    ann.note("PRIVATE: written afterwards", scope="project:diary")
    assert channels.listed()[0].scopes == ["project:shop"]
    sync(ann, bob)
    assert "PRIVATE" not in bob.dump()


def test_a_member_who_left_and_joins_again_is_heard(ann, bob, folder, team):
    for _ in range(2):
        bob.use()
        channels.change(caller=OWNER, name="", share=["project:shop"])
        sync(bob, ann)
    bob.use()
    channels.leave("")
    shutil.rmtree(files_of(bob, folder)[0].parent)
    channels.join(caller=OWNER, place=Place(str(folder)), plan=SHOP)
    bob.note("Bob is back")
    assert sync(bob, ann).notices == []
    assert "Bob is back" in ann.active()


@pytest.mark.parametrize("is_purged", [False, True])
def test_what_was_dropped_while_a_memory_was_private_arrives_once_it_is_back(ann, bob, team, is_purged):
    ann.edit(team, scope="project:diary")
    if is_purged:
        bob.purge(team)
    else:
        bob.edit(team, importance=0.9)
    sync(bob, ann)
    ann.edit(team, scope="project:shop")
    sync(ann, bob, ann, bob)
    assert [state.importance for state in ann.states().values()] == ([] if is_purged else [0.9])
    assert ann.states() == bob.states()
    assert [sync(each).sent_bytes for each in (ann, bob)] == [0, 0]


def test_a_teammates_merge_leaves_out_only_the_private_scope_and_sharing_it_catches_up(ann, bob, team):
    bob.note("Bob's cart", scope="project:cart")
    ann.note("Ann's cart", scope="project:cart")
    merge_scopes(caller=OWNER, scope="project:cart", into="project:shop")
    [notice] = sync(ann, bob).notices
    assert "`helix sync share project:cart`" in notice
    assert sorted(bob.listed(scope="project:shop")) == ["Ann's cart", "The timeout is 30s"]
    sync(ann)
    assert "Bob's cart" not in ann.dump()
    bob.use()
    channels.change(caller=OWNER, name="", share=["project:cart"])
    assert sync(bob).notices == []
    sync(ann)
    assert ann.active() == bob.active() == ["Ann's cart", "Bob's cart", "The timeout is 30s"]


@pytest.mark.parametrize("has_namesake", [False, True])
def test_merging_a_shared_scope_into_a_private_one_holds_back_nobody(ann, bob, cat, folder, team, has_namesake):
    admit(ann, Place(str(folder)), cat)
    if has_namesake:
        bob.note("PRIVATE: Bob's diary", scope="project:diary")
    ann.note("PRIVATE: Ann's diary", scope="project:diary")
    merge_scopes(caller=OWNER, scope="project:shop", into="project:diary")
    ann.note("PRIVATE: written afterwards")
    assert sync(ann, bob).notices == []
    assert bob.listed(scope="project:shop") == ["The timeout is 30s"]
    cat.note("From Cat")
    cat.edit(team, content="The timeout is 90s")
    rename_scope(caller=OWNER, scope="project:shop", name="project:store")
    sync(cat, bob, ann, bob, cat)
    assert sorted(bob.use().listed(scope="project:store")) == cat.active() == ["From Cat", "The timeout is 90s"]
    assert {"From Cat", "The timeout is 90s"} < set(ann.use().listed(scope="project:diary"))
    assert "PRIVATE" not in readable_by(cat, folder.rglob("*.dna"))
    assert [sync(each).sent_bytes for each in (ann, bob, cat)] == [0, 0, 0]
