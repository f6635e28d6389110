"""The main job, through the official client: one agent tells, the daemon restarts, another recalls."""

import pytest

from tests.support.daemon import call

pytestmark = pytest.mark.anyio

SCOPE = "project:billing-svc"
DECISION = "We picked Postgres for billing because invoices need ACID transactions"
CONVENTION = "All API errors use RFC-7807 problem+json"
REVISIONS = {"legacy": "2025-11-25", "auto": "2026-07-28"}


@pytest.mark.parametrize("mode", REVISIONS)
@pytest.mark.parametrize("transport", ["http", "stdio"])
async def test_a_second_agent_recalls_in_other_words_after_a_restart(helix, transport, mode):
    async with helix.mcp(transport, mode=mode, agent="claude-code") as first:
        assert first.protocol_version == REVISIONS[mode]
        decision = await call(first, "memory_note", text=DECISION, scope=SCOPE)
        await call(first, "memory_note", text=CONVENTION, scope=SCOPE)
    old_pid = helix.pid
    helix.run("stop")

    async with helix.mcp(transport, mode=mode, agent="cursor") as second:
        found = await call(second, "memory_search", query="why that database for payments?", scope=SCOPE)
        context = await call(second, "memory_context", scope=SCOPE)

    assert helix.pid != old_pid
    best = found["memories"][0]
    assert (best["id"], best["content"], best["type"]) == (decision["id"], DECISION, "decision")
    assert (best["source"], best["scope"], best["confidence"]) == ("claude-code", SCOPE, 0.8)
    assert CONVENTION in context
