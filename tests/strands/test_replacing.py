"""Previews of replacing the whole store, with a file or a backup."""

import os

import pytest

from helix_site.daemon.restoring import restore_backup
from memory.history.previews import StalePreview
from strands.restore import preview_backup, preview_file

pytestmark = pytest.mark.sqlite_only


def listed(diff):
    return [(change.kind, (change.after or change.before).content) for change in diff.changes]


def test_a_replace_lists_its_losses_first_is_tied_to_that_list_and_can_be_undone(ann, bob):
    shared, purged = ann.note("The timeout is 30s"), ann.note("Something regrettable")
    ann.note("Both have this")
    bob.pull(ann)
    ann.note("Only in the file")
    file = ann.export(bob)
    bob.edit(shared, content="The timeout is 90s")
    bob.purge(purged)
    bob.note("Only here", scope="project:blog")

    with bob.unchanged():
        seen = preview_file(source=file)
    assert listed(seen.diff)[0] == ("removed", "Only here")
    assert sorted(listed(seen.diff)[1:]) == [("added", "Only in the file"), ("edited", "The timeout is 30s")]
    assert [(scope.after, scope.is_removed) for scope in seen.diff.scopes] == [("project:blog", True)]

    bob.note("Written while the dialog was open")
    before = bob.active()
    with bob.unchanged(), pytest.raises(StalePreview):
        bob.restore(file, replacing=True, previewed=seen.fingerprint)
    done = bob.restore(file, replacing=True, previewed=preview_file(source=file).fingerprint)
    assert bob.active() == ["Both have this", "Only in the file", "The timeout is 30s"]
    bob.restore_backup(done.backup.name)
    assert bob.active() == before


def test_restoring_a_backup_is_previewed_and_tied_to_its_preview(ann):
    forgotten = ann.note("Prices are in cents")
    name = ann.back_up()
    ann.forget(forgotten)
    ann.note("Said since")
    seen = preview_backup(name=name)
    assert listed(seen.diff) == [("removed", "Said since"), ("restored", "Prices are in cents")]

    ann.note("Written while the dialog was open")
    with ann.unchanged(), pytest.raises(StalePreview):
        restore_backup(name, previewed=seen.fingerprint)
    restore_backup(name, previewed=preview_backup(name=name).fingerprint)
    assert ann.active() == ["Prices are in cents"]


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a terminal")
def test_on_a_terminal_both_commands_list_what_would_go_before_they_ask(helix, tmp_path):
    file, secret = tmp_path / "earlier.dna", {"HELIX_STRAND_PASSPHRASE": "a made-up strand passphrase"}
    helix.tool("memory_note", text="Prices are in cents")
    helix.run("export", file, **secret)
    helix.run("backups", "make")
    later = helix.tool("memory_note", text="Posts are Markdown", scope="project:blog")["id"]
    helix.wait()

    for command, answer in ((("import", file, "--replace"), "n\n"), (("backups", "restore"), "y\n")):
        assert helix.api("GET", "/status")["memories"] == 2
        said = helix.run_on_terminal(*command, typed=answer, **secret)
        assert said.startswith(f"- project:blog\n- {later}  (removed) Posts are Markdown\nIn all: 1 removed, 1 scope.")
    assert helix.api("GET", "/status")["memories"] == 1
