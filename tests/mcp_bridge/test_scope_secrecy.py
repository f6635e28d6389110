"""A token that is held to some scopes gets the same replies and errors whether or not another scope exists."""

import json
import re
from urllib.parse import quote

from helix_sdk.credentials import FOLDER_HEADER, RETRY_HEADER
from mcp_bridge.resources import RESOURCES, SCHEME
from mcp_bridge.tools.catalog import TOOLS
from tests.support.store import make_repository
from tests.support.wire import http, rpc, tool_call

OPEN, CLOSED = "project:open", "project:closed"
FACT = "The gateway retries three times"
UNKNOWN_ID = "0123456789ab"
# Times, and the strand's version, which says only that something changed somewhere.
_CHANGING = re.compile(r'\d{4}-\d\d-\d\d(T[\d:+.Z]+)?|(version|history_head)\\?": ?\\?"?\w+')


def reads(about):
    return {
        "memory_search": {"query": about},
        "memory_context": {"task": about},
        "memory_list": {},
        "memory_about": {"subject": about},
        "memory_how": {"situation": about},
    }


def writes(own_id, other_id):
    """None of them may change anything: the first few repeat what is known, and the rest must be refused."""
    return [
        ("memory_note", {"text": FACT}),
        ("memory_learn", {"trigger": "gateway retries", "steps": ["look"]}),
        ("memory_write", {"content": "ok thanks"}),
        ("memory_forget", {"query": "zebra"}),
        ("memory_forget", {"id": other_id}),
        ("memory_note", {"text": "It retries twice", "replaces": other_id}),
        ("memory_note", {"text": f"# Helix memory\n- Zebra [{other_id} · user]"}),
        ("memory_write", {"content": "It retries twice", "replaces": other_id}),
        ("memory_relate", {"from_id": own_id, "to_id": other_id, "relation": "supersedes"}),
        ("memory_relate", {"from_id": other_id, "to_id": own_id, "relation": "related_to"}),
    ]


def everything_told(helix, token, own_id, other_id, folder):
    """Keyed by what was asked. It ends by clearing its own habits, so that the next round starts alike."""
    calls = [*reads("gateway retries").items(), *reads("zebra").items(), *writes(own_id, other_id)]
    assert {name for name, _ in calls} == set(TOOLS)
    requests = []
    for scope in ("", "global", CLOSED, "*"):
        for name, resource in RESOURCES.items():
            requests.append(("POST", "/mcp", rpc("resources/read", uri=f"{SCHEME}{name}?scope={scope}"), {}))
            requests.append(("GET", f"/api/v1/memory/{resource.route}?scope={scope}", None, {}))
    for scope, headers in [("", {}), (CLOSED, {}), ("*", {}), ("", {FOLDER_HEADER: quote(str(folder))})]:
        for name, given in calls:
            arguments = given if name == "memory_relate" else {**given, "scope": scope}
            requests.append(("POST", "/mcp", tool_call(name, **arguments), headers))
        requests += [("POST", "/api/v1/hooks", {"prompt": prompt}, headers) for prompt in (None, f"Zebra? {FACT}")]
    requests.append(("POST", "/api/v1/tools/memory_forget", {"id": other_id}, {RETRY_HEADER: "1"}))

    told = {}
    for method, path, body, headers in requests:
        reply = http(helix, method, path, body, token=token, **headers)
        asked = f"{path} {json.dumps(body)} {headers}".replace(other_id, "ID")
        told[asked] = f"{reply.status} {_CHANGING.sub('', reply.text)}"
    for habit in ("defaults", "plans"):
        helix.api("DELETE", f"/memory/{habit}")
    return told


def fill_closed_scope(helix, folder, shared_id):
    """Under the same agent's name, with a token that has no limits."""
    token = helix.token("bot")

    def tool(name, headers=None, **arguments):
        reply = http(helix, "POST", f"/api/v1/tools/{name}", arguments, token=token, **(headers or {}))
        assert reply.status == 200, reply.text
        return json.loads(reply.text)

    for _ in range(2):
        tool("memory_search", query="zebra plans", scope=CLOSED, k=77)
    helix.wait()
    helix.api("GET", "/activity")  # Files those two calls while their scope does not exist yet.
    hidden = tool("memory_note", {RETRY_HEADER: "1", FOLDER_HEADER: quote(str(folder))}, text=f"Zebra: {FACT}")["id"]
    for text in (FACT, "The gateway retries nine times", "Zebra is behind the gateway"):
        tool("memory_note", text=text, scope=CLOSED)
    tool("memory_learn", trigger="gateway retries", steps=["ask zebra"], scope=CLOSED)
    for name, given in [*reads("gateway retries").items()] * 2:
        tool(name, scope=CLOSED, **given)
    for start, end in ((shared_id, hidden), (hidden, shared_id)):
        helix.api("POST", "/memories/relate", {"from_id": start, "to_id": end, "relation": "zebra_link"})
    helix.wait()
    return hidden


def test_no_reply_or_error_depends_on_a_scope_out_of_reach(new_helix, tmp_path):
    helix, folder = new_helix(HELIX_JUDGE_MODEL="false").start(), make_repository(tmp_path / "closed")
    limits = {"name": "bot", "default_scope": OPEN, "scopes": [OPEN, "global"]}
    token = helix.api("POST", "/agents/tokens", limits)["token"]
    shared_id = helix.tool("memory_note", agent="bot", text="Every gateway logs its retries", scope="global")["id"]
    own_id = helix.tool("memory_note", agent="bot", text=FACT, scope=OPEN)["id"]
    helix.tool("memory_learn", agent="bot", trigger="gateway retries", steps=["look"], scope=OPEN)
    helix.wait()
    for habit in ("defaults", "plans"):
        helix.api("DELETE", f"/memory/{habit}")
    before = everything_told(helix, token, own_id, UNKNOWN_ID, folder)

    after = everything_told(helix, token, own_id, fill_closed_scope(helix, folder, shared_id), folder)

    assert sum(FACT in reply for reply in before.values()) > 5
    assert {asked: (before[asked], after[asked]) for asked in before if before[asked] != after[asked]} == {}
