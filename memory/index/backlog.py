"""Gives vectors to the memories that lack them: after a bulk write, a change of model, or a model's absence."""

from concurrent.futures import ThreadPoolExecutor

from memory.core.errors import Unavailable
from memory.db.backend import backend
from memory.db.transactions import writing
from memory.embedding import selection
from memory.embedding.passages import embed_memories
from memory.index import damage, space, vectors
from memory.models import Memory, Unembedded

BATCH = 64
QUICK_BATCH = 1024
THREADS = 2


def step() -> bool:
    """Embed one batch, and return whether it did."""
    space.follow_settings()
    if not Unembedded.objects.exists() or selection.is_resting() or space.mismatch():
        return False
    with backend.try_lock("embedding") as is_ours:
        return is_ours and _embed_some()


def _embed_some() -> bool:
    embedder = selection.current()
    batch_size = QUICK_BATCH if embedder.is_quick else BATCH
    rows = list(Unembedded.objects.order_by("-row").values_list("row", flat=True)[:batch_size])
    waiting = _texts(rows)
    texts = list(waiting.values())
    share = len(texts) // (THREADS if embedder.is_quick else 1) + 1
    try:
        with ThreadPoolExecutor(THREADS) as pool:
            shares = pool.map(embed_memories, [texts[start : start + share] for start in range(0, len(texts), share)])
            made = [(batch.space, lines) for batch in shares for lines in batch.vectors]
    except Unavailable:
        return False
    with writing(), damage.watching(damage.Part.VECTORS):
        # A memory edited meanwhile keeps waiting, since these vectors are of its old text.
        now = _texts(rows)
        fresh = {
            row: vectors.quantise(lines)
            for row, (made_in, lines) in zip(waiting, made, strict=True)
            if now.get(row) == waiting[row] and made_in == embedder.space
        }
        vectors.store(embedder.space, fresh)
        Unembedded.objects.filter(row__in=set(rows) - set(now)).delete()
    return True


def _texts(rows: list[int]) -> dict[int, tuple[str, str]]:
    found = Memory.objects.filter(row__in=rows).values_list("row", "content", "type")
    return {row: (content, kind) for row, content, kind in found}
