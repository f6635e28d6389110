"""Tells open dashboards over `/ws` that something changed. They then fetch it, so no memory text travels here."""

import asyncio
import contextvars
from typing import Any

from channels.generic.websocket import AsyncJsonWebsocketConsumer
from channels.layers import get_channel_layer
from django.dispatch import receiver
from starlette.datastructures import Headers

from mcp_bridge.access import caller_from
from mcp_bridge.threads import off_loop
from memory.core import runtime, signals
from memory.core.errors import HelixError
from memory.history.commits import current_version

GROUP = "dashboards"
# An import commits many times a second; only the latest event of each type is sent per interval.
INTERVAL_SECONDS = 0.15


class Publisher:
    def __init__(self) -> None:
        self.loop: asyncio.AbstractEventLoop | None = None
        self._waiting: dict[str, dict[str, Any]] = {}
        self._sender: asyncio.Task[None] | None = None

    def publish(self, event: dict[str, Any]) -> None:
        """Send an event from any thread. The in-memory channel layer may be used only on its own loop."""
        if self.loop and not self.loop.is_closed():
            self.loop.call_soon_threadsafe(self._enqueue, event)

    def _enqueue(self, event: dict[str, Any]) -> None:
        self._waiting[event["type"]] = event
        if self._sender is None or self._sender.done():
            self._sender = asyncio.get_running_loop().create_task(self._send_waiting(), context=contextvars.Context())

    async def _send_waiting(self) -> None:
        while self._waiting:
            for kind in list(self._waiting):
                await get_channel_layer().group_send(GROUP, {"type": "news", "event": self._waiting.pop(kind)})
            await asyncio.sleep(INTERVAL_SECONDS)


class LiveUpdates(AsyncJsonWebsocketConsumer):  # type: ignore[misc]
    async def connect(self) -> None:
        if not await self._is_owner():
            await self.close()
            return
        runtime.get(Publisher).loop = asyncio.get_running_loop()
        await self.channel_layer.group_add(GROUP, self.channel_name)
        await self.accept()
        await self.send_json({"type": "hello", "version": await off_loop(current_version)})

    async def disconnect(self, code: int) -> None:
        await self.channel_layer.group_discard(GROUP, self.channel_name)

    async def receive(self, *_: Any, **__: Any) -> None:
        """Ignore incoming messages, since dashboards only listen."""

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
    runtime.get(Publisher).publish({"type": "changed", "version": version, "action": action, "actor": actor})


@receiver(signals.purged)
def _on_purge(**_: Any) -> None:
    runtime.get(Publisher).publish({"type": "purged"})


@receiver(signals.progressed)
def _on_progress(**_: Any) -> None:
    runtime.get(Publisher).publish({"type": "progress"})
