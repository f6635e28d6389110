"""How the store is reached: writers take turns, and the hottest paths go around the ORM.

The strand is the default database. In a team's home that is Postgres, and the home's own tables are in `LOCAL`.
"""

import json
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import lru_cache
from itertools import count
from typing import Any, TypeVar

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, connection, connections, models, router, transaction
from django.db.models.expressions import RawSQL

from memory.db import write_counter

Value = TypeVar("Value")

IS_TEAM = "local" in settings.DATABASES
LOCAL = "local" if IS_TEAM else DEFAULT_DB_ALIAS

_writer = threading.RLock()
# A lock of its own, so that signing in never waits for the team's database.
_local_writer = threading.RLock() if IS_TEAM else _writer
_numbers = count(1)
_last_write = 0


@contextmanager
def writing() -> Iterator[None]:
    """A write transaction. The lock outlasts the commit, so that in-memory indexes change in commit order."""
    is_outermost = not connection.in_atomic_block
    with _transaction(_writer, DEFAULT_DB_ALIAS):
        if IS_TEAM and is_outermost:
            write_counter.lock_and_count()
        yield


@contextmanager
def writing_locally() -> Iterator[None]:
    """For the home's own tables. It may go inside `writing`, but never around it."""
    with _transaction(_local_writer, LOCAL):
        yield


@contextmanager
def _transaction(lock: "threading.RLock", alias: str) -> Iterator[None]:
    global _last_write
    with lock:
        try:
            with transaction.atomic(alias):
                yield
        finally:
            _last_write = next(_numbers)


def until_next_write(read: Callable[[], Value]) -> Callable[[], Value]:
    """Keeps the result of a small query that every request makes. Callers must not change it."""
    if IS_TEAM:  # Asking whether another daemon has written would cost as much as the query.
        return read
    kept = lru_cache(maxsize=1)(lambda _: read())
    return lambda: read() if connection.in_atomic_block else kept(_last_write)


@contextmanager
def writers_paused() -> Iterator[None]:
    """Keeps this daemon's writers out without opening a transaction."""
    with _writer, _local_writer:
        yield


@contextmanager
def held_still() -> Iterator[None]:
    """For a long read that must see one state throughout. A team's writers are not kept waiting for it."""
    with transaction.atomic() if IS_TEAM else writers_paused():
        if IS_TEAM:
            fetch("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SET LOCAL idle_in_transaction_session_timeout = 0")
        yield


def with_the_commit(write: Callable[[], object]) -> None:
    """For a write to the home's own tables that must not outlive a failure of the open transaction."""
    if IS_TEAM:
        transaction.on_commit(write)
    else:
        write()


@contextmanager
def local_writers_paused() -> Iterator[None]:
    with _local_writer:
        yield


def insert_rows(model: type[models.Model], rows: Sequence[Mapping[str, Any]], *, replace: bool = False) -> None:
    """`bulk_create` without model instances or per-value SQL, which cost several times the insert itself."""
    if not rows:
        return
    database = connections[router.db_for_write(model)] if IS_TEAM else connection
    quote = database.ops.quote_name
    by_name = {field.attname: field for field in model._meta.concrete_fields}
    adapters = {name: _adapter(by_name[name]) for name in rows[0]}
    columns = [quote(name) for name in adapters]
    sql = f"INSERT INTO {quote(model._meta.db_table)} ({','.join(columns)}) VALUES ({','.join(['%s'] * len(columns))})"
    if replace:
        key = quote(model._meta.pk.attname)
        changes = ",".join(f"{column}=excluded.{column}" for column in columns if column != key)
        sql += f" ON CONFLICT({key}) DO " + (f"UPDATE SET {changes}" if changes else "NOTHING")
    values = [[adapt(row[name]) if adapt else row[name] for name, adapt in adapters.items()] for row in rows]
    with database.cursor() as cursor:
        cursor.executemany(sql, values)


def among(values: Iterable[str]) -> RawSQL | list[str]:
    """For an `__in` of many values, as one parameter: the ORM takes longer over a long list than SQLite does."""
    if IS_TEAM:  # Postgres would plan a subquery as a join, and read the whole table for it.
        return list(values)
    return RawSQL("SELECT value FROM json_each(%s)", [_one_parameter(values)])


def fetch(sql: str, parameters: Sequence[Any] = (), *, using: str = DEFAULT_DB_ALIAS) -> list[tuple[Any, ...]]:
    with connections[using].cursor() as cursor:
        cursor.execute(sql, parameters)
        rows: list[tuple[Any, ...]] = cursor.fetchall() if not IS_TEAM or cursor.description else []
    return rows


_IS_AMONG = "= ANY(%s)" if IS_TEAM else "IN (SELECT value FROM json_each(%s))"


def fetch_among(model: type[models.Model], columns: str, key: str, values: Iterable[object]) -> list[tuple[Any, ...]]:
    """`filter(key__in=values).values_list(columns)`, for queries on every write: building one costs ten times more."""
    return fetch(f"SELECT {columns} FROM {model._meta.db_table} WHERE {key} {_IS_AMONG}", [_one_parameter(values)])


def delete_among(model: type[models.Model], key: str, values: Iterable[object]) -> None:
    fetch(f"DELETE FROM {model._meta.db_table} WHERE {key} {_IS_AMONG}", [_one_parameter(values)])


def release_cache() -> None:
    """Frees the pages that this thread's connection has cached, and its place on the team's server."""
    if connections[LOCAL].connection is not None:
        fetch("PRAGMA shrink_memory", using=LOCAL)
    if IS_TEAM:
        connection.close()


def _one_parameter(values: Iterable[object]) -> object:
    return list(values) if IS_TEAM else json.dumps(list(values))


def _adapter(field: "models.Field[Any, Any]") -> Callable[[Any], Any] | None:
    if isinstance(field, models.DateTimeField):
        return _stored_time
    return json.dumps if isinstance(field, models.JSONField) else None


@lru_cache(maxsize=2048)  # The rows of one batch share most of their times.
def _stored_time(moment: datetime | None) -> str | None:
    """As Django's SQLite backend spells it, at a third of the cost. A Postgres session reads it as UTC too."""
    return moment.astimezone(UTC).isoformat(" ").removesuffix("+00:00") if moment else None
