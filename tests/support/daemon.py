"""A real daemon in a scratch home, driven as its users drive it. The benchmarks use it too."""

import json
import os
import subprocess
import sys
import time
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import psutil

from helix_sdk import launcher
from helix_sdk.connection import Connection
from helix_sdk.home import Home, write_private

BIN = Path(sys.executable).parent


class Helix:
    def __init__(self, path, *, programs=BIN, **environment):
        self.home, self.programs = Home(path), programs
        self.home.create()
        if not self.home.port.exists():
            write_private(self.home.port, "0")  # Any free port, never the one that a developer's own Helix uses.
        self.environment = {**os.environ, "HELIX_HOME": str(path), **environment}
        self.environment.pop("DJANGO_ALLOW_ASYNC_UNSAFE", None)
        self._owner = Connection(self.home)

    def run(self, *arguments, check=True, cwd=None, input=None, **environment):
        result = subprocess.run(
            [self.programs / "helix", *map(str, arguments)],
            env={**self.environment, **environment},
            cwd=cwd or self.home.path,
            input=input or "",
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        assert not check or result.returncode == 0, result.stderr
        return result

    def run_on_terminal(self, *arguments, typed, **environment):
        """What a command prints when its questions are answered with `typed`."""
        keyboard, terminal = os.openpty()
        try:
            os.write(keyboard, typed.encode())
            command, variables = [self.programs / "helix", *map(str, arguments)], {**self.environment, **environment}
            return subprocess.run(command, stdin=terminal, env=variables, stdout=subprocess.PIPE, text=True).stdout
        finally:
            os.close(keyboard)
            os.close(terminal)

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def start(self):
        self.run("status")
        return self

    def stop(self):
        launcher.stop(self.home)

    def kill(self):
        daemon = psutil.Process(self.pid)
        daemon.kill()
        eventually(lambda: not is_alive(daemon.pid))

    def api(self, method, path, body=None, **query):
        """As the owner."""
        return self._owner.api(method, path, body, **query)

    def tool(self, name, *, agent="tester", folder="", **arguments):
        """Through the tool's REST twin."""
        connection = Connection(self.home, agent=agent, folder=str(folder))
        try:
            return connection.api("POST", f"/tools/{name}", arguments)
        finally:
            connection.close()

    def wait(self):
        eventually(lambda: self.api("GET", "/status")["pending"] == 0, seconds=240)

    def token(self, name, default_scope=""):
        return self.api("POST", "/agents/tokens", {"name": name, "default_scope": default_scope})["token"]

    def shim(self, *arguments, cwd=None, **environment):
        return subprocess.Popen(
            [self.programs / "helix-mcp", "serve", "--stdio", *arguments],
            env={**self.environment, **environment},
            cwd=cwd or self.home.path,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )

    @asynccontextmanager
    async def mcp(self, transport="http", *, mode="auto", agent="tester", cwd=None):
        """The official client."""
        import httpx2
        from mcp import Client, StdioServerParameters
        from mcp.client.streamable_http import streamable_http_client

        if transport == "stdio":
            shim = StdioServerParameters(
                command=str(self.programs / "helix-mcp"),
                args=["serve", "--stdio", *(["--agent", agent] if agent else [])],
                env=self.environment,
                cwd=cwd or self.home.path,
            )
            async with Client(shim, mode=mode) as client:
                yield client
            return
        headers = {"Authorization": f"Bearer {self.token(agent)}"}
        async with (
            httpx2.AsyncClient(headers=headers, timeout=120, trust_env=False) as http,
            Client(streamable_http_client(f"{self.url}/mcp", http_client=http), mode=mode) as client,
        ):
            yield client

    @property
    def url(self):
        return self.home.announcement().url

    @property
    def pid(self):
        return self.home.announcement().pid

    def files(self):
        return [path for path in self.home.path.rglob("*") if path.is_file()]


async def call(client, name, **arguments):
    """A tool's reply, parsed. Fails the test on a tool error."""
    result = await client.call_tool(name, arguments)
    [block] = result.content
    assert not result.is_error, block.text
    assert result.structured_content is None
    return block.text if name == "memory_context" else json.loads(block.text)


def is_alive(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.05)
    return value
