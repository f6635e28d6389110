"""Requests and commands that are malformed before any field is read."""

import json
import socket

import pytest

from tests.support.wire import http

NOTE = b'{"content": "We use pnpm", "scope": "project:doors", "extra": %s}'


def as_owner(helix, method, path, body=None, **headers):
    return http(helix, method, f"/api/v1{path}", body, token=helix.home.announcement().secret, **headers)


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("GET", "/memories?source=a%00", None),
        ("GET", "/memories/a%00", None),
        ("GET", "/memories?" + "&type=fact" * 1001, None),
        ("GET", f"/history/diff?older={10**400}", None),
        ("POST", "/memories", NOTE % b"NaN"),
        ("POST", "/memories", NOTE % (b"9" * 5000)),
        ("POST", "/memories", NOTE % (b"[" * 100 + b"]" * 100)),
        ("POST", "/memories", b"[" * 100_000),
        ("POST", "/memories", b"\xff\xfe\xfd"),
        ("POST", "/tools/memory_list", b"[]"),
        ("POST", "/search", b'{"query": "a", "as_of": "0001-01-01T00:00:00+23:59"}'),
        ("POST", "/ingest", b'{"path": "~nobody-has-this-name/notes.md"}'),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_malformed_request_is_refused_with_a_fix(shared_helix, method, path, body):
    reply = as_owner(shared_helix, method, path, body)
    assert reply.status in (400, 404) and json.loads(reply.text)["error"]["hint"]


@pytest.mark.parametrize("path", [b"/hello?\xff", b"/api/v1/status?\xff", b"/\xff"])
def test_raw_bytes_in_an_address_are_refused(shared_helix, path):
    port = shared_helix.home.announcement().port
    with socket.create_connection(("127.0.0.1", port), timeout=60) as line:
        line.sendall(b"GET %s HTTP/1.1\r\nHost: 127.0.0.1:%d\r\n\r\n" % (path, port))
        assert line.recv(12) == b"HTTP/1.1 400"


def test_a_part_before_the_start_of_an_upload_is_refused(shared_helix):
    upload = shared_helix.api("POST", "/strands/files")["file"]
    assert "offset 0" in as_owner(shared_helix, "PUT", f"/strands/files/{upload}?offset=-1", b"a").text


def test_text_that_no_database_holds_is_stored_with_a_mark_in_its_place(shared_helix):
    body = {"content": "Half \ud83d and \0 nothing", "source": "a\0", "scope": "project:doors"}
    memory = shared_helix.api("POST", "/memories", body)["memory"]
    assert (memory["content"], memory["source"]) == ("Half \ufffd and \ufffd nothing", "a\ufffd")


@pytest.mark.parametrize("name", ["a%00b", "x" * 5000, "caf%E9"], ids=["NUL", "long", "legacy"])
def test_a_folder_that_cannot_exist_is_no_repository(shared_helix, tmp_path, name):
    folder = f"{tmp_path.as_posix()}/{name}"
    assert as_owner(shared_helix, "GET", "/sources", X_Helix_Folder=folder).status == 200
    assert json.loads(as_owner(shared_helix, "GET", "/memories", X_Helix_Folder=folder).text)["scope"] == "global"


@pytest.mark.parametrize(
    "arguments",
    [("list", "--scope", "caf\udce9"), ("backups", "restore", "é b?", "--yes"), ("ingest", "~nobody-has-this-name")],
    ids=lambda arguments: arguments[0],
)
def test_a_command_with_an_odd_argument_fails_in_one_message(shared_helix, arguments):
    result = shared_helix.run(*arguments, check=False)
    assert (result.returncode, len(result.stderr.strip().splitlines())) == (1, 1), result.stderr
    assert "did not answer" not in result.stderr and "bug" not in result.stderr
