"""Input past a limit is refused by name, quickly, and without being held in memory."""

import gzip
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import psutil
import pytest
import zstandard

from helix_sdk.errors import HelixError
from tests.support.wire import http

MIB = 1024**2
CPU_SECONDS = 5  # Reading any of these in full would take minutes.
LINE = b'{"content": "We use pnpm"}\n'


def laughs(first, step):
    return first + "".join(step.format(level=level, below=level - 1) for level in range(1, 12))


def write_files(folder):
    """Returns the words expected in the outcome of each."""
    expected = {}

    def add(name, words, data, size=0):
        (path := folder / name).write_bytes(data)
        os.truncate(path, size or len(data))  # Sparse.
        expected[str(path)] = words

    def archive(name, words, data, copies=1, method=zipfile.ZIP_DEFLATED):
        with zipfile.ZipFile(folder / name, "w", method) as file:
            for number in range(copies):
                file.writestr(f"{number}.jsonl", data)
        expected[str(folder / name)] = words

    lines = LINE * (MIB // len(LINE))
    add("bomb.jsonl.gz", "200 times", gzip.compress(lines) * 300)
    add("bomb.jsonl.zst", "200 times", zstandard.compress(lines) * 10_000)
    add("blank.md.zst", "200 times", zstandard.compress(b"a" + b"\n" * 8 * MIB) * 1000)
    archive("bomb.zip", "200 times", lines, copies=10)
    archive("nested.zip", "200 times", gzip.compress(lines) * 2000)
    archive("bzip2.zip", "unusual method", LINE, method=zipfile.ZIP_BZIP2)

    add("line.jsonl", "over 16 MB", LINE * 4000 + b'{"content": "', size=600 * MIB)
    add("line.md", "over 16 MB", b"word " * 20_000, size=8192 * MIB)
    add("object.json", "over 64 MB", b"[" + LINE + b"," + (LINE + b",") * 4000 + b'{"content": "', size=8192 * MIB)
    add("mistyped.json", "mistyped", b"[" + (LINE + b",") * 4000 + b"{oops", size=8192 * MIB)
    add("package.json", "limit of 1 MB", b'{"a": "', size=8192 * MIB)
    add("0001-long.md", "limit of 1 MB", b"# A\n## Context\nB\n## Decision\n" + b"word\n" * MIB)
    add("memory.jsonl", "over 16 KB", json.dumps({"content": "word " * 4000}).encode())

    add("deep.jsonl", "not valid JSON", LINE + b'{"content": ' + b"[" * MIB)
    add("pyproject.toml", "does not parse", b"a = " + b"[" * 100_000)
    add("deep.md", "read", b"> - " * 20_000 + b"word\n")
    add(
        "deep-front.md", "read", b"---\n" + b"".join(b"a%d: %s\n" % (n, b"[" * 900) for n in range(60)) + b"---\nWord\n"
    )
    aliases = laughs("&a0 [word]", ", &a{level} [" + "*a{below}, " * 9 + "]")
    add("aliases.md", "read", f"---\nname: a\ntype: user\nmodified: [{aliases}]\n---\nWord\n".encode())
    entities = laughs('<!ENTITY a0 "word">', '<!ENTITY a{level} "' + "&a{below};" * 9 + '">')
    add("pom.xml", "does not parse", f"<!DOCTYPE p [{entities}]><p>&a11;</p>".encode())
    add("table.md", "read", b"|" + b"name " * 20_000 + b"|\n|-|\n" + b"|a|\n" * 8000)
    entity = {"entityType": "a", "name": "name " * 200_000, "observations": [str(n) for n in range(5000)]}
    add("graph.jsonl", "read", json.dumps(entity).encode())

    add("huge.dna", "8 GiB", b"manifest.json", size=8192 * MIB + 1)
    return expected


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a limit on address space")
def test_a_file_made_to_exhaust_its_reader_does_not(tmp_path):
    expected = write_files(tmp_path)
    command = [sys.executable, "-P", Path(__file__).with_name("measured.py"), *expected]
    results = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=240).stdout)
    failed = {
        name: (said, cost) for name, (said, cost) in results.items() if expected[name] not in said or cost > CPU_SECONDS
    }
    assert (failed, len(results)) == ({}, len(expected))


@pytest.mark.parametrize(
    ("tool", "arguments", "limit"),
    [
        ("memory_note", {"text": "é" * 8193}, "16 KB"),
        ("memory_write", {"content": "a " * MIB, "type": "fact"}, "16 KB"),
        ("memory_write", {"content": "password= " * 300_000}, "256 KB"),
        ("memory_write", {"content": "We use pnpm", "type": "fact", "source": "a" * MIB}, "200 characters"),
        ("memory_learn", {"trigger": "Release", "steps": ["a"] * 300_000}, "16 KB"),
        ("memory_search", {"query": "a " * MIB}, "16 KB"),
        ("memory_about", {"subject": "a " * MIB}, "limit"),
        ("memory_list", {"scope": "project:" + "a" * MIB}, "100 characters"),
        ("memory_forget", {"id": "a " * MIB}, "500"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_argument_past_its_limit_is_refused_by_name(shared_helix, tool, arguments, limit):
    with pytest.raises(HelixError, match=limit):
        shared_helix.tool(tool, **{"scope": "project:limits", **arguments})


def test_a_huge_request_is_not_held(shared_helix):
    daemon, sizes = psutil.Process(shared_helix.pid), []

    def pieces():
        for _ in range(200):
            sizes.append(daemon.memory_info().rss)
            yield b"x" * MIB

    reply = http(shared_helix, "POST", "/api/v1/memories", pieces(), token=shared_helix.token("sender"))
    assert (reply.status, "4 MiB" in reply.text) == (413, True)
    assert max(sizes) - sizes[0] < 100 * MIB
