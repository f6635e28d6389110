"""References follow their files, with no command."""

import os
import shutil
from unittest.mock import Mock

import pytest

from memory.core.caller import owner
from memory.core.vocabulary import Status
from memory.documents import following
from memory.history.commits import current_version
from memory.history.undo import rollback
from memory.importers import instructions
from memory.models import Edge, Memory
from memory.scopes.resolve import view_for
from memory.services import curate, purge, review, scopes
from memory.services.ingest import ingest
from tests.support.documents import REMOTE, Project
from tests.support.store import git

SQUASH, SIGN, LINT = "Squash before merging", "Sign every tag", "Lint the docs"


def waiting():
    return review.waiting(view_for(owner(), "*"), limit=50)


def decision(number, title, status="Accepted"):
    return f"# {number}. {title}\n\n## Status\n\n{status}\n\n## Context\n\nMoney.\n\n## Decision\n\n{title}.\n"


def test_an_edit_replaces_what_changed_and_the_rest_keeps_its_id_pin_and_links(shop):
    before, note = shop.follow(), shop.tool("memory_note", text="Reviews take a day")["id"]
    curate.edit(caller=owner(), ids=[before[SQUASH]], changes=curate.Edit(pinned=True))
    shop.tool("memory_relate", from_id=before[SQUASH], to_id=note, relation="related_to")

    after = shop.write({"AGENTS.md": [LINT, SQUASH]}).follow()

    assert after.keys() == {SQUASH, LINT, "Reviews take a day"}
    assert after[SQUASH] == before[SQUASH] == Edge.objects.get(target=note, memory__pinned=True).memory.id
    assert (waiting().conflict_count, waiting().outdated_count) == (0, 0)


def test_the_first_recall_after_an_edit_already_lacks_the_deleted_rule(shop):
    shop.follow()
    shop.write({"AGENTS.md": [SQUASH]})
    assert SIGN not in shop.store.found("sign tags", folder=shop.folder)
    text = shop.tool("memory_context")
    assert (SIGN in text, SQUASH in text) == (False, True)


def test_a_new_a_renamed_and_a_deleted_file_are_followed(shop):
    first = shop.write({"web/deep/CLAUDE.md": [LINT]}).follow()
    assert len(first) == 3
    (shop.folder / "AGENTS.md").rename(shop.folder / "GEMINI.md")
    assert shop.follow() == first
    assert {card["source"] for card in shop.cards()} == {"GEMINI.md", "web/deep/CLAUDE.md"}
    assert len(shop.write({"GEMINI.md": None}).follow()) == 1


def test_files_followed_by_name_share_one_reading_of_the_rules_and_each_is_still_followed(shop, monkeypatch):
    names = [f"docs/part{number % 3}/page{number}.md" for number in range(9)]
    shop.write({name: [f"The shard of {name} is full"] for name in names})
    for name in names:
        shop.ingest(name)
    reading = Mock(wraps=instructions.Instructions)
    monkeypatch.setattr(instructions, "Instructions", reading)

    held = shop.write({names[4]: [LINT], names[8]: None}).follow()

    assert (LINT in held, len(held)) == (True, 2 + 8)
    assert reading.call_count in (1, 2)  # A file that was written this instant is read again by the next check.


def test_a_named_folder_is_followed_beside_the_rules(shop):
    shop.commit({"docs/cache.md": "The cache holds a day of prices.\n"}).ingest("docs")
    shop.write({"docs/cache.md": None, "docs/queue.md": "Orders wait in a queue.\n"}).follow()
    assert {card["source"] for card in shop.cards()} == {"AGENTS.md", "docs/queue.md"}


@pytest.mark.parametrize("change", [curate.Edit(pinned=True), curate.Edit(content="Sign every release tag")])
def test_a_passage_that_the_user_cared_for_goes_to_review_when_its_file_drops_it(shop, change):
    passage = shop.follow()[SIGN]
    curate.edit(caller=owner(), ids=[passage], changes=change)
    assert len(shop.write({"AGENTS.md": [SIGN, SQUASH]}).follow()) == 2

    assert passage in shop.write({"AGENTS.md": [SQUASH]}).follow().values()
    assert [(mark.memory.id, mark.reason) for mark in waiting().outdated] == [
        (passage, "AGENTS.md no longer says this")
    ]
    review.confirm(caller=owner(), ids=[passage])
    assert passage in shop.follow().values() and not waiting().outdated


def test_what_the_user_forgot_purged_or_moved_does_not_come_back(shop):
    ids = shop.write({"AGENTS.md": [SQUASH, SIGN, LINT]}).follow()
    curate.forget(caller=owner(), ids=[ids[SQUASH]])
    purge.purge(caller=owner(), ids=[ids[SIGN]])
    curate.edit(caller=owner(), ids=[ids[LINT]], changes=curate.Edit(scope="project:blog"))

    assert list(shop.write({"AGENTS.md": [LINT, SIGN, SQUASH, "Tag on Mondays"]}).follow()) == ["Tag on Mondays"]
    assert shop.ingest().added == 0
    shop.write({"AGENTS.md": ["Tag on Mondays"]}).follow()
    assert shop.store.listed(scope="project:blog") == [LINT]


