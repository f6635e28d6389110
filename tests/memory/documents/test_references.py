"""A passage is never judged against another, and only ever flags a note."""

from memory.core.caller import owner
from memory.scopes.resolve import view_for
from memory.services import review
from tests.support.documents import Project


def conflicts():
    return review.waiting(view_for(owner(), "*"), limit=50).conflicts


def test_passages_are_not_folded_superseded_or_flagged_against_each_other(store, tmp_path):
    rules = ["The `role` claim is required in every token.", "The `roles` claim is required in every token."]
    files = {"AGENTS.md": [*rules, "Timeout is 30s"], "CLAUDE.md": ["Timeout is 90s", "Timeout is 30s"]}
    project = Project(store, tmp_path / "shop", files)
    assert project.ingest().added == 5
    project.follow()
    assert (len(project.cards()), conflicts()) == (5, [])


def test_a_note_that_a_file_contradicts_is_flagged_whichever_came_first(store, tmp_path):
    project = Project(store, tmp_path / "shop", {"AGENTS.md": "# Limits\n\n- The request timeout is 30 seconds.\n"})
    earlier = project.tool("memory_note", text="The upload cap is 10 MB.")["id"]
    project.ingest()
    later = project.tool("memory_note", text="The request timeout is 90 seconds.")["id"]
    project.write({"CLAUDE.md": ["The upload cap is 25 MB."]}).follow()

    assert {card["id"]: card["file_says"] for card in project.cards() if "file_says" in card} == {
        earlier: "CLAUDE.md: The upload cap is 25 MB.",
        later: "AGENTS.md: Limits: The request timeout is 30 seconds.",
    }
    assert len(project.cards()) == 4
    assert "AGENTS.md: Limits: The request timeout is 30" in project.tool("memory_context", agent="codex")

    project.write({"CLAUDE.md": None, "AGENTS.md": ["Sign every tag"]}).follow()
    assert conflicts() == []


def test_a_note_is_flagged_against_part_of_a_passage_but_not_for_adding_to_it_or_against_a_changelog(store, tmp_path):
    files = {
        "AGENTS.md": [
            "The request timeout is 30 seconds, and logs go to Loki.",
            "Two branches ship, and the package version comes from the git tag. A release starts the upload.",
        ],
        "docs/changelog.md": ["The upload cap is 25 MB."],
    }
    project = Project(store, tmp_path / "shop", files)
    project.ingest()
    project.ingest("docs/changelog.md")
    contradicted = project.tool("memory_note", text="The request timeout is 90 seconds.")["id"]
    project.tool("memory_note", text="i don't cut releases or push tags, that's whoever is on the release rota")
    project.tool("memory_note", text="The upload cap is 10 MB.")
    project.follow()
    assert len(project.cards()) == 6
    assert [card["id"] for card in project.cards() if "file_says" in card] == [contradicted]


def test_under_a_heading_that_names_a_process_only_instructions_are_procedures(store, tmp_path):
    guide = (
        "## Release process\n\nWe increment `minor` for features.\n\nTo release, first tag it:\n```\ngit tag v1\n```\n"
    )
    project = Project(store, tmp_path / "shop", {"CONTRIBUTING.md": guide})
    project.ingest()
    store.drain()
    [procedure] = project.tool("memory_how", situation="make a release")["procedures"]
    assert procedure["steps"] == ["```\ngit tag v1\n```"]
