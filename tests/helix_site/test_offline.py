"""With the models cached, nothing leaves the machine. Any address but the daemon's own counts as outside."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from helix_sdk.home import Home
from tests.support import browser as chromium
from tests.support.daemon import Helix
from tests.support.dashboard import Dashboard
from tests.support.network import STRACE, Recorder
from tests.support.store import git, make_repository

ROOT = Path(__file__).parents[2]
PROMPTS = [".claude/CLAUDE.md", ".codex/AGENTS.md"]
PROGRAMS = ["helix ingest", "helix-mcp serve", "helix-mcp hook", "helix_site.daemon", "memory.modelhost.child"]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def look_at_every_page(dashboard):
    def settle():
        dashboard.page.get_by_role("heading", level=1).wait_for()
        dashboard.page.get_by_role("status", name="Loading").first.wait_for(state="detached")

    dashboard.page.set_default_timeout(60_000)
    page = dashboard.open("/start")
    settle()
    links = page.locator('nav a[href^="/"]:not([href="/"], [href^="/admin"], [href^="/api"])').all()
    assert len(links) >= 10
    for link in links:
        link.click()
        page.get_by_role("heading", level=1, name=link.get_attribute("href").strip("/")).wait_for()
        settle()
        for tab in page.get_by_role("tab").all()[1:]:
            tab.click()
            settle()
    dashboard.open("/admin/memory/memory/")
    dashboard.open("/api/v1/docs").get_by_text("/api/v1/status").wait_for()


@pytest.mark.timeout(600)
def test_a_day_of_use_stays_on_this_machine_and_out_of_the_users_files(tmp_path, hub):
    user, project = tmp_path / "user", make_repository(tmp_path / "shop", "https://example.invalid/acme/shop.git")
    for path in (project / "AGENTS.md", project / "tax.py", *(user / name for name in PROMPTS)):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("# Always keep prices in cents.\n\nNever round before the total.\n")
    git(project, "add", ".")
    git(project, "commit", "-m", "Add rules")
    prompts, repository, recorder = contents(user), contents(project), Recorder(tmp_path)
    # A question for the model hub would go to this stand-in, which is not the daemon either.
    online = {"HF_HUB_OFFLINE": "0", "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}"}
    environment = {**os.environ, **recorder.environment, **online, "HOME": str(user), "USERPROFILE": str(user)}
    del environment["ORT_DISABLE_TELEMETRY"]  # Helix must set it. If it has not, the recorder says so and does.

    command = recorder.command(sys.executable, "-m", "tests.support.day", tmp_path)
    with subprocess.Popen(command, env=environment, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as day:
        assert day.stdout.readline()
        helix = Helix(tmp_path / "helix")
        with chromium.launched() as browser:
            dashboard = Dashboard(chromium.signed_in(browser, helix), helix, "*")
            look_at_every_page(dashboard)

    assert day.returncode == 0
    assert [program for program in PROGRAMS if program not in recorder.programs()] == []
    assert recorder.beyond(Home(tmp_path / "helix").port.read_text()) == set()
    assert dashboard.faults() == []
    assert contents(project) == repository
    assert prompts.items() <= contents(user).items()


@pytest.fixture
def stranger():
    """Stands for the outside: a port on this machine that is not the daemon's."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield server.getsockname()[1]


def recorded(folder, program):
    """The program runs as a grandchild, as the model process does."""
    recorder, parent = Recorder(folder), "import subprocess, sys; subprocess.run([sys.executable, *sys.argv[1:]])"
    command = recorder.command(sys.executable, "-c", parent, "-c", program)
    subprocess.run(command, env={**os.environ, **recorder.environment}, check=True)
    return recorder.beyond()


def test_the_recorder_hears_python(tmp_path, stranger):
    heard = recorded(tmp_path, f"import socket; socket.create_connection(('localhost', {stranger}))")

    assert {"lookup localhost", f"connection 127.0.0.1:{stranger}"} <= heard


@pytest.mark.skipif(not STRACE, reason="Without strace, the day is watched from Python alone.")
def test_the_recorder_hears_native_code(tmp_path, stranger):
    program = f"""
import ctypes, struct
libc = ctypes.CDLL(None)
libc.gethostbyname(b"localhost")
address = struct.pack("=H", 2) + struct.pack("!H4B8x", {stranger}, 127, 0, 0, 1)
libc.connect(libc.socket(2, 1, 0), address, len(address))
"""

    assert recorded(tmp_path, program) == {"native lookup", f"native connection 127.0.0.1:{stranger}"}


def test_the_recorder_hears_the_browser(shared_helix, stranger):
    address = f"http://127.0.0.1:{stranger}/pixel.png"
    with chromium.launched() as browser:
        dashboard = Dashboard(browser.new_context(), shared_helix, "*")
        with dashboard.page.expect_request(address):
            dashboard.page.set_content(f'<img src="{address}">', wait_until="commit")

    assert f"a request left the daemon: {address}" in dashboard.faults()
