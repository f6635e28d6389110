import json
import re
import subprocess
import sys
from itertools import count

import pytest

from benchmarks.crashes.victim import ROOT
from helix_sdk.errors import HelixError
from strands import cipher, keys
from tests.support.daemon import eventually, is_alive
from tests.support.disks import SmallDisk, fillable_disk

NAMES_THE_FIX = "[Ff]ree (some )?space"


@pytest.fixture(scope="module")
def disk(tmp_path_factory):
    with fillable_disk(tmp_path_factory.mktemp("small") / "disk") as made:
        yield made


@pytest.fixture(scope="module")
def patient(new_patient, disk):
    helix = new_patient(disk.path / "home")
    helix.note("Invoices are generated nightly")
    yield helix
    helix.stop()


def with_ever_more_room(patient, disk, attempt):
    """Runs out of space at one step after another, until there is enough. Each refusal must change nothing."""
    patient.wait()
    step, before = patient.home.store.stat().st_size // 3, patient.texts()
    for refusals in count():
        with disk.full(patient.pid, leaving=refusals * step):
            try:
                result = attempt()
                break
            except HelixError as error:
                assert re.search(NAMES_THE_FIX, str(error))
        assert patient.texts() == before
        assert [path.name for path in disk.path.rglob("*.tmp*")] == []
    assert refusals
    return result


def test_writes_are_refused_while_reads_go_on_and_the_log_stays_readable(patient, disk):
    with disk.full(patient.pid):
        with pytest.raises(HelixError, match=NAMES_THE_FIX):
            for number in range(500):  # The write-ahead log may have room left.
                patient.note(f"Shard s{number} is healthy")
        for _ in range(8):  # Enough tracebacks to fill the last block of the daemon's log.
            with pytest.raises(HelixError, match=NAMES_THE_FIX):
                patient.note("This one is refused")
        assert patient.tool("memory_search", query="invoices", scope="project:p0")["memories"]
        assert "space" in patient.run("wait").stderr
    patient.assert_well()
    assert patient.api("GET", "/status")["state"] == "ok"
    with pytest.raises(HelixError):
        patient.task("/backups/none/restore")
    lines = (patient.home.logs / "daemon.log").read_text().splitlines()
    assert json.loads(lines[-1])["event"] == "task refused"


def test_an_export_leaves_the_earlier_file_whole(patient, disk):
    (path := disk.path / "all.dna").write_text("the earlier export")
    choices = {"path": str(path), "recipients": [patient.api("GET", "/keys")["own"]["key"]]}

    def export():
        assert path.read_text() == "the earlier export"
        patient.task("/strands/export", choices)

    with_ever_more_room(patient, disk, export)
    assert patient.task("/strands/verify", {"path": str(path)})
    patient.assert_well()


def test_a_backup_and_a_restore_are_whole_or_not_at_all(patient, disk):
    name = with_ever_more_room(patient, disk, lambda: patient.task("/backups"))["name"]
    assert [backup["name"] for backup in patient.api("GET", "/backups")] == [name]
    patient.tool("memory_note", text="Written after the backup")
    if isinstance(disk, SmallDisk):
        with disk.full():
            refused = patient.run("backups", "restore", "--yes", check=False)
            assert re.search(NAMES_THE_FIX, refused.stderr)
            assert "Written after the backup" in patient.texts()
    with_ever_more_room(patient, disk, lambda: patient.task(f"/backups/{name}/restore"))
    patient.assert_well()


def test_a_start_or_an_upgrade_says_what_it_lacks_and_works_once_there_is_room(patient, disk):
    pid = patient.pid
    patient.stop()
    eventually(lambda: not is_alive(pid))
    cipher.opens(patient.home.store, keys.store_key(patient.home, ""))  # Or dropping its log would make room.
    with disk.full():
        refused = patient.run_under(disk.prefix, "status")
    assert (refused.returncode, "space" in refused.stderr, "restore" in refused.stderr) == (1, True, False)

    later_release = [sys.executable, "-m", "benchmarks.crashes.watched", disk.path.with_name("gauge"), "50"]
    # Room for the backup that comes first. A limit on each file would then let the upgrade through too.
    backup, step = (patient.home.store.stat().st_size, "upgraded") if isinstance(disk, SmallDisk) else (0, "copied")
    with disk.full(leaving=backup + 150_000):
        upgrade = subprocess.run(
            [*disk.prefix, *later_release],
            cwd=ROOT,
            env=patient.environment,
            capture_output=True,
            text=True,
            timeout=120,
        )
    assert (upgrade.returncode, f"could not be {step}" in upgrade.stderr, "space" in upgrade.stderr) == (1, True, True)
    patient.assert_well()  # With this release, which would refuse the store if any step had stayed.
