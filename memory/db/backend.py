"""Holds the backend of this process, chosen once from Django's settings."""

from django.conf import settings

from memory.db.backends.base import Backend
from memory.db.backends.postgres import PostgresBackend
from memory.db.backends.sqlite import SqliteBackend

backend: Backend = PostgresBackend() if PostgresBackend.local in settings.DATABASES else SqliteBackend()
