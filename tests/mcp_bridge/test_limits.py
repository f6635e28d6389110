import json

import pytest

from mcp_bridge import agents, limits
from mcp_bridge.limits import Limits
from mcp_bridge.resources import RESOURCES, read_resource
from mcp_bridge.tools.catalog import TOOLS
from mcp_bridge.tools.dispatch import call_tool
from memory.core.caller import owner
from memory.core.errors import Forbidden, InvalidInput, NotFound
from memory.history.commits import current_version
from memory.services.scopes import merge_scopes, rename_scope
from tests.support.store import make_repository

OPEN, CLOSED = "project:open", "project:closed"


@pytest.fixture
def ids(store):
    """Every memory that is out of reach mentions a zebra."""
    made = {
        "open": store.note("The gateway retries three times", scope=OPEN, agent="bot"),
        "closed": store.note("The zebra gateway retries three times", scope=CLOSED, agent="bot"),
        "global": store.note("My zebra gateway retries three times", scope="global", agent="bot"),
    }
    store.tool("memory_learn", trigger="zebra gateway retries", steps=["wait"], scope=CLOSED, agent="bot")
    store.tool("memory_relate", from_id=made["open"], to_id=made["global"], relation="related_to")
    for _ in range(2):
        store.tool("memory_how", situation="gateway retries", scope=CLOSED, agent="bot")
    return made


def limited(folder="", **values):
    agents.set_limits(caller=owner(), name="bot", limits=Limits(**values))
    return limits.caller_for(agents.enrolled("bot"), folder=str(folder))


def calls(ids):
    return {
        "memory_search": {"query": "gateway retries"},
        "memory_context": {"task": "gateway retries"},
        "memory_list": {},
        "memory_about": {"subject": "gateway"},
        "memory_how": {"situation": "gateway retries"},
        "memory_note": {"text": "The gateway retries three times at most"},
        "memory_write": {"content": "We decided to use Postgres for the gateway."},
        "memory_learn": {"trigger": "gateway retries", "steps": ["look"]},
        "memory_forget": {"query": "gateway retries"},
        "memory_relate": {"from_id": ids["open"], "to_id": ids["global"], "relation": "depends_on"},
    }


def test_a_read_only_agent_reads_with_every_tool_and_writes_with_none(ids):
    caller, version = limited(read_only=True), current_version()
    for name, tool in TOOLS.items():
        if tool.writes:
            with pytest.raises(Forbidden, match="read-only"):
                call_tool(caller, name, calls(ids)[name])
        else:
            assert call_tool(caller, name, calls(ids)[name])
    assert current_version() == version
    assert [tool["allowed"] for tool in read_resource(caller, "tools")["tools"]].count(True) == 5


def test_no_tool_or_resource_shows_anything_from_a_scope_out_of_reach(ids):
    caller = limited(scopes=[OPEN])
    assert read_resource(caller, "strand/manifest")["counts"]["memories"] == 1
    replies = [read_resource(caller, name) for name in RESOURCES]
    replies += [call_tool(caller, name, given) for name, given in calls(ids).items() if name != "memory_relate"]
    shown = json.dumps(replies)
    assert ids["open"] in shown
    assert [word for word in ("zebra", CLOSED, ids["closed"], ids["global"]) if word in shown] == []


@pytest.mark.parametrize("scope", [CLOSED, "global", "project:never-made"])
def test_naming_a_scope_out_of_reach_is_refused_everywhere(ids, scope):
    caller, version = limited(scopes=[OPEN]), current_version()
    attempts = [(name, given) for name, given in calls(ids).items() if name != "memory_relate"]
    attempts += [("memory_write", {"content": "We use Postgres. " * 500}), ("memory_write", {"content": "ok thanks"})]
    for name, given in attempts:
        with pytest.raises(Forbidden, match=OPEN):
            call_tool(caller, name, {**given, "scope": scope})
    for name in ("graph", "strand/manifest", "my-memory", "my-defaults", "my-plans"):
        with pytest.raises(Forbidden):
            read_resource(caller, name, scope)
    assert current_version() == version


@pytest.mark.parametrize(("reach", "other"), [([OPEN], "closed"), ([OPEN], "global"), (["global", OPEN], "closed")])
def test_an_id_does_not_reach_past_the_limit(ids, reach, other):
    caller, version = limited(scopes=reach), current_version()
    for name, given in [
        ("memory_forget", {"id": ids[other]}),
        ("memory_note", {"text": "It retries twice", "replaces": ids[other]}),
        ("memory_write", {"content": "It retries twice", "replaces": ids[other]}),
        ("memory_relate", {"from_id": ids[other], "to_id": ids["open"], "relation": "related_to"}),
        ("memory_relate", {"from_id": ids["open"], "to_id": ids[other], "relation": "supersedes"}),
    ]:
        with pytest.raises(NotFound):
            call_tool(caller, name, given)
    assert current_version() == version


def test_what_is_said_of_the_user_stays_in_the_project_when_global_is_out_of_reach(store):
    caller = limited(scopes=[OPEN])
    call_tool(caller, "memory_note", {"text": "My name is Ada Byron"})
    long_slice = "I prefer tabs over spaces in all my projects.\n\n" + "ok thanks\n\n" * 300
    assert call_tool(caller, "memory_write", {"content": long_slice})["status"] == "queued"
    store.drain()
    assert store.listed(scope="global") == []
    assert len(store.listed(scope=OPEN)) == 2


def test_in_a_closed_repository_an_agent_reads_global_alone_and_cannot_write(store, ids, tmp_path):
    folder = make_repository(tmp_path / "closed")
    caller = limited(folder, scopes=["global", OPEN])
    assert [memory["id"] for memory in call_tool(caller, "memory_list", {})["memories"]] == [ids["global"]]
    with pytest.raises(Forbidden):
        call_tool(caller, "memory_note", {"text": "The build uses Bazel"})


def test_a_limit_follows_a_rename_and_not_the_name_or_a_merge(store, ids):
    caller = limited(scopes=[OPEN])
    rename_scope(caller=owner(), scope=OPEN, name="project:renamed")
    rename_scope(caller=owner(), scope=CLOSED, name=OPEN)
    assert [memory["id"] for memory in call_tool(caller, "memory_list", {})["memories"]] == [ids["open"]]
    merge_scopes(caller=owner(), scope="project:renamed", into=OPEN)
    with pytest.raises(Forbidden):
        call_tool(caller, "memory_list", {})


def test_a_token_narrows_its_agents_rights_and_never_widens_them(ids):
    limited(scopes=[OPEN, "global"], read_only=True)
    token, _ = agents.issue_token(caller=owner(), name="bot", limits=Limits(scopes=[CLOSED, OPEN]))
    caller = limits.caller_for(token.agent, token)
    assert caller.read_only
    assert [memory["id"] for memory in call_tool(caller, "memory_list", {})["memories"]] == [ids["open"]]


def test_an_empty_list_of_scopes_is_refused_and_not_taken_for_all(store):
    with pytest.raises(InvalidInput, match="empty"):
        limited(scopes=[])
