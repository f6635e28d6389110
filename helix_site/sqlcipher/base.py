"""Runs Django's SQLite backend on SQLCipher, which also brings extension loading to Pythons built without it."""

import datetime
import sqlite3
from collections.abc import Iterable, Sequence
from typing import Any

from django.db.backends.sqlite3 import base, features
from django.db.backends.sqlite3._functions import register as register_django_functions  # type: ignore[import-untyped]
from django.utils.asyncio import async_unsafe
from sqlcipher3 import dbapi2 as sqlcipher

from helix_site.sqlcipher.faults import FaultWatching
from helix_site.sqlcipher.vector_functions import add_vector_functions
from strands import cipher, live

sqlcipher.converters.update(sqlite3.converters)  # The ones that Django has just registered.
sqlcipher.register_converter("datetime", lambda text: datetime.datetime.fromisoformat(text.decode()))

_PRAGMAS = (
    "foreign_keys = ON",
    "synchronous = FULL",  # An acknowledged write survives a power cut too.
    "secure_delete = ON",  # A purge must leave nothing in free pages.
    "cache_size = -8000",  # In KiB, for each connection. An idle daemon releases it.
    "journal_size_limit = 16777216",
)


class Cursor(sqlcipher.Cursor):  # type: ignore[misc]
    """Turns Django's `%s` placeholders into SQLite's `?`."""

    def execute(self, query: str, params: Sequence[Any] | None = None) -> Any:
        return super().execute(query) if params is None else super().execute(_with_question_marks(query), params)

    def executemany(self, query: str, param_list: Iterable[Sequence[Any]]) -> Any:
        return super().executemany(_with_question_marks(query), param_list)


class DatabaseFeatures(features.DatabaseFeatures):
    max_query_params = 32_000


class DatabaseWrapper(FaultWatching, base.DatabaseWrapper):
    Database = sqlcipher
    features_class = DatabaseFeatures

    @async_unsafe
    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        store = live.current()
        store.require_unreplaced()
        options = {name: conn_params[name] for name in ("detect_types", "timeout", "check_same_thread")}
        connection = cipher.connect(store.home.store, store.key, **options)
        for pragma in _PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")
        register_django_functions(connection)
        add_vector_functions(connection)
        return connection

    def create_cursor(self, name: str | None = None) -> Any:
        return self.connection.cursor(factory=Cursor)

    def _commit(self) -> None:
        live.current().require_unreplaced()
        super()._commit()  # type: ignore[misc]


def _with_question_marks(query: str) -> str:
    return "%".join(part.replace("%s", "?") for part in query.split("%%"))
