"""Detects and works around damage to the write-ahead log that a crash left behind.

SQLite takes a frame with a wrong checksum for the end of the log, and silently drops every later transaction. That is
right for the last one, which a power cut may have torn, but the earlier ones were acknowledged. The layout is that of
SQLite's "Database File Format".
"""

import struct
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

from strands.cipher import PAGE_BYTES

_HEADER_BYTES, _FRAME_HEADER_BYTES = 32, 24
_FRAME_BYTES = _FRAME_HEADER_BYTES + PAGE_BYTES
# The magic number of a log with little-endian checksums, the format's version and the page size.
_PREAMBLE = struct.pack(">3I", 0x377F0682, 3007000, PAGE_BYTES)


class _Frame(NamedTuple):
    place: bytes  # The page's number, then the store's size if this frame ends a transaction.
    salt: bytes
    checksum: bytes  # Runs on from the frame before.
    page: bytes

    @property
    def is_commit(self) -> bool:
        return any(self.place[4:])


def path_of(store: Path) -> Path:
    return Path(f"{store}-wal")


def hides_commits(store: Path) -> bool:
    """Return whether a transaction is unreadable although another came after it."""
    if not path_of(store).exists():
        return False
    with path_of(store).open("rb") as log:
        header = log.read(_HEADER_BYTES)
        salt = _salt(header, log)
        commits = [number for number, frame in enumerate(_frames(log)) if frame.salt == salt and frame.is_commit]
        if commits and not _is_intact(header):
            return True
        acknowledged_frames = commits[-2] + 1 if len(commits) > 1 else 0
        verdicts = zip(range(acknowledged_frames), _checked(log, header, salt), strict=False)
        return not all(is_intact for _, (_, is_intact) in verdicts)


def write_repaired(store: Path, target: Path) -> None:
    """Write the log without its damaged frames. Their pages stay at an earlier state, so it is fit only to salvage."""
    with path_of(store).open("rb") as log, path_of(target).open("wb") as repaired:
        header = log.read(_HEADER_BYTES)
        salt = _salt(header, log)
        start = _PREAMBLE + bytes(4) + salt
        running = _checksum(start)
        repaired.write(start + running)
        for frame, is_intact in _checked(log, header, salt):
            if is_intact:
                running = _checksum(frame.place + frame.page, running)
                repaired.write(frame.place + salt + running + frame.page)


def _salt(header: bytes, log: BinaryIO) -> bytes:
    """Return the log's salt. Frames with another belong to an earlier use of the file."""
    return header[16:24] if _is_intact(header) else next((frame.salt for frame in _frames(log) if any(frame.salt)), b"")


def _is_intact(header: bytes) -> bool:
    return len(header) == _HEADER_BYTES and _checksum(header[:24]) == header[24:]


def _frames(log: BinaryIO) -> Iterator[_Frame]:
    log.seek(_HEADER_BYTES)
    while len(data := log.read(_FRAME_BYTES)) == _FRAME_BYTES:
        yield _Frame(data[:8], data[8:16], data[16:24], data[24:])


def _checked(log: BinaryIO, header: bytes, salt: bytes) -> Iterator[tuple[_Frame, bool]]:
    """Yield each frame, and whether its checksum holds.

    A frame may follow from the checksum stored before it, or from the right one if that alone was hit.
    """
    starts = {header[24:], _checksum(header[:24])}
    for frame in _frames(log):
        sums = {_checksum(frame.place + frame.page, start) for start in starts} if frame.salt == salt else set()
        yield frame, frame.checksum in sums
        starts = {frame.checksum} if frame.checksum in sums or len(sums) > 1 else {frame.checksum, *sums}


def _checksum(data: bytes, start: bytes = bytes(8)) -> bytes:
    first, second = struct.unpack(">2I", start)
    for even, odd in struct.iter_unpack("<2I", data):
        first = (first + even + second) & 0xFFFFFFFF
        second = (second + odd + first) & 0xFFFFFFFF
    return struct.pack(">2I", first, second)
