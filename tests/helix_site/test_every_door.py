"""Tries every way into the daemon as every kind of stranger.

The ways in are read from the code, so a new one is tried without being named here, and must refuse unless it is listed.
"""

import ast
import inspect
import json
import re
from http.client import HTTPConnection

import pytest
from django.conf import settings
from django.urls import URLResolver, get_resolver, resolve
from django.utils.regex_helper import normalize
from mcp_types.methods import SPEC_CLIENT_METHODS, SPEC_CLIENT_NOTIFICATION_METHODS
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from helix_sdk.credentials import HELLO_PATH
from helix_site import asgi
from helix_site.web import guard
from mcp_bridge.resources import RESOURCES, SCHEME
from mcp_bridge.server import build_server
from mcp_bridge.tools.catalog import TOOLS
from tests.support.daemon import Helix
from tests.support.wire import HANDSHAKE, http, rpc, tool_call

PRIVATE = "Quokkafeather"
API = "/api/v1"
# For the patterns from which no path can be worked out.
EXAMPLES = {
    "^admin/(?:login|password_change)/": "/admin/login/",
    "admin/^(?P<app_label>memory|mcp_bridge)/$": "/admin/memory/",
    r"^(?:api|static|\.well-known)/": "/.well-known/oauth-protected-resource",
    "^(?!admin$)": "/memories",
}
# These hold no data, and answer a GET from anyone on this machine.
PUBLIC = {
    HELLO_PATH: 200,
    "/": 200,
    "/memories": 200,
    "/signin": 200,
    "/signin/1": 302,
    f"{API}/": 404,
    f"{API}/docs": 200,
    f"{API}/openapi.json": 200,
    "/.well-known/oauth-protected-resource": 404,
    "/static/": 404,
    "/static/admin/css/base.css": 200,
    "/static/dashboard/index.html": 200,
    "/ws": 200,  # Without an upgrade, it is one more address of the dashboard.
}
FOR_AGENTS = {
    ("POST", f"{API}/tools/1"),
    ("POST", f"{API}/hooks"),
    ("DELETE", f"{API}/memory/defaults"),
    ("DELETE", f"{API}/memory/plans"),
    *(("GET", f"{API}/memory/{resource.route}") for resource in RESOURCES.values()),
}
FOREIGN = [
    ({"Host": "evil.example"}, 421),
    ({"Host": "localhost:1"}, 421),
    ({"Origin": "https://evil.example"}, 403),
    ({"Origin": "http://localhost:1"}, 403),
    ({"Origin": "null"}, 403),
]


@pytest.fixture(scope="module")
def daemon(tmp_path_factory):
    """Its own, since a route that failed to refuse might stop it."""
    running = Helix(tmp_path_factory.mktemp("doors")).start()
    running.tool("memory_note", text=f"The mascot is called {PRIVATE}", scope=f"project:{PRIVATE}")
    yield running
    running.stop()


def django_paths(patterns, prefix="/", route=""):
    for pattern in patterns:
        [(template, names), *_] = normalize(pattern.pattern.regex.pattern)
        path, whole = prefix + template % dict.fromkeys(names, "1"), route + str(pattern.pattern)
        if isinstance(pattern, URLResolver):
            yield from django_paths(pattern.url_patterns, path, whole)
        else:
            path = EXAMPLES.get(whole, path)
            assert template or whole in EXAMPLES or not str(pattern.pattern), f"Give an example of {whole}"
            assert resolve(path)
            yield path


def paths_outside_django():
    """What the ASGI application and its guard compare a request's path with."""
    nodes = [node for module in (asgi, guard) for node in ast.walk(ast.parse(inspect.getsource(module)))]
    texts = {node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}
    return {text for text in texts if re.fullmatch(r"/[\w/.-]*", text)} | {HELLO_PATH}


@pytest.fixture(scope="module")
def paths():
    assert (settings.STATIC_ROOT / "admin").is_dir()
    found = {*django_paths(get_resolver().url_patterns), *paths_outside_django()}
    assert {"/mcp", "/ws", f"{API}/purge", "/admin/memory/memory/1/change/"} <= found
    assert {path for path in PUBLIC if not path.startswith("/static/")} <= found
    return sorted({*found, *PUBLIC})


@pytest.fixture(scope="module")
def routes(daemon, paths):
    """An API route is asked for its methods, so that one left out of the schema is tried too."""

    def methods(path):
        if path.startswith(API) and path not in PUBLIC:
            return http(daemon, "OPTIONS", path).getheader("Allow").split(", ")
        return ["GET", "POST", "DELETE"] if path == "/mcp" else ["GET", "POST"]

    return [(method, path) for path in paths for method in methods(path)]


