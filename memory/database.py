"""How the store is reached: writers take turns, and the hottest paths go around the ORM."""

import json
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any, TypeVar

from django.db import connection, models, transaction
from django.db.models.expressions import RawSQL

Value = TypeVar("Value")

_writer = threading.RLock()
_writes = 0


@contextmanager
def writing() -> Iterator[None]:
    """A write transaction. The lock outlasts the commit, so that in-memory indexes change in commit order."""
    global _writes
    with _writer:
        try:
            with transaction.atomic():
                yield
        finally:
            _writes += 1


def until_next_write(read: Callable[[], Value]) -> Callable[[], Value]:
    """Keeps the result of a small query that every request makes. Callers must not change it."""
    kept = lru_cache(maxsize=1)(lambda _: read())
    return lambda: read() if connection.in_atomic_block else kept(_writes)


@contextmanager
def writers_paused() -> Iterator[None]:
    """Keeps writers out without opening a transaction."""
    with _writer:
        yield


def insert_rows(model: type[models.Model], rows: Sequence[Mapping[str, Any]], *, replace: bool = False) -> None:
    """`bulk_create` without model instances or per-value SQL, which cost several times the insert itself."""
    if not rows:
        return
    quote = connection.ops.quote_name
    by_name = {field.attname: field for field in model._meta.concrete_fields}
    adapters = {name: _adapter(by_name[name]) for name in rows[0]}
    columns = [quote(name) for name in adapters]
    sql = f"INSERT INTO {quote(model._meta.db_table)} ({','.join(columns)}) VALUES ({','.join(['%s'] * len(columns))})"
    if replace:
        key = quote(model._meta.pk.attname)
        changes = ",".join(f"{column}=excluded.{column}" for column in columns if column != key)
        sql += f" ON CONFLICT({key}) DO " + (f"UPDATE SET {changes}" if changes else "NOTHING")
    values = [[adapt(row[name]) if adapt else row[name] for name, adapt in adapters.items()] for row in rows]
    with connection.cursor() as cursor:
        cursor.executemany(sql, values)


def among(values: Iterable[str | int]) -> RawSQL:
    """For an `__in` of many values, as one parameter: the ORM takes longer over a long list than SQLite does."""
    return RawSQL("SELECT value FROM json_each(%s)", [json.dumps(list(values))])


def fetch(sql: str, parameters: Sequence[Any] = ()) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        rows: list[tuple[Any, ...]] = cursor.fetchall()
    return rows


def fetch_among(model: type[models.Model], columns: str, key: str, values: Iterable[object]) -> list[tuple[Any, ...]]:
    """`filter(key__in=values).values_list(columns)`, for queries on every write: building one costs ten times more."""
    sql = f"SELECT {columns} FROM {model._meta.db_table} WHERE {key} IN (SELECT value FROM json_each(%s))"
    return fetch(sql, [json.dumps(list(values))])


def release_cache() -> None:
    """Frees the pages that this thread's connection has cached."""
    if connection.connection is not None:
        fetch("PRAGMA shrink_memory")


def _adapter(field: "models.Field[Any, Any]") -> Callable[[Any], Any] | None:
    if isinstance(field, models.DateTimeField):
        return _stored_time
    return json.dumps if isinstance(field, models.JSONField) else None


@lru_cache(maxsize=2048)  # The rows of one batch share most of their times.
def _stored_time(moment: datetime | None) -> str | None:
    """As Django's SQLite backend spells it, at a third of the cost."""
    return moment.astimezone(UTC).isoformat(" ").removesuffix("+00:00") if moment else None
