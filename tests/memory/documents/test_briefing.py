"""The briefing gives notes first, and of the files only what the agent does not load."""

from datetime import timedelta

import pytest
from django.utils import timezone

from mcp_bridge import playground
from memory.core import options
from memory.core.caller import Caller, owner
from memory.history import undo
from memory.recall.references import rules_for
from memory.scopes.resolve import view_for
from memory.services import curate
from memory.services.ingest import ingest
from memory.stats import usage
from tests.support.conversations import Chat
from tests.support.documents import Project

FILES = {
    "CLAUDE.md": "# Git\n\n- Squash the commits before merging\n\n@notes/style.md\n",
    "notes/style.md": ["Indent with four spaces"],
    "AGENTS.md": "# Habits\n\n- Sign every tag\n- Squash the commits before merging\n",
    ".cursor/rules/types.mdc": "---\nglobs: web/**/*.{ts,tsx}\n---\nNever use the any type\n",
    "docs/cache.md": "The cache holds a day of prices.\n",
}


@pytest.fixture
def project(store, tmp_path):
    options.apply(options.Options(judge_model=False))
    made = Project(store, tmp_path / "shop", FILES)
    made.ingest()
    made.ingest("docs")
    return made


def lines_for(project, agent, **arguments):
    return [line for line in project.tool("memory_context", agent=agent, **arguments).split("\n") if line[:2] == "- "]


@pytest.mark.parametrize(
    ("agent", "given", "left_out"),
    [
        ("claude-code", ["Sign every tag", "any type"], ["Squash", "four spaces", "cache"]),
        ("codex", ["four spaces", "any type"], ["Squash", "Sign every tag", "cache"]),
    ],
)
@pytest.mark.parametrize("task", ["", "squash the commits before merging"])
def test_each_agent_gets_the_rules_that_only_other_agents_files_hold(project, agent, given, left_out, task):
    text = "\n".join(lines_for(project, agent, task=task))
    assert [words for words in (*given, *left_out) if words in text] == given


def test_the_last_line_says_what_else_can_be_searched_and_the_playground_agrees(project):
    text = project.tool("memory_context", agent="claude-code")
    assert "memory_search" in text.split("\n")[-1] and "docs/" in text.split("\n")[-1]
    assert playground.rehearse(Caller("claude-code", str(project.folder)), "memory_context", {}).reply == text


def test_documents_do_not_push_notes_out_and_notes_leave_room_for_a_rule(project):
    project.write({"GEMINI.md": [f"Run check number {number} before merging" for number in range(200)]}).follow()
    notes = [project.tool("memory_note", text=f"Shard {number} lives in rack {number}")["id"] for number in range(11)]
    assert all(note in project.tool("memory_context", agent="claude-code") for note in notes)

    for number in range(11, 100):
        project.tool("memory_note", text=f"Shard {number} lives in rack {number}")
    lines = lines_for(project, "claude-code", budget_tokens=1000)
    assert 0.8 <= sum("Shard" in line for line in lines) / len(lines) < 1


def test_a_new_note_and_a_much_used_one_beat_older_ones(store, monkeypatch):
    now = timezone.now()
    with monkeypatch.context() as past:
        past.setattr(timezone, "now", lambda: now - timedelta(days=60))
        store.note("We decided to call the mascot Ottokar")
        for number in range(40):
            store.note(f"We decided to keep shard {number} in rack {number}")
    assert "Ottokar" not in store.tool("memory_context", budget_tokens=300)
    store.found("mascot Ottokar")
    usage.flush()
    store.note("The printer is on the second floor")
    store.note("The scanner is in the basement")
    text = store.tool("memory_context", budget_tokens=300)
    assert all(word in text for word in ("Ottokar", "printer", "scanner"))


def test_a_path_scoped_rule_is_found_for_its_files_only(project):
    def rules(agent, path):
        return [memory.source for memory in rules_for(view_for(Caller(agent, str(project.folder))), path)]

    assert rules("codex", "web/src/App.tsx") == [".cursor/rules/types.mdc"]
    assert rules("codex", "api/app.py") == rules("cursor", "web/src/App.tsx") == []


def test_a_rule_file_of_another_folder_is_given_even_to_the_agent_that_it_is_named_for(project, tmp_path):
    (rules := tmp_path / "team").mkdir()
    (rules / "CLAUDE.md").write_text("- Name branches after their ticket\n")
    ingest(caller=owner(), path=rules / "CLAUDE.md", scope="global")
    assert "Name branches" in project.tool("memory_context", agent="claude-code")


def test_the_stack_takes_no_notes_place_and_the_top_manifest_comes_first(store, tmp_path):
    options.apply(options.Options(judge_model=False))
    nested = {f"examples/app{number}/package.json": "{}" for number in range(30)}
    project = Project(store, tmp_path / "shop", {**nested, "package.json": '{"dependencies": {"react": "19"}}'})
    project.ingest()
    assert "npm packages react" in "".join(lines_for(project, "codex", budget_tokens=250))
    for number in range(60):
        project.tool("memory_note", text=f"Shard {number} lives in rack {number}")
    assert all("Shard" in line for line in lines_for(project, "codex", budget_tokens=1000))


def test_the_users_edit_of_a_loaded_rule_reaches_the_agent_and_is_not_passed_off_as_the_file(project):
    [rule] = [card["id"] for card in project.cards() if "four spaces" in card["content"]]
    version = curate.edit(caller=owner(), ids=[rule], changes=curate.Edit(content="Indent with tabs")).version
    project.write({"notes/style.md": ["Indent with four spaces", "Wrap at 100 columns"]}).follow()

    for agent in ("claude-code", "codex"):
        [line] = [line for line in lines_for(project, agent) if "edited" in line]
        assert line.startswith("- Indent with tabs (edited by the user; the file has other words)")
    assert "Wrap at" not in "".join(lines_for(project, "claude-code"))
    assert "Indent with tabs" in Chat(project.folder).prompt("Should I indent with tabs?")
    assert [card["id"] for card in project.cards() if "edited" in card] == [rule]

    undo.undo(caller=owner(), version=version)
    assert "Indent" not in "".join(lines_for(project, "claude-code"))
    assert not any("edited" in card for card in project.cards())
