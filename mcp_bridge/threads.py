"""Runs requests' blocking work on long-lived threads, which keep their database connections and caches."""

import asyncio
import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

from memory.core.errors import HelixError, explain
from memory.db.maintenance import release_cache

logger = logging.getLogger(__name__)

Result = TypeVar("Result")

READERS, WRITERS = 4, 2
# Writers queue for one lock, so they get a pool of their own and cannot take every thread from the readers.
_readers = ThreadPoolExecutor(READERS, thread_name_prefix="helix-read")
_writers = ThreadPoolExecutor(WRITERS, thread_name_prefix="helix-write")


async def off_loop(work: Callable[[], Result], *, writes: bool = False) -> Result:
    """Run blocking work on a thread, and raise only errors that are safe to show."""
    try:
        return await asyncio.get_running_loop().run_in_executor(_writers if writes else _readers, work)
    except HelixError:
        raise
    except Exception as error:
        logger.exception("request failed")
        raise explain(error) from None


def release_caches(on_done: Callable[[], None]) -> None:
    """Release the database cache of every thread, then call `on_done`.

    A connection belongs to its thread, so a barrier makes each thread take the job once. They wait only briefly, since
    a caller may need them. If one is late, `on_done` is not called.
    """
    everyone = threading.Barrier(READERS + WRITERS, on_done, timeout=0.05)

    def release() -> None:
        release_cache()
        with suppress(threading.BrokenBarrierError):
            everyone.wait()

    for pool in [_readers] * READERS + [_writers] * WRITERS:
        pool.submit(release)
