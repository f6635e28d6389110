import shutil
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import keyring
import pytest

from strands import keychain

pytestmark = pytest.mark.skipif(sys.platform != "linux" or not shutil.which("dbus-daemon"), reason="needs D-Bus")


@pytest.fixture
def runtime_folder():
    """Holds a real session bus. It is not under `tmp_path`, since a socket's path must be short."""
    with tempfile.TemporaryDirectory() as folder:
        command = ["dbus-daemon", "--session", "--nofork", "--print-address", f"--address=unix:path={folder}/bus"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as bus:
            bus.stdout.readline()
            yield Path(folder)
            bus.kill()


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
