"""Serves the list of agents and projects that capture is on or off for. Connecting again changes one."""

from django.http import HttpRequest
from ninja import Router

from mcp_bridge.connect.capture import CaptureSetting, capture_settings
from mcp_bridge.connect.machine import Machine
from strands import live

router = Router(tags=["connections"])


@router.get("/capture", response=list[CaptureSetting])
def list_capture(request: HttpRequest) -> list[CaptureSetting]:
    return capture_settings(live.current().home, Machine.current())
