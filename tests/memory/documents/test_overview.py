import shutil

import pytest

from memory.core.caller import owner
from memory.core.errors import InvalidInput, NotFound
from memory.documents import following
from memory.history.commits import current_version
from memory.history.undo import rollback, undo
from memory.models import Memory, Scan
from memory.services import curate, documents, scopes
from memory.services.ingest import ingest
from tests.support.daemon import eventually
from tests.support.documents import Project

SCOPE = "project:shop"


def states():
    return {file.path: (file.state, file.passages) for each in documents.folders(caller=owner()) for file in each.files}


def stop(root, path, scope=SCOPE):
    return documents.stop_following(caller=owner(), scope=scope, root=str(root), path=path)


def follow(path, scope=SCOPE):
    return documents.follow(caller=owner(), path=str(path), scope=scope)


def test_each_file_shows_its_state_and_a_look_has_changes_read(store, shop):
    manifest = '{"name": "shop", "scripts": {"test": "vitest"}}'
    shop.commit({"CLAUDE.md": ["Use tabs in Go"], "package.json": manifest, "docs/tax.md": ["VAT is rounded per line"]})
    shop.follow()
    [folder] = documents.folders(caller=owner(), scope=SCOPE)
    assert (folder.branch, [each.path for each in folder.skipped]) == ("main", ["docs/tax.md"])
    assert "codex" in folder.files[0].loaded_by
    assert follow(shop.folder / "docs/tax.md") == 1
    shop.write({"AGENTS.md": ["Sign every tag", "Rebase first", "Lint"], "CLAUDE.md": None})
    assert {path: state for path, (state, _) in states().items()} == {
        "AGENTS.md": "changed",
        "CLAUDE.md": "missing",
        "package.json": "current",
        "docs/tax.md": "current",
    }
    shop.write({"package.json": "<<<<<<< HEAD\n{", "docs/tax.md": None})
    store.drain()
    assert {path: state for path, (state, _) in states().items()} == {
        "AGENTS.md": "current",
        "package.json": "unreadable",
        "docs/tax.md": "missing",
    }
    passages = documents.passages(caller=owner(), scope=SCOPE, root=str(shop.folder), path="AGENTS.md")
    assert [each.content for each in passages][:2] == ["Sign every tag", "Rebase first"]


def test_a_file_that_gave_nothing_says_why_also_after_a_later_scan_and_a_look_alone_makes_no_work(store, shop):
    record = "# Use Kafka\n\n## Status\n\nProposed\n\n## Decision\n\nWe will publish every event to Kafka.\n"
    shop.commit({"docs/adr/0001-use-kafka.md": record}).follow()
    shop.commit({"AGENTS.md": ["Rebase first"]}).follow()
    eventually(lambda: store.drain() or (states() and not following.pending()), seconds=5)
    [folder] = documents.folders(caller=owner(), scope=SCOPE)
    assert (folder.files[1].passages, "only proposed" in folder.files[1].reason) == (0, True)


def test_files_that_only_a_branch_or_another_machine_has_are_told_apart(store, shop):
    shop.git("switch", "-c", "tabs")
    shop.commit({"CLAUDE.md": ["Use tabs in Go"]}).follow()
    shop.git("switch", "main")
    shop.follow()
    assert states() == {"AGENTS.md": ("current", 2), "CLAUDE.md": ("other-branch", 1)}
    Scan.objects.all().delete()
    assert states() == {"AGENTS.md": ("elsewhere", 2), "CLAUDE.md": ("elsewhere", 1)}


