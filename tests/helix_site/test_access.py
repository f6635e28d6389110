import json
import re
import stat

import psutil
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.support.wire import http, rpc


@pytest.fixture(scope="module")
def routes(shared_helix):
    paths = json.loads(http(shared_helix, "GET", "/api/v1/openapi.json").text)["paths"]
    return [(method.upper(), re.sub(r"{\w+}", "1", path)) for path, methods in paths.items() for method in methods]


def owner_token(helix):
    return helix.home.announcement().secret


def signed_in_cookie(helix, host="127.0.0.1"):
    link = helix.api("POST", "/daemon/signin-link")["url"].removeprefix(helix.url)
    reply = http(helix, "GET", link, Host=f"{host}:{helix.home.announcement().port}")
    return link, next(cookie for cookie in reply.headers.get_all("Set-Cookie") if "HttpOnly" in cookie)


@pytest.mark.parametrize("token", [None, "hx_made-up", "hxl_00.tester"])
def test_no_route_answers_without_a_valid_token(shared_helix, routes, token):
    assert len(routes) > 20
    for method, path in [*routes, ("POST", "/mcp")]:
        assert http(shared_helix, method, path, {}, token=token).status == 401, path


def test_an_agents_token_reaches_only_tools_and_resources(shared_helix, routes):
    token = shared_helix.token("curious")
    reached = {
        (method, path) for method, path in routes if http(shared_helix, method, path, {}, token=token).status != 403
    }
    twins = {route for route in reached if route[1].startswith("/api/v1/memory/")}
    assert reached - twins == {("POST", "/api/v1/tools/1"), ("POST", "/api/v1/hooks")}


@pytest.mark.parametrize(
    ("header", "status"),
    [
        ({"Host": "evil.example"}, 421),
        ({"Host": "localhost:1"}, 421),
        ({"Origin": "https://evil.example"}, 403),
        ({"Origin": "http://localhost:1"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_a_foreign_host_or_origin_is_refused_even_with_the_owners_token(shared_helix, routes, header, status):
    for method, path in [*routes, ("POST", "/mcp"), ("OPTIONS", "/mcp"), ("GET", "/"), ("GET", "/admin/")]:
        reply = http(shared_helix, method, path, {}, token=owner_token(shared_helix), **header)
        assert (reply.status, reply.getheader("Access-Control-Allow-Origin")) == (status, None), path


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_a_link_signs_in_once_to_the_dashboard_and_the_admin(shared_helix, host):
    link, cookie = signed_in_cookie(shared_helix, host)
    session = {"Cookie": cookie.partition(";")[0]}
    assert "Max-Age=31536000" in cookie
    assert http(shared_helix, "GET", "/api/v1/memories", **session).status == 200
    assert http(shared_helix, "GET", "/admin/", **session).status == 200
    assert http(shared_helix, "GET", "/admin/").status == 302
    assert http(shared_helix, "GET", link).getheader("Set-Cookie") is None


def test_a_session_outlasts_a_restart_and_is_named_for_its_home(helix, shared_helix):
    cookie, other = (signed_in_cookie(each)[1].partition(";")[0] for each in (helix, shared_helix))
    url = helix.url
    helix.stop()
    helix.start()
    assert (helix.url, http(helix, "GET", "/api/v1/memories", Cookie=cookie).status) == (url, 200)
    assert cookie.partition("=")[0] != other.partition("=")[0]


def test_the_admin_shows_every_table_escaped_and_edits_none(shared_helix):
    shared_helix.tool("memory_note", text="<script>alert('admin')</script>", scope="project:admin")
    session = {"Cookie": signed_in_cookie(shared_helix)[1].partition(";")[0]}
    index = http(shared_helix, "GET", "/admin/", **session).text
    tables = set(re.findall(r'href="(/admin/\w+/\w+/)"', index))
    assert "/admin/memory/revision/" in tables
    for table in tables:
        assert http(shared_helix, "GET", table, **session).status == 200
        assert http(shared_helix, "GET", f"{table}add/", **session).status == 403
    assert "&lt;script&gt;alert" in http(shared_helix, "GET", "/admin/memory/memory/?q=alert", **session).text
    assert 'name="_save"' not in http(shared_helix, "GET", "/admin/memory/memory/1/change/", **session).text


@pytest.mark.parametrize("page", ["/api/v1/docs", "/admin/"])
def test_the_api_page_and_the_admin_load_everything_from_the_daemon(shared_helix, page):
    session = {"Cookie": signed_in_cookie(shared_helix)[1].partition(";")[0]}
    assets = re.findall(r'<(?:script|link)[^>]*(?:src|href)="([^"]+)"', http(shared_helix, "GET", page, **session).text)
    assert assets
    for asset in assets:
        assert asset.startswith("/static/")
        assert http(shared_helix, "HEAD", asset).status == 200


def test_the_websocket_tells_the_owner_of_changes_and_nobody_else(shared_helix):
    url = f"{shared_helix.url.replace('http', 'ws')}/ws"
    session = {"Cookie": signed_in_cookie(shared_helix)[1].partition(";")[0]}
    agent = {"Authorization": f"Bearer {shared_helix.token('listener')}"}
    for headers, origin in (({}, None), (agent, None), (session, "http://localhost:1")):
        with pytest.raises(InvalidStatus), connect(url, additional_headers=headers, origin=origin, proxy=None):
            pass
    with connect(url, additional_headers=session, origin=shared_helix.url, proxy=None) as socket:
        version = json.loads(socket.recv(30))["version"]
        shared_helix.tool("memory_note", text="Heard over the socket", scope="project:socket")
        while (event := json.loads(socket.recv(30)))["type"] != "changed":
            pass
    assert event["version"] > version
    assert "socket" not in str(event)


def test_a_request_over_the_limit_is_refused_by_name(shared_helix):
    for body in (b"x" * (4 * 1024 * 1024 + 1), iter([b"x" * 1024 * 1024] * 5)):
        reply = http(shared_helix, "POST", "/mcp", body, token=owner_token(shared_helix))
        assert (reply.status, "4 MiB" in reply.text) == (413, True)
    assert http(shared_helix, "POST", "/mcp", rpc("tools/list"), token=owner_token(shared_helix)).status == 200


@pytest.mark.parametrize(
    ("body", "named"), [(b"{nope", "not JSON"), ({"content": "x", "type": "gossip"}, "`type`"), ({}, "`content`")]
)
def test_a_bad_body_is_explained(shared_helix, body, named):
    reply = http(shared_helix, "POST", "/api/v1/memories", body, token=owner_token(shared_helix))
    assert (reply.status, named in reply.text) == (400, True)


def test_it_listens_on_loopback_and_its_files_are_the_owners_alone(shared_helix):
    listening = [
        each.laddr.ip for each in psutil.Process(shared_helix.pid).net_connections() if each.status == "LISTEN"
    ]
    assert listening == ["127.0.0.1"]
    for path in (shared_helix.home.path, *shared_helix.files()):
        assert not path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO), path
