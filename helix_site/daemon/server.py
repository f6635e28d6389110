"""Serves the application with daphne on the loopback interface."""

import asyncio
import io
import json
import logging
import os
import sys
from contextlib import suppress
from typing import Any

import daphne.server  # isort: skip  # It installs the reactor that the next imports rely on.
from autobahn.exception import Disconnected
from daphne import http_protocol
from twisted.internet import defer, reactor
from twisted.internet.endpoints import serverFromString
from twisted.internet.task import LoopingCall

from helix_sdk.home import Announcement, Home, write_private
from helix_sdk.version import VERSION
from helix_site.asgi import application, mcp_endpoint
from helix_site.daemon import upgrade
from helix_site.web.replies import REQUEST_TOO_LARGE, problem_body
from mcp_bridge.access import DAEMON_SECRET
from memory.core.errors import Unavailable
from memory.core.limits import MAX_REQUEST_BYTES

logger = logging.getLogger(__name__)

FIRST_PORT = 7878


class InMemoryRequest(http_protocol.WebRequest):  # type: ignore[misc]
    """Keeps a request's body in memory and caps it, where Twisted would spool it to disk, secrets and all."""

    is_too_large = False

    def gotLength(self, length: int | None) -> None:
        self.content = io.BytesIO()

    def handleContentChunk(self, data: bytes) -> None:
        self.is_too_large |= self.content.tell() + len(data) > MAX_REQUEST_BYTES
        if not self.is_too_large:
            self.content.write(data)

    def process(self) -> Any:
        if self.server.stop_if_upgraded():
            return self.loseConnection()  # Clients find the successor as they would after a stop, and ask again.
        if not self.is_too_large:
            return super().process()
        self.setResponseCode(413)
        self.setHeader(b"content-type", b"application/json")
        self.write(problem_body(REQUEST_TOO_LARGE))
        return self.finish()


class InMemoryFactory(http_protocol.HTTPFactory):  # type: ignore[misc]
    def buildProtocol(self, address: Any) -> Any:
        protocol = super().buildProtocol(address)
        protocol.requestFactory = InMemoryRequest
        return protocol


class Daemon(daphne.server.Server):  # type: ignore[misc]
    """Listens on the home's own port, or on a free one if another program has taken it."""

    def __init__(self, home: Home, port: int | None) -> None:
        self.home, self.asked_port, self.has_failed = home, port, False
        self.disk_error: OSError | None = None
        self._is_upgrading = False
        self._has_tried_free_port = False
        super().__init__(
            application,
            endpoints=[_endpoint(_usual_port(home) if port is None else port)],
            request_buffer_size=256 * 1024,
            websocket_timeout=-1,
            verbosity=0,
            server_name="helix",
        )
        # daphne would listen with its own factory, which has no setting for the request class.
        endpoint = self.endpoints.pop()
        reactor.callWhenRunning(self._listen, endpoint)

    def _listen(self, endpoint: str) -> None:
        listening = serverFromString(reactor, endpoint).listen(InMemoryFactory(self))  # type: ignore[no-untyped-call]
        listening.addCallback(self.listen_success).addErrback(self.listen_error)

    def listen_success(self, listener: Any) -> None:
        announcement = Announcement(os.getpid(), listener.getHost().port, VERSION, DAEMON_SECRET)
        try:
            write_private(self.home.port, str(announcement.port))
            write_private(self.home.daemon, json.dumps(announcement._asdict()))
        except OSError as error:  # It would hold the home's lock where no client can find it.
            self.disk_error = error
            self.stop()
            return
        self.home.succession.unlink(missing_ok=True)
        LoopingCall(self.stop_if_upgraded).start(upgrade.CHECK_SECONDS, now=False)
        logger.info("listening", extra={"port": announcement.port, "version": VERSION})
        print(f"Helix is listening on {announcement.url}", file=sys.stdout, flush=True)

    def listen_error(self, failure: Any) -> None:
        if self.asked_port is None and not self._has_tried_free_port:
            self._has_tried_free_port = True
            self._listen(_endpoint(0))
        else:
            self.has_failed = True
            self.stop()

    def stop_if_upgraded(self) -> bool:
        if not self._is_upgrading and upgrade.is_due():
            self._is_upgrading = True
            logger.info("code replaced")
            with suppress(OSError):  # Then it just stops, and the next client starts the new one.
                self.home.succession.touch()
            self.stop()
        return self._is_upgrading

    async def handle_reply(self, protocol: Any, message: dict[str, Any]) -> None:
        # daphne drops what is sent to a closed socket, but not to one that is still closing.
        with suppress(Disconnected):
            await super().handle_reply(protocol, message)

    def kill_all_applications(self) -> Any:
        """Cancel the running requests and the MCP task. daphne's own version fails on finished requests."""
        running = [details.get("application_instance") for details in self.connections.values()]
        tasks = [task for task in (*running, mcp_endpoint.task) if task and not task.done()]
        return defer.Deferred.fromFuture(asyncio.ensure_future(_cancel(tasks)))


def serve(home: Home, port: int | None) -> None:
    daemon = Daemon(home, port)
    daemon.run()
    if daemon.disk_error:
        raise daemon.disk_error
    if daemon.has_failed:
        raise Unavailable(f"Helix cannot listen on port {port or 'any'}.", "Pick another with --port, or leave it out.")
    logger.info("stopped")


async def _cancel(tasks: list["asyncio.Future[Any]"]) -> None:
    for task in tasks:
        task.cancel()
    if tasks:
        await asyncio.wait(tasks, timeout=3)


def _usual_port(home: Home) -> int:
    with suppress(OSError, ValueError):
        if 0 <= (port := int(home.port.read_text(encoding="utf-8"))) < 65536:
            return port
    return 0 if home.team.exists() else FIRST_PORT  # That one is for the personal home, even while it is stopped.


def _endpoint(port: int) -> str:
    return f"tcp:port={port}:interface=127.0.0.1:backlog=256"
