"""Measures what Helix costs an agent: start-up time and tokens; and the daemon's memory in a large import."""

import json
import socket
import statistics
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from pathlib import Path
from typing import Any

import psutil

from benchmarks import corpus, stores
from benchmarks.figures import Figure
from helix_sdk.greeting import greet
from memory.recall.tokens import compact_json, count_tokens
from tests.support.daemon import BIN, eventually
from tests.support.wire import ask, rpc, tool_call, tool_reply

RUNS = 21
UNINDEXED = 50_000
EXPORT_BYTES = 200 * 10**6
EVALS = Path(__file__).parent / "evals"
_HELLO = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}


def run() -> list[Figure]:
    with stores.running() as helix:
        figures = _start_up(helix)
    with stores.running() as helix:
        figures += _large_export(helix)
    with stores.running(HF_HUB_CACHE=str(corpus.CACHE / "no-models"), HF_HUB_OFFLINE="1") as helix:
        return figures + _start_without_a_model(helix) + _hook_without_a_daemon(helix)


def _start_up(helix: Any) -> list[Figure]:
    """Time the shim and the hook from process start to exit, with the daemon already up."""

    def exchange(command: str, message: dict[str, Any]) -> Any:
        line = json.dumps(message).encode() + b"\n"
        return json.loads(subprocess.check_output([BIN / "helix-mcp", command], input=line, env=helix.environment))

    def request(method: str, **params: Any) -> Any:
        return exchange("serve", {"jsonrpc": "2.0", "id": 1, "method": method, "params": params})["result"]

    def brief() -> Any:
        return exchange("hook", {"hook_event_name": "SessionStart"})["hookSpecificOutput"]

    return [
        Figure(
            "Shim: start and handshake, median", _median_ms(lambda: request("initialize", **_HELLO)), "ms", at_most=150
        ),
        Figure("Hook: start and briefing, median", _median_ms(brief), "ms", at_most=150),
        Figure(
            "Tool list, by Helix's own count", count_tokens(compact_json(request("tools/list"))), "tokens", at_most=2000
        ),
    ]


def _start_without_a_model(helix: Any) -> list[Figure]:
    """Time a cold start offline, with both indexes still to be built."""
    path = helix.home.path.parent / "shards.jsonl"
    corpus.write_json_lines(path, [f"Shard s{number} is healthy" for number in range(UNINDEXED)], "global")
    helix.run("ingest", path, "--as-is")
    helix.api("POST", "/index/rebuild")
    helix.stop()
    started = time.perf_counter()
    with helix.shim() as shim:
        ask(shim, rpc("initialize", **_HELLO))
        ask(shim, rpc("tools/list"))
        listed = time.perf_counter() - started
        reply = tool_reply(ask(shim, tool_call("memory_search", query="s12")))
    is_answered = any("s12 " in memory["content"] for memory in reply["memories"]) and "notice" in reply
    return [
        Figure(f"No model, {UNINDEXED:,} rows to index: cold start to the tool list", listed, "s", at_most=3),
        Figure("The same: the next search finds its keyword and has a notice", is_answered, at_least=1),
    ]


def _hook_without_a_daemon(helix: Any) -> list[Figure]:
    def milliseconds() -> float:
        started, event = time.perf_counter(), b'{"hook_event_name": "SessionStart"}'
        subprocess.check_output([BIN / "helix-mcp", "hook"], input=event, env=helix.environment)
        return (time.perf_counter() - started) * 1000

    announced = helix.home.announcement()
    helix.stop()
    with socket.create_server(("127.0.0.1", 0)) as silent:
        helix.home.daemon.write_text(json.dumps(announced._replace(port=silent.getsockname()[1])._asdict()))
        hung = statistics.median(milliseconds() for _ in range(5))
    helix.home.daemon.unlink()
    down = milliseconds()
    eventually(lambda: greet(helix.home)).http.close()  # The hook has started one, which must not outlive its home.
    return [
        Figure("Hook, with the daemon hung, median", hung, "ms", at_most=1000),
        Figure("Hook, with the daemon down", down, "ms", at_most=1000),
    ]


def _median_ms(work: Callable[[], object]) -> float:
    times = []
    for _ in range(RUNS):
        started = time.perf_counter()
        work()
        times.append((time.perf_counter() - started) * 1000)
    return statistics.median(times)


def _rows(name: str) -> list[Any]:
    return [json.loads(line) for line in (EVALS / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()]


def _large_export(helix: Any) -> list[Figure]:
    path, daemon = helix.home.path.parent / "conversations.json", psutil.Process(helix.pid)
    _write_export(path)
    helix.tool("memory_search", query="load the model")
    before = peak = daemon.memory_info().rss
    started = time.perf_counter()
    with ThreadPoolExecutor(1) as pool:
        importing = pool.submit(helix.run, "ingest", path, "--as-is")
        while not importing.done():
            peak = max(peak, daemon.memory_info().rss)
            time.sleep(0.05)
        importing.result()
    return [
        Figure("200 MB ChatGPT export: the daemon's peak memory", peak / 10**6, "MB"),
        Figure("200 MB ChatGPT export: growth over idle", (peak - before) / 10**6, "MB", at_most=100),
        Figure("200 MB ChatGPT export: time", time.perf_counter() - started, "s"),
    ]


def _write_export(path: Path) -> None:
    """Write a ChatGPT export with short prompts and long answers, as in a real one."""
    prompts = cycle(row["text"] for row in _rows("gate"))
    answer = " ".join(row["text"] for row in _rows("recall_memories"))[:12_000]
    with path.open("w", encoding="utf-8") as export:
        while export.tell() < EXPORT_BYTES:
            turns = [turn for _ in range(5) for turn in (("user", next(prompts)), ("assistant", answer))]
            mapping = {
                str(number): {
                    "parent": str(number - 1) if number else None,
                    "message": {"author": {"role": role}, "content": {"content_type": "text", "parts": [text]}},
                }
                for number, (role, text) in enumerate(turns)
            }
            conversation = {"title": "A chat", "current_node": str(len(turns) - 1), "mapping": mapping}
            export.write(("," if export.tell() else "[") + json.dumps(conversation))
        export.write("]")
