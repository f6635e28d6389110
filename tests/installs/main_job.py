"""What every installation must be able to do."""

import asyncio
import json
import re
from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import expect

from tests.installs.environments import output
from tests.support import browser as chromium
from tests.support.daemon import call
from tests.support.store import make_repository

SCOPE = "project:billing-svc"
DECISION = "We picked Postgres for billing because invoices need ACID transactions"
QUESTION = "why that database for payments?"


def one_agent_tells_and_another_recalls(helix):
    noted = _over_mcp(helix, "stdio", "claude-code", "memory_note", text=DECISION, scope=SCOPE)
    helix.run("wait")
    first = helix.pid
    helix.run("stop")
    for transport in ("stdio", "http"):
        found = _over_mcp(helix, transport, "cursor", "memory_search", query=QUESTION, scope=SCOPE)
        assert "notice" not in found
        assert (found["memories"][0]["id"], found["memories"][0]["source"]) == (noted["id"], "claude-code")
    assert helix.pid != first


def a_correction_replaces_the_old_fact(helix):
    for text in ("The API listens on port 8080", "The API now listens on port 9090"):
        helix.run("note", text, "--scope", "project:release")
        helix.run("wait")
    [left] = helix.json("list", "--scope", "project:release")["memories"]
    assert "9090" in left["content"]


def a_repository_is_learned(helix, folder):
    repository = make_repository(folder)
    (repository / "AGENTS.md").write_text("# Rules\n\n- Never use floats for money.\n", encoding="utf-8")
    (repository / "pyproject.toml").write_text('[project]\nname = "shop"\ndependencies = ["django"]\n')
    helix.run("ingest", repository)
    helix.run("wait")
    assert "floats" in helix.run("context", cwd=repository).stdout


def the_pages_load_with_their_files(helix):
    with chromium.launched() as browser:
        page, faults = chromium.signed_in(browser, helix).new_page(), []
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("response", lambda reply: reply.status >= 400 and faults.append(f"{reply.status} {reply.url}"))
        for path, text in (
            (f"/memories?scope={SCOPE}", DECISION),
            ("/graph", "Graph"),
            ("/admin/memory/memory/", "Postgres"),
            ("/api/v1/docs", "/api/v1/status"),
        ):
            page.goto(path, timeout=120_000)
            expect(page.get_by_text(text).first).to_be_visible(timeout=120_000)
            assert page.evaluate("[...document.styleSheets].some((sheet) => sheet.href && sheet.cssRules.length)")
        assert [fault for fault in faults if not fault.endswith("/favicon.ico")] == []


def the_memory_travels(helix, other, file):
    helix.run("export", file, HELIX_STRAND_PASSPHRASE="a long enough passphrase")
    other.run("import", file, "--yes", HELIX_STRAND_PASSPHRASE="a long enough passphrase")
    other.run("wait")
    assert other.json("search", QUESTION, "--scope", SCOPE)["memories"][0]["content"] == DECISION
    assert other.json("status")["memories"] == helix.json("status")["memories"]


def a_connected_agent_passes_the_doctor(helix, user_folder, *, is_full):
    helix.run("connect", "claude-code", "--hooks", "--yes")
    settings = json.loads((user_folder / ".claude" / "settings.json").read_bytes())
    hook = settings["hooks"]["SessionStart"][0]["hooks"][0]["command"]
    event = json.dumps({"hook_event_name": "SessionStart", "session_id": "one", "cwd": str(user_folder)})
    helix.run("note", "I prefer tabs over spaces", "--scope", "global")
    assert "tabs" in output(hook, shell=True, input=event, env={**helix.environment, "HELIX_HOOK_SECONDS": "60"})

    checks = {check["name"]: check for check in helix.json("doctor")}
    assert re.match("Answers over stdio, with hooks", checks["claude-code"]["detail"])
    assert [checks[name]["status"] for name in ("store", "index", "embeddings", "queue")] == ["ok"] * 4
    assert checks["full extra"]["detail"].startswith("Installed" if is_full else "Not installed")


def the_log_has_no_error(helix):
    entries = map(json.loads, (helix.home.logs / "daemon.log").read_bytes().splitlines())
    assert [entry for entry in entries if entry["level"] == "error"] == []


def _over_mcp(helix, transport, agent, tool, **arguments):
    async def ask():
        async with helix.mcp(transport, agent=agent) as client:
            return await call(client, tool, **arguments)

    with ThreadPoolExecutor(1) as pool:  # Playwright may have an event loop in this thread.
        return pool.submit(asyncio.run, ask()).result()
