"""Implements `helix-mcp hook`. Whatever happens, it prints one JSON object and exits 0 within a second.

An agent runs it around every command and edit, so it must cost little more than starting Python. It passes the event
to the daemon unread, and imports only what is built into the interpreter: `json`, `socket` and `threading` alone would
double its time.
"""

# ruff: noqa: PTH111, PTH118, PTH123, SIM105 - `pathlib` and `contextlib` are slow to import too.

import _socket
import _thread
import os
import sys
import time

from mcp_bridge.hooks import wire

WAIT_SECONDS = 0.7  # Leaves room for Python's own start.
MAX_EVENT_BYTES = 1024 * 1024
MAX_TEXT_CHARS = 30_000  # From each end of a text in a larger event.


def run(arguments: list[str]) -> None:
    """Answer one event and exit. argparse would answer a bad option with status 2, which blocks the prompt."""
    answers, finished = [b"{}"], _thread.allocate_lock()

    def work() -> None:
        try:
            _answer(arguments, answers)
        except Exception:
            pass
        finished.release()

    try:
        finished.acquire()
        _thread.start_new_thread(work, ())
        finished.acquire(timeout=_wait_seconds())
    finally:
        try:
            os.write(1, answers[-1] + b"\n")
        finally:
            os._exit(0)


def _wait_seconds() -> float:
    try:
        return min(max(float(os.environ["HELIX_HOOK_SECONDS"]), 0), 3600)
    except (KeyError, ValueError):
        return WAIT_SECONDS


def _answer(arguments: list[str], answers: list[bytes]) -> None:
    """Ask the daemon. Each answer that it appends is better than the last, and is printed if time runs out."""
    expires = time.time() + _wait_seconds()
    event = sys.stdin.buffer.read()
    if b'"hook_event_name"' not in event:
        return
    if b'"beforeSubmitPrompt"' in event and b'"conversation_id"' in event:
        answers.append(b'{"continue": true}')
    home = _home(arguments)
    if not (daemon := _greet(home)):
        _start_daemon(home)  # Too slow for this event. The next prompt gets the briefing.
        return
    connection, port, secret = daemon
    options = " ".join(word.encode(errors="replace").hex() for word in (str(expires), *arguments))
    headers = f"Authorization: Bearer {secret}\r\n{wire.OPTIONS_HEADER}: {options}\r\n"
    body = event if len(event) <= MAX_EVENT_BYTES else _cut_down(event)
    if answer := _exchange(connection, port, f"POST {wire.PATH}", headers, body):
        answers.append(answer)


def _home(arguments: list[str]) -> str:
    if "--home" in arguments[:-1]:
        return os.path.expanduser(arguments[arguments.index("--home") + 1])
    from helix_sdk.home import Home

    return str(Home.default().path)


def _greet(home: str) -> tuple[_socket.socket, int, str] | None:
    """Connect to the home's daemon, and make sure that it is. A hung one outlasts this process, and gets no rival."""
    try:
        with open(os.path.join(home, "daemon.json"), encoding="utf-8") as file:
            # The daemon writes a flat object, none of whose values has a comma or a space.
            fields = dict(pair.split(": ") for pair in file.read().strip("{}\n").replace('"', "").split(", "))
        port, secret, challenge = int(fields["port"]), fields["secret"], os.urandom(16).hex()
        connection = _socket.socket()
        connection.connect(("127.0.0.1", port))
        answer = _exchange(connection, port, f"GET {wire.PATH}?{challenge}")
    except (OSError, ValueError, KeyError, OverflowError):
        return None
    return (connection, port, secret) if answer == wire.proof(secret, challenge, port) else None


def _exchange(connection: _socket.socket, port: int, request: str, headers: str = "", body: bytes = b"") -> bytes:
    """Make one HTTP request. Returns the reply's body, or nothing unless its status is 200."""
    head = f"{request} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nContent-Length: {len(body)}\r\n{headers}\r\n"
    connection.sendall(head.encode() + body)
    received = b""
    while len(received) < MAX_EVENT_BYTES and (piece := connection.recv(65536)):
        received += piece
        reply_head, has_body, reply = received.partition(b"\r\n\r\n")
        if has_body and not reply_head.startswith(b"HTTP/1.1 200"):
            break
        if has_body and len(reply) >= int(reply_head.lower().partition(b"content-length:")[2].partition(b"\r")[0]):
            return reply
    return b""


def _cut_down(event: bytes) -> bytes:
    """Shorten an event that holds a whole file or a long log."""
    import json

    def cut(value: object) -> object:
        if isinstance(value, str) and len(value) > 2 * MAX_TEXT_CHARS:
            # At line ends, so that no secret is cut into a half that redaction would not know.
            head, tail = value[:MAX_TEXT_CHARS], value[-MAX_TEXT_CHARS:]
            return "\n".join([head.rpartition("\n")[0] or head.rpartition(" ")[0], tail.partition("\n")[2]])
        if isinstance(value, dict):
            return {name: cut(each) for name, each in value.items()}
        return [cut(each) for each in value[:100]] if isinstance(value, list) else value

    return json.dumps(cut(json.loads(event.decode("utf-8-sig", "replace")))).encode()


def _start_daemon(path: str) -> None:
    from helix_sdk.home import Home
    from helix_sdk.launcher import spawn

    home = Home(path)
    home.create()
    spawn(home)
