import json
import tarfile
from dataclasses import replace

import pytest

from memory.core.errors import Conflict, InvalidInput, NotFound, Unavailable
from memory.history import timeline
from memory.history.commits import commit
from memory.history.log import log
from memory.history.undo import rollback
from memory.history.verify import first_broken_version
from memory.models import IndexState, Job, Strand, Unembedded
from memory.redaction import redact
from memory.replication import admission
from memory.services import linking
from memory.services.ingest import ingest
from strands import backups, export, identity, loading, plain
from strands.dna import snapshot, strand_file
from strands.identity import Untrusted
from strands.opening import opened, verify
from strands.selection import scopes_named
from tests.support.replicas import OWNER, exchange

SECRET = "export DEPLOY_TOKEN=f8Kq2mZx9LwP4vTn7RbY"


def contents(reader, source):
    """Everything in the file's database, as text."""
    reader.use()
    with opened(source) as strand:
        tables = ("revisions", "versions", "vectors")
        return repr([strand.reader.connection.execute(f"SELECT * FROM {table}").fetchall() for table in tables])


def test_import_restores_memories_vectors_and_the_log_under_a_new_device(ann, bob):
    memory_id = ann.note("Überprüfung → 完了 🚀")
    ann.note("I prefer tabs", scope="global")
    ann.edit(memory_id, content="Payments go through Stripe")
    ann.purge(ann.note("Something regrettable"))
    entries, strand = log(limit=50), Strand.get()
    bob.restore(ann.export(passphrase="correct horse"))
    assert (log(limit=50), first_broken_version()) == (entries, None)
    assert Strand.get().uid == strand.uid
    assert Strand.get().device != strand.device
    assert not Unembedded.objects.exists()
    assert not Job.objects.exists()
    assert bob.found("who handles billing cards", scope="project:shop")[0] == "Payments go through Stripe"
    assert bob.states() == ann.states()
    bob.use()
    rollback(caller=OWNER, version=1)
    assert bob.active() == ["Überprüfung → 完了 🚀"]


def test_vectors_of_another_space_are_left_and_made_anew(ann, bob):
    ann.note("Payments go through Stripe")
    IndexState.objects.update(space="models.corp.example/secret-model")
    source = ann.export(bob)
    assert b"corp.example" not in source.path.read_bytes()
    assert bob.restore(source).needs_embedding
    assert Unembedded.objects.count() == 1


def test_import_points_to_merge_when_there_are_memories_and_replaces_only_after_a_backup(ann, bob):
    purged = ann.note("Something regrettable")
    ann.note("We deploy on Fridays")
    bob.pull(ann)
    bob.purge(purged)
    bob.note("Only here")
    source = ann.export(bob)
    with bob.unchanged(), pytest.raises(Conflict, match="helix merge"):
        bob.restore(source)
    bob.restore(source, replacing=True)
    assert bob.active() == bob.listed(scope="project:shop") == ["We deploy on Fridays"]
    assert bob.found("Only here", scope="project:shop") != ["Only here"]
    assert first_broken_version() is None
    assert "regrettable" not in bob.dump()
    assert [backup.reason for backup in backups.listed(bob.home)] == ["replace"]


def test_a_new_author_needs_the_right_fingerprint_once(ann, bob, cat):
    ann.note("We deploy on Fridays")
    source = ann.export(bob)
    for trust in ("", cat.fingerprint):
        with bob.unchanged(), pytest.raises(Untrusted, match=ann.fingerprint):
            bob.merge(replace(source, trust=trust))
    bob.merge(source)
    bob.merge(replace(source, trust=""))
    identity.distrust(ann.fingerprint)
    assert not verify(source.path).author.is_trusted


def test_a_file_opens_by_passphrase_or_by_key_and_verifies_with_neither(ann, bob, cat):
    ann.note("We deploy on Fridays")
    source = ann.export(bob, passphrase="café")
    assert [each.use() and verify(source.path).needs_passphrase for each in (bob, cat)] == [False, True]
    bob.merge(replace(source, passphrase=""))
    cat.merge(replace(source, passphrase="cafe\u0301"))
    assert bob.active() == cat.active() == ["We deploy on Fridays"]
    assert [parent.strand_id for parent in verify(cat.export(cat).path).manifest.parents] == [
        verify(source.path).manifest.strand_id
    ]


