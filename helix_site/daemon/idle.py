"""Gives memory back once the daemon has gone quiet."""

import gc
from functools import partial

from helix_site.daemon import footprint
from mcp_bridge import threads
from memory.db.access import release_cache
from memory.embedding import selection
from memory.index import cache
from memory.jobs import priority

CHECK_SECONDS = 2
# From here the index outweighs the model, and a search has no time to spare for loading it again.
LARGE_STORE = 300_000

_calls_at_last_check = _calls_at_last_rest = -1


def release_memory_if_idle() -> None:
    global _calls_at_last_check
    calls = priority.calls_so_far()
    if calls == _calls_at_last_check:
        if calls != _calls_at_last_rest:
            threads.release_caches(on_done=partial(_note_rest, calls))
        release_cache()
        if cache.row_count() < LARGE_STORE:
            selection.release_if_idle()
        if gc.get_count()[1:] != (0, 0):  # Otherwise next to nothing was made since the last collection.
            gc.collect()
        footprint.give_back_memory()
    _calls_at_last_check = calls


def _note_rest(calls: int) -> None:
    global _calls_at_last_rest
    _calls_at_last_rest = calls
