"""The published surface. A change here is a change of the public contract."""

import json
import re

import pytest

from memory.recall.tokens import compact_json, count_tokens
from tests.support.wire import HANDSHAKE, http, rpc

SURFACE = {
    "memory_search": "query scope? k? types? budget_tokens? as_of?",
    "memory_context": "scope? budget_tokens? task?",
    "memory_write": "content type? scope? source? replaces?",
    "memory_note": "text scope? replaces?",
    "memory_forget": "id? query? scope?",
    "memory_list": "scope? type? limit? cursor?",
    "memory_relate": "from_id to_id relation",
    "memory_about": "subject scope? k?",
    "memory_how": "situation scope? k?",
    "memory_learn": "trigger steps scope?",
}


@pytest.fixture(scope="module")
def result_of(shared_helix):
    token = shared_helix.token("schema-reader")
    return lambda message: json.loads(http(shared_helix, "POST", "/mcp", message, token=token).text)["result"]


@pytest.fixture(scope="module")
def tools(result_of):
    return result_of(rpc("tools/list"))["tools"]


def test_the_ten_tools_take_these_arguments(tools):
    def signature(schema):
        return " ".join(name if name in schema.get("required", ()) else f"{name}?" for name in schema["properties"])

    assert {tool["name"]: signature(tool["inputSchema"]) for tool in tools} == SURFACE


def test_every_schema_is_flat_and_plainly_typed(tools):
    assert not re.search(r'"(anyOf|oneOf|allOf|\$ref|outputSchema)"', json.dumps(tools))
    for tool in tools:
        assert tool["inputSchema"]["type"] == "object"
        for name, schema in tool["inputSchema"]["properties"].items():
            assert re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name)
            assert schema["type"] in ("string", "integer") or schema["items"] == {"type": "string"}


def test_the_tool_list_is_under_2000_tokens_even_by_a_high_estimate(tools):
    assert count_tokens(compact_json(tools)) < 2000


def test_the_instructions_say_when_to_call_within_what_every_client_keeps(result_of):
    greeting = result_of(rpc("initialize", **HANDSHAKE))
    assert greeting["serverInfo"]["name"] == "helix"
    opening = greeting["instructions"].partition("\n")[0]
    assert len(opening) <= 512
    assert len(greeting["instructions"].encode()) <= 2048
    assert all(name in opening for name in ("memory_context", "memory_search", "memory_note"))


def test_the_graph_and_the_manifest_are_listed_and_read_as_json(result_of):
    assert {"helix://graph", "helix://strand/manifest"} <= {
        each["uri"] for each in result_of(rpc("resources/list"))["resources"]
    }
    graph, manifest = (
        json.loads(result_of(rpc("resources/read", uri=f"helix://{name}"))["contents"][0]["text"])
        for name in ("graph", "strand/manifest")
    )
    assert {"nodes", "edges"} <= graph.keys()
    assert manifest["embedding_space"] == "onnx/Xenova/all-MiniLM-L6-v2"
    assert {"schema_version", "counts", "version"} <= manifest.keys()
