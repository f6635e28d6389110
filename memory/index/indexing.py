"""Keeps the indexes equal to the text, inside the transaction that changes it."""

import zlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np
from django.db import transaction

from memory.core import wakeup
from memory.core.vocabulary import MemoryType, Status
from memory.db.bulk import insert_rows
from memory.index import cache, damage, keywords, vectors
from memory.index.analysis import Analysis, analyse
from memory.index.catalog import FACETS, OPEN_ENDED, TYPE_CODES, kind_of, microseconds
from memory.models import IndexEntry, Unembedded


@dataclass(frozen=True)
class Document:
    """Holds what the indexes need of a memory. The names are `Memory`'s, so that a rebuild can read them straight."""

    row: int
    scope_id: int
    content: str
    type: str
    status: str
    source: str
    valid_from: datetime
    valid_to: datetime | None
    folded_into: str
    path: str
    in_checkout: bool

    @property
    def is_current(self) -> bool:
        return self.status == Status.ACTIVE

    @property
    def is_searchable(self) -> bool:
        """Say whether the memory belongs in the indexes. Superseded memories stay, for questions about the past."""
        return self.is_current or (self.status == Status.SUPERSEDED and not self.folded_into)


def reindex(
    documents: Sequence[Document], *, previous: Mapping[int, str], analyses: Mapping[str, Analysis] | None = None
) -> None:
    """Bring the indexes up to date with these documents.

    `previous` has the earlier text of each row that is not new. Unchanged text keeps its vectors.
    """
    searchable = [document for document in documents if document.is_searchable]
    unindex([document.row for document in documents if not document.is_searchable and document.row in previous])
    with damage.watching(damage.Part.VECTORS):
        unchanged = [document.row for document in searchable if previous.get(document.row) == document.content]
        embedded = set(vectors.load(unchanged)) if unchanged else set()
        waiting = [document.row for document in searchable if document.row not in embedded]
        if stale := [row for row in waiting if row in previous]:
            vectors.remove(stale)
        insert_rows(Unembedded, [{"row": row} for row in waiting], replace=True)
    with damage.watching(damage.Part.KEYWORDS):
        keywords.remove([document.row for document in searchable if document.row in previous])
        _add(searchable, analyses or {})
    transaction.on_commit(wakeup.wake_worker)


def unindex(rows: Collection[int]) -> None:
    if not rows:
        return
    with damage.watching(damage.Part.VECTORS):
        vectors.remove(rows)
        Unembedded.objects.filter(row__in=rows).delete()
    with damage.watching(damage.Part.KEYWORDS):
        keywords.remove(rows)
        IndexEntry.objects.filter(row__in=rows).delete()
    cache.loader().remove(rows)


def _add(documents: Sequence[Document], ready: Mapping[str, Analysis]) -> None:
    facets = np.zeros(len(documents), FACETS)
    entries = []
    for position, document in enumerate(documents):
        length, terms = ready.get(document.content) or analyse(document.content)
        facets[position] = _facets(document, length)
        entries.append((document.row, terms, keywords.partition(document.scope_id, current=document.is_current)))
    keywords.add(entries)
    insert_rows(IndexEntry, [{"row": int(line["row"]), "facets": line.tobytes()} for line in facets], replace=True)
    cache.loader().put(facets)


def _facets(document: Document, length: int) -> tuple[int, ...]:
    return (
        document.row,
        document.scope_id,
        TYPE_CODES[MemoryType(document.type)],
        kind_of(document.path, in_checkout=document.in_checkout),
        document.is_current,
        min(length, 0xFFFF),
        zlib.crc32(f"{document.scope_id} {document.source}".encode()),
        microseconds(document.valid_from),
        microseconds(document.valid_to) if document.valid_to else OPEN_ENDED,
    )
