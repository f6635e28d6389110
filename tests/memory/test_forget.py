import pytest

from memory.core.caller import owner
from memory.core.errors import InvalidInput
from memory.services import curate


def test_a_forgotten_memory_leaves_every_recall_until_it_is_restored(store):
    text = "Grafana dashboards live in ops/grafana"
    memory_id = store.note(text)
    assert store.tool("memory_forget", id=memory_id) == {"removed": [memory_id]}
    assert store.found("Grafana") == store.listed() == store.found("Grafana", as_of="2999-01-01") == []
    assert store.tool("memory_about", subject="Grafana")["memories"] == []
    assert "Grafana" not in store.tool("memory_context")

    curate.restore(caller=owner(), ids=[memory_id])
    store.drain()
    assert store.found("where are the monitoring charts?") == [text]


def test_a_query_removes_its_one_clear_match(store):
    wanted = store.note("The staging server is called kestrel")
    store.note("The production server is called osprey")
    assert store.tool("memory_forget", query="staging server kestrel") == {"removed": [wanted]}


def test_a_query_that_matches_many_removes_nothing(store):
    for number in range(40):
        store.note(f"The db for tenant {number} has {number + 2} replicas")
    reply = store.tool("memory_forget", query="db")
    assert (reply["removed"], len(reply["candidates"]), len(store.listed())) == ([], 10, 40)


@pytest.mark.parametrize("query", ["the production server is called kestrel", "deployment hosts", "favourite colour"])
def test_a_query_that_only_resembles_the_last_memory_does_not_remove_it(store, query):
    store.note("The staging server is called kestrel")
    assert store.tool("memory_forget", query=query)["removed"] == []


@pytest.mark.parametrize("arguments", [{}, {"id": "000000000000", "query": "x"}])
def test_it_takes_an_id_or_a_query(store, arguments):
    with pytest.raises(InvalidInput, match="either `id` or `query`"):
        store.tool("memory_forget", **arguments)


@pytest.mark.parametrize(
    ("stored", "query"),
    [
        ("The billing service request timeout is 90s", "The billing service request timeout is 30s"),
        ("We no longer use Jenkins", "We use Jenkins"),
        ("The billing service keeps its invoices in MySQL", "The billing service keeps its invoices in Postgres"),
    ],
)
def test_forgetting_an_old_fact_never_removes_its_correction(store, stored, query):
    memory_id = store.note(stored)
    reply = store.tool("memory_forget", query=query)
    assert (reply["removed"], reply["candidates"][0]["id"]) == ([], memory_id)
