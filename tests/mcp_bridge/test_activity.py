import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from mcp_bridge import agents
from mcp_bridge.activity import journal, reports
from mcp_bridge.models import Activity, Agent, Touch
from memory.core import signals
from memory.core.errors import InvalidInput


def logged():
    return json.dumps([*Activity.objects.values(), *Touch.objects.values()], default=str)


def test_the_log_says_what_each_agent_read_and_wrote(store):
    first = store.note("The queue is RabbitMQ", agent="codex", scope="project:shop")
    store.tool("memory_search", query="which queue", agent="cursor", scope="project:shop")
    store.tool("memory_context", agent="cursor", scope="project:shop")
    second = store.note("The queue is NATS", agent="codex", replaces=first)
    with pytest.raises(InvalidInput):
        store.tool("memory_search", agent="zed")
    entries = reports.page().entries[::-1]
    assert [(each.agent, each.action, each.writes, each.error, [m.id for m in each.memories]) for each in entries] == [
        ("codex", "memory_note", True, "", [first]),
        ("cursor", "memory_search", False, "", [first]),
        ("cursor", "memory_context", False, "", [first]),
        ("codex", "memory_note", True, "", [second, first]),
        ("zed", "memory_search", False, "invalid", []),
    ]
    assert (entries[1].scope, entries[1].memories[0].preview) == ("project:shop", "The queue is RabbitMQ")
    assert [(each.agent, each.count) for each in reports.recallers(first)] == [("cursor", 2)]
    assert [each.action for each in reports.page(memory_id=second).entries] == ["memory_note"]
    [today] = reports.recall_by_day(7)
    assert today.recalls == 2
    assert today.p50_ms <= today.p95_ms


def test_a_search_writes_nothing_while_its_caller_waits(store):
    store.note("The queue is RabbitMQ")
    with CaptureQueriesContext(connection) as queries:
        store.found("queue")
    assert [query for query in queries if "activity" in query["sql"]] == []


def test_the_log_holds_no_text_and_a_purge_takes_the_id_and_the_questions_hash(store):
    memory = store.note("The walrus cluster is in Oslo")
    store.found("walrus cluster Oslo")
    with pytest.raises(InvalidInput):
        store.found("walrus", types=["walrus"], scope="walrus")
    journal.flush()
    assert "walrus" not in logged().lower()
    store.found("walrus cluster Oslo")
    signals.purged.send(object, ids=[memory])
    assert memory not in logged()
    assert set(Activity.objects.values_list("intent", flat=True)) == {""}


def test_the_log_is_bounded_and_paged(store, monkeypatch):
    monkeypatch.setattr(journal, "MAX_ENTRIES", 5)
    store.note("The queue is RabbitMQ")
    for _ in range(9):
        store.listed()
    first = reports.page(limit=3)
    rest = reports.page(limit=3, before=first.next_before)
    assert (len(first.entries), len(rest.entries), rest.next_before) == (3, 2, None)
    assert Touch.objects.count() == 5


def test_only_a_tool_call_counts_as_an_agents_last_use(store):
    for name in ("idle", "busy"):
        agents.mark_seen(agents.enrolled(name))
    store.listed(agent="busy")
    journal.flush_gently()
    assert list(Agent.objects.filter(last_used__isnull=False).values_list("name", flat=True)) == ["busy"]