def test_a_stopped_file_stays_stopped_in_every_checkout_and_comes_back_as_it_was(store, shop, tmp_path):
    shop.git("worktree", "add", "-b", "other", tmp_path / "other")
    other, before = Project(store, tmp_path / "other"), shop.follow()
    other.follow()
    curate.edit(caller=owner(), ids=[before["Sign every tag"]], changes=curate.Edit(pinned=True))
    assert stop(shop.folder, "AGENTS.md") == 2
    shop.commit({"CLAUDE.md": ["Use tabs in Go"]})
    assert (list(shop.follow()), other.follow()) == (["Use tabs in Go"], {})
    for dry_run in (True, False):
        report = shop.ingest(dry_run=dry_run)
        assert (report.added, report.already_known, sum(report.skipped_files.values())) == (0, 1, 1)
    assert states()["AGENTS.md"] == ("stopped", 0)

    assert follow(shop.folder / "AGENTS.md") == 2
    assert before.items() < shop.follow().items()
    assert other.follow() == before
    assert Memory.objects.get(pinned=True).status == "active"
    stop(shop.folder, "AGENTS.md")
    assert shop.ingest("AGENTS.md").added == 2


def test_a_file_in_a_plain_folder_or_a_deleted_checkout_can_be_stopped(store, shop, tmp_path):
    notes = Project(store, tmp_path / "notes").write({"ops/backup.md": ["Backups run at midnight"]})
    ingest(caller=owner(), path=notes.folder)
    assert stop(notes.folder, "ops/backup.md", "global") == 1
    assert follow(notes.folder / "ops/backup.md", "global") == 1
    assert states() == {"ops/backup.md": ("current", 1), "AGENTS.md": ("current", 2)}
    shutil.rmtree(shop.folder)
    assert (states()["AGENTS.md"], stop(shop.folder, "AGENTS.md")) == (("missing", 2), 2)
    with pytest.raises(NotFound):
        follow(shop.folder / "AGENTS.md")
    assert states()["AGENTS.md"] == ("stopped", 0)


def test_undoing_a_stop_follows_the_file_again(store, shop, tmp_path):
    notes = Project(store, tmp_path / "notes").write({"ops/backup.md": ["Backups run at midnight"]})
    ingest(caller=owner(), path=notes.folder)
    before, versions = shop.follow(), []
    for file in ((shop.folder, "AGENTS.md"), (notes.folder, "ops/backup.md", "global")):
        stop(*file)
        versions.append(current_version())
    undo(caller=owner(), version=versions[0])
    store.drain()
    assert states() == {"ops/backup.md": ("stopped", 0), "AGENTS.md": ("current", 2)}
    undo(caller=owner(), version=versions[1])
    store.drain()
    assert (states()["ops/backup.md"], shop.follow()) == (("current", 1), before)


def test_a_deleted_project_shows_its_files_again_once_they_say_something_new(store, shop):
    curate.forget(caller=owner(), ids=list(shop.follow().values()))
    scopes.delete_scope(caller=owner(), scope=SCOPE)
    assert states() == {}
    shop.commit({"AGENTS.md": ["Deploy only from the release branch"]}).follow()
    assert states() == {"AGENTS.md": ("current", 1)}


def test_only_a_followed_file_is_stopped_and_only_a_document_followed(store, shop):
    for root, path in ((shop.folder, ""), (shop.folder, "README.md"), ("/nowhere", "AGENTS.md")):
        with pytest.raises(NotFound):
            stop(root, path)
    shop.write(
        {"chat.jsonl": '{"type": "user", "sessionId": "1", "message": {"role": "user", "content": "We use Go"}}\n'}
    )
    with pytest.raises(InvalidInput):
        follow(shop.folder / "chat.jsonl")
    assert len(shop.follow()) == 2


def test_a_files_list_and_a_follow_count_only_what_agents_get(store, shop):
    shop.commit({"docs/tax.md": ["Tax rounds half up"]})
    before = current_version()
    follow(shop.folder / "docs/tax.md")
    rollback(caller=owner(), version=before)
    stop(shop.folder, "docs/tax.md")
    assert follow(shop.folder / "docs/tax.md") == 1

    passage = shop.follow()["Tax rounds half up"]
    curate.edit(caller=owner(), ids=[passage], changes=curate.Edit(scope="project:blog"))
    assert documents.passages(caller=owner(), scope=SCOPE, root=str(shop.folder), path="docs/tax.md") == []