def test_nothing_is_written_in_clear_not_even_for_a_moment(ann, bob, monkeypatch):
    ann.note("The zebra cluster is in Oslo", scope="project:moonshot")
    seen, write = [], strand_file.write

    def watched(target, database, *arguments, **fields):
        seen.append(database.read_bytes())
        return write(target, database, *arguments, **fields)

    monkeypatch.setattr(strand_file, "write", watched)
    source = ann.export(bob)
    bob.use()
    with opened(source):
        seen += [path.read_bytes() for path in ann.home.path.parent.rglob("*") if path.is_file()]
    assert not [word for word in (b"zebra", b"moonshot", b"CREATE TABLE") for data in seen if word in data]
    with tarfile.open(source.path) as archive:
        assert archive.getnames() == ["manifest.json", "manifest.sig", "strand.db.enc"]
        assert json.load(archive.extractfile("manifest.json"))["counts"]["memories"] == 1
    assert not list(ann.home.path.parent.glob("*/transfers/*"))


def test_a_failed_export_leaves_the_earlier_file(ann):
    ann.note("We deploy on Fridays")
    path = ann.export(ann).path
    before = path.read_bytes()

    def disk_fills(_):
        raise OSError(28, "No space left on device")

    with pytest.raises(Unavailable, match="No space"):
        export.export(caller=OWNER, path=path, recipients=[ann.key], report_progress=disk_fills)
    assert path.read_bytes() == before
    assert not list(path.parent.glob(".helix-*"))


def test_an_export_needs_a_reader_and_a_scope_that_exists(ann):
    with pytest.raises(InvalidInput, match="passphrase or a recipient"):
        ann.export()
    with pytest.raises(NotFound, match="project:nope"):
        ann.export(ann, scopes=["project:nope"])


def test_one_projects_export_has_no_word_of_any_other_scope_past_or_present(ann, bob):
    personal = ann.note("I am PRIVATE about salary", scope="global")
    moved_in = ann.note("PRIVATE draft", scope="project:diary")
    ann.edit(moved_in, content="We deploy on Fridays")
    ann.edit(moved_in, scope="project:shop")
    linking.relate(caller=OWNER, from_id=moved_in, to_id=personal, relation="related_to")
    linking.relate(caller=OWNER, from_id=personal, to_id=moved_in, relation="private_reason")
    source = ann.export(bob, scopes=["project:shop"])
    assert not [word for word in ("private", "diary", "global") if word in contents(bob, source).lower()]
    bob.restore(source)
    assert (bob.active(), first_broken_version()) == (["We deploy on Fridays"], None)


def test_a_memory_moved_out_of_a_shared_scope_leaves_for_teammates_and_stays_for_its_owner(ann, bob, cat):
    memory_id = ann.note("We deploy on Fridays")
    bob.pull(ann, scopes=["project:shop"])
    ann.edit(memory_id, scope="project:diary", content="PRIVATE: I hate Fridays")
    exchange(ann, bob, scopes=["project:shop"])
    exchange(ann, bob, scopes=["project:shop"])
    assert (bob.active(), ann.active()) == ([], ["PRIVATE: I hate Fridays"])
    assert "PRIVATE" not in bob.dump()
    cat.restore(bob.export(cat))
    assert (cat.active(), first_broken_version()) == ([], None)
    assert bob.pull(ann).version
    assert bob.active() == ["PRIVATE: I hate Fridays"]


def test_a_memory_shared_on_one_machine_while_edited_on_another_reaches_the_team(ann, bob, cat):
    memory_id = ann.note("We deploy on Fridays", scope="project:diary")
    bob.pull(ann)
    ann.edit(memory_id, scope="project:shop")
    bob.edit(memory_id, pinned=True)
    ann.pull(bob)
    cat.pull(ann, scopes=["project:shop"])
    assert cat.active() == ["We deploy on Fridays"]


def put_unredacted(replica, memory_id, **changes):
    """As a Helix with weaker redaction would have."""
    state = replica.states()[memory_id]
    with commit(actor="user", action="edit") as change:
        change.put(replace(state, **changes))


@pytest.mark.parametrize("way_in", ["restore", "merge"])
@pytest.mark.parametrize("field", ["content", "attributes", "origins"])
def test_a_secret_in_a_file_is_redacted_and_the_history_still_verifies(ann, bob, way_in, field):
    memory_id = ann.note("Deploys need a token")
    origins = (replace(ann.states()[memory_id].origins[0], source=SECRET),)
    put_unredacted(
        ann, memory_id, **{field: {"content": SECRET, "attributes": {"a": SECRET}, "origins": origins}[field]}
    )
    source = ann.export(bob)
    assert getattr(bob, way_in)(source).redacted == 1
    assert (len(bob.active()), first_broken_version()) == (1, None)
    assert "f8Kq2mZx" not in bob.dump()
    assert bob.merge(source).version is None


