"""`/mcp`. Django's middleware does not run here, so the token is checked here."""

import asyncio
import contextvars

from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.datastructures import Headers
from starlette.types import Receive, Scope, Send

from helix_site.web.replies import send_problem
from mcp_bridge.access import caller_from
from mcp_bridge.server import CALLER, build_server, off_loop
from memory.errors import HelixError


class McpEndpoint:
    def __init__(self) -> None:
        # The SDK's own Host and Origin checks are left off: `guard` has already made stricter ones.
        self._manager = StreamableHTTPSessionManager(build_server(), json_response=True, stateless=True)
        self._started = asyncio.Event()
        self.task: asyncio.Task[None] | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            scope[CALLER] = await off_loop(lambda: caller_from(Headers(scope=scope)))
        except HelixError as error:
            await send_problem(send, error)
            return
        if self.task is None:  # daphne sends no lifespan events, so the first request starts the manager.
            self.task = asyncio.create_task(self._run(), context=contextvars.Context())
        await self._started.wait()
        await self._manager.handle_request(scope, receive, send)

    async def _run(self) -> None:
        async with self._manager.run():
            self._started.set()
            await asyncio.Future()
