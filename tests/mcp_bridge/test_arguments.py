import pytest

from memory.core.errors import InvalidInput, NotFound
from memory.history.commits import current_version
from tests.support.bulk import store_many


@pytest.mark.parametrize(
    "types", ['["decision", "fact"]', "decision,fact", "['decision', 'fact']", ["Decision", "fact"]]
)
def test_types_come_in_many_spellings(store, types):
    for kind in ("decision", "fact", "convention"):
        store.tool("memory_write", content=f"A {kind} about caching", type=kind)
    assert sorted(store.found("caching", types=types, k="7", scope=None)) == [
        "A decision about caching",
        "A fact about caching",
    ]


def test_blanks_mean_unset(store):
    store.note("Caching is on", scope="", replaces="")
    assert store.found("caching", scope="null", k="", types="[]", as_of="", budget_tokens=None) == ["Caching is on"]


@pytest.mark.parametrize(
    ("steps", "stored"),
    [
        ("build, then deploy", ["build, then deploy"]),
        ('["build", "deploy"]', ["build", "deploy"]),
        ("[x] tick", ["[x] tick"]),
        ("1. build\n2) deploy", ["build", "deploy"]),
        ('["1. build", "- deploy"]', ["build", "deploy"]),
        ("check both:\n- web\n- api", ["check both:\n- web\n- api"]),
    ],
)
def test_steps_given_as_text(store, steps, stored):
    store.tool("memory_learn", trigger="Releasing", steps=steps)
    assert store.tool("memory_how", situation="releasing")["procedures"][0]["steps"] == stored


def test_huge_counts_are_clamped(store):
    store_many([f"Shard {number} is healthy" for number in range(520)])
    assert len(store.found("shard healthy", k=10_000_000, budget_tokens=10**9)) == 100
    assert len(store.tool("memory_list", limit=10_000_000)["memories"]) == 500


@pytest.mark.parametrize(
    ("tool", "arguments", "field"),
    [
        ("memory_search", {"query": "x", "k": "many"}, "k"),
        ("memory_search", {"query": "x", "k": -1}, "k"),
        ("memory_search", {"query": "x", "k": "1e999"}, "k"),
        ("memory_search", {"query": "x", "types": "gossip"}, "types"),
        ("memory_search", {"query": "x", "as_of": "last Tuesday"}, "as_of"),
        ("memory_search", {}, "query"),
        ("memory_note", {"text": " \n"}, "text"),
        ("memory_note", {"text": {"a": 1}}, "text"),
        ("memory_note", {"text": "x", "scop": "project:a"}, "scope"),
        ("memory_write", {"content": "x", "type": "gossip"}, "type"),
        ("memory_write", {"content": "ok thanks", "scope": "nowhere"}, "scope"),
        ("memory_write", {"content": "x", "type": "fact", "source": "s" * 300}, "source"),
        ("memory_list", {"cursor": "page two"}, "cursor"),
        ("memory_learn", {"trigger": "x", "steps": [" "]}, "steps"),
        ("memory_relate", {"from_id": "a", "to_id": "b", "relation": "!!"}, "relation"),
        ("memory_relate", {"from_id": "a", "to_id": "b", "relation": "uses"}, "from_id"),
    ],
)
def test_a_bad_argument_is_named_with_a_fix_and_changes_nothing(store, tool, arguments, field):
    with pytest.raises((InvalidInput, NotFound), match=f"`{field}`") as raised:
        store.tool(tool, **arguments)
    assert raised.value.hint
    assert current_version() == 0