def test_a_note_outlives_a_file_that_said_the_same(shop):
    note = shop.tool("memory_note", text=SIGN)["id"]
    assert shop.write({"AGENTS.md": [SQUASH]}).follow()[SIGN] == note


def test_an_agent_that_repeats_a_passage_adds_nothing_and_cannot_retire_it(shop):
    passage = shop.follow()[SIGN]
    assert shop.tool("memory_note", text=SIGN)["id"] == passage
    note = shop.tool("memory_note", text="Tags need no signature", replaces=[passage])["id"]
    [card] = [card for card in shop.cards() if card["id"] == note]
    assert (card["conflicts_with"], card["file_says"]) == ([passage], f"AGENTS.md: {SIGN}")


def test_checking_unchanged_files_reads_and_writes_nothing(shop, monkeypatch):
    shop.follow()
    version, stats, stat = current_version(), [], os.stat
    shop.tool("memory_search", query="tags")
    monkeypatch.setattr(following.scanning, "scan", None)
    monkeypatch.setattr(os, "stat", lambda path, **options: stats.append(str(path)) or stat(path, **options))
    assert following.pending() and not following.step() and not following.pending()
    assert (stats.count(str(shop.folder / "AGENTS.md")), current_version()) == (1, version)


def test_switching_branches_serves_each_its_own_and_leaves_the_history_alone(shop):
    on_main = shop.follow()
    shop.git("switch", "-c", "feature")
    on_feature = shop.commit({"AGENTS.md": [SQUASH, LINT]}).follow()
    assert on_feature.keys() == {SQUASH, LINT}
    version = current_version()
    for branch, expected in [("main", on_main), ("feature", on_feature)] * 2:
        shop.git("switch", branch)
        assert {card["content"] for card in shop.cards()} == expected.keys()  # Before the worker has looked.
        assert shop.follow() == expected
    assert current_version() == version

    shop.git("switch", "main")
    shop.git("merge", "feature")
    assert shop.follow() == on_feature
    assert Memory.objects.get(id=on_main[SIGN]).status == Status.ARCHIVED


def test_two_worktrees_each_see_their_own_and_a_removed_one_lets_go(shop, tmp_path):
    shop.git("worktree", "add", "-b", "other", tmp_path / "other")
    other = Project(shop.store, tmp_path / "other")
    assert {card["content"] for card in other.cards()} == {SQUASH, SIGN}
    other.write({"AGENTS.md": [LINT]}).follow()
    version = current_version()
    for _ in range(2):
        assert (shop.follow().keys(), other.follow().keys()) == ({SQUASH, SIGN}, {LINT})
    assert current_version() == version
    assert set(shop.store.listed(scope="project:shop")) == {SQUASH, SIGN}  # From no checkout, the trunk's.

    shop.git("worktree", "remove", "--force", other.folder)
    shop.follow()
    assert Memory.objects.get(content=LINT).status == Status.ARCHIVED


def test_a_deleted_clone_takes_nothing_with_it(shop):
    shutil.rmtree(shop.folder)
    shop.store.listed(scope="project:shop")
    shop.store.drain()
    assert set(shop.store.listed(scope="project:shop")) == {SQUASH, SIGN}


def test_a_project_from_the_same_template_is_not_read_into_this_one(shop, tmp_path):
    git(tmp_path, "clone", shop.folder, "blog")
    blog = Project(shop.store, tmp_path / "blog").write({"AGENTS.md": [LINT]})
    blog.git("remote", "set-url", "origin", REMOTE.replace("shop", "blog"))
    blog.tool("memory_search", query="docs", scope="project:shop")
    shop.store.drain()
    assert not Memory.objects.filter(content=LINT).exists()


def test_following_goes_on_after_the_project_is_merged_into_another(shop):
    shop.store.note("Prices are in cents", scope="project:store")
    scopes.merge_scopes(caller=owner(), scope="project:shop", into="project:store")
    assert shop.write({"AGENTS.md": [SQUASH]}).follow().keys() == {SQUASH, "Prices are in cents"}


def test_importing_again_after_a_rollback_brings_it_back(shop, tmp_path):
    (lines := tmp_path / "notes.jsonl").write_text('{"content": "The logo is green"}\n')
    ingest(caller=owner(), path=lines)
    before = shop.follow()
    rollback(caller=owner(), version=0)
    assert shop.follow() == {}
    assert (shop.ingest().added, ingest(caller=owner(), path=lines).added) == (2, 1)
    assert shop.follow() == before


