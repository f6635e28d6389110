"""The store's key in a keychain: a real daemon and `keyring`'s real backend, on a bus of the test's own."""

import shutil
import sys

import pytest

from tests.support.secret_service import SecretService, session_bus

pytestmark = pytest.mark.skipif(sys.platform != "linux" or not shutil.which("dbus-daemon"), reason="needs D-Bus")


@pytest.fixture
def keychain():
    with session_bus() as folder:
        yield SecretService(folder)


def test_the_key_moves_between_keychain_and_passphrase_and_outlives_a_lost_keychain(keychain, new_helix, dashboard_of):
    helix = new_helix(**keychain.environment).start()
    dashboard = dashboard_of(helix)
    dashboard.note("We deploy on Fridays", scope="global")
    page = dashboard.open("/settings", tab="security")
    dashboard.sees("Kept in the system keychain")
    assert len(keychain.items) == 1

    dashboard.button("Set a passphrase").click()
    for label in ("New passphrase", "Repeat it"):
        page.get_by_label(label).fill("a made-up passphrase")
    page.keyboard.press("Enter")
    dashboard.sees("Locked with a passphrase")
    assert keychain.items == {}

    dashboard.button("Remove it").click()
    page.get_by_label("Current passphrase").fill("a made-up passphrase")
    dashboard.button("Remove the passphrase").click()
    dashboard.sees("Kept in the system keychain")
    code = helix.api("POST", "/keys/recovery-code")["code"]
    page.close()
    helix.stop()

    keychain.is_locked, key_file = True, helix.home.key.read_bytes()
    assert "keychain, which is locked" in helix.run("list", check=False).stderr
    assert helix.home.key.read_bytes() == key_file

    keychain.is_locked = False
    keychain.items.clear()
    helix.run("recover", HELIX_RECOVERY_CODE=code)
    assert "We deploy on Fridays" in helix.run("list").stdout
    assert (helix.api("GET", "/status")["key_protection"], len(keychain.items)) == ("keychain", 1)
