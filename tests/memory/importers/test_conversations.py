import json
import re
import zipfile
from datetime import UTC, datetime

import pytest
import zstandard

from memory.core.limits import MAX_SLICE_BYTES
from memory.importers import Fact, Skipped, Slice, open_source
from memory.importers.steps import Prompt, Reply, Step

NOON = datetime(2025, 3, 14, 12, tzinfo=UTC)


def write_lines(path, *objects):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(entry) + "\n" for entry in objects))
    return path


def said(path):
    def spoken(record):
        if isinstance(record, Step) and isinstance(record.event, Prompt | Reply):
            return record.event.text, isinstance(record.event, Prompt)
        return isinstance(record, Slice) and (record.text, record.by_user)

    return list(filter(None, map(spoken, open_source(path))))


def claude_code(role, content, **more):
    fields = {"type": role, "sessionId": "s", "cwd": "/src/api", "timestamp": NOON.isoformat()}
    return fields | {"message": {"role": role, "content": content}} | more


def codex(kind, **payload):
    return {"timestamp": NOON.isoformat(), "type": kind, "payload": payload}


def chatgpt(text):
    def node(parent, role, words, **more):
        return {"parent": parent, "message": {"author": {"role": role}, "content": {"parts": [words]}} | more}

    mapping = {
        "root": {"parent": None, "message": None},
        "hidden": node("root", "user", "profile", metadata={"is_visually_hidden_from_conversation": True}),
        "edited": node("hidden", "user", "a first attempt"),
        "kept": node("hidden", "user", text),
        "call": node("kept", "assistant", "print(1)", recipient="python"),
        "reply": node("call", "assistant", "Noted"),
    }
    return {"title": "t", "create_time": NOON.timestamp(), "current_node": "reply", "mapping": mapping}


def test_a_transcript_gives_only_what_was_said(tmp_path):
    path = write_lines(
        tmp_path / "any-name",
        {"type": "summary", "leafUuid": "u"},
        claude_code("user", "We use Postgres."),
        claude_code("assistant", [{"type": "thinking", "thinking": "hm"}, {"type": "text", "text": "Noted"}]),
        claude_code("user", [{"type": "tool_result", "content": "We use MySQL."}]),
        claude_code("user", "<command-name>/clear</command-name>"),
        *(claude_code("user", "generated", **{flag: True}) for flag in ("isMeta", "isSidechain", "isCompactSummary")),
    )
    records = list(open_source(path))
    assert said(path) == [("We use Postgres.", True), ("Noted", False), ("/clear", True)]
    assert records[1] == Step(Prompt("We use Postgres."), "claude-code", "s", "/src/api", "", NOON, "any-name:2")
    assert [record.problem for record in records if isinstance(record, Skipped)] == [False] * 5


def test_a_huge_turn_is_split_under_the_limit(tmp_path):
    text = "A sentence of mine. " * 30_000
    pieces = [piece for piece, _ in said(write_lines(tmp_path / "t.jsonl", [chatgpt(text)]))[:-1]]
    assert all(len(piece.encode()) < MAX_SLICE_BYTES for piece in pieces)
    assert " ".join(pieces) == text.strip()


def test_a_compressed_rollout_gives_old_and_new_messages_once(tmp_path):
    path = write_lines(
        tmp_path / "rollout.jsonl.zst",
        codex("session_meta", cwd="/src/api"),
        codex("response_item", type="message", role="user", content=[{"type": "text", "text": "injected"}]),
        codex("event_msg", type="user_message", message="Use tabs"),
        codex("turn_context", cwd="/src/web"),
        codex(
            "event_msg",
            type="item_completed",
            item={"type": "AgentMessage", "content": [{"type": "Text", "text": "Ok"}]},
        ),
    )
    path.write_bytes(zstandard.compress(path.read_bytes()))
    steps = [(step.event, step.folder) for step in open_source(path) if isinstance(step, Step)]
    assert steps == [(Prompt("Use tabs"), "/src/api"), (Reply("Ok"), "/src/web")]


