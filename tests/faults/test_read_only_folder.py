import pytest

from helix_sdk.errors import HelixError
from tests.support.disks import bound_by_permissions, read_only


@pytest.fixture
def patient(new_patient, tmp_path):
    helix = new_patient(tmp_path / "home")
    yield helix
    helix.stop()


def test_a_read_only_home_is_named_and_works_again_once_it_is_writable(patient):
    as_a_user = bound_by_permissions()
    with read_only(patient.home.path):
        refused = patient.run_under(as_a_user, "status")
    assert (refused.returncode, "writ" in refused.stderr, "Traceback" in refused.stderr) == (1, True, False)

    with read_only(patient.home.store):
        refused = patient.run_under(as_a_user, "note", "This one is refused")
    assert (refused.returncode, "writable" in refused.stderr, "Traceback" in refused.stderr) == (1, True, False)
    assert patient.run_under(as_a_user, "status").returncode == 0
    patient.note("Invoices are generated nightly")
    patient.task("/backups")

    pid = patient.pid
    with read_only(patient.home.path):
        assert patient.texts() == ["Invoices are generated nightly"]
        export = {"path": str(patient.home.path / "all.jsonl"), "format": "jsonl"}
        for path, body in (("/backups", None), ("/strands/export", export), ("/keys/recovery-code", None)):
            with pytest.raises(HelixError, match=r"writable|permissions"):
                patient.task(path, body)
        for number in range(4):  # Files that it already has open stay writable, so either outcome is right.
            try:
                patient.note(f"Shard s{number} is healthy")
            except HelixError as error:
                assert "writable" in error.hint
    patient.assert_well()
    assert patient.pid == pid
