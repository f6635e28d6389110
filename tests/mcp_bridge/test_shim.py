import json
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psutil

from helix_sdk.connection import Connection
from helix_sdk.credentials import RETRY_HEADER
from tests.support.store import make_repository
from tests.support.wire import HANDSHAKE, ask, receive, rpc, send, tool_call, tool_reply


def test_scope_follows_the_shims_folder_and_the_source_is_the_clients_name(shared_helix, tmp_path):
    with shared_helix.shim(cwd=make_repository(tmp_path / "Café shim")) as shim:
        ask(shim, rpc("initialize", **HANDSHAKE))
        ask(shim, tool_call("memory_note", text="The kiosk runs on a Raspberry Pi"))
        memory = tool_reply(ask(shim, tool_call("memory_search", query="kiosk")))["memories"][0]
    assert (memory["scope"], memory["source"]) == ("project:café-shim", "raw-client")


def test_text_round_trips_under_a_legacy_code_page_and_bad_lines_are_survived(shared_helix):
    text, scope = "Überprüfung → 完了 🚀", "project:code-page"
    with shared_helix.shim(PYTHONIOENCODING="cp1252", PYTHONUTF8="0", LC_ALL="C") as shim:
        ask(shim, tool_call("memory_note", text=text, scope=scope))
        assert ask(shim, b"\xff\xfe\x81")["error"]["code"] == -32700
        assert ask(shim, b"[1, 2]")["error"]["code"] == -32600
        assert ask(shim, {"jsonrpc": "2.0", "id": "odd", "method": 7})["id"] == "odd"
        send(shim, b"", {"jsonrpc": "2.0", "method": "notifications/initialized"})
        assert (
            tool_reply(ask(shim, tool_call("memory_search", query="完了", scope=scope)))["memories"][0]["content"]
            == text
        )


def test_stray_output_goes_to_stderr(shared_helix, tmp_path, capfd):
    (tmp_path / "sitecustomize.py").write_text(
        "import os, sys\n"
        "sys.addaudithook(lambda event, _: event == 'socket.connect'"
        " and (print('from Python', flush=True), os.write(1, b'from C')))"
    )

    with shared_helix.shim(PYTHONPATH=str(tmp_path)) as shim:
        printed, _ = shim.communicate(json.dumps(rpc("ping")).encode())

    assert json.loads(printed) == {"jsonrpc": "2.0", "id": 1, "result": {}}
    assert "from Python\nfrom C" in capfd.readouterr().err


def test_a_slow_call_does_not_hold_up_the_next(new_helix):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}/v1"
        helix = new_helix(HELIX_EMBEDDING_URL=url, HELIX_EMBEDDING_MODEL="slow").start()
        with helix.shim() as shim:
            send(shim, tool_call("memory_search", "slow", query="anything"))
            held, _ = silent.accept()
            assert ask(shim, rpc("tools/list", "quick"))["id"] == "quick"
            held.close()
            assert receive(shim)["id"] == "slow"


def test_shims_leave_when_their_clients_do(shared_helix):
    pid = shared_helix.pid
    for _ in range(50):
        with shared_helix.shim() as shim:
            send(shim, rpc("initialize", **HANDSHAKE))
            shim.stdout.close()
        assert shim.returncode == 0
    assert shared_helix.api("GET", "/status")["pid"] == pid


def test_a_live_shim_outlasts_a_stop_and_a_crash(helix):
    with helix.shim() as shim:
        for number, end in enumerate((helix.stop, helix.kill)):
            tool_reply(ask(shim, tool_call("memory_write", content=f"Round {number}", type="episode")))
            end()
        listed = tool_reply(ask(shim, tool_call("memory_list")))["memories"]
    assert [memory["content"] for memory in listed] == ["Round 1", "Round 0"]


def test_a_write_resent_after_a_restart_happens_once(helix):
    connection = Connection(helix.home, agent="retrier")
    headers = {"Content-Type": "application/json", "Accept": "application/json", RETRY_HEADER: "one-attempt"}
    request = json.dumps(tool_call("memory_note", text="The flag is on")).encode()

    def post():
        return tool_reply(json.loads(connection.send("POST", "/mcp", request, headers).body))

    first = post()
    helix.tool("memory_forget", id=first["id"])  # So that folding repeats cannot be what stops the second copy.
    helix.kill()
    helix.start()
    assert post() == first
    assert helix.tool("memory_list") == {"memories": []}


def test_eight_shims_start_one_daemon_and_lose_no_write_during_a_reindex(new_helix, tmp_path):
    helix, lines = new_helix(), tmp_path / "fifty.jsonl"
    lines.write_text("".join(json.dumps({"content": f"Shard s{number} is healthy"}) + "\n" for number in range(50)))

    def write_fifty(agent, shim):
        for number in range(50):
            tool_reply(
                ask(shim, tool_call("memory_write", content=f"Agent {agent} saw event {number}", type="episode"))
            )
            if (agent, number % 10) == (0, 5):
                helix.api("POST", "/index/rebuild")

    with ExitStack() as stack, ThreadPoolExecutor(8) as pool:
        shims = [stack.enter_context(helix.shim("--agent", f"agent-{agent}")) for agent in range(8)]
        writes = [pool.submit(write_fifty, agent, shim) for agent, shim in enumerate(shims)]
        helix.run("note", "The command line wrote too")
        helix.run("ingest", lines, "--as-is")
        for write in writes:
            write.result()
        children = [child for shim in shims for child in psutil.Process(shim.pid).children()]
        assert {child.pid for child in children} <= {helix.pid}
    helix.wait()
    status = helix.json("status")
    assert (status["memories"], status["unembedded"]) == (451, 0)
    assert (helix.home.logs / "daemon.log").read_text().count('"listening"') == 1
    assert helix.tool("memory_search", query="Agent 7 saw event 49")["memories"][0]["content"] == "Agent 7 saw event 49"


def test_a_revoked_name_stays_revoked(shared_helix):
    with shared_helix.shim("--agent", "unwanted") as shim:
        tool_reply(ask(shim, tool_call("memory_list")))
        shared_helix.run("agents", "revoke", "unwanted")
        result = ask(shim, tool_call("memory_list"))["result"]
    assert result["isError"]
    assert "revoked" in result["content"][0]["text"]
    assert "revoked" in shared_helix.run("token", "unwanted", check=False).stderr


def test_the_light_clients_import_neither_django_nor_mcp():
    program = (
        "import sys, mcp_bridge.shim.main, helix_site.cli.main; print({'django', 'mcp', 'numpy'} & sys.modules.keys())"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "set()\n"
