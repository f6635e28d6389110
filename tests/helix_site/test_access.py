import json
import re
import stat
from contextlib import suppress

import psutil
import pytest
from websockets.sync.client import connect

from tests.support.wire import http, rpc


def owner_token(helix):
    return helix.home.announcement().secret


def signed_in_cookie(helix, host="127.0.0.1"):
    link = helix.api("POST", "/daemon/signin-link")["url"].removeprefix(helix.url)
    reply = http(helix, "GET", link, Host=f"{host}:{helix.home.announcement().port}")
    return link, next(cookie for cookie in reply.headers.get_all("Set-Cookie") if "HttpOnly" in cookie)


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


def test_the_websocket_tells_the_owner_of_changes_without_their_text(shared_helix):
    url = f"{shared_helix.url.replace('http', 'ws')}/ws"
    session = {"Cookie": signed_in_cookie(shared_helix)[1].partition(";")[0]}

    with connect(url, additional_headers=session, origin=shared_helix.url, proxy=None) as socket:
        version = json.loads(socket.recv(30))["version"]
        shared_helix.tool("memory_note", text="Heard over the socket", scope="project:socket")
        while (event := json.loads(socket.recv(30)))["type"] != "changed":
            pass
    assert event["version"] > version
    assert "socket" not in str(event)


def test_a_websocket_that_closes_at_once_logs_no_error(helix):
    url, session = f"{helix.url.replace('http', 'ws')}/ws", {"Cookie": signed_in_cookie(helix)[1].partition(";")[0]}
    for _ in range(60):
        with connect(url, additional_headers=session, origin=helix.url, proxy=None):
            pass
    helix.stop()
    assert '"error"' not in (helix.home.logs / "daemon.log").read_text()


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
        with suppress(FileNotFoundError):  # Such as the draft of an automatic backup.
            assert not path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO), path
