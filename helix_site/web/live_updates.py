"""`/ws`: tells open dashboards that something changed. They fetch what did, so no memory text travels here."""

import asyncio
import contextvars
from typing import Any

from channels.generic.websocket import AsyncJsonWebsocketConsumer
from channels.layers import get_channel_layer
from django.dispatch import receiver
from starlette.datastructures import Headers

from mcp_bridge.access import caller_from
from mcp_bridge.threads import off_loop
from memory.core import signals
from memory.core.errors import HelixError
from memory.history.commits import current_version

GROUP = "dashboards"
# An import commits many times a second; only the latest event of each type is sent per interval.
INTERVAL_SECONDS = 0.15

_loop: asyncio.AbstractEventLoop | None = None
_waiting: dict[str, dict[str, Any]] = {}
_sender: asyncio.Task[None] | None = None


class LiveUpdates(AsyncJsonWebsocketConsumer):  # type: ignore[misc]
    async def connect(self) -> None:
        global _loop
        if not await self._is_owner():
            await self.close()
            return
        _loop = asyncio.get_running_loop()
        await self.channel_layer.group_add(GROUP, self.channel_name)
        await self.accept()
        await self.send_json({"type": "hello", "version": await off_loop(current_version)})

    async def disconnect(self, code: int) -> None:
        await self.channel_layer.group_discard(GROUP, self.channel_name)

    async def receive(self, *_: Any, **__: Any) -> None:
        """Dashboards only listen."""

    async def news(self, message: dict[str, Any]) -> None:
        await self.send_json(message["event"])

    async def _is_owner(self) -> bool:
        if self.scope["user"].is_authenticated:
            return True
        try:
            return (await off_loop(lambda: caller_from(Headers(scope=self.scope)))).is_owner
        except HelixError:
            return False


@receiver(signals.committed)
def _on_commit(version: int, action: str, actor: str, **_: Any) -> None:
    _publish({"type": "changed", "version": version, "action": action, "actor": actor})


@receiver(signals.progressed)
def _on_progress(**_: Any) -> None:
    _publish({"type": "progress"})


def _publish(event: dict[str, Any]) -> None:
    """From any thread. The in-memory channel layer may be used only on its own loop."""
    if _loop and not _loop.is_closed():
        _loop.call_soon_threadsafe(_enqueue, event)


def _enqueue(event: dict[str, Any]) -> None:
    global _sender
    _waiting[event["type"]] = event
    if _sender is None or _sender.done():
        _sender = asyncio.get_running_loop().create_task(_send_waiting(), context=contextvars.Context())


async def _send_waiting() -> None:
    while _waiting:
        for kind in list(_waiting):
            await get_channel_layer().group_send(GROUP, {"type": "news", "event": _waiting.pop(kind)})
        await asyncio.sleep(INTERVAL_SECONDS)
