"""Holds binary vectors, one bit per dimension, in memory: enough to shortlist a million in milliseconds."""

import threading
from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from memory.core.vectors import Vectors
from memory.index.damage import MalformedIndex
from memory.index.engine import PASSAGE_BITS, Mask, Rows

# Bit distance is coarse, so this many times the wanted number go on to be compared with the unrounded query.
OVERSAMPLING = 16
_BLOCK = 32_768  # Small enough for the working arrays to stay in the processor's cache.
_FAR = np.iinfo(np.uint16).max


def binarise(vectors: NDArray[np.generic]) -> NDArray[np.uint64]:
    bits = np.packbits(np.greater(vectors, 0), axis=1)
    return np.pad(bits, ((0, 0), (0, -bits.shape[1] % 8))).view(np.uint64)


class BinaryIndex:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._size = 0
        self._keys: Rows = np.zeros(0, np.int64)  # 0 marks a removed slot; no memory has row 0.
        self._words = np.zeros((0, 0), np.uint64)  # A line per 64 dimensions, so that each pass reads in order.

    def add(self, keys: Rows, binary_vectors: NDArray[np.uint64]) -> None:
        with self._lock:
            self._require_width(binary_vectors)
            if self._size + len(keys) > len(self._keys):
                self._make_room(len(keys), binary_vectors.shape[1])
            slots = slice(self._size, self._size + len(keys))
            self._keys[slots], self._words[:, slots] = keys, binary_vectors.T
            self._size = slots.stop

    def remove(self, rows: Collection[int]) -> None:
        with self._lock:
            self._keys[np.isin(self._keys >> PASSAGE_BITS, list(rows))] = 0

    def shortlist(self, query: Vectors, mask: Mask, count: int) -> Rows:
        """Return the visible rows that are likely nearest, or all of them if there are few."""
        binary_vectors = binarise(query[None])
        with self._lock:
            self._require_width(binary_vectors)
            keys, words = self._keys[: self._size], self._words[:, : self._size]
        rows = keys >> PASSAGE_BITS
        allowed = np.append(mask, False).take(rows, mode="clip")
        if np.count_nonzero(allowed) <= count * OVERSAMPLING:
            slots = np.flatnonzero(allowed)
        else:
            slots = _nearest_by_bits(words, binary_vectors[0], allowed, count * OVERSAMPLING)
        if len(slots) > count:
            slots = slots[np.argpartition(-_agreement(words[:, slots], query), count)[:count]]
        return np.unique(rows[slots])

    def _require_width(self, binary_vectors: NDArray[np.uint64]) -> None:
        """Raise MalformedIndex if the vectors' size differs from the index's.

        A server can change the size of its vectors and keep the model's name.
        """
        if self._size and binary_vectors.shape[1] != len(self._words):
            raise MalformedIndex

    def _make_room(self, extra: int, width: int) -> None:
        live = np.flatnonzero(self._keys[: self._size])
        capacity = (len(live) + extra) * 9 // 8 + 256
        keys, words = np.zeros(capacity, np.int64), np.zeros((width, capacity), np.uint64)
        if len(live):
            keys[: len(live)], words[:, : len(live)] = self._keys[live], self._words[:, live]
        self._keys, self._words, self._size = keys, words, len(live)


def _nearest_by_bits(words: NDArray[np.uint64], query: NDArray[np.uint64], allowed: Mask, count: int) -> Rows:
    distances = np.empty(len(allowed), np.uint16)
    for start in range(0, len(allowed), _BLOCK):
        block = slice(start, start + _BLOCK)
        np.bitwise_count(words[:, block] ^ query[:, None]).sum(axis=0, dtype=np.uint16, out=distances[block])
    distances[~allowed] = _FAR
    cut = np.partition(distances, count)[count]
    nearer = np.flatnonzero(distances < cut)
    return np.concatenate([nearer, np.flatnonzero(distances == cut)[: count - len(nearer)]])


_BYTE_BITS = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1).astype(np.float32)


def _agreement(words: NDArray[np.uint64], query: Vectors) -> Vectors:
    """Return the query's dot product with each slot's bits, read from a table of every byte's share of it."""
    codes = np.ascontiguousarray(words.T).view(np.uint8)
    width = codes.shape[1]
    table = np.pad(query, (0, 8 * width - len(query))).reshape(width, 8) @ _BYTE_BITS.T
    scores: Vectors = table.ravel().take(codes + np.arange(0, 256 * width, 256)).sum(axis=1)
    return scores
