"""Serves `/mcp` and checks its tokens, since Django's middleware does not run here."""

import asyncio
import contextvars
import time

from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.datastructures import Headers
from starlette.types import Receive, Scope, Send

from helix_sdk.credentials import FOLDER_HEADER, PROBE_URI
from helix_site.web.replies import send_problem
from mcp_bridge.access import caller_from
from mcp_bridge.agents import rights_changes
from mcp_bridge.server import CALLER, action_named, build_server
from mcp_bridge.threads import off_loop
from memory.core.caller import Caller
from memory.core.errors import HelixError
from strands import live

RECHECK_SECONDS = 1  # A check also marks an agent as seen, and notices tokens that a restored backup took back.
MAX_KEPT = 256


class McpEndpoint:
    def __init__(self) -> None:
        # The SDK's own Host and Origin checks are left off: `guard` has already made stricter ones.
        self._manager = StreamableHTTPSessionManager(build_server(), json_response=True, stateless=True)
        self._started = asyncio.Event()
        self.task: asyncio.Task[None] | None = None
        self._checked_at = (0, False, 0.0)
        self._callers: dict[tuple[str | None, str | None], Caller] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            scope[CALLER] = await self._caller(Headers(scope=scope))
        except HelixError as error:
            await send_problem(send, error)
            return
        if self.task is None:  # daphne sends no lifespan events, so the first request starts the manager.
            self.task = asyncio.create_task(self._run(), context=contextvars.Context())
        await self._started.wait()
        await self._manager.handle_request(scope, receive, send)

    async def _caller(self, headers: Headers) -> Caller:
        """Identify the caller.

        Checking a token costs a query and a change of thread, so a burst of calls shares one check.
        """
        now = rights_changes(), live.is_ready(), time.monotonic() // RECHECK_SECONDS
        if now != self._checked_at or len(self._callers) > MAX_KEPT:
            self._checked_at, self._callers = now, {}
        callers, key = self._callers, (headers.get("Authorization"), headers.get(FOLDER_HEADER))
        if key not in callers:
            callers[key] = await off_loop(lambda: caller_from(headers, _action_of(headers)))
        return callers[key]

    async def _run(self) -> None:
        async with self._manager.run():
            self._started.set()
            await asyncio.Future()


def _action_of(headers: Headers) -> str:
    """Name a call for the activity log. A greeting is none, but an older client's headers do not say which it is."""
    method, name = headers.get("Mcp-Method", ""), headers.get("Mcp-Name", "")
    is_call = method in ("", "tools/call", "resources/read") and name != PROBE_URI
    return action_named(name, "MCP request") if is_call else ""
