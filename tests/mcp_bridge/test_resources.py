import json

import pytest

from helix_sdk.connection import Connection
from helix_sdk.errors import HelixError
from helix_site.preferences import services as preferences
from mcp_bridge.resources import RESOURCES, own_activity, read_resource
from mcp_bridge.tools.catalog import TOOLS
from memory.core.caller import Caller

SHOP = "project:shop"


def read(name, agent="codex", scope=SHOP):
    return read_resource(Caller(agent), name, scope)


@pytest.mark.parametrize(
    ("name", "key"),
    [
        ("sessions", "sessions"),
        ("context-budgets", "budgets"),
        ("my-memory", "categories"),
        ("my-defaults", "tools"),
        ("my-plans", "plans"),
    ],
)
def test_a_resource_with_no_data_is_empty_and_says_why(store, name, key):
    assert read(name)[key] == []
    assert read(name)["note"]


def test_the_catalog_and_the_guide_cover_every_tool(store):
    guide = read("routing-guide")["tools"]
    assert [tool["name"] for tool in read("tools")["tools"]] == [tool["name"] for tool in guide] == list(TOOLS)
    assert {other for tool in guide for other in tool["supersedes"]} <= set(TOOLS)


def test_models_lists_the_embedder_that_is_in_use(store):
    assert read("models")["models"][0] == {"id": "local/Xenova/all-MiniLM-L6-v2", "role": "embedding"}


def test_models_lists_a_chat_model_only_while_it_has_what_it_needs(store):
    preferences.change({"llm_providers": "openai,ollama", "ollama_model": "small"})
    assert [model["id"] for model in read("models")["models"] if model["role"] == "chat"] == ["ollama/small"]


def test_my_memory_holds_what_this_agent_saved_in_this_project(store):
    def save(content, agent="codex", scope=SHOP):
        return store.tool("memory_write", content=content, type="decision", scope=scope, agent=agent)["ids"][0]

    saved = [save(f"{name} live in Postgres") for name in ("Carts", "Users", "Fees", "Tags", "Logs", "Orders")]
    save("Mail goes through SES", agent="cursor")
    save("Posts are Markdown", scope="project:blog")
    [category] = read("my-memory")["categories"]
    assert (category["name"], category["count"], category["recent_keys"]) == ("decision", 6, saved[:0:-1])
    assert category["recent_previews"][0] == "Orders live in Postgres"


def test_defaults_and_plans_are_learned_from_an_agents_own_calls_and_can_be_cleared(store):
    steps = store.tool("memory_learn", trigger="releasing the shop", steps=["tag", "push"], scope=SHOP)["id"]
    for situation in ("How do we release the shop?", "shop releases"):
        store.tool("memory_how", situation=situation, scope=SHOP, k=2, agent="codex")
    store.tool("memory_search", query="something else", scope=SHOP, agent="codex")

    assert read("my-defaults")["tools"] == [
        {"name": "memory_how", "count": 2, "common_inputs": {"k": 2, "scope": SHOP}},
        {"name": "memory_search", "count": 1, "common_inputs": {"scope": SHOP}},
    ]
    [plan] = read("my-plans")["plans"]
    assert (plan["count"], plan["tools"]) == (2, ["memory_how"])
    assert plan["procedures"] == [{"id": steps, "trigger": "releasing the shop"}]
    for name, key in (("my-defaults", "tools"), ("my-plans", "plans")):
        assert read(name, agent="cursor")[key] == read(name, scope="project:blog")[key] == []

    own_activity.clear_defaults("codex")
    assert (read("my-defaults")["tools"], len(read("my-plans")["plans"])) == ([], 1)
    own_activity.clear_plans("codex")
    assert read("my-plans")["plans"] == []


@pytest.mark.anyio
async def test_each_resource_is_listed_and_equals_its_rest_twin(shared_helix):
    shared_helix.tool("memory_note", text="Twins share one reader", scope="project:twins", agent="twin")
    rest = Connection(shared_helix.home, agent="twin")
    async with shared_helix.mcp(agent="twin") as client:
        listed = [str(resource.uri) for resource in (await client.list_resources()).resources]
        assert len(listed) == 10
        for uri in listed:
            shared_helix.wait()
            [content] = (await client.read_resource(f"{uri}?scope=project:twins")).contents
            route = RESOURCES[uri.removeprefix("helix://")].route
            assert json.loads(content.text) == rest.api("GET", f"/memory/{route}", scope="project:twins")


def test_an_agent_clears_only_its_own_habits_and_the_owner_anyones(shared_helix):
    for agent in ("habit-a", "habit-b"):
        shared_helix.tool("memory_list", agent=agent)
    rest = Connection(shared_helix.home, agent="habit-a")
    for method in ("GET", "DELETE"):
        with pytest.raises(HelixError, match="Only the owner"):
            rest.api(method, "/memory/defaults", agent="habit-b")
    rest.api("DELETE", "/memory/defaults")
    assert rest.api("GET", "/memory/defaults")["tools"] == []
    assert shared_helix.api("GET", "/memory/defaults", agent="habit-b")["tools"][0]["name"] == "memory_list"
    shared_helix.api("DELETE", "/memory/defaults", agent="habit-b")
    assert shared_helix.api("GET", "/memory/defaults", agent="habit-b")["tools"] == []
