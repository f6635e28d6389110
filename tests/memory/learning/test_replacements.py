"""A wrong call of the judge is seen, and undone in one step."""

import json

import pytest

from memory.core.caller import owner
from memory.learning import consolidation
from memory.services.purge import purge
from tests.support.memories import cards

SHORT, LONG = "Timeout is 30s", "Timeout is 90s"
SHOP = {"scope": "project:shop"}


@pytest.fixture
def ids(store):
    old, new = store.note(SHORT, agent="cursor", **SHOP), store.note(LONG, agent="codex", **SHOP)
    store.drain()
    return old, new


def test_the_newer_memory_shows_the_text_that_it_replaced(store, ids):
    [card] = store.tool("memory_search", query="timeout", **SHOP)["memories"]
    assert (card["content"], card["replaced"]) == (LONG, [{"id": ids[0], "content": SHORT}])
    assert SHORT not in store.tool("memory_context", **SHOP)


def test_only_its_writer_is_told_only_in_that_project_and_only_once(store, ids):
    assert "retired" not in store.tool("memory_list", agent="cursor", **SHOP)
    assert "retired" not in store.tool("memory_list", agent="codex", scope="project:other")
    [told] = store.tool("memory_note", text="Icons are drawn in Figma", agent="codex", **SHOP)["retired"]
    assert (told["id"], told["content"], told["by"]) == (ids[0], SHORT, ids[1])
    assert "retired" not in store.tool("memory_list", agent="codex", **SHOP)


@pytest.mark.parametrize("order", [1, -1])
def test_relating_the_two_as_coexisting_brings_the_older_back_for_good(store, ids, order):
    one, other = ids[::order]
    store.tool("memory_relate", from_id=one, to_id=other, relation="coexists_with")
    consolidation.enqueue(ids)
    store.drain()
    left = cards(store, **SHOP)
    assert set(left) == set(ids)
    assert not any({"replaced", "conflicts_with"} & set(card) for card in left.values())


def test_what_was_replaced_on_purpose_is_neither_shown_nor_brought_back(store):
    old = store.note(SHORT)
    new = store.note(LONG, replaces=[old])
    store.tool("memory_relate", from_id=new, to_id=old, relation="coexists_with")
    assert [(key, "replaced" in card) for key, card in cards(store).items()] == [(new, False)]


def test_a_purged_text_is_shown_nowhere(store, ids):
    purge(caller=owner(), ids=[ids[0]])
    assert SHORT not in json.dumps(store.tool("memory_list", agent="codex", **SHOP))
