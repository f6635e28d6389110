"""Notices a damaged index, so that reads and writes go on without it until the worker has rebuilt it."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from enum import StrEnum
from typing import Any

import numpy as np
from django.db import DatabaseError, connection, transaction
from numpy.typing import DTypeLike, NDArray

from memory.core import runtime, wakeup
from memory.db.backend import backend

logger = logging.getLogger(__name__)


class Part(StrEnum):
    KEYWORDS = "keyword"
    VECTORS = "vector"


class DamagedParts(set[Part]):
    """Holds the parts of the index that wait for a rebuild."""


class MalformedIndex(Exception):
    """Signals that a value in the index has the wrong type or size."""


def found() -> set[Part]:
    return runtime.get(DamagedParts)


@contextmanager
def watching(part: Part) -> Iterator[None]:
    """Turn damage to this part into a rebuild. Any other error passes through."""
    try:
        with transaction.atomic() if connection.in_atomic_block else nullcontext():
            yield
    except (DatabaseError, MalformedIndex) as error:
        if isinstance(error, DatabaseError) and not backend.is_index_damage(error):
            raise
        logger.exception("index damaged", extra={"part": part})
        found().add(part)
        wakeup.wake_worker()


def decode(blobs: Sequence[object], dtype: DTypeLike, *, width: int | None = None) -> NDArray[Any]:
    """Read stored blobs of one size as an array with a line for each. `width` is the number of items in a line."""
    item_size = np.dtype(dtype).itemsize
    sound = [blob for blob in blobs if isinstance(blob, bytes)]
    first_size = len(sound[0]) if sound else 0
    size = item_size * width if width else first_size
    is_uniform = len(sound) == len(blobs) and set(map(len, sound)) <= {size}
    if not is_uniform or not size or size % item_size:
        raise MalformedIndex
    return np.frombuffer(b"".join(sound), dtype).reshape(len(sound), size // item_size)
