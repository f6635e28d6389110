"""Posts each JSON-RPC line to the daemon and prints the answer, several at a time."""

import base64
import json
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import Any, BinaryIO

from helix_sdk.connection import Connection, Reply, error_in
from helix_sdk.credentials import RETRY_HEADER
from helix_sdk.errors import HelixError
from mcp_bridge.shim.roots import Roots

MAX_IN_FLIGHT = 16
UNNAMED = "mcp-client"
PARSE_ERROR, INVALID_REQUEST, INTERNAL_ERROR = -32700, -32600, -32603
_VERSION_KEY = "io.modelcontextprotocol/protocolVersion"
_CLIENT_KEY = "io.modelcontextprotocol/clientInfo"

Message = dict[str, Any]


class Relay:
    def __init__(self, connection: Connection, output: BinaryIO, *, agent: str) -> None:
        self._connection, self._output = connection, output
        self._is_named = bool(agent)
        self._agreed_version = ""
        self._writing = threading.Lock()
        self._roots = Roots(connection, self._print)
        self._cancellations: dict[str, threading.Event] = {}  # Of the requests in flight, by their ids as JSON.
        connection.agent = agent or UNNAMED

    def run(self, lines: BinaryIO) -> None:
        """Relay lines until the input ends and every request that was not cancelled has its answer."""
        with ThreadPoolExecutor(MAX_IN_FLIGHT) as pool:
            for line in lines:
                if line.strip() and (message := self._parse(line)):
                    self._learn_name(message)
                    self._cancellations[json.dumps(message["id"])] = cancellation = threading.Event()
                    pool.submit(self._serve, message, cancellation)

    def _parse(self, line: bytes) -> Message | None:
        """Parse a line, and return it only if it is a request.

        The daemon keeps no session for a notification or a response to act on.
        """
        try:
            message = json.loads(line.decode("utf-8-sig"))
        except (ValueError, RecursionError):
            self._print(_error(None, PARSE_ERROR, "That line is not JSON in UTF-8."))
            return None
        if not isinstance(message, dict):
            self._print(_error(None, INVALID_REQUEST, "Send one JSON-RPC object a line."))
            return None
        self._roots.observe(message)
        match message:
            case {"method": "notifications/cancelled", "params": {"requestId": str() | int() as request_id}}:
                if cancellation := self._cancellations.get(json.dumps(request_id)):
                    cancellation.set()
        return message if "id" in message and "result" not in message and "error" not in message else None

    def _learn_name(self, message: Message) -> None:
        name = _at(message, "params", "clientInfo", "name") or _at(message, "params", "_meta", _CLIENT_KEY, "name")
        if name and not self._is_named:
            self._connection.agent, self._is_named = name[:100].encode(errors="replace").decode(), True

    def _serve(self, message: Message, cancellation: threading.Event) -> None:
        """Answer a request unless it is cancelled. One that the daemon already has still runs to its end."""
        if message.get("method") in ("tools/call", "resources/read"):
            self._roots.wait()
        answer = None if cancellation.is_set() else self._forward(message)
        self._cancellations.pop(json.dumps(message["id"]), None)
        if answer and not cancellation.is_set():
            self._print(answer)

    def _forward(self, message: Message) -> Message:
        try:
            answer = _answer_in(
                self._connection.send("POST", "/mcp", json.dumps(message).encode(), self._headers(message))
            )
        except Exception as error:  # The client would otherwise wait for ever.
            reason = str(error) if isinstance(error, HelixError) else f"Helix failed: {type(error).__name__}."
            return _refusal(message, reason)
        if message.get("method") == "initialize":
            self._agreed_version = _at(answer, "result", "protocolVersion")
        return {**answer, "id": message["id"]}

    def _headers(self, message: Message) -> dict[str, str]:
        is_handshake = message.get("method") == "initialize"
        routing = {
            "MCP-Protocol-Version": _at(message, "params", "_meta", _VERSION_KEY)
            or ("" if is_handshake else self._agreed_version),
            "Mcp-Method": _at(message, "method"),
            "Mcp-Name": _at(message, "params", "name") or _at(message, "params", "uri"),
        }
        return {
            "Content-Type": "application/json",
            "Accept": "application/json, text/event-stream",
            RETRY_HEADER: os.urandom(16).hex(),
            **{name: _header_value(value) for name, value in routing.items() if value},
        }

    def _print(self, message: Message) -> None:
        with self._writing:
            try:
                self._output.write(json.dumps(message, separators=(",", ":")).encode() + b"\n")
                self._output.flush()
            except OSError:
                os._exit(0)  # The client has gone.


def _refusal(message: Message, text: str) -> Message:
    if message.get("method") != "tools/call":
        return _error(message["id"], INTERNAL_ERROR, text)
    # As a tool result, the reason reaches the model, which can tell the user.
    result: Message = {"content": [{"type": "text", "text": text}], "isError": True}
    if _at(message, "params", "_meta", _VERSION_KEY):
        result["resultType"] = "complete"
    return {"jsonrpc": "2.0", "id": message["id"], "result": result}


def _error(request_id: object, code: int, text: str) -> Message:
    return {"jsonrpc": "2.0", "id": request_id, "error": {"code": code, "message": text}}


def _answer_in(reply: Reply) -> Message:
    try:
        answer = json.loads(reply.body)
    except ValueError:
        answer = None
    if isinstance(answer, dict) and "jsonrpc" in answer:
        return answer
    raise error_in(reply)


def _at(value: object, *path: str) -> str:
    """Return the text at that path, or an empty one if the message has another shape."""
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, str) else ""


def _header_value(text: str) -> str:
    if text.isascii() and text.isprintable() and text == text.strip():
        return text
    return f"=?base64?{base64.b64encode(text.encode(errors='replace')).decode()}?="
