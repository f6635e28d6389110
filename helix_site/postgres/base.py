"""Adapts Django's Postgres backend to store what SQLite stores, to reconnect, and to explain its errors."""

from functools import cached_property
from types import TracebackType
from typing import Any

import psycopg
from django.db import Error, models
from django.db.backends.postgresql import base, operations, schema
from django.db.backends.postgresql.psycopg_any import IsolationLevel
from django.db.utils import DatabaseErrorWrapper
from psycopg.types.json import Json
from psycopg.types.string import TextLoader

from helix_site.postgres import faults, sessions


class ExplainedErrors(DatabaseErrorWrapper):
    """Gives each error the `explanation` that `memory.core.errors.explain` shows."""

    def __exit__(self, kind: type[BaseException] | None, cause: BaseException | None, at: TracebackType | None) -> None:
        try:
            super().__exit__(kind, cause, at)
        except Error as error:
            assert isinstance(cause, psycopg.Error)
            error.explanation = getattr(cause, "explanation", None) or faults.of_query(cause)  # type: ignore[attr-defined]
            raise


class DatabaseOperations(operations.DatabaseOperations):
    def adapt_json_value(self, value: Any, encoder: Any) -> Any:
        return Json(value)


class DatabaseSchemaEditor(schema.DatabaseSchemaEditor):
    def _iter_column_sql(self, kind: str, params: Any, model: Any, field: Any, column: Any, *rest: Any) -> Any:
        """Collate ids and names by their bytes, as in SQLite, whatever the database's locale."""
        column = {**column, "collation": "C"} if isinstance(field, models.CharField) else column
        return super()._iter_column_sql(kind, params, model, field, column, *rest)  # type: ignore[misc]

    def _create_like_index_sql(self, model: Any, field: Any) -> None:
        """Skip the extra index for LIKE, since under the C collation the ordinary one serves."""


class DatabaseWrapper(base.DatabaseWrapper):
    ops_class = DatabaseOperations
    SchemaEditorClass = DatabaseSchemaEditor
    data_types = {
        **base.DatabaseWrapper.data_types,
        "CharField": "text",  # Of any length, as in SQLite.
        "JSONField": "json",  # jsonb refuses some strings and respells numbers.
    }

    @cached_property
    def wrap_database_errors(self) -> ExplainedErrors:
        return ExplainedErrors(self)

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        self.isolation_level = IsolationLevel.READ_COMMITTED
        session = sessions.take(
            **{name: conn_params[name] for name in ("context", "cursor_factory", "prepare_threshold")}
        )
        session.adapters.register_loader("json", TextLoader)  # Django parses it.
        return session

    def ensure_connection(self) -> None:
        """Replace a connection that the server has closed, so that the first query after its restart succeeds."""
        if self.connection is not None and self.autocommit and sessions.has_ended(self.connection):
            self.connection.close()
            self.connection = None
        super().ensure_connection()

    def _close(self) -> None:
        if self.connection is not None:
            sessions.give_back(self.connection)
