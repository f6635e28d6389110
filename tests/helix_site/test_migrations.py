from contextlib import closing

import pytest
from django.db import connection, migrations
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from filelock import FileLock

from helix_sdk import launcher
from helix_sdk.errors import HelixError
from helix_site.daemon.migrate import migrate
from helix_site.postgres.router import SHARED
from mcp_bridge import agents
from mcp_bridge.access import caller_from
from memory.core.caller import owner
from memory.core.errors import Unavailable
from memory.db.raw import fetch
from memory.history.verify import first_broken_version
from strands import cipher, live

ADD_COLUMN = migrations.RunSQL("ALTER TABLE memory_memory ADD COLUMN mood text")


@pytest.fixture
def next_release(monkeypatch):
    """Makes Django find more migrations than there are, as it would after an upgrade."""

    def add(*operations):
        load_disk = MigrationLoader.load_disk

        def load_more(loader):
            load_disk(loader)
            previous = max(key for key in loader.disk_migrations if key[0] == "memory")
            for number, operation in enumerate(operations):
                migration = migrations.Migration(f"900{number}_later", "memory")
                migration.dependencies, migration.operations = [previous], [operation]
                previous = "memory", migration.name
                loader.disk_migrations[previous] = migration

        monkeypatch.setattr(MigrationLoader, "load_disk", load_more)

    return add


def columns():
    return [column[1] for column in fetch("PRAGMA table_info(memory_memory)")]


def test_an_upgrade_backs_up_first_and_keeps_the_memories(store, next_release):
    store.note("Written by the earlier release")
    next_release(ADD_COLUMN)
    store.reopen()
    assert "mood" in columns()
    assert store.found("earlier release") == ["Written by the earlier release"]
    [backup] = store.home.backups.glob("*migration*")
    assert b"earlier release" not in backup.read_bytes()
    with closing(cipher.connect(backup, live.current().key)) as copy:
        assert copy.execute("SELECT content FROM memory_memory").fetchall() == [("Written by the earlier release",)]


def test_a_client_is_told_of_an_upgrade_only_while_it_runs(store, next_release, monkeypatch):
    def told():
        with FileLock(store.home.launch_lock), pytest.raises(HelixError) as refusal:
            launcher.launch(store.home)
        return refusal.value.message

    meanwhile = []
    monkeypatch.setattr(launcher, "START_SECONDS", 0)
    next_release(migrations.RunPython(lambda *_: meanwhile.append(told())))
    migrate()
    assert [*meanwhile, told()] == ["Helix is upgrading its store.", "The daemon is not answering."]


def test_a_failed_upgrade_takes_back_its_earlier_steps_too(store, next_release):
    store.note("Written by the earlier release")
    next_release(ADD_COLUMN, migrations.RunSQL("UPDATE no_such_table SET x = 1"))
    with pytest.raises(Unavailable, match="is as it was"):
        migrate()
    assert "mood" not in columns()
    assert store.listed() == ["Written by the earlier release"]


def test_a_store_from_a_newer_helix_is_refused(store):
    MigrationRecorder(connection).record_applied("memory", "9000_later")
    with pytest.raises(Unavailable, match="newer Helix"):
        migrate()


def test_a_store_of_the_oldest_schema_comes_up_with_the_same_memories_and_tokens(store):
    store.note("The timeout is 90s", replaces=store.note("The timeout is 30s"))
    _, token = agents.issue_token(caller=owner(), name="cursor")
    before = store.tool("memory_list")
    store.reopen()
    MigrationExecutor(connection).migrate([(app, "0001_initial") for app in ("mcp_bridge", "strands", "memory")])
    assert "memory_usage" not in connection.introspection.table_names()

    store.reopen()
    store.drain()

    assert len(list(store.home.backups.glob("*migration*"))) == 1
    assert (store.tool("memory_list"), first_broken_version()) == (before, None)
    assert store.found("timeout") == ["The timeout is 90s"]
    caller = caller_from({"Authorization": f"Bearer {token}"})
    assert (caller.agent, caller.scopes, caller.read_only) == ("cursor", None, False)


def test_every_written_step_names_its_table():
    """The router sends a step to Postgres only by its table, and one that it skips is recorded as done all the same."""
    steps = [
        (name, step)
        for (app, name), migration in MigrationLoader(None).disk_migrations.items()
        if app in SHARED
        for step in migration.operations
    ]
    written = [(name, step) for name, step in steps if isinstance(step, migrations.RunPython | migrations.RunSQL)]
    assert steps
    assert [name for name, step in written if "model_name" not in step.hints] == []
