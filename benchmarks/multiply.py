"""`python -m benchmarks.multiply HOME SIZE`: grows an embedded store without the hours that embedding would take.

Each added memory joins two stored sentences. Its vector is the sum of theirs plus a little noise, not the model's own.
Everything else goes through the real write path. `stores` runs the last release's copy of this file.
"""

import os
import sys
from pathlib import Path

import django
import numpy as np

BATCH = 2000
NOISE = 0.3  # Its length, where each sentence's vector has length 1.


def multiply(path: Path, size: int) -> None:
    from django.db import connection
    from django.utils import timezone

    from benchmarks.stores import SCOPE
    from helix_sdk.home import Home
    from helix_site.daemon.store import open_store
    from memory.core.caller import owner
    from memory.core.vectors import unit_rows
    from memory.core.vocabulary import MemoryType
    from memory.embedding import selection
    from memory.embedding.passages import Embedded
    from memory.history.commits import commit
    from memory.history.state import Origin
    from memory.index import vectors
    from memory.learning import drafts
    from memory.models import Memory
    from memory.scopes.resolve import scope_for_writing

    open_store(Home(path))
    connection.cursor().execute("PRAGMA cache_size = -2000000")
    rows, texts = zip(*Memory.objects.values_list("row", "content"), strict=True)
    stored = vectors.load(rows)
    real = unit_rows(np.stack([stored[row][0] for row in rows]).astype(np.float32))
    chance, scope, count = np.random.default_rng(3), scope_for_writing(owner(), SCOPE), len(rows)
    while count < size:
        pairs = chance.integers(len(rows), size=(min(BATCH, size - count), 2))
        noise = chance.normal(scale=NOISE / real.shape[1] ** 0.5, size=(len(pairs), real.shape[1]))
        mixed = unit_rows((real[pairs].sum(axis=1) + noise).astype(np.float32))
        origin = Origin(f"notes-{count}", "user", timezone.now(), "benchmark", by_user=True)
        made = [drafts.Draft(f"{texts[one]} {texts[other]}", MemoryType.FACT, scope, origin) for one, other in pairs]
        with commit(actor="user", action="ingest") as change:
            embedded = Embedded(selection.current().space, list(mixed[:, None]))
            added = drafts.store(change, made, embedded=embedded, as_is=True)
        count += sum(each.is_new for each in added)
    connection.close()


if __name__ == "__main__":
    os.environ.update(DJANGO_SETTINGS_MODULE="helix_site.settings", HELIX_HOME=sys.argv[1])
    django.setup()
    multiply(Path(sys.argv[1]), int(sys.argv[2]))
