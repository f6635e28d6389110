import os
import shutil

import pytest

from helix_sdk import version
from helix_sdk.connection import Connection
from tests.installs import upgrading
from tests.installs.environments import ROOT
from tests.support.daemon import eventually


@pytest.fixture
def installed(tmp_path):
    """The two packages that the next release changes, where they come before the checkout's."""
    for package in ("helix_site", "sdks/python/helix_sdk"):
        shutil.copytree(ROOT / package, tmp_path / "installed" / package.rpartition("/")[2])
    return tmp_path / "installed"


def test_the_next_call_after_an_upgrade_reaches_the_new_version_and_no_write_is_lost(new_helix, installed):
    def install():
        dashboard = installed / "helix_site" / "assets" / "dashboard"
        (dashboard / "assets" / "next.js").write_text("")
        (dashboard / "index.html").write_text('<script src="/static/dashboard/assets/next.js"></script>')
        upgrading.make_next_release(installed / "helix_site", installed / "helix_sdk")

    files = upgrading.upgrade_while_an_agent_writes(new_helix(PYTHONPATH=str(installed)), install)
    assert files == ["/static/dashboard/assets/next.js"]


def test_with_no_client_a_reinstalled_daemon_starts_over_as_it_was_started(new_helix, installed):
    helix = new_helix(PYTHONPATH=str(installed), HELIX_PASSPHRASE="a long enough passphrase").start()
    before = helix.home.announcement()
    os.utime(installed / "helix_sdk" / "version.py")
    eventually(lambda: upgrading.starts(helix) == 2)
    status = helix.api("GET", "/status")
    assert (status["pid"], status["url"], status["state"]) == (before.pid, before.url, "ok")

    os.utime(installed / "helix_sdk" / "version.py")
    assert helix.run("stop").stdout == "Stopped.\n"
    assert not helix.home.daemon.exists()


def test_a_client_that_outlived_a_downgrade_does_not_restart_the_daemon(shared_helix, monkeypatch):
    pid = shared_helix.pid
    monkeypatch.setattr(version, "VERSION", upgrading.NEXT_VERSION)
    monkeypatch.setattr(version, "_LOADED", 0)
    assert Connection(shared_helix.home).daemon().pid == pid
