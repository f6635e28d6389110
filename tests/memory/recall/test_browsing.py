import pytest

from memory.core.caller import Caller, owner
from memory.recall.browse import browse, everything
from memory.recall.listing import MemoryKind, Selection
from memory.scopes.resolve import view_for
from memory.services import curate, remember
from tests.support.documents import Project
from tests.support.memories import ingest_lines, judged_by_rules

POSTGRES = "We picked Postgres for billing because invoices need ACID transactions"


@pytest.fixture
def store(store):
    return judged_by_rules(store)


def found(query="", **filters):
    """Reads every page, and checks that selecting all takes just those."""
    asked = {"view": view_for(owner(), "*"), "selection": Selection(**filters), "query": query}
    pages = [browse(**asked, limit=25)]
    while pages[-1].next_cursor:
        pages.append(browse(**asked, limit=25, cursor=pages[-1].next_cursor))
    memories = [memory for page in pages for memory in page.memories]
    assert sorted(brief.id for brief in everything(**asked)) == sorted(memory.id for memory in memories)
    assert pages[-1].total == len(memories)
    return [memory.content for memory in memories]


def test_a_search_with_any_status_finds_by_meaning_and_finds_the_retired(store):
    store.note(POSTGRES)
    curate.forget(caller=owner(), ids=[store.note("Postgres ran on one box")])
    store.drain()
    assert found("why that database for payments?", status=None)[0] == POSTGRES
    assert found("postgres", status=None) == [POSTGRES, "Postgres ran on one box"]
    assert found("one box", status=None)[0] == "Postgres ran on one box"
    assert found("postgres") == [POSTGRES]


def test_a_filter_holds_with_a_search_however_many_others_match_better(store, tmp_path):
    wanted = remember.remember(caller=Caller("cursor"), text=POSTGRES, source="standup").id
    ingest_lines(tmp_path, [f"Postgres shard {number}" for number in range(140)], as_is=True)
    curate.edit(caller=owner(), ids=[wanted], changes=curate.Edit(pinned=True))
    for filters in ({"agent": "cursor"}, {"source": "standup"}, {"pinned": True}, {"pinned": True, "status": None}):
        assert found("postgres", **filters) == [POSTGRES]
    assert len(found("postgres")) == len(found("postgres", status=None)) == 141


@pytest.mark.parametrize("query", ["", "cents"])
def test_kinds_and_files_are_told_apart(store, tmp_path, query):
    money, tax, note = "Money is held as integer cents.", "Tax is rounded to whole cents.", "Refunds are paid in cents"
    Project(store, tmp_path / "shop", {"docs/money.md": [money], "docs/tax.md": [tax]}).ingest()
    store.note(note)
    assert found(query, kind=MemoryKind.NOTE) == [note]
    assert len(found(query, kind=MemoryKind.REFERENCE)) == 2
    assert [tax in each for each in found(query, path="docs/tax.md")] == [True]
    assert found(query, kind=MemoryKind.WORK) == []
