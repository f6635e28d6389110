from dataclasses import replace

import numpy as np
import pytest

from memory.core.caller import owner
from memory.core.vectors import unit_rows
from memory.core.vocabulary import Status
from memory.db.raw import fetch
from memory.history.commits import commit
from memory.history.projection import states_of
from memory.index import rebuild
from memory.index.binary import BinaryIndex, binarise
from memory.index.engine import PASSAGE_BITS
from memory.models import IndexEntry
from memory.services import curate
from tests.support.bulk import near, store_many, stored_vectors

QUERY = "how are payments retried?"
WEAKER = ["A declined card is charged again next day", "Unpaid invoices are billed again", "Billing tries twice"]


@pytest.mark.parametrize("hidden_by", ["scope", "status"])
def test_thousands_of_closer_but_hidden_memories_crowd_nothing_out(store, hidden_by):
    for text in WEAKER:
        store.note(text, scope="project:a")
    texts = [f"Payments are retried, variant {number}" for number in range(5000)]
    ids = store_many(texts, near(QUERY, 5000, 0.2), "project:b" if hidden_by == "scope" else "project:a")
    if hidden_by == "status":
        with commit(actor="user", action="edit") as change:
            change.put(*(replace(state, status=Status.SUPERSEDED) for state in states_of(ids).values()))
    assert sorted(store.found(QUERY, scope="project:a", k=5)) == sorted(WEAKER)


@pytest.mark.parametrize("dimensions", [100, 384])
def test_the_shortlist_holds_the_true_nearest(dimensions):
    chance = np.random.default_rng(0)
    topics = chance.normal(size=(300, dimensions))
    vectors = unit_rows(
        (topics[chance.integers(300, size=20_000)] + chance.normal(size=(20_000, dimensions))).astype(np.float32)
    )
    index, rows = BinaryIndex(), np.arange(1, 20_001)
    for part in np.array_split(rows, 7):
        index.add(part << PASSAGE_BITS, binarise(vectors[part - 1]))
    mask = np.arange(20_001) % 2 == 1
    for query in vectors[:10]:
        exact = rows[np.argsort(-(vectors @ query) * mask[1:])[:10]]
        found = index.shortlist(query, mask, 100)
        assert (len(found), mask[found].all()) == (100, True)
        assert set(exact) <= set(found)


@pytest.mark.sqlite_only
def test_compacting_after_updates_and_deletes_shrinks_the_file_and_returns_no_deleted_row(store):
    ids = store_many([f"Payments are retried, variant {number}" for number in range(10_000)], near(QUERY, 10_000, 0.3))
    kept = store.note(WEAKER[0])
    assert len(store.found(QUERY, k=20)) == 20
    with commit(actor="user", action="edit") as change:
        change.put(*(replace(state, content=f"{state.content}!") for state in states_of(ids[:1000]).values()))
    with commit(actor="user", action="purge") as change:
        change.purge(ids)
    fetch("PRAGMA wal_checkpoint(TRUNCATE)")
    before = store.home.store.stat().st_size
    rebuild.compact()
    assert store.home.store.stat().st_size < before * 0.7
    assert [memory["id"] for memory in store.tool("memory_search", query=QUERY, k=20)["memories"]] == [kept]


def test_an_archived_memory_leaves_the_indexes_and_returns_when_restored(store):
    memory_id = store.note(WEAKER[0])
    with commit(actor="user", action="archive") as change:
        change.put(replace(states_of([memory_id])[memory_id], status=Status.ARCHIVED))
    assert (store.found(QUERY), len(stored_vectors()), IndexEntry.objects.count()) == ([], 0, 0)
    curate.restore(caller=owner(), ids=[memory_id])
    store.drain()
    assert store.found(QUERY) == [WEAKER[0]]
