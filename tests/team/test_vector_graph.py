import numpy as np
import pytest

from memory.core.vectors import unit_rows
from memory.db.raw import fetch
from memory.db.transactions import writing
from memory.index import vectors
from memory.index.engine import PASSAGE_BITS

pytestmark = pytest.mark.postgres_only

ROWS, WANTED = 4000, 5


@pytest.fixture
def graph(store):
    """Odd rows crowd around the query. Even rows, of another scope, are all further away."""
    from memory.index.postgres import vectors as engine

    chance = np.random.default_rng(1)
    query = unit_rows(chance.normal(size=(1, 32)).astype(np.float32))[0]
    lines = chance.normal(size=(ROWS + 1, 32)).astype(np.float32)
    lines[1::2] += 12 * query
    with writing():
        engine.add([row << PASSAGE_BITS for row in range(1, ROWS + 1)], vectors.quantise(lines[1:]))
    assert vectors.needs_building()
    store.drain()
    assert not vectors.needs_building()
    mask = np.arange(ROWS + 1) % 2 == 0
    mask[0] = False
    cosines = vectors.cosines(query, np.flatnonzero(mask).tolist())
    return engine, query, mask, set(sorted(cosines, key=cosines.get)[-WANTED:])


def index_scans(engine):
    fetch("SELECT pg_stat_force_next_flush()")
    return fetch("SELECT idx_scan FROM pg_stat_user_indexes WHERE indexrelname = %s", [engine.INDEX])[0][0]


def test_the_scan_goes_on_past_another_scopes_nearer_vectors(graph):
    engine, query, mask, nearest = graph
    fetch("SET enable_seqscan = off")  # As in a table large enough to need the index.
    found = engine._through_graph(str(query.tolist()), len(query), mask, 4 * WANTED, ROWS)
    assert len(found) == 4 * WANTED
    assert all(mask[row] for (row,) in found)
    assert nearest & {row for (row,) in found}
    assert index_scans(engine) == 1


def test_a_scan_that_runs_out_falls_back_on_measuring_the_scope(graph):
    engine, query, mask, nearest = graph
    fetch("SET enable_seqscan = off")
    assert set(vectors.shortlist(query, mask, 2 * WANTED)) >= nearest
    assert index_scans(engine) == 1


def test_an_index_whose_build_was_cut_short_is_built_again(graph, store):
    engine = graph[0]
    fetch("UPDATE pg_index SET indisvalid = false WHERE indexrelid = %s::regclass", [engine.INDEX])
    assert vectors.needs_building()
    store.drain()
    assert fetch("SELECT indisvalid FROM pg_index WHERE indexrelid = %s::regclass", [engine.INDEX]) == [(True,)]
