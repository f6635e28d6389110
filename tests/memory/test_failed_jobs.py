import pytest

from memory.core.errors import NotFound
from memory.diagnostics.insights import insights
from memory.jobs import queue
from memory.models import Job
from tests.support.teammates import as_bob


def fail(text):
    queue.enqueue("chore", {"text": text})
    queue.run_next("chore", lambda job: 1 / 0)


def test_a_failed_job_is_counted_once_and_only_a_failed_one_can_be_discarded(store):
    fail("We never deploy on Fridays")
    queue.enqueue("chore", {})
    report = insights(days=1)
    assert [(each.waiting, each.failing) for each in report.queue] == [(1, 1)]

    queue.discard_failed(report.failures[0].id)

    with pytest.raises(NotFound):
        queue.discard_failed(Job.objects.get().pk)


@pytest.mark.postgres_only
def test_a_teammates_failed_job_is_neither_quoted_nor_discarded(store):
    with as_bob():
        fail("What Bob told his agent")
    [failure] = insights(days=1).failures
    assert (failure.text, failure.is_own) == ("", False)
    with pytest.raises(NotFound):
        queue.discard_failed(failure.id)
