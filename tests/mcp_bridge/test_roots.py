import json

import pytest

from tests.support.store import make_repository


@pytest.mark.parametrize("starts_in_repository", [False, True])
def test_a_shim_started_outside_a_repository_takes_its_scope_from_the_editor(
    shared_helix, tmp_path, starts_in_repository
):
    opened, launched = make_repository(tmp_path / "my café"), make_repository(tmp_path / "launched")
    with shared_helix.shim(cwd=launched if starts_in_repository else tmp_path) as shim:

        def send(**message):
            shim.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
            shim.stdin.flush()

        hello = {"protocolVersion": "2025-11-25", "clientInfo": {"name": "editor", "version": "1"}}
        send(id=1, method="initialize", params={**hello, "capabilities": {"roots": {}}})
        shim.stdout.readline()
        send(method="notifications/initialized")
        if not starts_in_repository:
            question = json.loads(shim.stdout.readline())
            assert question["method"] == "roots/list"
            send(id=question["id"], result={"roots": [7, {"uri": tmp_path.as_uri()}, {"uri": opened.as_uri()}]})
        send(id=2, method="resources/read", params={"uri": "helix://strand/manifest"})
        manifest = json.loads(json.loads(shim.stdout.readline())["result"]["contents"][0]["text"])
    assert manifest["scope"] == ("project:launched" if starts_in_repository else "project:my-café")
