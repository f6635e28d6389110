"""One bad sector, in each part of the store and of its log."""

import shutil

import pytest
from django.db import DatabaseError

from helix_sdk.errors import HelixError
from helix_sdk.home import Home
from helix_site.doctor.deep import check_deeply
from memory.core import runtime
from memory.core.caller import owner
from memory.core.errors import Unavailable, explain
from memory.diagnostics.repair import Repaired, repair_history
from memory.history.projection import states_of
from memory.models import Memory, Revision
from memory.services import curate, purge
from strands import backups, keys, monitor, write_log
from strands.salvage import salvage
from tests.support.bulk import store_many
from tests.support.daemon import eventually
from tests.support.damage import flip, leaves_of, spoil_page
from tests.support.store import Store

FRAME = 4120
PARTS = {
    "text": "memory_memory",
    "sources": "memory_provenance",
    "scopes": "memory_scope",
    "revisions": "memory_revision",
    "versions": "memory_commit",
    "ids": "sqlite_autoindex_memory_memory_1",
    "keywords": "memory_keywords_data",
    "filters": "memory_indexentry",
    "vectors": "memory_vector",
    "signs": "vector_signs",
    "embedding queue": "memory_unembedded",
}


def contents():
    return states_of(Memory.objects.values_list("id", flat=True))


@pytest.fixture(scope="module")
def lived_in(migrated_home, tmp_path_factory):
    """A closed home with edits and a purge, half of it newer than its backup; and what it holds."""
    store = Store(Home(shutil.copytree(migrated_home.path, tmp_path_factory.mktemp("lived") / "home"))).open()
    early = store_many([f"Shard s{number} is healthy" for number in range(20)], scope="project:shop")
    backups.back_up("manual")
    late = store_many([f"Queue q{number} is drained nightly" for number in range(20)])
    for text in ("The timeout is 30s", "The timeout is 60s"):
        curate.edit(caller=owner(), ids=[early[0]], changes=curate.Edit(content=text))
    purge.purge(caller=owner(), ids=[late[0]])
    store.drain()
    held = contents()
    store.close()
    return store.home, held


@pytest.fixture
def closed(lived_in, tmp_path, monkeypatch):
    runtime.put(monitor.StoreMonitor())
    store = Store(Home(shutil.copytree(lived_in[0].path, tmp_path / "copy")))
    yield store
    store.close()


def repair(store):
    store.close()
    salvaged = salvage(store.home, keys.store_key(store.home, ""))
    store.open()
    repaired = repair_history()
    store.drain()
    assert [check for check in check_deeply() if check.status != "ok"] == []
    return salvaged, repaired


@pytest.mark.parametrize("part", PARTS)
def test_damage_is_named_and_a_repair_brings_back_every_memory(closed, lived_in, part):
    spoil_page(closed.home, leaves_of(closed.home, PARTS[part])[-1])
    closed.open()
    monitor.current().check()
    assert "helix repair" in monitor.current().problem
    expected = {state.content for state in lived_in[1].values()}
    for number in range(2):  # The second meets the connection as the first left it.
        try:
            closed.note(text := f"Written during the damage, {number}", scope=f"project:p{number}")
            expected.add(text)
        except DatabaseError as error:
            assert "helix repair" in explain(error).hint

    salvaged, _ = repair(closed)
    assert lived_in[1].items() <= contents().items()
    assert {state.content for state in contents().values()} == expected
    assert (salvaged.incomplete, (closed.home.backups / salvaged.kept_as).exists()) == ([], True)
    assert closed.found("q7")[0] == "Queue q7 is drained nightly"


def test_revisions_that_a_backup_has_come_back_as_they_were(closed, lived_in):
    before = list(closed.open() and Revision.objects.values_list())
    closed.close()
    spoil_page(closed.home, leaves_of(closed.home, "memory_revision")[0])
    assert repair(closed)[1] == Repaired()
    assert list(Revision.objects.values_list()) == before


def test_a_loss_that_nothing_can_fill_is_named(closed):
    spoil_page(closed.home, leaves_of(closed.home, "mcp_bridge_token")[0])
    assert repair(closed)[0].incomplete == ["mcp_bridge_token"]


def test_a_damaged_first_page_leaves_the_way_to_a_backup(closed):
    spoil_page(closed.home, 1)
    before = closed.home.store.read_bytes()
    for attempt in (closed.open, lambda: repair(closed)):
        with pytest.raises(Unavailable, match="helix backups restore"):
            attempt()
    assert closed.home.store.read_bytes() == before
    backups.swap_in(closed.home, backups.listed(closed.home)[0].name, keys.store_key(closed.home, ""))
    assert "Shard s3 is healthy" in closed.open().listed(scope="project:shop")


@pytest.mark.parametrize("left", [None, b""])
def test_a_store_that_vanished_is_not_replaced_by_an_empty_one(closed, left):
    closed.home.store.unlink() if left is None else closed.home.store.write_bytes(left)
    with pytest.raises(Unavailable, match="missing or empty"):
        closed.open()


def crash_after_notes(store, path):
    """A copy of the files as a kill would leave them, with the notes only in the log."""
    store.open()
    texts = [f"Note {number} is only in the log" for number in range(4)]
    for number, text in enumerate(texts):
        store.note(text, scope=f"project:n{number}")
    home = Home(shutil.copytree(store.home.path, path))
    store.close()
    store.home = home
    return set(texts), write_log.path_of(home.store)


@pytest.mark.parametrize(
    "offset", [17, 30, 32 + 5 * FRAME + 2, 32 + 5 * FRAME + 20, 32 + 9 * FRAME + 300], ids=lambda offset: f"at {offset}"
)
def test_damage_in_the_log_does_not_silently_drop_the_writes_after_it(closed, tmp_path, offset):
    texts, log = crash_after_notes(closed, tmp_path / "crashed")
    flip(log, offset)
    with pytest.raises(Unavailable, match="helix repair"):
        closed.open()
    repair(closed)
    assert texts <= {state.content for state in contents().values()}


def test_a_torn_last_transaction_is_no_damage(closed, tmp_path):
    _, log = crash_after_notes(closed, tmp_path / "crashed")
    with log.open("r+b") as file:
        file.truncate(log.stat().st_size - 100)
    assert not write_log.hides_commits(closed.home.store)


def test_a_daemon_says_that_it_is_damaged_and_one_command_repairs_it(lived_in, new_helix, tmp_path):
    shutil.copytree(lived_in[0].path, tmp_path / "home")
    helix = new_helix()
    spoil_page(helix.home, leaves_of(helix.home, "memory_memory")[-1])
    with pytest.raises(HelixError, match=r"The store is damaged.*helix repair"):
        helix.start().tool("memory_list")
    eventually(lambda: "helix repair" in str(helix.api("GET", "/doctor", agents=False)))

    assert "brought back from their history" in helix.run("repair", "--yes").stdout
    helix.wait()
    assert helix.api("GET", "/status")["memories"] == len(lived_in[1])
    assert [check for check in helix.json("doctor", "--deep") if check["status"] == "failed"] == []
