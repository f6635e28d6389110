"""Whichever way an agent comes in, and however its call ends, the owner sees it."""

import json
import subprocess

import httpx2
import pytest
from mcp.shared.exceptions import MCPError

from helix_sdk.errors import HelixError
from mcp_bridge.activity import refusals, reports
from memory.core.errors import Forbidden

SCOPE = "project:logged"


def logged(helix, agent):
    entries = helix.api("GET", "/activity", agent=agent)["entries"]
    return [(each["action"], each["error"]) for each in reversed(entries)]


@pytest.mark.anyio
@pytest.mark.parametrize("transport", ["http", "stdio"])
async def test_over_mcp(shared_helix, transport):
    agent = f"logged-{transport}"
    shared_helix.api("PUT", "/agents/limits", {"name": agent, "read_only": True, "scopes": [SCOPE]})
    async with shared_helix.mcp(transport, agent=agent) as client:
        await client.call_tool("memory_search", {"query": "nothing is here"})
        await client.call_tool("memory_note", {"text": "Refused", "scope": SCOPE})
        await client.call_tool("memory_search", {})
        await client.read_resource("helix://tools")
        with pytest.raises(MCPError):
            await client.call_tool("memory_walrus", {})
        with pytest.raises(MCPError):
            await client.read_resource("helix://walrus")
        shared_helix.api("GET", "/memory/graph", agent=agent)  # The owner's look is not the agent's call.
        if transport == "stdio":
            shared_helix.api("POST", "/agents/revocation", {"name": agent, "revoked": True})
            await client.call_tool("memory_list", {})
    assert logged(shared_helix, agent) == [
        ("memory_search", ""),
        ("memory_note", "forbidden"),
        ("memory_search", "invalid"),
        ("tools", ""),
        ("unknown tool", "not_found"),
        ("unknown resource", "not_found"),
        *([("memory_list", "forbidden")] if transport == "stdio" else []),
    ]


def test_over_rest_and_after_a_revocation(shared_helix):
    helix, headers = shared_helix, {"Authorization": f"Bearer {shared_helix.token('dismissed')}"}
    with httpx2.Client(base_url=f"{helix.url}/api/v1", headers=headers, trust_env=False) as http:
        assert http.post("/tools/memory_list", content="{").status_code == 400
        assert http.get("/settings").status_code == 403
        helix.api("POST", "/agents/revocation", {"name": "dismissed", "revoked": True})
        assert http.post("/tools/memory_about", json={}).status_code == 401
    with pytest.raises(HelixError, match="revoked"):
        helix.tool("memory_list", agent="dismissed")
    subprocess.run(
        [helix.programs / "helix-mcp", "hook", "--agent", "dismissed"],
        input=json.dumps({"hook_event_name": "SessionStart", "session_id": "a", "cwd": str(helix.home.path)}),
        env={**helix.environment, "HELIX_HOOK_SECONDS": "30"},
        capture_output=True,
        text=True,
        check=True,
    )
    assert logged(helix, "dismissed") == [
        ("memory_list", "invalid"),
        ("owner's route", "forbidden"),
        ("memory_list", "forbidden"),
        ("hook_start", "forbidden"),
    ]
    assert logged(helix, refusals.STRANGER)[-1] == ("memory_about", "unauthenticated")


def test_unknown_tokens_cannot_fill_the_log(store):
    for _ in range(50):
        refusals.record_stranger("MCP request", Forbidden("No."))
    assert len(reports.page().entries) == refusals.STRANGERS_AN_HOUR
