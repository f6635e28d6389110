"""Serves the checks of `helix doctor` over REST."""

from contextlib import closing

from django.conf import settings
from django.http import HttpRequest
from ninja import Router

from helix_sdk.connection import Connection
from helix_site.doctor.agents import check_agents
from helix_site.doctor.check import Check
from helix_site.doctor.daemon import check_daemon
from helix_site.doctor.deep import check_deeply
from helix_site.doctor.home import check_home
from mcp_bridge.connect.machine import Machine

router = Router(tags=["doctor"])


@router.get("/doctor", response=list[Check])
def run_doctor(request: HttpRequest, agents: bool = True, deep: bool = False) -> list[Check]:
    """Run the checks of `helix doctor`. With `agents`, it runs each connected agent's command, which takes a moment."""
    checks = [*check_home(settings.HELIX_HOME), *check_daemon()]
    if any(check.name == "store" and check.status == "failed" for check in checks):
        return checks
    if deep:
        checks += check_deeply()
    if agents:
        with closing(Connection(settings.HELIX_HOME)) as daemon:
            checks += check_agents(daemon, Machine.current())
    return checks
