"""Many memories at once, with made-up vectors, for tests of the index rather than of the model."""

import numpy as np
from django.utils import timezone

from memory.core.caller import owner
from memory.core.vectors import unit_rows
from memory.core.vocabulary import MemoryType
from memory.embedding import selection
from memory.embedding.passages import Embedded
from memory.history.commits import commit
from memory.history.state import Origin
from memory.index import vectors as index
from memory.learning import drafts
from memory.scopes.resolve import scope_for_writing


def near(text, count, spread, seed=0):
    """Vectors scattered around the text's own."""
    _, [centre] = selection.embed([text])
    noise = np.random.default_rng(seed).normal(size=(count, len(centre))) / len(centre) ** 0.5
    return unit_rows((centre + spread * noise).astype(np.float32))


def store_many(texts, vectors=None, scope="global"):
    origin = Origin("bulk", "user", timezone.now(), "test", by_user=True)
    embedded = None if vectors is None else Embedded(selection.current().space, list(vectors[:, None]))
    with commit(actor="user", action="ingest") as change:
        home = scope_for_writing(owner(), scope)
        made = [drafts.Draft(text, MemoryType.FACT, home, origin) for text in texts]
        return [stored.id for stored in drafts.store(change, made, embedded=embedded)]


def stored_vectors():
    """Every passage's, oldest first. Rows that no memory has any more are looked at too."""
    return [line for _, lines in sorted(index.load(range(1, 20_000)).items()) for line in lines]
