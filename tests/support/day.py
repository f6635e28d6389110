"""A day with Helix, as a program, so that all of it can be watched: `python -m tests.support.day FOLDER`.

Once there is something to see it prints a line, and waits for the end of its input while a browser has a look.
"""

import json
import subprocess
import sys
from pathlib import Path

from tests.support.daemon import BIN, Helix
from tests.support.wire import HANDSHAKE, ask, rpc, tool_call, tool_reply


def connect(helix, project):
    for agent in ("claude-code", "codex"):
        helix.run("connect", agent, cwd=project)
    helix.run("ingest", project, cwd=project)


def converse(helix, project):
    for event in ("SessionStart", "UserPromptSubmit"):
        payload = {"hook_event_name": event, "session_id": "s", "cwd": str(project), "prompt": "We deploy on Fridays."}
        hook = [BIN / "helix-mcp", "hook", "--capture"]
        subprocess.run(hook, input=json.dumps(payload).encode(), env=helix.environment, check=True, capture_output=True)

    with helix.shim(cwd=project) as shim:

        def tool(name, **arguments):
            return tool_reply(ask(shim, tool_call(name, **arguments)))

        ask(shim, rpc("initialize", **HANDSHAKE))
        # Only the judge's model can tell that these two say the same.
        tool("memory_note", text="Ask me before deleting files.")
        tool("memory_note", text="Check with me before you delete any files.")
        first = tool("memory_note", text="pnpm is our package manager")["id"]
        steps = tool("memory_learn", trigger="Releasing", steps=["Tag", "Push"])["id"]
        tool("memory_relate", from_id=steps, to_id=first, relation="depends_on")
        tool("memory_write", content="ok thanks\n" * 300 + "We decided to keep VAT in tax.py because it changes.")
        tool("memory_forget", id=tool("memory_note", text="The docs are at https://docs.example.invalid/shop")["id"])
        tool("memory_search", query="package manager")
        tool("memory_about", subject="pnpm")
        tool("memory_how", situation="release")
        tool("memory_list")
        ask(shim, tool_call("memory_context"))
        for resource in ask(shim, rpc("resources/list"))["result"]["resources"]:
            assert "result" in ask(shim, rpc("resources/read", uri=resource["uri"]))


def look_after(helix, project, folder):
    file, channel = folder / "all.dna", folder / "channel"
    channel.mkdir()
    for command in (
        ["wait"],
        ["search", "package manager"],
        ["purge", helix.run("note", "Something regrettable").stdout.split()[0], "--yes"],
        ["export", file, "--to", helix.api("GET", "/keys")["own"]["key"]],
        ["merge", file, "--yes"],
        ["import", file, "--replace", "--yes"],
        ["backups", "make"],
        ["backups", "restore", "--yes"],
        ["sync", "init", channel, "--scope", "project:shop"],
        ["upkeep"],
        [],
    ):
        helix.run(*command, cwd=project)
    assert json.loads(helix.run("doctor", "--json", check=False, cwd=project).stdout)


def main(folder):
    helix, project = Helix(folder / "helix", HELIX_HOOK_SECONDS="30"), folder / "shop"
    try:
        connect(helix, project)
        converse(helix, project)
        print("Have a look", flush=True)
        sys.stdin.read()
        look_after(helix, project, folder)
    finally:
        helix.stop()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
