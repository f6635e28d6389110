"""Provides large stores, all in one scope, built once and kept under `.cache/bench`."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock

from benchmarks import corpus, last_release
from tests.support import postgres
from tests.support.daemon import Helix

SCOPE = "project:bench"
LARGEST_EMBEDDED = 100_000


def cached_home(size: int, *, as_released: bool = False) -> Path:
    """Return a stopped home with that many memories. Do not change it: `running` works on a copy.

    The last release writes it and today's code upgrades a copy, so that the two can be compared on the same memories.
    """
    path = corpus.CACHE / f"{last_release.COMMIT if as_released else 'store'}-{size}"
    corpus.CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{path}.lock"):
        if not path.exists():
            draft = path.with_suffix(".draft")
            shutil.rmtree(draft, ignore_errors=True)
            print(f"Building a store of {size:,} memories, once.", file=sys.stderr)
            write = _ingest if size <= LARGEST_EMBEDDED else _multiply
            (write if as_released else _upgrade)(draft, size)
            draft.rename(path)
    return path


def running(size: int = 0, **environment: str) -> AbstractContextManager[Any]:
    """Run a daemon on a scratch copy of the cached store, or on an empty one."""
    return _running(cached_home(size) if size else None, environment)


def running_release(size: int, **environment: str) -> AbstractContextManager[Any]:
    return _running(cached_home(size, as_released=True), environment | last_release.environment())


@contextmanager
def _running(cached: Path | None, environment: dict[str, str]) -> Iterator[Any]:
    corpus.CACHE.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=corpus.CACHE) as folder:
        home = Path(folder).resolve() / "home"
        if cached:
            shutil.copytree(cached, home)
        helix = Helix(home, **environment)
        try:
            helix.run("wait")
            yield helix
        finally:
            helix.stop()


def on_each_database() -> Iterator[tuple[str, Any]]:
    """Run a daemon on an empty store in SQLite, and then in Postgres if `POSTGRES_BIN` is set."""
    # The judge would only slow the loading: these sets hold no corrections.
    with running(HELIX_JUDGE_MODEL="false") as helix:
        yield "SQLite", helix
    if postgres.BIN:
        server = postgres.Postgres().start()
        team = {"HELIX_DATABASE_URL": server.new_database(), "HELIX_STRAND_PASSPHRASE": "benchmark"}
        try:
            with running(HELIX_JUDGE_MODEL="false", **team) as helix:
                yield "Postgres", helix
        finally:
            server.remove()


def _ingest(home: Path, size: int) -> None:
    helix, lines = Helix(home.resolve(), **last_release.environment()), home.with_suffix(".jsonl").resolve()
    corpus.write_json_lines(lines, corpus.sentences()[:size], SCOPE)
    try:
        helix.run("wait")
        helix.run("ingest", lines, "--as-is")
    finally:
        helix.stop()
        lines.unlink()


def _multiply(home: Path, size: int) -> None:
    shutil.copytree(cached_home(LARGEST_EMBEDDED, as_released=True), home)
    command = [sys.executable, "-m", "benchmarks.multiply", str(home.resolve()), str(size)]
    subprocess.run(command, check=True, cwd=last_release.source(), env=os.environ | last_release.environment())


def _upgrade(home: Path, size: int) -> None:
    shutil.copytree(cached_home(size, as_released=True), home)
    helix = Helix(home.resolve())
    try:
        helix.run("wait")
    finally:
        helix.stop()
    shutil.rmtree(helix.home.backups, ignore_errors=True)  # The copy from before the upgrade would double its size.
