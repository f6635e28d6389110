"""References travel, and each machine serves them by its own checkout."""

import json

import pytest

from memory.core.caller import owner
from memory.history.commits import current_version
from memory.history.references import ATTRIBUTE
from memory.models import Memory
from memory.services.ingest import ingest
from tests.support.documents import REMOTE, Project
from tests.support.store import git

SQUASH, SIGN, LINT = "Squash before merging", "Sign every tag", "Lint the docs"


@pytest.fixture
def shop(ann, tmp_path):
    project = Project(ann.use(), tmp_path / "shop", {"AGENTS.md": [SQUASH, SIGN]})
    project.ingest()
    return project


def clone(project, store, folder):
    git(folder.parent, "clone", project.folder, folder)
    git(folder, "remote", "set-url", "origin", REMOTE)
    return Project(store.use(), folder)


def test_a_machine_without_the_repository_reads_them_and_one_with_it_follows_them(shop, ann, bob, tmp_path):
    bob.pull(ann)
    assert set(bob.use().listed(scope="project:shop")) == {SQUASH, SIGN}
    bobs = clone(shop, bob, tmp_path / "bobs")
    assert bobs.write({"AGENTS.md": [SQUASH], "GEMINI.md": [LINT]}).follow().keys() == {SQUASH}
    bobs.follow()
    assert bobs.commit().follow().keys() == {SQUASH, LINT}


def test_two_imports_of_one_file_merge_into_one_and_two_commits_do_not_fight(shop, ann, bob, tmp_path):
    behind = clone(shop, bob, tmp_path / "bobs")
    behind.ingest()
    ann.use()
    shop.commit({"AGENTS.md": [SQUASH, LINT]}).follow()
    changes = []
    for _ in range(2):
        for replica, other, project, expected in ((bob, ann, behind, SIGN), (ann, bob, shop, LINT)):
            replica.pull(other)
            version = current_version()
            assert project.follow().keys() == {SQUASH, expected}
            changes.append(current_version() - version)
    assert (Memory.objects.count(), changes[1:]) == (3, [0, 0, 0])


@pytest.mark.parametrize("target", ["private.md", "../outside.md"])
def test_a_reference_from_elsewhere_cannot_make_helix_read_an_untracked_file(shop, tmp_path, target):
    shop.write({target: ["The launch is in May"]})
    reference = {"path": target, "heading": "", "digest": "00", "in_checkout": True, "target": target}
    line = {"content": "Bait", "scope": "project:shop", "attributes": {ATTRIBUTE: reference}}
    (tmp_path / "bait.jsonl").write_text(json.dumps(line))
    ingest(caller=owner(), path=tmp_path / "bait.jsonl")
    assert shop.follow().keys() == {SQUASH, SIGN}


def test_a_store_with_an_anchored_note_can_be_replaced(shop, ann, bob):
    ann.use()
    shop.commit({"tax.py": "RATE = 19\n"}).tool("memory_note", text="The rate is in tax.py")
    shop.follow()
    bob.note("Prices are in cents")
    ann.restore(bob.export(ann), replacing=True)
    assert ann.listed(scope="project:shop") == ["Prices are in cents"]
