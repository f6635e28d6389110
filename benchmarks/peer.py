"""Runs mcp-memory-service, the quickest local peer, in an environment of its own and cut off from downloads."""

import os
import shutil
import subprocess
import sys
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path

from huggingface_hub import hf_hub_download
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client

from benchmarks import corpus
from memory.embedding.onnx import REPOSITORY

REQUIREMENTS = ["mcp-memory-service[sqlite]==12.4.0", "tokenizers<1"]
# It needs a Python whose sqlite3 can load extensions, as Debian's can.
PYTHON = os.environ.get("PEER_PYTHON", "/usr/bin/python3")
FOLDER = corpus.CACHE / "peer"
MODEL_FOLDER = FOLDER / "home" / ".cache" / "mcp_memory" / "onnx_models" / "all-MiniLM-L6-v2" / "onnx"
SETTINGS = {
    "MCP_MEMORY_STORAGE_BACKEND": "sqlite_vec",
    "MCP_MEMORY_USE_ONNX": "1",
    "MCP_MEMORY_ONNX_ALLOW_DOWNLOAD": "0",
    "MCP_MEMORY_OFFLINE": "1",
    "MCP_MDNS_ENABLED": "false",
    "MCP_HTTP_ENABLED": "false",
    "ORT_DISABLE_TELEMETRY": "1",
    "HF_HUB_OFFLINE": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
}


async def copy_of_store(name: str, texts: Sequence[str], scratch: Path) -> Path:
    """Return a scratch copy of the peer's store of these texts. Loading it takes minutes, once for each name."""
    _install()
    kept = FOLDER / name
    if not kept.exists():
        draft = FOLDER / "draft"
        shutil.rmtree(draft, ignore_errors=True)
        print(f"Loading the peer with {len(texts):,} memories, once.", file=sys.stderr)
        async with connected(draft) as client:
            for text in texts:
                await store(client, text)
        draft.rename(kept)
    return Path(shutil.copytree(kept, scratch / "peer"))


async def store(client: Client, text: str) -> None:
    # Without a conversation it refuses any text that resembles a stored one.
    await _call(client, "memory_store", {"content": text, "conversation_id": "bench"}, expected="stored successfully")


async def search(client: Client, query: str) -> None:
    await _call(client, "memory_search", {"query": query, "limit": 10}, expected="Found")


async def _call(client: Client, tool: str, arguments: dict[str, object], *, expected: str) -> None:
    text = getattr((await client.call_tool(tool, arguments)).content[0], "text", "")
    if expected not in text[:200]:
        raise RuntimeError(f"The peer's {tool} answered: {text[:200]}")


@asynccontextmanager
async def connected(data: Path) -> AsyncIterator[Client]:
    data.mkdir(exist_ok=True)
    places = {
        "HOME": str(FOLDER / "home"),
        "MCP_MEMORY_BASE_DIR": str(data),
        "MCP_MEMORY_SQLITE_PATH": str(data / "memory.db"),
    }
    server = StdioServerParameters(
        command=str(FOLDER / "venv" / "bin" / "memory"), args=["server"], env=SETTINGS | places, cwd=data
    )
    with (FOLDER / "stderr.log").open("w") as log:
        async with Client(stdio_client(server, errlog=log), mode="legacy") as client:
            yield client


def _install() -> None:
    if not (FOLDER / "venv" / "bin" / "memory").exists():
        subprocess.run([PYTHON, "-m", "venv", FOLDER / "venv"], check=True)
        subprocess.run([FOLDER / "venv" / "bin" / "pip", "install", "--quiet", *REQUIREMENTS], check=True)
    MODEL_FOLDER.mkdir(parents=True, exist_ok=True)
    for name in ("onnx/model.onnx", "tokenizer.json"):  # The full-precision file, as it would fetch for itself.
        if not (copy := MODEL_FOLDER / Path(name).name).exists():
            shutil.copyfile(hf_hub_download(REPOSITORY, name), copy)
