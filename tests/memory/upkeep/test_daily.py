from datetime import timedelta

import pytest
from django.utils import timezone

from helix_site.preferences import services as preferences
from memory.core.caller import owner
from memory.diagnostics import health, insights
from memory.history.commits import current_version
from memory.jobs import queue
from memory.models import Job, Memory, Usage
from memory.services import curate, slices
from memory.stats import usage
from memory.upkeep import archiving, daily

EPISODE = "The importer crashed on a malformed invoice"


def write(store, text, kind):
    return store.tool("memory_write", content=text, type=kind)["ids"][0]


@pytest.fixture
def later(store, monkeypatch):
    """Moves the clock on by some days, and does a round of upkeep."""

    def move(days):
        store.drain()
        usage.flush()
        now = timezone.now
        monkeypatch.setattr(timezone, "now", lambda: now() + timedelta(days=days))
        daily.start_if_due()
        store.drain()

    return move


def test_episodes_fade_in_weeks_facts_in_years_and_decisions_never(store, later, monkeypatch):
    monkeypatch.setattr(archiving, "ROWS_PER_STEP", 1)
    monkeypatch.setattr(daily, "BATCHES_PER_JOB", 2)
    write(store, "We chose Postgres for its row locks", "decision")
    write(store, "Logs are kept in Loki", "fact")
    write(store, EPISODE, "episode")
    left = []
    for days in (30, 40, 3650):
        later(days)
        left.append(sorted(Memory.objects.filter(status="active").values_list("type", flat=True)))
    assert left == [["decision", "episode", "fact"], ["decision", "fact"], ["decision"]]


def test_use_and_pins_keep_a_memory(store, later):
    write(store, EPISODE, "episode")
    pinned = write(store, "The demo went well", "episode")
    curate.edit(caller=owner(), ids=[pinned], changes=curate.Edit(pinned=True))
    version = current_version()
    assert store.found("importer crashed", k=1) == [EPISODE]
    assert not Usage.objects.exists()
    later(70)
    assert (len(store.listed()), Usage.objects.get().recalls, current_version()) == (2, 1, version)


def test_an_archived_memory_can_be_restored_and_then_stays(store, later):
    memory_id = write(store, EPISODE, "episode")
    later(70)
    assert store.found("importer crashed") == []
    curate.restore(caller=owner(), ids=[memory_id])
    later(1)
    assert store.found("importer crashed") == [EPISODE]


@pytest.mark.parametrize("setting", [{"archive_faded": False}, {"episode_half_life_days": 0}])
def test_fading_can_be_turned_off(store, later, setting):
    preferences.change(setting)
    write(store, EPISODE, "episode")
    later(3650)
    assert store.listed() == [EPISODE]


def test_the_round_is_done_once_a_day_across_restarts(store):
    daily.start_if_due()
    store.drain()
    store.reopen()
    daily.start_if_due()
    assert not Job.objects.exists()


def test_insights_count_what_was_added_dropped_and_redacted(store):
    preferences.change({"judge_model": True})
    store.note("The staging URL is postgres://app:hunter2hunter2@db.internal/app")
    store.note("Timeout is 30s")
    store.note("Timeout is 90s")
    reason = store.tool("memory_write", content="ok thanks")["reason"].partition(".")[0]
    store.tool("memory_write", content="running the tests now")
    store.drain()
    report = insights.insights(days=7)
    assert [(day.added, day.dropped, day.redacted) for day in report.days] == [(0, 0, 0)] * 6 + [(3, 2, 1)]
    assert (report.dropped, report.learned) == ({reason: 2}, {"supersede": 1})
    assert (report.by_status, sum(report.by_type.values())) == ({"active": 2, "superseded": 1}, 2)


def test_slices_that_the_extractor_fails_on_are_kept_shown_and_retried(store, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(slices, "extract", lambda *_, **__: 1 / 0)
        for number in range(10):
            store.tool("memory_write", content="We never deploy on Fridays.", scope=f"project:p{number}")
        store.drain()
    assert health.report().failed_jobs == 10
    assert {job.error for job in insights.insights(days=1).failures} == {"ZeroDivisionError"}
    queue.retry_failed()
    store.drain()
    assert (health.report().memories, health.report().failed_jobs) == (10, 0)


@pytest.mark.parametrize(
    "junk", ["ok thanks", "running the tests now", "[build] compiling module 12 of 90\n" * 5000], ids=len
)
def test_junk_leaves_only_a_count_with_its_reason(store, junk):
    store.tool("memory_write", content=junk)
    store.drain()
    assert (store.listed(), Job.objects.count(), sum(insights.insights(days=1).dropped.values())) == ([], 0, 1)


def test_the_commands_run_a_round_and_report(shared_helix):
    assert "Done" in shared_helix.run("upkeep").stdout
    assert "Added in 7 days" in shared_helix.run("insights", "--days", "7").stdout
