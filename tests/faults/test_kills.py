"""A short run of the `crashes` benchmark, and proof that its checks can fail."""

import pytest
from django.db.migrations.executor import MigrationExecutor

from benchmarks.crashes.gauge import ACTIVITIES
from benchmarks.crashes.soak import soak
from helix_sdk.home import Home
from helix_site.doctor.deep import check_deeply
from memory.core.caller import owner
from memory.db.raw import fetch
from memory.index import cache, keywords
from memory.services import curate
from tests.support.store import Store

KILLS_OF_EACH = 1
FLAWS = {
    "history": ["UPDATE memory_commit SET actor = 'another'"],
    "memories": ["UPDATE memory_memory SET pinned = true"],
    "keywords": ["DELETE FROM memory_keywords WHERE rowid = 1"],
    "filters": ["DELETE FROM memory_indexentry WHERE row = 1"],
    "vectors": [
        "DELETE FROM memory_vector",
        "INSERT INTO memory_unembedded VALUES (1)",
        "INSERT INTO memory_unembedded VALUES (99)",
        'UPDATE memory_vector SET "values" = (SELECT "values" FROM memory_vector ORDER BY key LIMIT 1)',
    ],
}


def test_kills_during_every_activity_lose_nothing(tmp_path, monkeypatch):
    monkeypatch.delenv("HELIX_JUDGE_MODEL")  # Without the model, a correction is only flagged.
    tally = soak(tmp_path, kills=KILLS_OF_EACH * len(ACTIVITIES), seed=1)
    assert tally.faults == []
    assert tally.kills == dict.fromkeys(ACTIVITIES, KILLS_OF_EACH)


def test_a_first_start_that_dies_just_before_recording_a_migration_can_start_again(tmp_path, monkeypatch):
    """Too brief a moment for a random kill to find."""
    record = MigrationExecutor.record_migration

    def die_at_ours(executor, migration):
        if migration.app_label == "memory":
            raise KeyboardInterrupt
        record(executor, migration)

    store = Store(Home(tmp_path))
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(MigrationExecutor, "record_migration", die_at_ours)
        store.open()
    store.reopen()
    assert store.listed() == []
    store.close()


def failures():
    cache.unload()
    return [f"{check.name}: {check.detail}" for check in check_deeply() if check.status != "ok"]


@pytest.mark.parametrize(("part", "flaw"), [(part, flaw) for part, flaws in FLAWS.items() for flaw in flaws])
def test_the_deep_check_finds_a_flaw_in_each_part(store, part, flaw):
    store.note("Invoices are generated nightly")
    store.note("Posts are Markdown")
    store.drain()
    assert failures() == []
    fetch(flaw)
    [failure] = failures()
    assert part in failure


def test_the_deep_check_finds_a_keyword_of_earlier_text(store):
    curate.edit(caller=owner(), ids=[store.note("kafka")], changes=curate.Edit(content="redis"))
    keywords.remove([1])
    keywords.add([(1, ["kafka", "redi", "redis"], keywords.partition(1, current=True))])
    assert "keywords" in str(failures())
