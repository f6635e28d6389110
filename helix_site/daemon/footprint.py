"""Keeps the daemon small and quick to start."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager

from memory.core import heap


@contextmanager
def lean_start() -> Iterator[None]:
    """Tune threads, malloc and the garbage collector around the daemon's imports."""
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # The arrays are small, and each BLAS thread keeps its own buffers.
    os.environ["AUTOBAHN_USE_NVX"] = "0"  # Its C extensions speed up large WebSocket frames; ours are tiny.
    heap.share_between_threads()
    # Imports make many objects and little garbage, so collecting among them, now or later, is wasted time.
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
