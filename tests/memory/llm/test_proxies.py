import pytest

from memory.core.outbound import post_json
from tests.support.llm_server import LlmServer


@pytest.fixture
def proxy(monkeypatch):
    server = LlmServer()
    server.errors.append((418, {}, {}))
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("http_proxy", server.url.replace("://", "://me:p%40ss@"))
    yield server
    server.close()


def test_a_request_to_another_host_goes_through_the_proxy(proxy):
    with post_json("http://models.invalid/v1", {}, headers={}, timeout=5) as response:
        assert response.status == 418
    [request] = proxy.received
    assert request.path == "http://models.invalid/v1"
    assert request.headers["proxy-authorization"] == "Basic bWU6cEBzcw=="


def test_a_request_to_this_machine_never_goes_through_the_proxy(proxy, turn_on):
    [server] = turn_on("compatible")
    server.errors.append((400, {}, {}))
    with post_json(server.url, {}, headers={}, timeout=5) as response:
        assert (response.status, proxy.received) == (400, [])
