import shutil
import sys
from contextlib import closing

import keyring
import pytest

from strands import keychain
from tests.support.secret_service import session_bus

pytestmark = pytest.mark.skipif(sys.platform != "linux" or not shutil.which("dbus-daemon"), reason="needs D-Bus")


@pytest.fixture
def runtime_folder():
    with session_bus() as folder:
        yield folder


def password_once_on_the_bus(service, account):
    """Connects as keyring's Secret Service backend does."""
    import secretstorage

    with closing(secretstorage.dbus_init()):
        return "c0ffee"


@pytest.mark.parametrize("has_runtime_variable", [True, False])
def test_the_keychain_is_reached_without_the_bus_in_the_environment(runtime_folder, monkeypatch, has_runtime_variable):
    for name in ("DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR"):
        monkeypatch.setenv(name, "")  # So that it is put back afterwards.
        monkeypatch.delenv(name)
    if has_runtime_variable:
        monkeypatch.setenv("XDG_RUNTIME_DIR", str(runtime_folder))
    else:
        monkeypatch.setattr(keychain, "USUAL_RUNTIME_FOLDER", str(runtime_folder), raising=False)
    monkeypatch.setattr(keyring, "get_password", password_once_on_the_bus)
    assert keychain.load("home") == bytes.fromhex("c0ffee")
