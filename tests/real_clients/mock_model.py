"""A model on loopback that speaks the Anthropic, OpenAI Responses and Gemini APIs, and logs what it is sent."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from uuid import uuid4

REPLY = "The turn is over."
_USAGE = {"input_tokens": 1, "output_tokens": 1}


class Call(NamedTuple):
    tool: str
    arguments: dict | str  # Codex's patches are plain text.
    is_helix: bool = False  # Otherwise it is one of the agent's own tools.


class MockModel(ThreadingHTTPServer):
    """Makes the planned calls in turn, each once the agent offers its tool, and then ends the turn."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.plan()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def plan(self, *calls):
        self.calls, self.requests = list(calls), []

    def take_call(self, request):
        self.requests.append(request)
        is_offered = self.calls and self.calls[0].tool in json.dumps(request.get("tools"))
        return self.calls.pop(0) if is_offered else None

    def saw(self, text):
        return any(text in json.dumps(request) for request in self.requests)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        path = self.path.partition("?")[0]
        speak = next((each for ending, each in _APIS.items() if path.endswith(ending)), None)
        if speak is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in speak(self.server.take_call(request)):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_):
        pass


def _anthropic(call):
    if call:
        name = "mcp__helix__" * call.is_helix + call.tool
        block = {"type": "tool_use", "id": f"toolu_{uuid4().hex}", "name": name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": REPLY}
    message = {"id": f"msg_{uuid4().hex}", "type": "message", "role": "assistant", "model": "mock", "content": []}
    return [
        {"type": "message_start", "message": {**message, "usage": _USAGE}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": _USAGE},
        {"type": "message_stop"},
    ]


def _openai(call):
    item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": REPLY}]}
    if call:
        item = {"call_id": f"call_{uuid4().hex}", "name": call.tool}
        if call.is_helix:
            item["namespace"] = "mcp__helix"
        if isinstance(call.arguments, str):
            item |= {"type": "custom_tool_call", "input": call.arguments}
        else:
            item |= {"type": "function_call", "arguments": json.dumps(call.arguments)}
    return [
        {"type": "response.created", "response": {"id": "resp_1"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": "resp_1", "usage": {**_USAGE, "total_tokens": 2}}},
    ]


def _gemini(call):
    part = {"text": REPLY}
    if call:
        part = {"functionCall": {"name": "mcp_helix_" * call.is_helix + call.tool, "args": call.arguments}}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


_APIS = {"/messages": _anthropic, "/responses": _openai, ":streamGenerateContent": _gemini}
