"""The real agents and the conformance suite. `make test-clients` runs them; a plain `pytest` leaves them out."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.provision import CACHE

CLIENTS = CACHE / "clients"


@pytest.fixture(scope="session", autouse=True)
def cut_off():
    """These programs call home, so they run only where there is no network but loopback."""
    routes = Path("/proc/net/route").read_text().splitlines()[1:] if sys.platform == "linux" else ["unknown"]
    assert not routes, "Run these with `make test-clients`, which cuts them off from other hosts."
    assert (CLIENTS / "node_modules").is_dir(), "The agents are not installed. Run `make test-clients`."
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
