"""Notes among documents, and knowing when there is an answer."""

import pytest

from mcp_bridge.hooks.prompts import MAX_PARTS, memories_for, parts_of
from memory.core.caller import Caller
from memory.core.procedures import parse_procedure, separate_steps
from memory.recall.search import search
from memory.scopes.resolve import view_for
from tests.support.documents import Project

WORKERS = "The test script starts 16 workers and this laptop swaps; export NUM_WORKERS=4 first"
STAGING = "Staging's database is overwritten from production every night, so test accounts vanish"
NOTES = [WORKERS, STAGING, "Never force push once a review has started", "Invoices are kept for ten years"]
LOG = "\n".join(f"12:{minute:02}:11 INFO pool: started task {minute * 977} in {minute} ms" for minute in range(60))


@pytest.fixture
def project(store, tmp_path):
    pages = {
        f"docs/{name}.md": [
            f"To run the {name} tests of {part}, start the test script" for part in ("carts", "tax", "mail")
        ]
        for name in ("unit", "browser", "load", "smoke", "contract", "visual", "fuzz", "upgrade")
    }
    files = {
        **pages,
        "docs/images.md": ["Thumbnails are made by libvips"],
        "CLAUDE.md": ["Indent YAML with two spaces"],
    }
    made = Project(store, tmp_path / "shop", files)
    for text in NOTES:
        made.tool("memory_note", text=text)
    made.ingest()
    made.ingest("docs")
    store.drain()
    return made


def found(project, query, k=5):
    return project.tool("memory_search", query=query, k=k)["memories"]


def unasked(project, prompt, agent="codex"):
    return [memory.content for memory in memories_for(view_for(Caller(agent, str(project.folder))), prompt)]


def test_passages_that_match_better_do_not_bury_a_note_or_each_other(project):
    cards = found(project, "how do I run the tests?")
    assert WORKERS in [card["content"] for card in cards]
    assert len({card["source"] for card in cards}) == 5


def test_notes_do_not_bury_a_passage(project):
    for size in range(20):
        project.tool("memory_note", text=f"Thumbnails for shelf {size} are {size + 90} pixels wide")
    project.store.drain()
    assert "docs/images.md" in [card["source"] for card in found(project, "which library makes the thumbnails?")]


def test_merged_results_are_in_the_order_of_their_totals(project):
    hits = search(view=view_for(Caller("codex", str(project.folder))), query="run the test script", k=10).hits
    assert {bool(hit.memory.path) for hit in hits} == {True, False}
    assert [hit.score.total for hit in hits] == sorted((hit.score.total for hit in hits), reverse=True)


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("the account I made in staging yesterday has vanished", [STAGING]),
        (f"{LOG}\nwhy did my test account vanish from staging?", [STAGING]),
        (f"{LOG * 40}\nwhy did my test account vanish from staging?", [STAGING]),
        (
            "Why does the test script make my laptop swap? Also, my staging account vanished last night.",
            [WORKERS, STAGING],
        ),
        ("thanks, that looks good to me", []),
        ("what makes the thumbnails, is it libvips?", []),
        (LOG, []),
    ],
    ids=["short", "log", "long log", "two questions", "chat", "a document's answer", "only a log"],
)
def test_a_prompt_gets_the_notes_that_bear_on_it(project, prompt, expected):
    assert sorted(unasked(project, prompt)) == sorted(expected)


def test_a_rule_comes_unasked_only_to_an_agent_that_does_not_load_it(project):
    prompt = "should I indent YAML with two spaces?"
    assert unasked(project, prompt) == ["Indent YAML with two spaces"]
    assert unasked(project, prompt, "claude-code") == []


def test_a_rule_that_has_ended_does_not_come_unasked(project):
    project.tool("memory_note", text="Merges are frozen until 10 June 2025")
    assert unasked(project, "are merges frozen?") == []


def test_the_failure_in_a_long_paste_is_among_its_parts():
    lines = [f"compiling module {first}{second} with defaults" for first in "abcdefgh" for second in "ijklmnop"]
    parts = parts_of("\n".join([*lines[:30], "fatal: linker cannot find libssl", *lines[30:]]))
    assert len(parts) == MAX_PARTS
    assert "fatal: linker cannot find libssl" in parts


@pytest.fixture
def procedures(store):
    for trigger, steps in {
        "Cutting a release": ["Run the tests", "Bump the version", "Run make publish"],
        "Deploying to production": ["Merge to main", "Run deploy.sh", "Check that the site answers over TLS"],
        "Adding a migration": ["Change the model", "Run makemigrations"],
    }.items():
        store.tool("memory_learn", trigger=trigger, steps=steps)


@pytest.mark.parametrize("situation", ["rotate the TLS certificate", "run the tests", "water the plants"])
def test_how_gives_no_steps_when_no_procedure_fits(store, procedures, situation):
    reply = store.tool("memory_how", situation=situation)
    assert reply["procedures"] == []
    assert reply["notice"].startswith("No saved procedure fits")


def test_how_gives_only_the_procedure_that_fits(store, procedures):
    reply = store.tool("memory_how", situation="how do I deploy?")
    assert ([each["trigger"] for each in reply["procedures"]], "notice" in reply) == (
        ["Deploying to production"],
        False,
    )


def test_a_procedure_on_one_line_has_a_trigger_and_steps(store):
    line = "To release: 1. bump the version 2. tag the commit 3. run make publish"
    store.tool("memory_write", content=line, type="procedure")
    [procedure] = store.tool("memory_how", situation="cut a release")["procedures"]
    assert procedure["trigger"] == "To release"
    assert procedure["steps"] == ["bump the version", "tag the commit", "run make publish"]


def test_only_numbers_that_count_up_split_a_line():
    assert parse_procedure("To build: (1) use Node 22. Wait, (2) run make").steps == ["use Node 22. Wait", "run make"]
    assert parse_procedure("Set retries to 1. Then wait").steps == ["Set retries to 1. Then wait"]
    assert separate_steps(["1. build 2. deploy"]) == ["build", "deploy"]


def test_a_question_among_many_failures_is_searched_for():
    log = [f"ERROR the worker failed to refresh shard {name}" for name in "abcdefghij"]
    question = "How do I run the migrations on staging?"
    assert question in parts_of("\n".join([*log[:5], question, *log[5:]]))
