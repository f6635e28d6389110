"""Reads and writes many rows at once, for the hot paths where building an ORM query costs more than running it."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

from django.db import connections, models, router
from django.db.models.expressions import RawSQL

from memory.db.backend import backend
from memory.db.raw import fetch


def insert_rows(model: type[models.Model], rows: Sequence[Mapping[str, Any]], *, replace: bool = False) -> None:
    """Insert rows like `bulk_create`, but without model instances or per-value SQL, which cost several times more."""
    if not rows:
        return
    database = connections[router.db_for_write(model)]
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
    """Prepare many values for an `__in` lookup."""
    return backend.in_lookup(values)


def fetch_among(model: type[models.Model], columns: str, key: str, values: Iterable[object]) -> list[tuple[Any, ...]]:
    """Do what `filter(key__in=values).values_list(columns)` does, at a tenth of the cost."""
    condition, parameter = backend.in_condition(values)
    return fetch(f"SELECT {columns} FROM {model._meta.db_table} WHERE {key} {condition}", [parameter])


def delete_among(model: type[models.Model], key: str, values: Iterable[object]) -> None:
    condition, parameter = backend.in_condition(values)
    fetch(f"DELETE FROM {model._meta.db_table} WHERE {key} {condition}", [parameter])


def _adapter(field: "models.Field[Any, Any]") -> Callable[[Any], Any] | None:
    if isinstance(field, models.DateTimeField):
        return _stored_time
    return json.dumps if isinstance(field, models.JSONField) else None


@lru_cache(maxsize=2048)  # The rows of one batch share most of their times.
def _stored_time(moment: datetime | None) -> str | None:
    """Format a time as Django's SQLite backend does, at a third of the cost. A Postgres session reads it as UTC too."""
    return moment.astimezone(UTC).isoformat(" ").removesuffix("+00:00") if moment else None
