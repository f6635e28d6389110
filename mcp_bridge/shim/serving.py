"""Implements `helix-mcp serve --stdio`, which relays MCP to the daemon. It imports neither Django nor `mcp`."""

import argparse
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from helix_sdk.connection import Connection
from helix_sdk.home import Home
from mcp_bridge.shim.relay import Relay


def run() -> None:
    parser = argparse.ArgumentParser(prog="helix-mcp", description="Connects an MCP client to Helix.")
    commands = parser.add_subparsers(required=True, dest="command")
    commands.add_parser("hook", help="answer an agent's hook; `helix connect` sets it up")
    serve = commands.add_parser("serve", help="relay MCP to the daemon")
    serve.add_argument("--stdio", action="store_true", help="speak over standard input and output (the default)")
    serve.add_argument("--agent", default="", help="the agent's name (default: the client's own)")
    serve.add_argument("--folder", type=Path, help="the folder that decides the scope (default: the current one)")
    serve.add_argument("--home", help="the Helix home (default: HELIX_HOME)")
    arguments = parser.parse_args()

    folder = ""
    with suppress(OSError):  # The current folder may have been deleted.
        folder = str((arguments.folder or Path()).absolute())
    connection = Connection(Home(arguments.home) if arguments.home else None, folder=folder)
    with suppress(KeyboardInterrupt):
        Relay(connection, claim_stdout(), agent=arguments.agent).run(sys.stdin.buffer)


def claim_stdout() -> BinaryIO:
    """Keep the real stdout for the protocol. Whatever else prints, from Python or C, goes to stderr."""
    sys.stdout.flush()
    protocol = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    return protocol
