import re

import pytest
from playwright.sync_api import expect

from tests.support import browser as chromium
from tests.support.daemon import Helix
from tests.support.dashboard import Dashboard

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    """Playwright runs an event loop in this thread while it lives, so it must end before other tests start theirs."""
    with chromium.launched() as launched:
        yield launched


@pytest.fixture(scope="module")
def dashboard_helix(tmp_path_factory):
    """One for each file, since pages show every scope and the order of the files varies."""
    folder = tmp_path_factory.mktemp("dashboard")
    running = Helix(folder / "helix", HOME=str(folder), USERPROFILE=str(folder)).start()
    yield running
    running.stop()


@pytest.fixture
def dashboard_of(browser, request, new_helix):
    """Opens dashboards, and fails the test on any console error or request that leaves the daemon.

    It asks for `new_helix` so that the pages close before those daemons stop.
    """
    opened = []

    def open_dashboard(helix, **options):
        scope = "project:" + re.sub(r"\W+|_", "-", request.node.name.removeprefix("test_")).strip("-")[:60]
        opened.append(Dashboard(chromium.signed_in(browser, helix, **options), helix, scope))
        return opened[-1]

    yield open_dashboard
    faults = [fault for dashboard in opened for fault in dashboard.faults()]
    for dashboard in opened:
        dashboard.page.context.close()
    assert faults == []


@pytest.fixture
def dashboard(dashboard_of, dashboard_helix):
    return dashboard_of(dashboard_helix)
