import json

import pytest
from django.utils import timezone

from memory.core.caller import owner
from memory.history.commits import current_version
from memory.models import WorkEntry
from memory.services.ingest import ingest
from tests.support.conversations import Chat, ClaudeTranscript

TASK, CORRECTION = "Add rate limiting to the checkout endpoint", "No, we use pnpm here."
ERROR = "Error: Cannot find module 'left-pad'"
RUN = [("npm test", ERROR, 1), ("npm ci", "ok", 0), ("npm test", "ok", 0)]


def claude_code(path, folder, now):
    transcript = ClaudeTranscript(path, folder, at=now)
    transcript.user(TASK)
    transcript.tool("Edit", file_path=f"{folder}/api/limits.py")
    for command, output, code in RUN:
        transcript.tool("Bash", output, failed=bool(code), command=command)
    transcript.user(CORRECTION)
    transcript.assistant("Switched.")


def codex(path, folder, now):
    def call(number, name, arguments, output):
        yield (
            "response_item",
            {"type": "function_call", "call_id": number, "name": name, "arguments": json.dumps(arguments)},
        )
        yield "response_item", {"type": "function_call_output", "call_id": number, "output": output}

    records = [
        ("session_meta", {"id": "s", "cwd": str(folder), "git": {"branch": "main"}}),
        ("event_msg", {"type": "user_message", "message": TASK}),
        *call(
            "p", "apply_patch", {"input": "*** Begin Patch\n*** Add File: api/limits.py\n+x"}, "Exit code: 0\nOutput:\n"
        ),
    ]
    for number, (command, output, code) in enumerate(RUN):
        records += call(f"c{number}", "exec_command", {"cmd": command}, "Process running with session ID 7\nOutput:\n")
        records += call(
            f"w{number}", "write_stdin", {"session_id": 7}, f"Process exited with code {code}\nOutput:\n{output}"
        )
    records += [
        ("event_msg", {"type": kind, "message": text})
        for kind, text in (("user_message", CORRECTION), ("agent_message", "Switched."))
    ]
    path.write_text(
        "".join(json.dumps({"timestamp": now, "type": kind, "payload": each}) + "\n" for kind, each in records)
    )


def gemini_messages(now):
    def call(name, arguments, output):
        return {
            "name": name,
            "args": arguments,
            "status": "success",
            "result": [{"functionResponse": {"response": {"output": output}}}],
        }

    calls = [
        call("write_file", {"file_path": "api/limits.py"}, "Written"),
        *(
            call(
                "run_shell_command",
                {"command": line},
                f"Command: {line}\nOutput: {output}\nError: (none)\nExit Code: {code}",
            )
            for line, output, code in RUN
        ),
    ]
    messages = [
        {"type": "user", "content": TASK},
        {"type": "gemini", "content": "", "toolCalls": calls},
        {"type": "user", "content": [{"text": CORRECTION}]},
        {"type": "gemini", "content": "Switched."},
    ]
    return [{"id": str(number), "timestamp": now, **message} for number, message in enumerate(messages)]


def gemini_document(path, folder, now):
    (path.parent.parent / ".project_root").write_text(str(folder))
    path.write_text(json.dumps({"sessionId": "s", "projectHash": "h", "messages": gemini_messages(now)}, indent=2))


def gemini_lines(path, folder, now):
    (path.parent.parent / ".project_root").write_text(str(folder))
    rewritten = [each for message in gemini_messages(now) for each in (message, {"$set": {}}, message)]
    path.write_text("".join(json.dumps(each) + "\n" for each in [{"sessionId": "s", "projectHash": "h"}, *rewritten]))


@pytest.fixture(params=[claude_code, codex, gemini_document, gemini_lines])
def transcript(request, shop, tmp_path):
    path = tmp_path / "chats" / ("t.json" if request.param is gemini_document else "t.jsonl")
    path.parent.mkdir()
    request.param(path, shop, timezone.now().isoformat())
    return path, request.param.__name__.split("_")[0].replace("claude", "claude-code")


def assert_learned(store, shop, lasting):
    assert lasting() == ["We use pnpm here. (Said after the agent ran `npm test`.)"]
    assert all(part in Chat(shop).start() for part in (TASK, "Files edited: api/limits.py", "Switched."))
    assert "`npm ci`" in Chat(shop).fails("npm test", ERROR)
    assert len(store.listed(folder=shop)) == 3


def test_an_import_learns_a_correction_a_lesson_and_a_hand_off_once(store, shop, lasting, transcript):
    path, _ = transcript
    preview = ingest(caller=owner(), path=path, dry_run=True)
    assert (preview.added, current_version(), WorkEntry.objects.count()) == (3, 0, 0)
    assert [ingest(caller=owner(), path=path).added for _ in range(2)] == [3, 0]
    assert_learned(store, shop, lasting)


def test_live_capture_of_the_same_transcript_learns_the_same(store, shop, lasting, transcript):
    path, agent = transcript
    for _ in range(2):
        Chat(shop, agent, session="s", transcript=path).stop("")
    assert_learned(store, shop, lasting)


def test_an_error_that_two_imported_conversations_mended_is_a_procedure(store, shop, tmp_path):
    (tmp_path / "history").mkdir()
    for name in ("a.jsonl", "b.jsonl"):
        claude_code(tmp_path / "history" / name, shop, "2026-03-14T12:00:00Z")
    ingest(caller=owner(), path=tmp_path / "history")
    assert len(store.listed(folder=shop, type="procedure")) == 1
    assert TASK not in Chat(shop).start()


@pytest.mark.parametrize(
    "content", [b"", b"\xff\xfe{", b'{"type": "user", "message": {"content": [7, null]}}\n[]\n{"a']
)
def test_a_broken_transcript_costs_nothing(store, shop, tmp_path, content):
    (tmp_path / "t.jsonl").write_bytes(content)
    for path in (tmp_path / "t.jsonl", tmp_path, tmp_path / "gone"):
        chat = Chat(shop, transcript=path)
        chat.prompt(TASK)
        chat.stop()
    assert len(store.listed(folder=shop)) == 3


def test_an_imported_rollout_follows_a_change_of_branch(store, shop, tmp_path):
    switch = {"type": "CommandExecution", "command": "git switch -c banner", "exit_code": 0}
    records = [
        ("session_meta", {"id": "s", "cwd": str(shop), "git": {"branch": "main"}}),
        ("event_msg", {"type": "user_message", "message": TASK}),
        (
            "event_msg",
            {"type": "item_completed", "item": switch | {"aggregated_output": "Switched to a new branch 'banner'"}},
        ),
    ]
    (tmp_path / "r.jsonl").write_text(
        "".join(json.dumps({"type": kind, "payload": each}) + "\n" for kind, each in records)
    )
    ingest(caller=owner(), path=tmp_path / "r.jsonl")
    assert WorkEntry.objects.get().branch == "banner"
