"""Gives memory back once the daemon has gone quiet."""

import gc
from dataclasses import dataclass

from mcp_bridge import threads
from memory.core import heap, runtime
from memory.db.maintenance import release_cache
from memory.embedding import selection
from memory.index import cache
from memory.jobs import priority

CHECK_SECONDS = 2
# From here the index outweighs the model, and a search has no time to spare for loading it again.
LARGE_STORE = 300_000


@dataclass
class CallCounts:
    at_last_check: int = -1
    at_last_release: int = -1


def release_memory_if_idle() -> None:
    counts, calls = runtime.get(CallCounts), priority.calls_so_far()

    def note_release() -> None:
        counts.at_last_release = calls

    if calls == counts.at_last_check:
        if calls != counts.at_last_release:
            threads.release_caches(on_done=note_release)
        release_cache()
        if cache.row_count() < LARGE_STORE:
            selection.release_if_idle()
        if gc.get_count()[1:] != (0, 0):  # Otherwise next to nothing was made since the last collection.
            gc.collect()
        heap.give_back()
    counts.at_last_check = calls
