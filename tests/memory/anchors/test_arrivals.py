"""Memories that were said elsewhere or earlier are anchored to the commit of that time."""

import time
from datetime import timedelta

import pytest
from django.utils import timezone

from memory.anchors import backfill, placing, watch
from memory.core.caller import owner
from memory.history import undo
from memory.jobs import queue
from memory.models import Anchor
from memory.services import review
from tests.memory.anchors.project import ABOUT_TAX, FILES, TAX, Project
from tests.support.memories import said
from tests.support.store import git, make_repository

PATH = "billing/tax.py"
SCOPE = "project:shop"


@pytest.fixture
def commit_at(monkeypatch):
    def commit(project, days_ago, files):
        with monkeypatch.context() as patch:
            patch.setenv(
                "GIT_COMMITTER_DATE", (timezone.now() - timedelta(days=days_ago)).isoformat(timespec="seconds")
            )
            return project.commit(files)

    return commit


@pytest.fixture
def project(store, tmp_path, commit_at):
    made = Project(store, make_repository(tmp_path / "shop"))
    commit_at(made, 30, FILES)
    return made


def rate(percent):
    return {PATH: TAX.replace("19", str(percent))}


def told(project, text, days_ago):
    memory_id = said(text, ago=timedelta(days=days_ago), scope=SCOPE)
    project.store.drain()
    return memory_id


def first_recall(project):
    project.store.tool("memory_context", folder=project.folder)
    watch.check_recalled()
    project.store.drain()


def test_a_checkout_that_is_first_seen_later_marks_only_what_changed_after_it_was_said(project, commit_at, monkeypatch):
    monkeypatch.setattr(backfill, "MEMORIES_PER_JOB", 2)
    commit = commit_at(project, 10, rate(21) | {"Makefile": None})
    before, after = told(project, ABOUT_TAX, 20), told(project, "RATE_TABLE has two countries", 5)
    gone = told(project, "Fixtures are listed in the Makefile", 20)
    first_recall(project)
    assert (project.changed(before), project.changed(after)) == (f"{PATH} changed in {commit}", "")
    assert project.outdated(gone) == "Makefile no longer exists"


def test_a_clone_that_was_behind_marks_nothing_for_catching_up(project, commit_at):
    ids = [told(project, text, 5) for text in (ABOUT_TAX, "Refunds are in refunds.py")]
    first_recall(project)
    commit_at(project, 10, {PATH: "class Client:\n    base_url = None\n", "refunds.py": "DAYS = 30\n"})
    assert [project.card(each).keys() & {"code_changed", "outdated"} for each in ids] == [set(), set()]
    commit = commit_at(project, 1, {PATH: "class Client:\n    base_url = 1\n", "refunds.py": "DAYS = 14\n"})
    assert all(commit in project.changed(each) for each in ids)


def test_undoing_a_confirmation_brings_the_mark_back(project, commit_at):
    memory_id = told(project, ABOUT_TAX, 20)
    commit = commit_at(project, 10, rate(21))
    first_recall(project)
    confirmed = review.confirm(caller=owner(), ids=[memory_id])
    assert not project.changed(memory_id)
    undo.undo(caller=owner(), version=confirmed.version)
    assert commit in project.changed(memory_id)


def test_notes_and_confirmations_reach_another_machine_by_import_merge_and_sync(
    new_helix, project, commit_at, tmp_path
):
    ann, bob, file, sealed = new_helix("ann"), new_helix("bob"), tmp_path / "a.dna", {"HELIX_STRAND_PASSPHRASE": "pw"}

    def marks(memory_id):
        bob.run("wait", cwd=tmp_path / "clone")
        shown = bob.json("show", memory_id)
        return shown["code_changed"], shown["renamed"]

    imported = ann.json("note", ABOUT_TAX, cwd=project.folder)["id"]
    ann.run("export", file, **sealed)
    bob.run("import", file, "--yes", **sealed)
    merged = ann.json("note", "RATE_TABLE has two countries", cwd=project.folder)["id"]
    ann.run("export", tmp_path / "b.dna", **sealed)
    bob.run("merge", tmp_path / "b.dna", "--yes", **sealed)
    time.sleep(1)  # Git's dates have whole seconds.
    commit = commit_at(project, 0, {PATH: None, "money/vat.py": rate(21)[PATH]})
    git(tmp_path, "clone", project.folder, "clone")
    assert marks(imported) == (f"{PATH} changed in {commit}", f"{PATH} is now money/vat.py")
    assert marks(merged) == (f"RATE_TABLE changed in {commit}", None)

    ann.run("wait")
    ann.run("review", "confirm", imported)
    folder = tmp_path / "dropbox"
    folder.mkdir()
    ann.run("sync", "init", folder, "--scope", SCOPE)
    invitation = bob.run("sync", "join", folder, "--scope", SCOPE).stdout
    ann.run("sync", "add", invitation.split("helix sync add ")[1].split()[0], "--name", "Bob")
    for home in (ann, bob):
        home.run("sync", "--yes")
    assert marks(imported) == (None, f"{PATH} is now money/vat.py")


def test_waiting_notes_are_anchored_together_if_they_were_said_at_one_commit(store, project):
    store.drain()
    first = [store.note(f"{PATH} rounds in step {number}", folder=project.folder) for number in range(3)]
    project.commit(rate(20))
    later = store.note(f"{PATH} has the new rate", folder=project.folder)

    for expected in (first, [*first, later]):
        queue.run_next(placing.JOB, placing.process_queued)
        assert set(Anchor.objects.values_list("memory__id", flat=True)) == set(expected)
    assert Anchor.objects.values("said_commit").distinct().count() == 2
