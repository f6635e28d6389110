"""Reads and writes the container: a tar file of three members, with one valid spelling, so that no byte of it goes
unchecked.
"""

import os
import tarfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import BinaryIO

from strands.dna.refusals import Refused, damaged, too_large, truncated

MANIFEST, SIGNATURE, CIPHERTEXT = "manifest.json", "manifest.sig", "strand.db.enc"
MAX_BYTES = 8 * 1024**3
MAX_MANIFEST_BYTES = 256 * 1024
_BLOCK = tarfile.BLOCKSIZE
_END = bytes(2 * _BLOCK)


@dataclass(frozen=True)
class Archive:
    file: BinaryIO
    manifest: bytes
    signature: bytes
    start: int  # Of the ciphertext.
    size: int

    def ciphertext(self, lengths: Iterable[int]) -> Iterator[bytes]:
        """Yield the whole ciphertext in pieces of these lengths."""
        self.file.seek(self.start)
        left = self.size
        for length in lengths:
            if not left:
                return
            piece_length = min(length, left)
            yield _take(self.file, piece_length)
            left -= piece_length

    def require_canonical(self) -> None:
        opening, closing = front(self.manifest, self.signature, self.size), back(self.size)
        self.file.seek(0)
        is_same = self.file.read(self.start) == opening
        self.file.seek(self.start + self.size)
        if not is_same or self.file.read(len(closing) + 1) != closing:
            raise damaged("its archive is not as Helix wrote it")


def front(manifest: bytes, signature: bytes, size: int) -> bytes:
    """Return all that comes before a ciphertext of this size."""
    members = [(MANIFEST, manifest), (SIGNATURE, signature)]
    opening = b"".join(_header(name, len(data)) + data + _padding(len(data)) for name, data in members)
    require_allowed(len(opening) + _BLOCK + size + len(back(size)))
    return opening + _header(CIPHERTEXT, size)


def back(size: int) -> bytes:
    return _padding(size) + _END


def require_allowed(size: int) -> None:
    if size > MAX_BYTES:
        raise too_large("The file", f"{MAX_BYTES >> 30} GiB")


def read(file: BinaryIO) -> Archive:
    total = os.fstat(file.fileno()).st_size
    require_allowed(total)
    if not MANIFEST.encode().startswith(file.read(len(MANIFEST))):
        hint = "Give a .dna file from `helix export`. `helix ingest` reads other formats."
        raise Refused("not_a_strand", "The file is not a Helix strand, or its start is damaged.", hint)
    file.seek(0)
    manifest, signature = _small_member(file, MANIFEST), _small_member(file, SIGNATURE)
    size = _size_of(file, CIPHERTEXT)
    require_allowed(size)
    if file.tell() + size + len(back(size)) > total:
        raise truncated()
    return Archive(file, manifest, signature, file.tell(), size)


def _small_member(file: BinaryIO, name: str) -> bytes:
    if (size := _size_of(file, name)) > MAX_MANIFEST_BYTES:
        raise too_large(f"Its {name}", f"{MAX_MANIFEST_BYTES >> 10} KiB")
    return _take(file, size + len(_padding(size)))[:size]


def _size_of(file: BinaryIO, name: str) -> int:
    try:
        member = tarfile.TarInfo.frombuf(_take(file, _BLOCK), "ascii", "replace")
    except (tarfile.HeaderError, ValueError):
        raise damaged(f"the header of {name} cannot be read") from None
    if member.name != name or member.size < 0:
        raise damaged(f"{name} is not in its place")
    return member.size


def _take(file: BinaryIO, length: int) -> bytes:
    if len(data := file.read(length)) < length:
        raise truncated()
    return data


def _header(name: str, size: int) -> bytes:
    member = tarfile.TarInfo(name)
    member.size, member.mode = size, 0o600
    return member.tobuf(tarfile.USTAR_FORMAT, "ascii")


def _padding(size: int) -> bytes:
    return bytes(-size % _BLOCK)
