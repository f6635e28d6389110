"""`python -m benchmarks.faithfulness HOME`: prints how much of the true top 10 by meaning the index returns.

A search's reply also weighs keywords, so this calls the vector stage itself, on a stopped daemon's store.
"""

import os
import sys
from statistics import fmean

import django
import numpy as np

from benchmarks import corpus

QUERIES = 200
BLOCK = 50_000


def share_found(path: str) -> float:
    from helix_sdk.home import Home
    from helix_site.daemon.store import open_store
    from memory.core.caller import owner
    from memory.core.vectors import unit_rows
    from memory.embedding import selection
    from memory.index import cache, vectors
    from memory.index.catalog import Filter
    from memory.recall import by_meaning
    from memory.recall.weights import WEIGHTS
    from memory.scopes.resolve import view_for

    open_store(Home(path))
    index = cache.get()
    mask = index.catalog.visible(Filter(view_for(owner(), "*").scopes))
    _, queries = selection.embed(corpus.queries(QUERIES, store_size=100_000))

    rows, exact = np.flatnonzero(mask), np.full((QUERIES, len(mask)), -1, np.float32)
    for start in range(0, len(rows), BLOCK):
        stored = vectors.load(rows[start : start + BLOCK].tolist())
        exact[:, list(stored)] = (
            queries @ unit_rows(np.stack([lines[0] for lines in stored.values()]).astype(np.float32)).T
        )

    shares = []
    for query, truth in zip(queries, exact, strict=True):
        cosines = vectors.cosines(query, by_meaning.candidates(query, mask, 10, WEIGHTS))
        found = sorted(cosines, key=lambda row: -cosines[row])[:10]
        shares.append(len(set(found) & set(np.argpartition(-truth, 10)[:10].tolist())) / 10)
    return fmean(shares)


if __name__ == "__main__":
    os.environ.update(DJANGO_SETTINGS_MODULE="helix_site.settings", HELIX_HOME=sys.argv[1])
    django.setup()
    print(share_found(sys.argv[1]))