def test_a_redacted_memory_goes_on_following_its_source(ann, bob):
    memory_id = ann.note("Deploys need a token")
    for text in (f"First {SECRET}", f"Then {SECRET}", "Deploys need nothing"):
        put_unredacted(ann, memory_id, content=text)
        bob.pull(ann)
        assert [each.split()[0] for each in bob.active()] == [text.split()[0]]
    ann.pull(bob)
    assert ann.states() == bob.states()


@pytest.mark.parametrize(("format", "name"), [("jsonl", "all.jsonl"), ("markdown", "all.md")])
def test_a_plain_export_reads_back_without_what_was_forgotten_or_elsewhere(ann, bob, tmp_path, format, name):
    kept = ["Prices are stored in cents as integers", "We deploy on Fridays after the standup"]
    for text in kept:
        ann.note(text)
    ann.forget(ann.note("Something that was forgotten"))
    ann.note("I prefer tabs over spaces", scope="global")
    assert plain.write(tmp_path / name, format, scopes_named(OWNER, ["project:shop"])) == 2
    bob.use()
    ingest(caller=OWNER, path=tmp_path / name, as_is=True)
    assert [any(text in found for found in bob.active()) for text in [*kept, "forgotten", "tabs"]] == [1, 1, 0, 0]


@pytest.mark.parametrize("child", ["runs", "fails"])
def test_a_large_import_screened_in_a_child_process_misses_no_secret_and_no_word(ann, bob, monkeypatch, child):
    ids = [ann.note(f"The zebra{number} cluster runs `make deploy`") for number in range(8)]
    put_unredacted(ann, ids[6], content=SECRET)
    source = ann.export(bob)
    monkeypatch.setattr(timeline, "BATCH", 2)
    monkeypatch.setattr(loading, "SCREEN_AFTER", 1)
    if child == "fails":
        monkeypatch.setenv("PYTHONHOME", str(source.path))
    redacted_here = []
    monkeypatch.setattr(admission, "_redacted_content", lambda text: redacted_here.append(text) or redact(text).text)
    assert bob.restore(source).redacted == 1
    assert len(redacted_here) == {"runs": 3, "fails": 9}[child]
    assert "f8Kq2mZx" not in bob.dump()
    assert "zebra7" in bob.found("zebra7", scope="project:shop")[0]
    assert (len(bob.active()), first_broken_version()) == (8, None)


def test_a_history_that_could_not_be_imported_is_not_exported(ann, bob, tmp_path, monkeypatch):
    monkeypatch.setattr(snapshot, "MAX_HISTORY_BYTES", 2000)
    memory_id = ann.note("The timeout is 30s")
    for seconds in range(4):
        ann.edit(memory_id, content=f"The timeout is {seconds}s")
    with pytest.raises(InvalidInput, match=f"helix purge {memory_id}"):
        ann.export(bob)
    assert not list(tmp_path.glob("*.dna*"))
    ann.note("We time out after a while")
    ann.purge(memory_id)
    bob.restore(ann.export(bob))
    assert bob.active() == ["We time out after a while"]


def test_a_refused_replacement_leaves_the_backups_as_they_were(ann, bob, monkeypatch):
    ann.note("We deploy on Fridays")
    source = ann.export(bob)
    bob.note("Only here")
    for _ in range(backups.KEPT_PER_OTHER_REASON):
        backups.back_up("replace")
    before = backups.listed(bob.home)
    with monkeypatch.context() as patch:
        patch.setattr(admission, "MAX_MEMORY_BYTES", 5)
        with bob.unchanged(), pytest.raises(InvalidInput, match="over the limit"):
            bob.restore(source, replacing=True)
    assert backups.listed(bob.home) == before
    bob.restore(source, replacing=True)
    assert backups.listed(bob.home)[1:] == before[:-1]


def test_no_export_holds_a_secret_or_what_was_purged(ann, tmp_path):
    ann.note(f"Deploys need {SECRET}")
    purged = ann.note("The zanzibar ledger is old")
    ann.edit(purged, content="The zanzibar ledger is gone")
    assert "zanzibar" in contents(ann, ann.export(ann))
    ann.purge(purged)

    exports = [contents(ann, ann.export(ann))]
    for format in ("jsonl", "markdown"):
        plain.write(tmp_path / format, format, scopes_named(OWNER, ["project:shop"]))
        exports.append((tmp_path / format).read_text(encoding="utf-8"))

    assert [[word in text for word in ("Deploys", "f8Kq2mZx", "zanzibar")] for text in exports] == [[1, 0, 0]] * 3
