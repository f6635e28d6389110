"""Drives two dashboards in Chromium. One stays on the list of memories, and the other goes from page to page."""

import time
from dataclasses import dataclass, field
from itertools import cycle
from typing import Any

from tests.support import browser as chromium
from tests.support.dashboard import Dashboard

# A tour takes a minute, so that every third of the run sees the same pages.
TOUR = ["review", "projects", "graph", "timeline", "insights", "agents"]
SECONDS_PER_PAGE = 10


@dataclass
class Watched:
    requests: int = 0
    events: int = 0
    errors: list[str] = field(default_factory=list)


def watch(helix: Any, until: float) -> Watched:
    watched = Watched()
    with chromium.launched() as browser:
        staying, touring = (_counted(chromium.signed_in(browser, helix), helix, watched) for _ in range(2))
        staying.open("/memories")
        touring.open("/memories")
        for page in cycle(TOUR):
            if (left := until - time.monotonic()) <= 0:
                break
            touring.page.locator(f'nav a[href="/{page}"]').first.dispatch_event("click")
            touring.page.wait_for_timeout(min(left, SECONDS_PER_PAGE) * 1000)
        # Taken before the browser closes, which ends the sockets too.
        return Watched(watched.requests, watched.events, [*watched.errors, *staying.faults(), *touring.faults()])


def _counted(context: Any, helix: Any, watched: Watched) -> Any:
    def on_reply(reply: Any) -> None:
        if "/api/" in reply.url:
            watched.requests += 1

    def on_event(_: object) -> None:
        watched.events += 1

    def on_socket(socket: Any) -> None:
        socket.on("framereceived", on_event)
        socket.on("close", lambda _: watched.errors.append("a WebSocket closed"))

    context.set_default_timeout(120_000)
    dashboard = Dashboard(context, helix, "*")
    dashboard.page.on("response", on_reply)
    dashboard.page.on("websocket", on_socket)
    return dashboard
