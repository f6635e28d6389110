import json
import string
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from strands.sync.channels import Place
from tests.support.replicas import Replica
from tests.support.syncing import start


@pytest.fixture
def replica(migrated_home, tmp_path):
    made = []

    def make(name):
        made.append(Replica(migrated_home, tmp_path / name))
        return made[-1]

    yield make
    if made:
        made[-1].close()


@pytest.fixture
def ann(replica):
    return replica("ann")


@pytest.fixture
def bob(replica):
    return replica("bob")


@pytest.fixture
def cat(replica):
    return replica("cat")


@pytest.fixture
def folder(tmp_path):
    (path := tmp_path / "dropbox").mkdir()
    return path


@pytest.fixture
def team(ann, bob, folder):
    """Ann owns a channel that Bob is in. Returns the id of a memory that both have."""
    memory_id = ann.note("The timeout is 30s")
    start(ann, Place(str(folder)), bob)
    return memory_id


class LetterCounts(BaseHTTPRequestHandler):
    """An OpenAI-style embedding server, whose space has 26 dimensions."""

    def do_POST(self):
        texts = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
        vectors = [[text.lower().count(letter) - 0.5 for letter in string.ascii_lowercase] for text in texts]
        body = json.dumps({"data": [{"index": n, "embedding": vector} for n, vector in enumerate(vectors)]}).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


@pytest.fixture
def other_model():
    with ThreadingHTTPServer(("127.0.0.1", 0), LetterCounts) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/v1"
        server.shutdown()
