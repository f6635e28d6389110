"""The protocol's own conformance scenarios."""

import subprocess
import threading
from contextlib import closing
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.real_clients.conftest import CLIENTS

SCENARIOS = ["server-initialize", "ping", "tools-list", "resources-list", "dns-rebinding-protection"]


@pytest.fixture(scope="module")
def url(shared_helix):
    """The suite cannot send a token, so a relay adds one. Any Host or Origin but its own goes on unchanged."""
    token, daemon = shared_helix.token("conformance"), shared_helix.url.removeprefix("http://")

    class Relay(BaseHTTPRequestHandler):
        def do_POST(self):
            headers = {name: value.replace(own, daemon) for name, value in self.headers.items()}
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            with closing(HTTPConnection(daemon)) as http:
                http.request("POST", self.path, body, {**headers, "Authorization": f"Bearer {token}"})
                response = http.getresponse()
                self.send_response(response.status)
                self.send_header("Content-Type", response.getheader("Content-Type", "text/plain"))
                self.end_headers()
                self.wfile.write(response.read())

        def do_GET(self):
            self.send_error(405)

    with ThreadingHTTPServer(("127.0.0.1", 0), Relay) as relay:
        own = f"127.0.0.1:{relay.server_port}"
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        yield f"http://{own}/mcp"
        relay.shutdown()


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_the_scenario_passes(url, scenario, tmp_path):
    command = [CLIENTS / "node_modules/.bin/conformance", "server", "--url", url, "--scenario", scenario]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60)
    assert result.returncode == 0, result.stdout + result.stderr
    assert ", 0 failed" in result.stdout
