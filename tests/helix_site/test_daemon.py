import json
import shutil
import signal
import socket
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from helix_sdk import version
from helix_sdk.connection import Connection
from helix_sdk.errors import HelixError
from tests.support.daemon import BIN, eventually, is_alive
from tests.support.wire import HANDSHAKE, ask, rpc, tool_call


def test_serve_runs_alone_in_its_home_and_stops_cleanly_on_sigterm(new_helix):
    helix = new_helix()
    with subprocess.Popen([BIN / "helix", "serve"], env=helix.environment, stdout=subprocess.PIPE, text=True) as daemon:
        assert daemon.stdout.readline().strip().endswith(helix.url)
        with helix.shim() as shim:
            ask(shim, tool_call("memory_note", text="A tool has run in a worker thread"))
            second = helix.run("serve", check=False)
            daemon.send_signal(signal.SIGTERM)
            assert daemon.wait(60) == 0
    assert (second.returncode, "already running" in second.stderr) == (version.ALREADY_RUNNING, True)
    assert not helix.home.daemon.exists()
    events = [json.loads(line) for line in (helix.home.logs / "daemon.log").read_text().splitlines()]
    assert [event.get("event") for event in events] == ["listening", "stopped"]


def test_what_was_acknowledged_survives_a_kill(helix):
    slice_ = f"{'Okay, thanks. ' * 3000}\nWe decided to use Kafka for order events because we need replay."
    note = helix.tool("memory_note", text="Invoices are generated nightly")
    assert helix.tool("memory_write", content=slice_)["status"] == "queued"
    helix.kill()
    helix.run("wait")
    listed = helix.json("list")["memories"]
    assert [memory["id"] == note["id"] or "Kafka" in memory["content"] for memory in listed] == [True, True]
    helix.run("log", "--verify")


def test_a_program_that_took_the_port_is_left_alone_and_sent_no_token(new_helix):
    heard = []

    class Stranger(BaseHTTPRequestHandler):
        def do_GET(self):
            heard.append(f"{self.requestline} {self.headers}")
            self.send_response(200)
            self.end_headers()

        do_POST = do_GET

    helix = new_helix()
    with HTTPServer(("127.0.0.1", 0), Stranger) as stranger, subprocess.Popen(["sleep", "300"]) as bystander:
        threading.Thread(target=stranger.serve_forever, daemon=True).start()
        stale = {"pid": bystander.pid, "port": stranger.server_port, "version": "0.0.1", "secret": "old-secret"}
        helix.home.daemon.write_text(json.dumps(stale))
        helix.home.port.write_text(str(stranger.server_port))
        assert helix.run("stop").stdout == "Helix was not running.\n"
        url, survived = helix.json("status")["url"], bystander.poll() is None
        stranger.shutdown()
        bystander.kill()
    assert survived
    assert not url.endswith(f":{stranger.server_port}")
    assert heard
    assert "Authorization" not in str(heard)
    assert "old-secret" not in str(heard)


def test_a_port_that_was_asked_for_is_never_swapped_for_another(new_helix):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = new_helix().run("serve", "--port", taken.getsockname()[1], check=False)
    assert (result.returncode, "cannot listen on port" in result.stderr) == (1, True)


def test_a_newer_client_restarts_the_daemon_and_an_older_one_does_not(helix, monkeypatch):
    first = helix.pid
    monkeypatch.setattr(version, "VERSION", "0.0.1")
    assert Connection(helix.home).daemon().pid == first
    monkeypatch.setattr(version, "VERSION", "99.0.0")
    assert Connection(helix.home).daemon().pid != first
    eventually(lambda: not is_alive(first))


@pytest.mark.parametrize("how", ["moved over", "copied over", "removed"])
def test_no_write_is_acknowledged_into_a_replaced_store(helix, migrated_home, how):
    helix.tool("memory_note", text="Before the swap")
    helix.wait()
    if how != "copied over":
        helix.home.store.unlink()
    if how != "removed":
        shutil.copyfile(migrated_home.store, helix.home.store)
    with pytest.raises(HelixError, match="replaced or removed"):
        helix.tool("memory_note", text="After the swap")


def test_with_no_model_and_no_network_the_tools_work_by_keyword(new_helix, tmp_path):
    helix = new_helix(HF_HUB_CACHE=str(tmp_path / "empty"), HF_HUB_OFFLINE="1")
    lines = tmp_path / "many.jsonl"
    lines.write_text("".join(json.dumps({"content": f"Shard s{number} is healthy"}) + "\n" for number in range(2000)))
    helix.run("ingest", lines, "--as-is")
    helix.api("POST", "/index/rebuild")
    with helix.shim() as shim:
        assert ask(shim, rpc("initialize", **HANDSHAKE))["result"]["serverInfo"]["name"] == "helix"
        assert len(ask(shim, rpc("tools/list"))["result"]["tools"]) == 10
    assert "could not be downloaded" in helix.run("wait").stderr
    reply = helix.tool("memory_search", query="s1234")
    assert reply["memories"][0]["content"] == "Shard s1234 is healthy"
    assert "Keyword search only" in reply["notice"]
