import os
from contextlib import closing
from pathlib import Path

import pytest

from helix_site.daemon.restoring import restore_backup
from memory.core.errors import Forbidden, InvalidInput, NotFound, Unavailable
from memory.db.raw import fetch
from strands import backups, cipher, identity, keys, live, monitor, placement, recovery, write_log
from strands.dna.refusals import Refused


def test_restoring_a_backup_keeps_the_store_that_it_replaces(ann):
    ann.note("We deploy on Fridays")
    name = backups.back_up("manual").name
    ann.note("Prices are in cents")
    assert len(ann.found("prices", scope="project:shop")) >= 1
    earlier = restore_backup(name)
    ann.note("Refunds take a week")
    assert ann.active() == ["Refunds take a week", "We deploy on Fridays"]
    assert "Prices are in cents" not in ann.found("prices", scope="project:shop")
    restore_backup(earlier.name)
    assert ann.active() == ["Prices are in cents", "We deploy on Fridays"]


@pytest.mark.parametrize("share", [0, 0.01, 0.5, 0.999])
def test_a_truncated_backup_never_touches_the_live_store(ann, share):
    path = backups.back_up("manual")
    os.truncate(path, int(path.stat().st_size * share))
    ann.note("We deploy on Fridays")
    with ann.unchanged():
        with pytest.raises(InvalidInput, match="truncated or damaged"):
            restore_backup(path.name)
        with pytest.raises(InvalidInput, match="truncated or damaged"):
            backups.swap_in(ann.home, path.name, live.current().key)
        with pytest.raises(NotFound):
            restore_backup("../strand.db")


@pytest.mark.parametrize("full_at", ["copy-", "strand.db"])
def test_a_disk_that_fills_midway_leaves_the_live_store_as_it_was(ann, monkeypatch, full_at):
    fetch("CREATE TABLE bulk AS SELECT zeroblob(500000)")
    name = backups.back_up("manual").name
    fetch("DROP TABLE bulk")
    ann.reopen()
    with closing(cipher.connect(ann.home.store, live.current().key)) as raw:
        raw.executescript("PRAGMA incremental_vacuum")
    ann.note("We deploy on Fridays")
    connect = cipher.connect

    def on_small_disk(path, key, **options):
        connection = connect(path, key, **options)
        if path.name.startswith(full_at) and not options:
            connection.execute("PRAGMA max_page_count = 20")
        return connection

    monkeypatch.setattr(cipher, "connect", on_small_disk)
    with ann.unchanged(), pytest.raises(Unavailable, match="full"):
        restore_backup(name)
    assert not list(ann.home.backups.glob("*.tmp"))


def test_automatic_backups_come_daily_after_a_change_and_rotate(ann):
    store_monitor = monitor.StoreMonitor()
    assert not store_monitor.is_backup_due()
    ann.note("We deploy on Fridays")
    assert store_monitor.is_backup_due()
    for _ in range(backups.KEPT_AUTOMATIC + 2):
        store_monitor.back_up(ann.version())
    ann.note("Prices are in cents")
    assert not store_monitor.is_backup_due()
    kept = backups.listed(ann.home)
    assert len(kept) == backups.KEPT_AUTOMATIC
    for each in kept:
        (ann.home.backups / each.name).rename(ann.home.backups / f"2001{each.name[4:]}")
    assert store_monitor.is_backup_due()


def test_the_check_finds_damage_and_a_damaged_store_displaces_no_backup(ann):
    ann.note("We deploy on Fridays")
    good = backups.back_up(backups.AUTOMATIC)
    [(page,)] = fetch("SELECT rootpage FROM sqlite_schema WHERE name = 'memory_revision'")
    ann.close()
    with ann.home.store.open("r+b") as file:
        file.seek((page - 1) * 4096 + 100)
        file.write(b"rot")
    ann.open()
    store_monitor = monitor.StoreMonitor()
    store_monitor.check()
    assert "helix repair" in store_monitor.problem
    with pytest.raises(Unavailable):
        backups.back_up(backups.AUTOMATIC)
    assert list(ann.home.backups.iterdir()) == [good]


def test_the_caretaker_empties_the_log_but_never_into_another_file(ann):
    store_monitor, log = monitor.StoreMonitor(), write_log.path_of(ann.home.store)
    store_monitor.is_checked = True
    ann.note("We deploy on Fridays")
    assert log.stat().st_size
    store_monitor.tick()
    assert not log.stat().st_size
    ann.note("Prices are in cents")
    moved = ann.home.store.rename(ann.home.path / "moved")
    store_monitor.tick()
    store_monitor.check()
    assert not ann.home.store.exists()
    moved.rename(ann.home.store)


def test_a_purge_replaces_the_backups_that_held_the_memory_and_names_one_it_cannot_read(ann):
    ann.note("We deploy on Fridays")
    before = backups.back_up("manual")
    memory_id = ann.note("Something regrettable")
    backups.back_up("manual")
    (unreadable := backups.back_up("migration")).write_bytes(b"junk" * 2000)
    (abandoned := ann.home.backups / "copy-0.tmp").write_bytes(b"half a copy")
    [remaining] = ann.purge(memory_id).remaining
    assert not abandoned.exists()
    assert str(unreadable) in remaining
    fresh, _, oldest = backups.listed(ann.home)
    assert oldest.name == before.name
    restore_backup(fresh.name)
    assert ann.active() == ["We deploy on Fridays"]
    assert "regrett" not in ann.dump()


def test_changing_the_passphrase_needs_the_present_one_and_keeps_the_recovery_code(ann):
    home, key = ann.home, live.current().key
    with pytest.raises(NotFound):
        recovery.recover(home, code="AAAA", passphrase="")
    stale, code = (recovery.new_code(home, key) for _ in range(2))
    recovery.change_passphrase(home, current="", new="first")
    for wrong in ("", "guess"):
        with pytest.raises(Forbidden):
            recovery.change_passphrase(home, current=wrong, new="second")
    recovery.change_passphrase(home, current="first", new="second")
    assert keys.store_key(home, "second") == key
    with pytest.raises(Forbidden):
        recovery.recover(home, code=stale, passphrase="third")
    home.key.write_text("damaged")
    recovery.recover(home, code=code.lower().replace("-", " ").replace("o", "0"), passphrase="third")
    assert keys.store_key(home, "third") == key


def test_an_exported_identity_lets_a_new_home_read_what_was_sent_to_the_old(ann, bob, cat):
    cat.note("We deploy on Fridays")
    source = cat.export(ann)
    ann.use()
    text = identity.export_identity("right")
    assert bytes(identity.signing_key()).hex() not in text
    bob.use()
    with pytest.raises(Refused, match="Wrong passphrase"):
        identity.import_identity(text, "wrong")
    assert identity.import_identity(text, "right").key == ann.key
    assert bob.merge(source).version


@pytest.mark.parametrize(
    ("home", "place"),
    [
        ("/u/Dropbox (Acme)/helix", "Dropbox"),
        ("/u/Library/Mobile Documents/com~apple~CloudDocs/helix", "iCloud"),
        ("/net/our home/helix", "nfs4"),
        ("/net/our home/disk/helix", ""),
        ("/u/dropboxes/helix", ""),
    ],
)
def test_a_home_on_synced_or_network_storage_gets_a_warning_that_points_to_export(tmp_path, home, place):
    (mounts := tmp_path / "mounts").write_text(
        "a / ext4 rw\nb /net/our\\040home nfs4 rw\nc /net/our\\040home/disk xfs rw"
    )
    warning = placement.warning(Path(home), mounts)
    assert (place in warning and "helix export" in warning) if place else not warning