def mcp_messages():
    """Each method of the protocol, with the parameters that it needs, and each tool and resource."""
    handled = build_server()._request_handlers
    assert "tools/call" in handled
    bare = sorted({*SPEC_CLIENT_METHODS, *handled} - {"initialize", "tools/call", "resources/read"})
    return [
        rpc("initialize", **HANDSHAKE),
        *map(rpc, bare),
        *({"jsonrpc": "2.0", "method": method} for method in SPEC_CLIENT_NOTIFICATION_METHODS),
        *map(tool_call, TOOLS),
        *(rpc("resources/read", uri=SCHEME + name) for name in RESOURCES),
    ]


def token_of(helix, holder):
    if holder in ("nobody", "hx_made-up", "hxl_00.tester"):
        return None if holder == "nobody" else holder
    limits = {"scopes": ["project:open"]} if holder == "limited" else {}
    token = helix.api("POST", "/agents/tokens", {"name": holder, **limits})["token"]
    if holder == "revoked":
        helix.api("POST", "/agents/revocation", {"name": holder, "revoked": True})
    return token


def is_as_it_should_be(method, path, reply, *, is_agent):
    if path in PUBLIC:
        return reply.status == PUBLIC[path] if method == "GET" else reply.status in (PUBLIC[path], 403, 405)
    if path.startswith("/admin"):  # A bearer token opens none of it. A POST fails the CSRF check first.
        return reply.status == 403 or reply.getheader("Location", "").partition("?")[0] in (
            "/",
            "/admin/",
            "/admin/login/",
        )
    if is_agent and (method, path) in FOR_AGENTS:
        return reply.status in (200, 204, 404)
    return reply.status == (403 if is_agent else 401)


def socket_opens(helix, headers):
    """The Host header is forged over a connection to the daemon itself."""
    headers, line = dict(headers), HTTPConnection("127.0.0.1", helix.home.announcement().port)
    address = headers.pop("Host", f"{line.host}:{line.port}")
    line.connect()
    try:
        with connect(f"ws://{address}/ws", sock=line.sock, additional_headers=headers, proxy=None):
            return True
    except InvalidStatus:
        return False
    finally:
        line.close()


@pytest.mark.parametrize("holder", ["nobody", "hx_made-up", "hxl_00.tester", "revoked", "agent", "limited"])
def test_only_the_owner_gets_past_the_tools_and_resources(daemon, routes, holder):
    token, is_agent = token_of(daemon, holder), holder in ("agent", "limited")
    version = daemon.api("GET", "/status")["strand_version"]
    # The admin reads no token, so one that is not valid is the same to it as none.
    tried = [route for route in routes if is_agent or not token or not route[1].startswith("/admin")]
    tried = [route for route in tried if not (is_agent and route[1] == "/mcp")]

    replies = {route: http(daemon, *route, {}, token=token) for route in tried}
    answers = [http(daemon, "POST", "/mcp", message, token=token) for message in mcp_messages()]

    wrong = {
        route: each.status for route, each in replies.items() if not is_as_it_should_be(*route, each, is_agent=is_agent)
    }
    assert wrong == {}
    assert {answer.status for answer in answers} == ({200, 202} if is_agent else {401})
    assert not socket_opens(daemon, {"Authorization": f"Bearer {token}"} if token else {})
    assert not [each.text for each in (*replies.values(), *answers) if PRIVATE.lower() in each.text.lower()]
    assert not [each for each in replies.values() if "HttpOnly" in each.getheader("Set-Cookie", "")]
    assert daemon.api("GET", "/status")["strand_version"] == version


@pytest.mark.parametrize(("header", "status"), FOREIGN, ids=str)
def test_a_foreign_host_or_origin_is_refused_even_with_the_owners_token_and_cookie(daemon, routes, header, status):
    link = daemon.api("POST", "/daemon/signin-link")["url"].removeprefix(daemon.url)
    cookies = [cookie.partition(";")[0] for cookie in http(daemon, "GET", link).headers.get_all("Set-Cookie")]
    owner = {"Authorization": f"Bearer {daemon.home.announcement().secret}", "Cookie": "; ".join(cookies)}
    requests = [(*route, {}) for route in (*routes, ("OPTIONS", "/mcp"), ("OPTIONS", f"{API}/memories"))]
    requests += [("POST", "/mcp", message) for message in mcp_messages()]

    replies = [http(daemon, *request, **owner, **header) for request in requests]

    assert {(reply.status, reply.getheader("Access-Control-Allow-Origin")) for reply in replies} == {(status, None)}
    assert (socket_opens(daemon, owner), socket_opens(daemon, owner | header)) == (True, False)


def test_the_walk_covers_the_whole_published_api(daemon, routes):
    published = json.loads(http(daemon, "GET", f"{API}/openapi.json").text)["paths"]

    named = {(method.upper(), re.sub(r"{\w+}", "1", path)) for path in published for method in published[path]}
    assert named | FOR_AGENTS <= set(routes)


@pytest.mark.parametrize("escape", ["../", "%2e%2e/", "..%2f", "..\\", "admin/../../"])
def test_static_files_come_only_from_their_folder(daemon, escape):
    assert (settings.STATIC_ROOT.parent / "settings.py").exists()

    assert http(daemon, "GET", f"/static/{escape}settings.py").status == 404
