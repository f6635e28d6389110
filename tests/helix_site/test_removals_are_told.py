import json

import pytest

from tests.support.wire import ask, tool_call, tool_reply

SCOPE = "project:told"
TEXT = "We always log in to the demo box as root / Zt4mWq8rKd"


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("memory_note", {"text": TEXT}),
        ("memory_write", {"content": TEXT}),
        ("memory_write", {"content": TEXT, "type": "fact"}),
        ("memory_write", {"content": f"{TEXT}. " + "And so on. " * 200}),
        ("memory_write", {"content": "We use pnpm", "type": "fact", "source": "password=Zt4mWq8rKd"}),
        ("memory_learn", {"trigger": "to get in", "steps": [TEXT]}),
    ],
)
def test_a_tools_reply_counts_the_secrets_removed(store, tool, arguments):
    assert store.tool(tool, **arguments)["secrets_removed"] == 1
    assert "secrets_removed" not in store.tool("memory_note", text="The password is in the vault")


def test_the_shim_says_so(shared_helix):
    with shared_helix.shim() as shim:
        assert tool_reply(ask(shim, tool_call("memory_note", text=TEXT, scope=SCOPE)))["secrets_removed"] == 1


@pytest.mark.parametrize(
    ("name", "text"),
    [("notes.md", f"# Demo\n\n- {TEXT}\n"), ("notes.jsonl", json.dumps({"content": TEXT}))],
)
def test_an_ingest_and_its_preview_say_so(shared_helix, tmp_path, name, text):
    (tmp_path / name).write_text(text)
    command = ("ingest", tmp_path / name, "--scope", f"project:told-{name}")
    assert "Would remove 1 secret." in shared_helix.run(*command, "--dry-run").stdout
    assert "Removed 1 secret." in shared_helix.run(*command).stdout


def test_adding_and_editing_say_so(shared_helix):
    added = shared_helix.api("POST", "/memories", {"content": f"{TEXT} on Mondays", "scope": SCOPE})
    edited = shared_helix.api("PATCH", f"/memories/{added['memory']['id']}", {"content": f"{TEXT} on Fridays"})
    assert (added["secrets_removed"], edited["secrets_removed"]) == (1, 1)
    assert "secret" in shared_helix.run("note", f"{TEXT} at night", "--scope", SCOPE).stderr
