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


def test_the_commands_set_and_show_limits_budgets_tokens_and_activity(shared_helix):
    run, scope = shared_helix.run, "project:commanded"
    memory = shared_helix.tool("memory_note", text="Logs go to Loki", scope=scope, agent="commanded")["id"]
    run("agents", "limit", "commanded", "--only", scope, "--only", "global")
    run("token", "commanded", "--read-only")
    [agent] = [each for each in shared_helix.json("agents") if each["name"] == "commanded"]
    assert agent["limits"]["scopes"] == [scope, "global"]
    assert f"token {agent['tokens'][0]['id']}  reads {scope}, global" in run("agents").stdout
    run("agents", "delete-token", agent["tokens"][0]["id"])
    assert "No token" in run("agents", "delete-token", agent["tokens"][0]["id"], check=False).stderr

    assert (
        "commanded  tier C, 300 tokens" in run("agents", "budget", "commanded", "--tier", "c", "--tokens", 300).stdout
    )
    assert f"memory_note  {scope}  {memory}" in run("agents", "activity", "commanded").stdout
    run("agents", "clear", "commanded")
    assert shared_helix.api("GET", "/memory/defaults", agent="commanded", scope=scope)["tools"] == []


def test_a_limit_says_when_its_agent_or_scope_may_be_misspelt(shared_helix):
    def limit(name, scope):
        return shared_helix.run("agents", "limit", name, "--only", scope, check=False).stderr

    shared_helix.tool("memory_note", text="Logs go to Loki", scope="project:spelt", agent="spelt")
    assert limit("spelt", "project:Spelt") == ""
    assert limit("splet", "project:spelt").startswith("No agent has connected as splet")
    assert limit("spelt", "project:splet").startswith("project:splet is a new, empty scope")
    assert limit("spelt", "spelt").endswith("characters).\n")  # To leave it out would lift the limit.


def test_a_refused_form_stores_none_of_its_fields(shared_helix):
    api, limits = shared_helix.api, {"name": "halved", "read_only": True, "scopes": ["project:halved"]}
    with pytest.raises(HelixError, match="out of range"):
        api("PUT", "/agents/limits", {**limits, "budget": {"tokens": 5}})
    with pytest.raises(HelixError, match="`name`"):
        api("POST", "/agents/tokens", {**limits, "name": "user"})
    names = [each["name"] for route in ("/agents", "/scopes") for each in api("GET", route)]
    assert [name for name in names if "halved" in name] == []


def test_a_token_is_said_to_allow_only_what_its_agent_may_do_too(shared_helix):
    api, (kept, merged, other) = shared_helix.api, (f"project:both-{name}" for name in "abc")
    api("PUT", "/agents/limits", {"name": "both", "read_only": True, "scopes": [kept, merged]})
    api("POST", "/agents/tokens", {"name": "both", "scopes": [kept, merged, other]})
    shared_helix.run("scopes", "merge", merged, other)
    api("POST", "/scopes/delete", {"scope": kept})  # The limit still reaches it.
    [agent] = [each for each in api("GET", "/agents") if each["name"] == "both"]
    assert (agent["is_local"], agent["tokens"][0]["allowed"]) == (False, {"read_only": True, "scopes": [kept]})
