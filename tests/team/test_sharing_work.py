from datetime import timedelta

import pytest
from django.db import migrations
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from helix_site.daemon.migrate import migrate_team
from memory.core import identity
from memory.core.errors import Unavailable
from memory.core.identity import Identity
from memory.db.raw import fetch
from memory.db.transactions import writing
from memory.index import cache
from memory.jobs import queue
from memory.models import Job, WriteCounter
from tests.support.teammates import elsewhere

pytestmark = pytest.mark.postgres_only

BOB = Identity("b" * 12, "bob")


def test_a_job_that_is_running_is_passed_over_for_the_next(store):
    queue.enqueue("chore", {"number": 1}, {"number": 2})
    ran = []

    def second(job):
        ran.append(job.payload["number"])
        queue.finish(job)

    def first(job):
        assert elsewhere(lambda: [queue.run_next("chore", second), queue.run_next("chore", second)]) == [True, False]
        second(job)

    queue.run_next("chore", first)
    assert ran == [2, 1]


def test_the_job_of_a_daemon_that_died_is_taken_up(store):
    queue.enqueue("chore", {})
    taken = []

    def die(job):
        [(backend,)] = fetch("SELECT pg_backend_pid()")
        elsewhere(lambda: fetch("SELECT pg_terminate_backend(%s, 10000)", [backend]))
        taken.append(elsewhere(lambda: queue.run_next("chore", queue.finish)))

    queue.run_next("chore", die)
    assert (taken, Job.objects.count()) == ([True], 0)


def test_a_teammates_job_is_taken_only_once_it_has_waited_and_never_if_it_needs_their_files(store):
    with identity.acting_for(BOB):
        queue.enqueue("chore", {"needs": "nothing"}, {"needs": "files"})
    Job.objects.filter(pk=Job.objects.last().pk).update(is_own=True)
    ran = []

    def run(job):
        ran.append((job.payload["needs"], identity.acting().device))
        queue.finish(job)

    assert not queue.run_next("chore", run)
    Job._base_manager.update(created_at=timezone.now() - queue.OWN_DAEMON_FIRST - timedelta(seconds=1))
    while queue.run_next("chore", run):
        pass
    assert ran == [("nothing", BOB.device)]


def test_a_write_that_is_rolled_back_leaves_no_trace_in_the_catalog(store):
    store.note("Stays")
    cache.get()
    kept = store.note("Written since the catalog was last read")
    with pytest.raises(ZeroDivisionError), writing():
        store.tool("memory_forget", id=kept)
        store.note("Never committed")
        cache.get()
        raise ZeroDivisionError
    assert store.listed() == ["Written since the catalog was last read", "Stays"]


def test_a_daemon_stops_writing_once_a_newer_one_has_upgraded_the_database(store):
    store.note("Before the upgrade")
    WriteCounter.objects.update(schema=WriteCounter.objects.get().schema + 1)
    with pytest.raises(Unavailable, match="Upgrade Helix here too"):
        store.note("After the upgrade")
    assert store.listed() == ["Before the upgrade"]


@pytest.mark.parametrize("last_step", ["SELECT 1", "UPDATE no_such_table SET x = 1"])
def test_an_upgrade_of_the_teams_database_is_whole_or_absent(store, monkeypatch, last_step):
    store.note("Before the upgrade")
    load_disk, schema = MigrationLoader.load_disk, WriteCounter.objects.get().schema

    def load_more(loader):
        load_disk(loader)
        later = migrations.Migration("9000_later", "memory")
        later.dependencies = [max(key for key in loader.disk_migrations if key[0] == "memory")]
        steps = ["ALTER TABLE memory_memory ADD COLUMN mood text", last_step]
        later.operations = [migrations.RunSQL(steps, hints={"model_name": "memory"})]
        loader.disk_migrations["memory", later.name] = later

    monkeypatch.setattr(MigrationLoader, "load_disk", load_more)
    if works := last_step == "SELECT 1":
        migrate_team()
    else:
        with pytest.raises(Unavailable, match="is as it was"):
            migrate_team()
    assert bool(fetch("SELECT 1 FROM information_schema.columns WHERE column_name = 'mood'")) == works
    assert WriteCounter.objects.get().schema == schema + works
    store.note("After the upgrade")
