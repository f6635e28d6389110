"""Starts, calls and kills a daemon. Unlike a client's, these calls never start another."""

import json
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import psutil

from benchmarks.crashes.gauge import Gauge
from helix_sdk.connection import error_in
from helix_sdk.credentials import RETRY_HEADER
from helix_sdk.token_connection import TokenConnection
from tests.support.daemon import Helix, eventually

ROOT = Path(__file__).parents[2]
POLL_SECONDS = 0.001
PATIENCE_SECONDS = 600


class Victim:
    def __init__(self, folder: Path) -> None:
        helix = Helix(folder)
        self.home, self._environment = helix.home, helix.environment
        self._gauge_file = folder / "gauge"
        self.gauge = Gauge(self._gauge_file)
        self.releases = 0
        self._process: psutil.Popen | None = None

    def start(self) -> None:
        self.gauge.clear()
        self.home.daemon.unlink(missing_ok=True)
        command = [sys.executable, "-m", "benchmarks.crashes.watched", str(self._gauge_file), str(self.releases)]
        with (self.home.logs / "start.log").open("wb") as log:
            self._process = psutil.Popen(
                command, cwd=ROOT, env=self._environment, stdout=subprocess.DEVNULL, stderr=log
            )

    def is_listening(self) -> bool:
        if self._process is None or self._process.poll() is not None:
            raise RuntimeError(f"The daemon ended by itself: {(self.home.logs / 'start.log').read_text()}")
        return self.home.announcement() is not None

    def await_start(self) -> None:
        eventually(self.is_listening, seconds=PATIENCE_SECONDS)
        daemon = self.home.announcement()
        self._connection = TokenConnection(daemon.url, daemon.secret, folder="")

    def api(self, method: str, path: str, body: object = None, **query: object) -> Any:
        return self._connection.api(method, path, body, **query)

    def tool(self, name: str, arguments: dict[str, str], retry_key: str) -> Any:
        headers = {"Content-Type": "application/json", RETRY_HEADER: retry_key}
        reply = self._connection.send("POST", f"/api/v1/tools/{name}", json.dumps(arguments).encode(), headers)
        if reply.status >= 400:
            raise error_in(reply)
        return json.loads(reply.body)

    def is_idle(self) -> bool:
        return not self.api("GET", "/status")["pending"]

    def settle(self) -> None:
        """Wait until background work is done.

        It asks ever less often, since on a busy machine the answers would take the time that the work needs.
        """
        started = time.monotonic()
        while not self.is_idle():
            if (waited := time.monotonic() - started) > PATIENCE_SECONDS:
                raise RuntimeError("The daemon's background work never ended.")
            time.sleep(max(waited / 2, 0.03) if waited < 4 else 2)

    def finish(self, task: dict[str, Any]) -> None:
        self.settle()
        if error := self.api("GET", f"/tasks/{task['id']}")["error"]:
            raise RuntimeError(error["message"])

    def await_activity(self, activity: str, *, is_over: Callable[[], bool]) -> bool:
        """Wait for an activity to begin, and return whether it was seen."""
        while not is_over():
            for _ in range(50):
                if self.gauge.shows(activity):
                    return True
                time.sleep(POLL_SECONDS)
        return False

    def kill_if_in(self, activity: str) -> bool:
        """Kill the daemon if it is in this activity.

        It is frozen first, so that the gauge shows what the kill cuts short.
        """
        assert self._process
        self._process.suspend()
        while self._process.status() != psutil.STATUS_STOPPED:
            time.sleep(POLL_SECONDS)
        if not self.gauge.shows(activity):
            self._process.resume()
            return False
        self.kill()
        return True

    def kill(self) -> None:
        if self._process and self._process.poll() is None:
            self._process.kill()
            self._process.wait()
