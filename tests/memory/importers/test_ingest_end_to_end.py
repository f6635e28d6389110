"""Each kind of source, through the real service into the real store."""

import json
import zipfile

import pytest

from memory.core.caller import owner
from memory.history.commits import current_version
from memory.models import Memory
from memory.services.ingest import ingest
from tests.support.store import make_repository

SAID = "We decided to use Postgres for the ledger because it needs transactions."
ADVICE = "We use Kubernetes for all deployments, and secrets must always live in Vault."


def lines(*records):
    return "".join(f"{json.dumps(record)}\n" for record in records)


def claude_code(role, text):
    message = {"role": role, "content": text}
    return {"type": role, "uuid": role, "sessionId": "s", "cwd": "/gone/work/ledger", "message": message}


def codex(kind, text):
    return {"timestamp": "2026-01-05T10:00:00Z", "type": "event_msg", "payload": {"type": kind, "message": text}}


def chatgpt(parent, role, text):
    return {
        "parent": parent,
        "message": {"author": {"role": role}, "content": {"content_type": "text", "parts": [text]}},
    }


CHATGPT = {
    "title": "Ledger",
    "current_node": "b",
    "mapping": {"a": chatgpt(None, "user", SAID), "b": chatgpt("a", "assistant", ADVICE)},
}
CLAUDE = {
    "name": "Ledger",
    "chat_messages": [{"sender": "human", "text": SAID}, {"sender": "assistant", "text": ADVICE}],
}
SOURCES = {
    "Claude Code transcript": ("s.jsonl", lines(claude_code("user", SAID), claude_code("assistant", ADVICE))),
    "Codex rollout": ("r.jsonl", lines(codex("user_message", SAID), codex("agent_message", ADVICE))),
    "ChatGPT export": ("conversations.json", json.dumps([CHATGPT])),
    "Claude export": ("conversations.json", json.dumps([CLAUDE])),
    "Claude Code memory": ("db.md", f"---\nname: db\ndescription: The database\ntype: project\n---\n{SAID}\n"),
    "MCP memory server": (
        "memory.jsonl",
        lines({"type": "entity", "name": "ledger", "entityType": "service", "observations": [SAID]}),
    ),
    "mem0": ("all.json", json.dumps({"results": [{"id": "1", "memory": SAID, "hash": "h"}]})),
    "basic-memory": ("n.md", f"---\ntitle: Ledger\ntype: note\npermalink: ledger\n---\n- [decision] {SAID}\n"),
    "Decision record": (
        "0001-db.md",
        f"# 1. Use Postgres\n\n## Status\n\nAccepted\n\n## Context\n\nMoney.\n\n## Decision\n\n{SAID}\n",
    ),
    "Markdown": ("notes.md", f"# Storage\n\n- {SAID}\n"),
    "Helix JSON Lines": ("m.jsonl", lines({"content": SAID})),
}


@pytest.mark.parametrize("kind", SOURCES)
def test_a_dry_run_foretells_the_import_and_a_second_import_adds_nothing(store, tmp_path, kind):
    path = tmp_path / SOURCES[kind][0]
    path.write_text(SOURCES[kind][1])
    foretold = ingest(caller=owner(), path=path, dry_run=True)
    assert (foretold.format, current_version()) == (kind, 0)

    first = ingest(caller=owner(), path=path)
    store.drain()
    assert first.added == foretold.added > 0
    assert any("Postgres" in text for text in store.found("which database for the ledger", scope=first.scopes[0]))
    assert not Memory.objects.filter(content__contains="Kubernetes").exists()

    version = current_version()
    again = ingest(caller=owner(), path=path)
    assert (again.added, again.already_known, current_version()) == (0, first.added, version)


def test_plain_statements_are_conventions_in_rule_files_only(store, tmp_path):
    repository = make_repository(tmp_path / "shop")
    (repository / "AGENTS.md").write_text(f"# Git\n\n- Small focused commits\n- {SAID}\n")
    (tmp_path / "style.mdc").write_text("---\nalwaysApply: true\n---\nFour spaces of indentation\n")
    (tmp_path / "notes.md").write_text("The office has two printers\n")
    for path in (repository, tmp_path / "style.mdc", tmp_path / "notes.md"):
        ingest(caller=owner(), path=path)
    types = list(Memory.objects.order_by("row").values_list("type", flat=True))
    assert types == ["convention", "decision", "convention", "fact"]


def test_reading_a_repository_again_names_what_its_files_no_longer_say(store, tmp_path):
    rules = (repository := make_repository(tmp_path / "shop")) / "AGENTS.md"
    rules.write_text("- Squash before merging\n- Sign every tag\n- Lint the docs\n")
    assert ingest(caller=owner(), path=repository).leftovers == []
    store.note("Lint the docs", scope="project:shop")
    rules.write_text("- Squash before merging\n")
    leftovers = ingest(caller=owner(), path=repository).leftovers
    assert {leftover.content for leftover in leftovers} == {"Sign every tag", "Lint the docs"}
    assert store.listed(scope="project:shop") == ["Lint the docs", "Squash before merging"]


def test_a_file_that_was_also_read_by_itself_does_not_vouch_for_what_it_no_longer_says(store, tmp_path):
    (docs := (repository := make_repository(tmp_path / "shop")) / "docs").mkdir()
    (docs / "conventions.md").write_text("- Squash before merging\n- Sign every tag\n- Lint the docs\n")
    (docs / "old-conventions.md").write_text("- Lint the docs\n")
    (repository / "AGENTS.md").write_text("- Use uv\n")
    ingest(caller=owner(), path=repository)
    ingest(caller=owner(), path=docs, scope="project:shop")
    (docs / "conventions.md").write_text("- Squash before merging\n")
    assert ingest(caller=owner(), path=repository).archived == 2
    assert sorted(store.listed(scope="project:shop")) == ["Lint the docs", "Squash before merging", "Use uv"]


def test_the_command_counts_what_it_kept_and_skipped(shared_helix, tmp_path):
    with zipfile.ZipFile(tmp_path / "export.zip", "w") as archive:
        archive.writestr("conversations.json", json.dumps([CHATGPT]))
    command = ["ingest", tmp_path / "export.zip", "--scope", "project:exported"]
    dry, first, again = (shared_helix.run(*command, *extra).stdout for extra in (["--dry-run"], [], []))
    assert "would keep 1 new" in dry
    assert "kept 1 new in project:exported; 0 already known; 1 skipped" in first
    assert "an assistant's turn" in first
    assert "kept 0 new in project:exported; 1 already known" in again
