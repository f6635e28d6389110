"""Reads and writes the database inside a strand.

It is SQLCipher under a key of its own, so its temporary file is never in clear.
"""

import json
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from sqlcipher3 import dbapi2 as sqlcipher

from memory.core.errors import InvalidInput
from memory.history.hashing import RevisionRecord
from memory.history.link_changes import is_link_change
from memory.history.state import timestamp
from strands import cipher
from strands.dna.manifest import PLAIN_SCHEMA_VERSION, SCHEMA_VERSION
from strands.dna.refusals import Refused, damaged

SCHEMA = (
    "CREATE TABLE revisions (id TEXT NOT NULL, kind TEXT NOT NULL, subject TEXT NOT NULL, parents TEXT NOT NULL,"
    " device TEXT NOT NULL, at TEXT NOT NULL, digest TEXT NOT NULL, salt TEXT NOT NULL, payload TEXT NOT NULL,"
    " version INTEGER NOT NULL, position INTEGER NOT NULL) STRICT",
    "CREATE TABLE versions (version INTEGER PRIMARY KEY, at TEXT NOT NULL, actor TEXT NOT NULL,"
    " action TEXT NOT NULL) STRICT",
    "CREATE TABLE vectors (revision INTEGER PRIMARY KEY, text_hash BLOB NOT NULL, dimensions INTEGER NOT NULL,"
    " lines BLOB NOT NULL) STRICT",
)
MAX_ROW_BYTES = 4 * 1024**2
MAX_HISTORY_BYTES = 64 * 1024**2  # Of one memory.
MAX_SCOPES = 10_000

_ROW_BYTES = {
    "revisions": ("id", "kind", "subject", "parents", "device", "at", "digest", "salt", "payload"),
    "versions": ("at", "actor", "action"),
    "vectors": ("text_hash", "lines"),
}


class Row(NamedTuple):
    """Holds a revision as the file has it. Only a whole strand gives its `version` and `position` in the log."""

    id: str
    kind: str
    subject: str
    parents: str
    device: str
    at: str
    digest: str
    salt: str
    payload: str
    version: int
    position: int

    @classmethod
    def of(cls, revision: RevisionRecord, version: int = 0, position: int = 0) -> "Row":
        spelled = {"parents": ",".join(revision.parents), "at": timestamp(revision.at)}
        return cls(**{**vars(revision), **spelled}, version=version, position=position)

    @property
    def size(self) -> int:
        """Return what it counts towards the limit on a history."""
        return len(self.payload) + len(self.parents) + 256

    def record(self) -> RevisionRecord:
        parents = self.parents.split(",") if self.parents else []
        return RevisionRecord(*self[:3], parents, self.device, read_time(self.at), *self[6:9])


class Embedding(NamedTuple):
    text_hash: bytes
    dimensions: int
    lines: bytes


@dataclass(frozen=True)
class History:
    """Holds every revision of one memory or scope."""

    subject: str
    rows: list[Row]
    number: int  # The rowid of the first, under which its vectors are kept.

    def records(self) -> list[RevisionRecord]:
        return [row.record() for row in self.rows]


class Writer:
    def __init__(self, path: Path, key: bytes) -> None:
        self.connection, self.revisions = cipher.connect(path, key), 0
        self.schema_version = PLAIN_SCHEMA_VERSION
        self.connection.executescript(";".join(["PRAGMA journal_mode = OFF", "PRAGMA synchronous = OFF", *SCHEMA]))

    def add(self, rows: list[Row], embedding: Embedding | None = None) -> None:
        """Add one subject's whole history. Scopes go first."""
        if is_too_long(rows):
            subject = rows[0].subject
            raise InvalidInput(
                f"The history of {subject} is over {MAX_HISTORY_BYTES >> 20} MiB, which no Helix could import.",
                f"Save its text as a new memory, run `helix purge {subject}`, and try again.",
            )
        if any(row.kind == "memory" and is_link_change(row.payload) for row in rows):
            self.schema_version = SCHEMA_VERSION
        if embedding:
            self.connection.execute("INSERT INTO vectors VALUES (?,?,?,?)", (self.revisions + 1, *embedding))
        self.connection.executemany("INSERT INTO revisions VALUES (?,?,?,?,?,?,?,?,?,?,?)", rows)
        self.revisions += len(rows)

    def add_versions(self, versions: Iterable[tuple[int, datetime, str, str]]) -> None:
        rows = ((version, timestamp(at), actor, action) for version, at, actor, action in versions)
        self.connection.executemany("INSERT INTO versions VALUES (?,?,?,?)", rows)

    def close(self) -> None:
        try:
            self.connection.commit()
        finally:
            self.connection.close()


