"""A loopback stand-in for the model hub that serves the real files."""

import hashlib
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from memory.embedding.hub import cached_file
from memory.embedding.onnx import MODEL_FILE, REPOSITORY
from memory.modelhost.revisions import REVISIONS


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests += 1
        revision, _, name = self.path.partition("/resolve/")[2].partition("/")
        path = cached_file(REPOSITORY, name) if revision == REVISIONS[REPOSITORY] else None
        body = path.read_bytes() if path else b""
        self.send_response(200 if path else 404)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", f'"{hashlib.sha256(body).hexdigest()}"')
        self.send_header("X-Repo-Commit", revision)
        self.end_headers()
        return body

    def do_GET(self):
        body = self.do_HEAD()
        sent = 0
        # The model trickles in until the test has seen its progress.
        while self.path.endswith(MODEL_FILE) and not self.server.may_finish.wait(0.1) and sent < len(body) - 2**20:
            sent += self.wfile.write(body[sent : sent + 2**20])
        self.server.may_finish.wait(120 if self.path.endswith(MODEL_FILE) else 0)
        self.wfile.write(body[sent:])

    def log_message(self, *_):
        pass


@contextmanager
def running_hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.requests, server.may_finish = 0, threading.Event()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.may_finish.set()
        server.shutdown()
