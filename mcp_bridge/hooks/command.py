"""Implements `helix-mcp hook`. Whatever happens, it prints one JSON object and exits 0 within a second."""

import json
import os
import sys
import threading
import time
from contextlib import suppress
from itertools import pairwise
from typing import Any, NoReturn

from helix_sdk.connection import Connection
from helix_sdk.greeting import greet
from helix_sdk.home import Home
from mcp_bridge.hooks.events import event_in

WAIT_SECONDS = 0.7  # Leaves room for Python's own start.
MAX_PROMPT_CHARS = 60_000  # Within the limit of a slice, in any script.


def run(arguments: list[str]) -> NoReturn:
    """Answer one hook event and exit. argparse is not used, since it would answer a bad option with status 2, which
    blocks the prompt.
    """
    answers: list[dict[str, Any]] = [{}]
    worker = threading.Thread(target=_quietly, args=(arguments, answers), daemon=True)
    with suppress(BaseException):
        worker.start()
        worker.join(_wait_seconds())
        os.write(1, json.dumps(answers[-1]).encode() + b"\n")
    os._exit(0)


def _wait_seconds() -> float:
    with suppress(KeyError, ValueError):
        return float(os.environ["HELIX_HOOK_SECONDS"])
    return WAIT_SECONDS


def _quietly(arguments: list[str], answers: list[dict[str, Any]]) -> None:
    with suppress(Exception):
        _handle(arguments, answers)


def _handle(arguments: list[str], answers: list[dict[str, Any]]) -> None:
    """Work out the answer to an event.

    Each answer that it appends is better than the last, and is printed if time runs out.
    """
    expires = time.time() + _wait_seconds()
    options = dict(pairwise(arguments))
    agent = options.get("--agent", "claude-code")
    event = event_in(json.loads(sys.stdin.buffer.read().decode("utf-8-sig", "replace")), agent)
    if event is None:
        return
    answers.append(event.answer(""))
    home = Home(options["--home"]) if "--home" in options else Home.default()
    if not (
        line := greet(home, timeout=_wait_seconds() + 1)
    ):  # A hung daemon outlasts this process, and gets no rival.
        from helix_sdk.launcher import spawn

        home.create()
        spawn(home)  # Too slow for this event. The next prompt gets the briefing.
        return
    line.http.close()
    daemon = Connection(home, agent=event.agent, folder=event.folder)
    prompt = event.prompt[:MAX_PROMPT_CHARS]
    asked = {"session": event.session, "prompt": None if event.is_start else prompt, "fresh": event.is_fresh}
    # Capture was chosen for one agent, not for another that borrows its hooks.
    asked["learn"] = "--capture" in arguments and event.agent == agent
    answers.append(event.answer(daemon.api("POST", "/hooks", {**asked, "expires": expires})["context"]))