def test_a_later_decision_supersedes_an_earlier_one_in_an_unchanged_file(shop):
    shop.write({"docs/adr/0001-db.md": decision(1, "Use MySQL")}).follow()
    later = decision(2, "Use Postgres", "Accepted\n\nSupersedes [1](0001-db.md)")
    texts = " ".join(shop.write({"docs/adr/0002-db.md": later}).follow())
    assert "Postgres" in texts and "MySQL" not in texts
    assert "MySQL" in " ".join(shop.write({"docs/adr/0002-db.md": None}).follow())


def test_a_manifest_in_the_middle_of_an_edit_keeps_its_passages(shop):
    before = shop.write({"package.json": '{"dependencies": {"react": "19"}}'}).follow()
    assert any("react" in text for text in before)
    assert shop.write({"package.json": '{"dependencies": {<<<<<<<'}).follow() == before


def test_a_file_outside_git_is_followed_but_may_be_deleted(store, tmp_path):
    (notes := tmp_path / "notes.md").write_text(f"- {SQUASH}\n- {SIGN}\n")
    ingest(caller=owner(), path=notes)
    notes.write_text(f"- {SQUASH}\n")
    store.listed()
    store.drain()
    assert store.listed() == [SQUASH]
    notes.unlink()
    store.listed()
    store.drain()
    assert store.listed() == [SQUASH]


@pytest.mark.parametrize("change", [curate.Edit(pinned=True), curate.Edit(content="Sign every release tag")])
@pytest.mark.parametrize("name", ["AGENTS.md", "GEMINI.md"])
def test_a_passage_in_review_leaves_it_when_a_file_says_it_again(shop, change, name):
    curate.edit(caller=owner(), ids=[shop.follow()[SIGN]], changes=change)
    before = shop.follow()
    shop.write({"AGENTS.md": [SQUASH]}).follow()
    assert waiting().outdated_count == 1

    assert (
        shop.write({"AGENTS.md": [SQUASH]} | {name: [SIGN, SQUASH] if name == "AGENTS.md" else [SIGN]}).follow()
        == before
    )

    assert waiting().outdated_count == 0
    assert {card["source"] for card in shop.cards()} == {"AGENTS.md", name}
    shop.write({"GEMINI.md": [], "AGENTS.md": [SQUASH]}).follow()
    assert waiting().outdated_count == 1


@pytest.mark.parametrize(
    ("after", "heading"),
    [
        ({"AGENTS.md": "## Merging\n{}"}, "Merging"),
        ({"AGENTS.md": "@GEMINI.md\n", "GEMINI.md": "## Git\n{}"}, "Git"),
        ({"AGENTS.md": None, "GEMINI.md": "## Merging\n{}"}, "Merging"),
    ],
    ids=["another heading", "another file", "both"],
)
def test_a_pin_a_forget_and_a_move_follow_a_passages_words(shop, after, heading):
    rules = "".join(f"- {rule}\n" for rule in (SQUASH, SIGN, LINT))
    ids = shop.write({"AGENTS.md": f"## Git\n{rules}"}).follow()
    curate.edit(caller=owner(), ids=[ids[f"Git: {SQUASH}"]], changes=curate.Edit(pinned=True))
    curate.forget(caller=owner(), ids=[ids[f"Git: {SIGN}"]])
    curate.edit(caller=owner(), ids=[ids[f"Git: {LINT}"]], changes=curate.Edit(scope="project:blog"))

    now = shop.write({name: text and text.format(rules) for name, text in after.items()}).follow()

    assert now == {f"{heading}: {SQUASH}": ids[f"Git: {SQUASH}"]}
    assert waiting().outdated_count == 0


def test_a_purged_passage_stays_away_when_it_is_moved_to_another_file(shop):
    purge.purge(caller=owner(), ids=[shop.follow()[SIGN]])
    assert list(shop.write({"AGENTS.md": [SQUASH], "GEMINI.md": [SIGN]}).follow()) == [SQUASH]


def test_of_two_passages_with_the_same_words_the_forgotten_one_stays_forgotten(shop):
    sections = "\n## Backend\n- Indent with tabs\n## Frontend\n- Indent with tabs\n"
    ids = shop.write({"AGENTS.md": f"# Shop{sections}"}).follow()
    curate.forget(caller=owner(), ids=[ids["Shop > Frontend: Indent with tabs"]])
    assert list(shop.write({"AGENTS.md": f"# Store{sections}"}).follow()) == ["Store > Backend: Indent with tabs"]


def test_a_pinned_decision_outlasts_a_branch_that_deprecates_it(shop):
    name = "docs/adr/0001-stripe.md"
    before = shop.commit({name: decision(1, "Use Stripe", "Accepted")}).follow()
    curate.edit(caller=owner(), ids=list(before.values()), changes=curate.Edit(pinned=True))
    shop.git("checkout", "-b", "other")
    shop.commit({name: decision(1, "Use Stripe", "Deprecated")}).follow()
    shop.git("checkout", "main")
    assert shop.follow() == before
