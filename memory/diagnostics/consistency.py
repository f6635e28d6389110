"""Compares what is derived with its source: the memories with the history, and each index with the memories."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import fields, replace

import numpy as np

from memory.core.errors import Unavailable
from memory.core.vectors import unit_rows
from memory.core.vocabulary import MemoryType
from memory.db.transactions import snapshot
from memory.embedding.passages import embed_memories, passages
from memory.history import timeline
from memory.history.commits import current_version
from memory.history.projection import states_of
from memory.index import cache, keywords, vectors
from memory.index.analysis import analyse
from memory.index.catalog import OPEN_ENDED, TYPE_CODES, kind_of, microseconds
from memory.index.indexing import Document
from memory.models import IndexState, Memory, Unembedded

EMBEDDED_AGAIN = 64
SAME_TEXT_COSINE = 0.97  # A quantised model's output shifts a little with the other texts in its batch.

Documents = Mapping[int, Document]


def history_mismatches() -> int:
    """Count the memories that are missing, or differ from what their revisions add up to."""
    with snapshot():
        logged = timeline.touched(after=0, through=current_version())
        wrong = 0
        for ids in timeline.batches({*logged, *Memory.objects.values_list("id", flat=True)}):
            stored = states_of(ids)
            for memory_id, lineage in timeline.lineages(ids).items():
                ours, theirs = stored.get(memory_id), lineage.memory
                # A memory follows its scope into a merged one without a revision of its own.
                if (ours and replace(ours, scope="")) != (theirs and replace(theirs, scope="")):
                    wrong += 1
        return wrong


def index_mismatches() -> dict[str, int]:
    """Estimate, for each index that disagrees with the text, how many memories are wrong.

    Do not call it during a rebuild.
    """
    with snapshot():
        names = [field.name for field in fields(Document)]
        every = {values[0]: Document(*values) for values in Memory.objects.values_list(*names).iterator()}
        searchable = {row: document for row, document in every.items() if document.is_searchable}
        wrong = {
            "keywords": set(_wrong_keywords(every)),
            "filters": set(_wrong_facets(searchable)),
            "vectors": {*_wrong_vectors(every, searchable), *_stale_vectors(searchable)},
        }
    return {index: len(rows) for index, rows in wrong.items() if rows}


def _wrong_keywords(every: Documents) -> Iterator[int]:
    """Yield the rows whose keywords are wrong.

    The index cannot list its terms, so it is asked for each one that a memory has or ever had.
    """
    expected: dict[int, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
    for batch in timeline.batches(Memory.objects.values_list("id", "row")):
        lineages = timeline.lineages([memory_id for memory_id, _ in batch])
        for memory_id, row in batch:
            document = every[row]
            for text in {document.content, *(state.content for _, state in lineages[memory_id].readable_states())}:
                for term in analyse(text).terms:
                    holders = expected[document.scope_id][term]
                    if text == document.content and document.is_searchable:
                        holders.add(row)
    for scope, by_term in expected.items():
        for terms in timeline.batches(by_term):
            for is_current in (True, False):
                found = keywords.rows_with_each(
                    terms, [keywords.partition(scope, current=is_current)], limit=len(every)
                )
                for term, rows in zip(terms, found, strict=True):
                    expected_rows = {row for row in by_term[term] if every[row].is_current == is_current}
                    yield from expected_rows ^ set(rows.tolist())


def _wrong_facets(searchable: Documents) -> Iterator[int]:
    columns = cache.loader().get_in_snapshot().catalog.columns
    indexed = set(np.flatnonzero(columns["scope"]).tolist())
    yield from indexed ^ searchable.keys()
    for row in indexed & searchable.keys():
        document = searchable[row]
        expected = {
            "scope": document.scope_id,
            "type": TYPE_CODES[MemoryType(document.type)],
            "kind": kind_of(document.path, in_checkout=document.in_checkout),
            "current": document.is_current,
            "valid_from": microseconds(document.valid_from),
            "valid_to": microseconds(document.valid_to) if document.valid_to else OPEN_ENDED,
        }
        if any(columns[name][row] != value for name, value in expected.items()):
            yield row


def _wrong_vectors(every: Documents, searchable: Documents) -> Iterator[int]:
    """Yield the rows whose vectors are missing or should not be there.

    A searchable memory either has a vector for each passage or waits for them. Any other has neither.
    """
    waiting = set(Unembedded.objects.values_list("row", flat=True))
    yield from waiting - searchable.keys()
    for rows in timeline.batches(every):
        stored = vectors.load(rows)
        for row in rows:
            is_due = row in searchable and row not in waiting
            expected = len(passages(every[row].content, every[row].type)) if is_due else 0
            if len(stored.get(row, ())) != expected:
                yield row


def _stale_vectors(searchable: Documents) -> Iterator[int]:
    """Yield the recently changed rows whose vectors do not match their text.

    Embedding every memory again could take hours.
    """
    latest = Memory.objects.order_by("-updated_at").values_list("row", flat=True)[:EMBEDDED_AGAIN]
    if not (stored := vectors.load(row for row in latest if row in searchable)):
        return
    with suppress(Unavailable):
        fresh = embed_memories([(searchable[row].content, searchable[row].type) for row in stored])
        if fresh.space != IndexState.get().space:
            return
        for (row, lines), again in zip(stored.items(), fresh.vectors, strict=True):
            # The vectors of a text that the model has no words for are zeros, which have no angle.
            kept = unit_rows(lines.astype(np.float32))
            if kept.shape != again.shape or ((kept - again) ** 2).sum(axis=1).max() > 2 * (1 - SAME_TEXT_COSINE):
                yield row