class Reader:
    """Reads an untrusted snapshot, once its schema is exactly ours and its structure and types are sound."""

    def __init__(self, path: Path, key: bytes) -> None:
        self.connection = cipher.connect(path, key)
        try:
            for pragma in ("trusted_schema = OFF", "query_only = ON", "cell_size_check = ON", "mmap_size = 0"):
                self.connection.execute(f"PRAGMA {pragma}")
            self._check()
        except (sqlcipher.Error, UnicodeError, MemoryError, Refused) as error:
            self.close()
            raise error if isinstance(error, Refused) else damaged("its database cannot be read") from None

    def close(self) -> None:
        self.connection.close()

    def scopes(self) -> list[History]:
        """Return the scopes' histories, which lead the table, without reading further."""
        found: list[History] = []
        for history in self._histories(after=0):
            if history.rows[0].kind != "scope":
                break
            found.append(history)
            if len(found) > MAX_SCOPES:
                raise damaged(f"it has over {MAX_SCOPES:,} scopes")
        return found

    def memories(self) -> Iterator[History]:
        subjects: set[str] = set()
        for history in self._histories(after=sum(len(scope.rows) for scope in self.scopes())):
            if history.subject in subjects or any(row.kind == "scope" for row in history.rows):
                raise damaged("its revisions are out of order")
            subjects.add(history.subject)
            yield history

    def versions(self) -> Iterator[tuple[int, datetime, str, str]]:
        for version, at, actor, action in self._rows("SELECT * FROM versions ORDER BY version"):
            yield version, read_time(at), actor, action

    def last_position(self) -> int:
        return int(next(self._rows("SELECT coalesce(max(position), 0) FROM revisions"))[0])

    def embeddings(self, numbers: Collection[int]) -> dict[int, Embedding]:
        sql = "SELECT * FROM vectors WHERE revision IN (SELECT value FROM json_each(?))"
        return {number: Embedding(*rest) for number, *rest in self._rows(sql, json.dumps(list(numbers)))}

    def _histories(self, *, after: int) -> Iterator[History]:
        found = self._rows("SELECT *, rowid FROM revisions WHERE rowid > ? ORDER BY rowid", after)
        for subject, group in groupby(found, key=lambda values: values[2]):
            rows, size, number = [], 0, 0
            for values in group:
                row = Row._make(values[:-1])
                rows.append(row)
                number = number or values[-1]
                size += row.size
                if size > MAX_HISTORY_BYTES:
                    raise damaged(f"one memory's history is over {MAX_HISTORY_BYTES >> 20} MiB")
            yield History(subject, rows, number)

    def _rows(self, sql: str, *parameters: object) -> Iterator[Any]:
        try:
            for row in self.connection.execute(sql, parameters):  # noqa: UP028 - `yield from` would close the cursor.
                yield row
        except sqlcipher.Error:
            raise damaged("its database cannot be read") from None

    def _check(self) -> None:
        found = self.connection.execute("SELECT sql FROM sqlite_schema LIMIT 10").fetchall()
        if [sql for (sql,) in found] != list(SCHEMA):
            raise damaged("its database has a schema that is not Helix's")
        for table, columns in _ROW_BYTES.items():
            size = " + ".join(f"octet_length({column})" for column in columns)
            if self.connection.execute(f"SELECT 1 FROM {table} WHERE {size} > {MAX_ROW_BYTES}").fetchone():
                raise damaged(f"a record is over the limit of {MAX_ROW_BYTES >> 20} MiB")
        if self.connection.execute("PRAGMA quick_check(1)").fetchall() != [("ok",)]:
            raise damaged("its database cannot be read")


def is_too_long(rows: Iterable[Row]) -> bool:
    return sum(row.size for row in rows) > MAX_HISTORY_BYTES


def read_time(text: str) -> datetime:
    try:
        if (moment := datetime.fromisoformat(text)).tzinfo is UTC:
            return moment
    except ValueError:
        pass
    raise damaged("a time cannot be read")
