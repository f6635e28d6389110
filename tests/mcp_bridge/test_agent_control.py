"""The owner's commands and routes for limits, budgets and the log, against the real daemon."""

import pytest

from helix_sdk.errors import HelixError


def test_the_owners_routes_show_limits_activity_and_a_rehearsal(shared_helix):
    api, scope = shared_helix.api, "project:routes"
    memory = shared_helix.tool("memory_note", text="Invoices are kept ten years", scope=scope, agent="routed")["id"]
    api("PUT", "/agents/limits", {"name": "routed", "read_only": True, "scopes": [scope]})
    api("PUT", "/agents/budgets", {"name": "routed", "tier": "B"})
    shared_helix.tool("memory_search", query="how long are invoices kept", agent="routed")
    with pytest.raises(HelixError, match="read-only"):
        shared_helix.tool("memory_forget", id=memory, agent="routed")

    [agent] = [each for each in api("GET", "/agents") if each["name"] == "routed"]
    assert (agent["limits"], agent["budget"]["tier"]) == ({"read_only": True, "scopes": [scope]}, "B")
    assert [entry["error"] for entry in api("GET", "/activity", agent="routed")["entries"]] == ["forbidden", "", ""]
    assert api("GET", "/activity/latency")[-1]["recalls"] >= 1
    for tool in ("memory_search", "memory_context"):
        shown = api("POST", "/agents/playground", {"agent": "routed", "tool": tool, "query": "invoices kept"})
        assert (shown["scope"], shown["budget_tokens"], shown["memories"][0]["fate"]) == (scope, 1000, "sent")
        assert shown["memories"][0]["score"]["total"] > 0
    assert [(each["agent"], each["count"]) for each in api("GET", f"/activity/memories/{memory}")] == [("routed", 1)]
