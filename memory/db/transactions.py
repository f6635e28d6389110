"""Opens write transactions, which take turns under one lock for each database."""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import lru_cache
from typing import TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, transaction

from memory.core import runtime
from memory.db.backend import backend

Value = TypeVar("Value")


class Writers:
    def __init__(self) -> None:
        # A team's home has two, so that signing in never waits for the team's database.
        self.locks = {alias: threading.RLock() for alias in (DEFAULT_DB_ALIAS, backend.local)}
        self.last_write = object()  # Replaced by each write.


@contextmanager
def writing() -> Iterator[None]:
    """Open a write transaction. The lock outlasts the commit, so that in-memory indexes change in commit order."""
    is_outermost = not connection.in_atomic_block
    with _transaction(DEFAULT_DB_ALIAS):
        if is_outermost:
            backend.begin_write()
        yield


def writing_locally() -> AbstractContextManager[None]:
    """Open a write transaction on the home's own tables. It may go inside `writing`, but never around it."""
    return _transaction(backend.local)


@contextmanager
def writers_paused() -> Iterator[None]:
    """Keep this daemon's writers out without opening a transaction."""
    with runtime.get(Writers).locks[DEFAULT_DB_ALIAS], local_writers_paused():
        yield


@contextmanager
def local_writers_paused() -> Iterator[None]:
    with runtime.get(Writers).locks[backend.local]:
        yield


def snapshot() -> AbstractContextManager[None]:
    """Let a long read see one state throughout. A personal strand's writers wait for it, and a team's do not."""
    return backend.snapshot(writers_paused())


def drop_cached_reads() -> None:
    """Empty every `until_next_write` cache, after the store changed without a transaction."""
    runtime.get(Writers).last_write = object()


def until_next_write(read: Callable[[], Value]) -> Callable[[], Value]:
    """Cache the result of a small query that every request makes. Callers must not change it."""
    if backend.is_team:  # Asking whether another daemon has written would cost as much as the query.
        return read
    kept = lru_cache(maxsize=1)(lambda _: read())
    return lambda: read() if connection.in_atomic_block else kept(runtime.get(Writers).last_write)


@contextmanager
def _transaction(alias: str) -> Iterator[None]:
    with runtime.get(Writers).locks[alias]:
        try:
            with transaction.atomic(alias):
                yield
        finally:
            drop_cached_reads()
