"""A loopback server that speaks the chat protocols of Gemini, OpenAI and Ollama."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Received(NamedTuple):
    path: str
    headers: dict
    body: dict

    @property
    def items(self):
        body = self.body
        text = body["contents"][0]["parts"][0]["text"] if "contents" in body else body["messages"][-1]["content"]
        return json.loads(text)["items"]


class LlmServer(ThreadingHTTPServer):
    """`errors` are sent first, each a status, headers and body. After them, `answer` makes the text from the items."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.received, self.errors = [], []
        self.answer = lambda items: ""
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def answer_each(self, answer):
        self.answer = lambda items: json.dumps({"answers": [{"id": item["id"], **answer(item)} for item in items]})

    def close(self):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Received(self.path, {name.lower(): value for name, value in self.headers.items()}, body)
        self.server.received.append(request)
        errors = self.server.errors
        status, headers, reply = errors.pop(0) if errors else (200, {}, self._reply(self.server.answer(request.items)))
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def _reply(self, text):
        if self.path.endswith(":generateContent"):
            used = {"promptTokenCount": 1000, "candidatesTokenCount": 150, "thoughtsTokenCount": 50}
            return {"candidates": [{"content": {"role": "model", "parts": [{"text": text}]}}], "usageMetadata": used}
        message = {"role": "assistant", "content": text}
        if self.path == "/api/chat":
            return {"message": message, "done": True, "prompt_eval_count": 1000, "eval_count": 200}
        return {"choices": [{"message": message}], "usage": {"prompt_tokens": 1000, "completion_tokens": 200}}

    def log_message(self, *arguments):
        pass
