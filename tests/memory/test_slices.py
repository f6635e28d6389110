import pytest

from memory.core.errors import TooLarge
from memory.diagnostics import health
from memory.models import Job, Memory
from memory.services import slices

DECISION = "We decided to use Kafka for order events because we need replay."
LONG = f"{'Okay, thanks. ' * 200}\n{DECISION}"


def test_a_short_slice_is_answered_with_the_ids_of_what_it_held(store):
    reply = store.tool("memory_write", content=f"Thanks! {DECISION} Can you run the tests?")
    assert reply == {"ids": [Memory.objects.get(content=DECISION, type="decision").id], "status": "stored"}


@pytest.mark.parametrize("text", ["ok thanks", "running the tests now"])
def test_chatter_is_skipped_with_a_reason(store, text):
    reply = store.tool("memory_write", content=text)
    assert (reply["status"], reply["ids"], Memory.objects.count()) == ("skipped", [], 0)
    assert "memory_note" in reply["reason"]  # The way to keep a terse fact that was taken for chatter.


def test_a_slice_over_the_limit_is_refused_by_name(store):
    with pytest.raises(TooLarge, match=r"`content`.*256 KB"):
        store.tool("memory_write", content="compiling module\n" * 130_000)


def test_a_long_slice_is_queued_redacted_and_survives_a_restart(store):
    reply = store.tool("memory_write", content=f"{LONG}\nexport DB_PASSWORD=hunter2-Zq81x", scope="project:orders")
    assert reply == {"ids": [], "status": "queued", "secrets_removed": 1}
    assert "hunter2" not in str(Job.objects.get().payload)
    store.reopen()
    store.drain()
    assert DECISION in store.listed(scope="project:orders")
    assert not Job.objects.exists()


def test_slices_are_kept_and_reported_while_the_extractor_fails(store, monkeypatch):
    texts = [f"We decided to use port {8000 + number} for shard {number} because it is free." for number in range(10)]
    with monkeypatch.context() as broken:
        broken.setattr(slices, "extract", lambda *_, **__: 1 / 0)
        assert {store.tool("memory_write", content=text)["status"] for text in texts} == {"queued"}
        store.drain()
    report = health.report()
    assert (report.failed_jobs, report.state, report.pending) == (10, "degraded", 0)

    Job.objects.update(run_after="2000-01-01T00:00Z")
    store.drain()
    assert sorted(store.listed()) == texts
