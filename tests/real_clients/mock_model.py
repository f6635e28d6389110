"""A model on loopback that speaks the Anthropic, OpenAI Responses and Gemini APIs, and logs what it is sent."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

REPLY = "The turn is over."
_USAGE = {"input_tokens": 1, "output_tokens": 1}


class MockModel(ThreadingHTTPServer):
    """Calls the planned tool once, if the agent offers it, and then ends the turn."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.plan(None)
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def plan(self, tool, **arguments):
        self.tool, self.arguments, self.requests = tool, arguments, []

    def take_call(self, request):
        self.requests.append(request)
        if not self.tool or self.tool not in json.dumps(request.get("tools")):
            return None
        tool, self.tool = self.tool, None
        return tool, self.arguments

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
        block = {"type": "tool_use", "id": "toolu_1", "name": f"mcp__helix__{call[0]}", "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": REPLY}
    message = {"id": f"msg_{bool(call)}", "type": "message", "role": "assistant", "model": "mock", "content": []}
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
        named = {"namespace": "mcp__helix", "name": call[0], "arguments": json.dumps(call[1])}
        item = {"type": "function_call", "call_id": "call_1", **named}
    return [
        {"type": "response.created", "response": {"id": "resp_1"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": "resp_1", "usage": {**_USAGE, "total_tokens": 2}}},
    ]


def _gemini(call):
    part = {"functionCall": {"name": f"mcp_helix_{call[0]}", "args": call[1]}} if call else {"text": REPLY}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


_APIS = {"/messages": _anthropic, "/responses": _openai, ":streamGenerateContent": _gemini}
