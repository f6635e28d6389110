"""Builds the one ASGI application: guards first, then MCP, the WebSocket, static files or Django."""

from channels.auth import AuthMiddlewareStack
from channels.routing import ProtocolTypeRouter
from django.conf import settings
from django.core.handlers.asgi import ASGIHandler
from servestatic import ServeStaticASGI
from starlette.types import Receive, Scope, Send

from helix_site.web.guard import guarded
from helix_site.web.hook_endpoint import hook_endpoint
from helix_site.web.live_updates import LiveUpdates
from helix_site.web.mcp_endpoint import McpEndpoint
from helix_site.web.replies import send_problem
from mcp_bridge.hooks import wire
from strands import live

mcp_endpoint = McpEndpoint()
_site = ServeStaticASGI(
    ASGIHandler(),
    root=settings.STATIC_ROOT,
    prefix=settings.STATIC_URL,
    allow_all_origins=False,
    immutable_file_test=r"^/static/dashboard/assets/",
)
_live_updates = AuthMiddlewareStack(LiveUpdates.as_asgi())


async def _http(scope: Scope, receive: Receive, send: Send) -> None:
    if scope["path"].rstrip("/") == "/mcp":
        await mcp_endpoint(scope, receive, send)
    elif scope["path"] == wire.PATH:
        await hook_endpoint(scope, receive, send)
    elif scope["path"].startswith(("/admin", "/signin")) and not live.is_ready():
        await send_problem(send, live.obstacle() or live.Locked())
    else:
        await _site(scope, receive, send)


async def _websocket(scope: Scope, receive: Receive, send: Send) -> None:
    if scope["path"].rstrip("/") == "/ws" and live.is_ready():
        await _live_updates(scope, receive, send)
    else:
        await send({"type": "websocket.close"})


application = guarded(ProtocolTypeRouter({"http": _http, "websocket": _websocket}))