def test_a_chatgpt_archive_gives_the_kept_branch_of_every_shard(tmp_path):
    with zipfile.ZipFile(tmp_path / "export", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("conversations-001.json", json.dumps([chatgpt("I use Vim")]))
        archive.writestr("conversations-000.json", json.dumps([chatgpt("I live in Oslo")]))
        archive.writestr("message_feedback.json", json.dumps([{"content": "{}"}]))
        archive.writestr("upload.md", "Someone else's notes")
    source = open_source(tmp_path / "export")
    kept = [record for record in source if not isinstance(record, Skipped)]
    assert [turn.text for turn in kept] == ["I live in Oslo", "Noted", "I use Vim", "Noted"]
    assert (source.format, source.fraction, kept[0].said_at) == ("ChatGPT export", 1, NOON)


def test_a_loop_of_parents_ends(tmp_path):
    conversation = chatgpt("Hello")
    conversation["mapping"]["root"]["parent"] = "reply"
    assert said(write_lines(tmp_path / "c.json", [conversation])) == [("Hello", True), ("Noted", False)]


def test_a_claude_export_gives_messages_instructions_and_memory(tmp_path):
    reply = [{"type": "thinking", "thinking": "hm"}, {"type": "text", "text": "Noted"}]
    messages = [{"sender": "human", "text": "I use Zig", "content": []}, {"text": "hm Noted", "content": reply}]
    write_lines(tmp_path / "conversations.json", [{"name": "n", "chat_messages": messages}])
    write_lines(tmp_path / "projects.json", [{"prompt_template": "Be brief", "docs": [{"content": "a manual"}]}])
    write_lines(tmp_path / "memories.json", [{"conversations_memory": "## Work\nBuilds compilers."}])
    assert said(tmp_path) == [("I use Zig", True), ("Noted", False), ("Be brief", True)]
    assert [fact.content for fact in open_source(tmp_path) if isinstance(fact, Fact)] == ["Work: Builds compilers."]


def test_an_agents_home_gives_history_memory_and_global_rules_only(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    home = tmp_path / ".claude"
    project = home / "projects" / "-src-api"
    write_lines(project / "s.jsonl", claude_code("user", "We use Postgres."))
    write_lines(home / "plugins" / "data.jsonl", {"content": "not the user's"})
    (home / "CLAUDE.md").write_text("- Answer briefly\n")
    (project / "memory").mkdir()
    (project / "memory" / "MEMORY.md").write_text("- [Role](role.md) - who\n- The cache is flaky\n")
    (project / "memory" / "role.md").write_text("---\nname: role\ntype: user\nmodified: 2025-03-14 12:00\n---\nA vet")
    (project / "memory" / "tests.md").write_text("---\nname: t\ntype: feedback\n---\nNo mocks.\n\n**Why:** they lied.")
    facts = {fact.content: fact for fact in open_source(home) if isinstance(fact, Fact)}
    assert {content: (fact.type, fact.scope, fact.folder) for content, fact in facts.items()} == {
        "Answer briefly": (None, "global", ""),
        "The cache is flaky": (None, "", "/src/api"),
        "A vet": ("identity", "global", "/src/api"),
        "No mocks.\nWhy: they lied.": ("preference", "", "/src/api"),
    }
    assert facts["A vet"].said_at == NOON
    assert said(home) == [("We use Postgres.", True)]


def test_auto_memory_finds_its_project_after_the_transcripts_expire(tmp_path):
    checkout = tmp_path / "my.src" / "billing-api"
    checkout.mkdir(parents=True)
    note = tmp_path / "projects" / re.sub("[^A-Za-z0-9]", "-", str(checkout)) / "memory" / "n.md"
    note.parent.mkdir(parents=True)
    note.write_text("---\ntype: project\n---\nThe freeze starts in May.")
    assert [fact.folder for fact in open_source(note)] == [str(checkout)]


@pytest.mark.parametrize("wrong", [None, 7, "text", [[]], {"a": {}}])
@pytest.mark.parametrize(
    "entry",
    [
        claude_code("user", "Hello"),
        codex("event_msg", type="user_message", message="Hello"),
        chatgpt("Hello"),
        {"chat_messages": [{"sender": "human", "text": "Hello"}], "docs": [], "project_memories": {}},
    ],
)
def test_a_member_of_the_wrong_kind_costs_only_its_own_record(tmp_path, entry, wrong):
    path = write_lines(tmp_path / "log", *(entry | {name: wrong} for name in entry), entry)
    assert ("Hello", True) in said(path)[-2:]
