"""The home's file and the team's database commit apart, and either may fail without the other."""

import pytest
from django.db import DatabaseError

from helix_site.daemon import team
from mcp_bridge import agents
from mcp_bridge.models import Token
from memory import worker
from memory.core import identity, options, runtime
from memory.core.caller import owner
from memory.core.errors import explain
from memory.db.backend import backend
from memory.db.raw import fetch
from memory.db.transactions import snapshot, writing
from memory.diagnostics import consistency, health
from memory.history.commits import commit
from memory.jobs import queue
from memory.models import Job
from memory.replication import log_import
from memory.services import purge, team_changes
from memory.services.scopes import rename_scope
from strands import files
from tests.support import postgres
from tests.support.store import database_of
from tests.support.teammates import as_bob, elsewhere

pytestmark = pytest.mark.postgres_only


def test_a_local_write_that_depends_on_the_strands_goes_only_with_it(store):
    written = []
    with pytest.raises(ZeroDivisionError), writing():
        backend.with_the_commit(lambda: written.append("failed"))
        raise ZeroDivisionError
    with writing():
        backend.with_the_commit(lambda: written.append("committed"))
    assert written == ["committed"]


def test_a_purge_that_was_cut_short_after_its_commit_is_finished_later(store, monkeypatch):
    note, export = store.note("The old vendor was Initech"), files.held(files.new_held(is_export=True))
    with monkeypatch.context() as outage, pytest.raises(ZeroDivisionError):
        outage.setattr(purge, "erase_copies", lambda ids: 1 / 0)
        purge.purge(caller=owner(), ids=[note])
    assert export.exists()
    team_changes.follow()
    assert not export.exists()


@pytest.mark.parametrize("renamer", [as_bob, writing], ids=["a teammate", "this member"])
def test_a_token_follows_its_project_to_a_name_that_another_gave_up(store, monkeypatch, renamer):
    for name in ("api", "api-v2"):
        store.note("A fact", scope=f"project:{name}")
        agents.issue_token(caller=owner(), name=name, default_scope=f"project:{name}")
    team_changes.follow()
    with renamer():
        rename_scope(caller=owner(), scope="project:api", name="project:api-old")
        rename_scope(caller=owner(), scope="project:api-v2", name="project:api")
    if renamer is as_bob:  # His daemon would not have touched this home's tokens.
        for name in ("api", "api-v2"):
            Token.objects.filter(agent__name=name).update(default_scope=f"project:{name}")
    team_changes.follow()
    followed = dict(Token.objects.values_list("agent__name", "default_scope"))
    assert followed == {"api": "project:api-old", "api-v2": "project:api"}


def test_a_database_that_takes_no_writes_holds_up_the_queue_and_says_so(store, monkeypatch):
    queue.enqueue("chore", {})
    runs = []
    monkeypatch.setattr(
        worker, "_STEPS", [lambda: queue.run_next("chore", lambda job: runs.append(1) or queue.finish(job))]
    )
    fetch("SET default_transaction_read_only = on")
    for _ in range(5):
        worker.step()
    assert len(runs) == 1
    assert "held up. The team's database is read-only" in " ".join(health.report().notices)
    fetch("RESET default_transaction_read_only")
    store.drain()
    assert (Job.objects.count(), health.report().state) == (0, "ok")


def test_a_commit_that_may_have_happened_is_never_called_nothing(store):
    server, name = postgres.shared(), database_of(store.home).rpartition("/")[2]
    try:
        with pytest.raises(DatabaseError) as failure, writing():
            server.sql(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
            server.sql("SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE datname = %s", [name])
    finally:
        server.sql(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
    assert "either whole or absent" in str(explain(failure.value))


def impatiently(work):
    fetch("SET lock_timeout = '2s'")
    return work()


def test_readers_do_not_wait_for_an_import(store):
    with commit(actor="user", action="import") as change:
        log_import.empty_store(change)
        assert elsewhere(lambda: impatiently(health.report)).memories == 0


def test_writers_do_not_wait_for_a_deep_check_nor_upset_it(store):
    store.note("Written before the check")
    with snapshot():
        before = fetch("SELECT count(*) FROM memory_memory")
        elsewhere(lambda: impatiently(lambda: store.note("Written during the check")))
        assert fetch("SELECT count(*) FROM memory_memory") == before
    assert (consistency.history_mismatches(), consistency.index_mismatches()) == (0, {})


def test_a_home_that_asks_for_a_taken_name_still_starts(store, monkeypatch):
    own = identity.own()
    with as_bob():
        pass
    runtime.put(options.Options(member_name="bob"))
    team.join()
    assert identity.own() == own


def test_a_members_own_purge_erases_its_copies_once(store, monkeypatch):
    erased, erase = [], purge.erase_own_copies
    monkeypatch.setattr(purge, "erase_own_copies", lambda ids: erased.append(ids) or erase(ids))
    memory_id = store.note("Our first customer was Zanzibar Freight")
    purge.purge(caller=owner(), ids=[memory_id])
    team_changes.follow()
    assert erased == [[memory_id]]
