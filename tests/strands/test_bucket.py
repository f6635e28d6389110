import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from strands.sync import credentials
from strands.sync.bucket import Bucket

LOCATION, REGION = "s3://team-memory/shop", "eu-north-1"
LISTING = (
    "<ListBucketResult><Name>team-memory</Name>"
    "<Contents><Key>shop/helix-sync/a</Key><Size>3</Size></Contents></ListBucketResult>"
)


class _Amazon(BaseHTTPRequestHandler):
    """Answers as S3 documents it, for keys that may list but not call GetBucketLocation. Serves as a proxy too."""

    def do_HEAD(self):
        self._reply(301, "")

    def do_GET(self):
        if "location" in self.path:
            self._reply(403, "<Error><Code>AccessDenied</Code></Error>")
        elif f"/{REGION}/s3/" not in self.headers["Authorization"]:
            self._reply(400, "<Error><Code>AuthorizationHeaderMalformed</Code></Error>")
        else:
            self._reply(200, LISTING)

    def _reply(self, status, body):
        self.server.paths.append(self.path)
        self.send_response(status)
        self.send_header("Content-Type", "application/xml")
        self.send_header("x-amz-bucket-region", REGION)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(store, monkeypatch):
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    credentials.offer(LOCATION, credentials.Credentials("made", "up"))
    with ThreadingHTTPServer(("127.0.0.1", 0), _Amazon) as running:
        running.paths, running.url = [], f"http://127.0.0.1:{running.server_port}"
        threading.Thread(target=running.serve_forever, args=[0.01], daemon=True).start()
        yield running
        running.shutdown()


@pytest.mark.parametrize("given", ["", "us-east-1", REGION])
def test_the_buckets_own_region_is_found(server, given):
    assert Bucket(LOCATION, server.url, given).sizes() == {"a": 3}


def test_a_bucket_is_reached_through_the_proxy(server, monkeypatch):
    monkeypatch.setenv("http_proxy", server.url)
    endpoint = server.url  # A request for a proxy shows by its full address in place of a path.
    monkeypatch.setattr("memory.core.outbound._LOOPBACK", ())
    assert Bucket(LOCATION, endpoint, REGION).sizes() == {"a": 3}
    assert all(path.startswith(endpoint) for path in server.paths)
