import json

import pytest

KEYCHAIN = """
import pathlib
from keyring.backend import KeyringBackend

class Keychain(KeyringBackend):
    priority = 1
    entries = pathlib.Path(__file__).parent

    def get_password(self, service, account):
        return (self.entries / account).read_text() if (self.entries / account).exists() else None

    def set_password(self, service, account, secret):
        (self.entries / account).write_text(secret)
"""


@pytest.fixture
def patient(new_patient, tmp_path):
    """No desktop session runs here, so a folder stands in for the keychain, at `keyring`'s own seam."""
    (keychain := tmp_path / "keychain").mkdir()
    (keychain / "folder_keychain.py").write_text(KEYCHAIN)
    helix = new_patient(tmp_path / "home", PYTHONPATH=str(keychain), PYTHON_KEYRING_BACKEND="folder_keychain.Keychain")
    yield helix
    helix.stop()


def test_a_key_that_is_lost_in_any_way_is_named_and_can_be_recovered(patient, tmp_path):
    key = patient.home.key
    patient.note("Invoices are generated nightly")
    key.unlink()
    status = patient.api("GET", "/status")
    assert (status["state"], "helix keys recovery-code" in str(status["notices"])) == ("degraded", True)
    patient.note("The daemon now holds the only copy of the key")
    code = patient.api("POST", "/keys/recovery-code")["code"]
    patient.stop()
    store = patient.home.store.read_bytes()

    def assert_refused(cause, **environment):
        refused = patient.run("list", check=False, **environment)
        assert (refused.returncode, cause in refused.stderr, "helix recover" in refused.stderr) == (1, True, True)
        assert patient.home.store.read_bytes() == store

    assert_refused("is missing")
    patient.run("recover", HELIX_RECOVERY_CODE=code)
    (tmp_path / "keychain" / json.loads(key.read_text())["account"]).unlink()
    assert_refused("keychain")

    patient.run("recover", HELIX_RECOVERY_CODE=code, HELIX_NEW_PASSPHRASE="correct horse")
    good = key.read_text()
    key.write_text(json.dumps({**json.loads(good), "key": json.loads(good)["key"][::-1]}))
    assert_refused("is damaged", HELIX_PASSPHRASE="correct horse")
    key.write_text(good)
    patient.run("status", HELIX_PASSPHRASE="correct horse")
    patient.assert_well()
