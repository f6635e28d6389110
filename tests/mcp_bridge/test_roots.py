import json
from contextlib import contextmanager

import pytest

from tests.support.store import make_repository
from tests.support.wire import HANDSHAKE, ask, receive, rpc, send

READ = rpc("resources/read", 2, uri="helix://strand/manifest")


def notify(shim, what):
    send(shim, {"jsonrpc": "2.0", "method": f"notifications/{what}"})


def answer(shim, question, *folders):
    assert question["method"] == "roots/list"
    roots = [7, *({"uri": folder.as_uri()} for folder in folders)]
    send(shim, {"jsonrpc": "2.0", "id": question["id"], "result": {"roots": roots}})


def scope_in(reply):
    return json.loads(reply["result"]["contents"][0]["text"])["scope"]


@contextmanager
def editor(helix, *arguments, cwd):
    with helix.shim(*arguments, cwd=cwd) as shim:
        ask(shim, rpc("initialize", **{**HANDSHAKE, "capabilities": {"roots": {"listChanged": True}}}))
        notify(shim, "initialized")
        yield shim


@pytest.mark.parametrize(
    ("started_in", "roots", "scope"),
    [
        ("plain", ["plain", "my café"], "project:my-café"),
        ("launched", ["my café"], "project:my-café"),
        ("launched", ["my café", "launched"], "project:launched"),
        ("launched/api", ["my café", "launched/web"], "project:launched"),
        ("launched", ["."], "project:launched"),
        ("launched", ["plain"], "global"),
        ("launched", ["on another machine"], "project:launched"),
        ("launched", [], "project:launched"),
    ],
)
def test_the_editors_roots_choose_the_scope(shared_helix, tmp_path, started_in, roots, scope):
    make_repository(tmp_path / "my café"), make_repository(tmp_path / "launched"), (tmp_path / "plain").mkdir()
    (tmp_path / "launched/api").mkdir(), (tmp_path / "launched/web").mkdir()
    with editor(shared_helix, cwd=tmp_path / started_in) as shim:
        answer(shim, receive(shim), *(tmp_path / root for root in roots))
        assert scope_in(ask(shim, READ)) == scope


def test_a_call_right_after_a_change_of_roots_gets_the_new_scope(shared_helix, tmp_path):
    first, second = make_repository(tmp_path / "first"), make_repository(tmp_path / "second")
    with editor(shared_helix, cwd=first) as shim:
        outdated = receive(shim)
        notify(shim, "roots/list_changed")
        question = receive(shim)
        send(shim, READ)
        answer(shim, outdated, first)
        answer(shim, question, second)
        assert scope_in(receive(shim)) == "project:second"


@pytest.mark.parametrize("refuses", [True, False])
def test_an_editor_that_gives_no_roots_after_all_is_still_served(shared_helix, tmp_path, refuses):
    with editor(shared_helix, cwd=make_repository(tmp_path / "launched")) as shim:
        question = receive(shim)
        if refuses:
            send(shim, {"jsonrpc": "2.0", "id": question["id"], "error": {"code": -32601, "message": "No."}})
        assert scope_in(ask(shim, READ)) == "project:launched"


def test_a_repository_named_on_the_command_line_outranks_the_roots(shared_helix, tmp_path):
    named = make_repository(tmp_path / "named")
    with editor(shared_helix, "--folder", str(named), cwd=tmp_path) as shim:
        assert scope_in(ask(shim, READ)) == "project:named"
