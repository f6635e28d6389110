"""A loopback server that speaks OpenAI's embeddings protocol. Its vectors are hashed bags of words."""

import json
import re
import threading
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class EmbeddingServer(ThreadingHTTPServer):
    def __init__(self, dimensions):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.dimensions, self.status, self.body = dimensions, 200, None
        self.texts, self.authorizations, self.retry_after = [], set(), ""
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *details):
        self.shutdown()
        super().__exit__(*details)

    def embed(self, text):
        vector = [0.0] * self.dimensions
        for word in re.findall(r"\w+", text.lower()):
            vector[zlib.crc32(word.encode()) % self.dimensions] += 1
        return vector


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, texts = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
        server.authorizations.add(self.headers["Authorization"])
        if server.status == 200:
            server.texts += texts
        data = [{"index": index, "embedding": server.embed(text)} for index, text in enumerate(texts)]
        self.send_response(server.status if self.path == "/v1/embeddings" else 404)
        if server.retry_after:
            self.send_header("Retry-After", server.retry_after)
        self.end_headers()
        self.wfile.write(server.body or json.dumps({"data": data[::-1]}).encode())

    def log_message(self, *_):
        pass
