"""Opens a file as text, whatever its compression, encoding and line endings."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, Any, Self, cast

from memory.core.encoding import encoding_of
from memory.core.errors import InvalidInput, TooLarge
from memory.core.patterns import lazy_pattern
from memory.core.storable import storable

HEAD_CHARS = 64 * 1024
MAX_LINE_CHARS = 16 * 1024 * 1024
MAX_WHOLE_CHARS = 1024 * 1024
# Real text packs to a tenth or so. A file made to exhaust its reader packs to a thousandth, or far less.
MAX_EXPANSION = 200
_ALWAYS_UNPACKED = 1024 * 1024
# What the "surrogateescape" handler leaves for bytes that do not fit the encoding.
UNDECODABLE = lazy_pattern("[\udc80-\udcff]")
_SAMPLE_BYTES = 128 * 1024

# A damaged offset or name in an archive shows as a ValueError.
ZIP_DAMAGE = (zipfile.BadZipFile, NotImplementedError, ValueError, OverflowError)
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_GZIP_MAGIC = b"\x1f\x8b"
_CONTROL = lazy_pattern(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")


def is_plausible(packed: int, unpacked: int) -> bool:
    return unpacked <= _ALWAYS_UNPACKED + MAX_EXPANSION * packed


def too_expansive(name: str) -> TooLarge:
    return TooLarge(
        f"{name} unpacks to over {MAX_EXPANSION} times its size, which real text does not.",
        "If you trust it, unpack it and ingest the result.",
    )


@dataclass
class File:
    """A file on disk or in an archive. `name` is short and relative, since it ends up in memories."""

    name: str
    size: int
    open_bytes: Callable[[], IO[bytes]]
    path: Path | None = None
    packed_size: int | None = None  # In an archive.
    _raw: IO[bytes] | None = None

    @classmethod
    def at(cls, path: Path, name: str) -> Self:
        return cls(storable(name), path.stat().st_size, lambda: path.open("rb"), path)

    @property
    def bytes_read(self) -> int:
        return min(self._raw.tell(), self.size) if self._raw and not self._raw.closed else 0

    @cached_property
    def head(self) -> str:
        with self.open_text() as text:
            return text.read(HEAD_CHARS)

    @property
    def is_binary(self) -> bool:
        # A crash can leave a log padded with zeros, which does not make it binary.
        head = self.head.rstrip("\0") or self.head
        return head.startswith("%PDF-") or len(_CONTROL.findall(head)) > len(head) // 100

    def require_plausible_size(self) -> None:
        """Refuse a file that unpacks to an implausible size, before anything from it is stored."""
        packed = self.size if self.packed_size is None else self.packed_size
        unpacked = 0
        # Damage is reported when the reader gets there, after what can be saved.
        with suppress(InvalidInput), self._unpacked() as stream:
            is_compressed = stream.raw is not self._raw or self.packed_size is not None
            while is_compressed and is_plausible(packed, unpacked) and (piece := stream.read(HEAD_CHARS)):
                unpacked += len(piece)
        if not is_plausible(packed, unpacked):
            raise too_expansive(self.name)

    @contextmanager
    def open_text(self) -> Iterator[IO[str]]:
        with self._unpacked() as stream:
            encoding = encoding_of(stream.peek(_SAMPLE_BYTES))
            # Only single bytes can be escaped, so damage in a wider encoding is replaced.
            errors = "replace" if encoding.startswith(("utf-16", "utf-32")) else "surrogateescape"
            with io.TextIOWrapper(stream, encoding, errors) as text:
                yield text

    @contextmanager
    def _unpacked(self) -> Iterator["io.BufferedReader[Any]"]:
        damage: tuple[type[Exception], ...] = (EOFError, zlib.error, *ZIP_DAMAGE)
        try:
            with ExitStack() as stack:
                self._raw = stack.enter_context(self.open_bytes())
                stream = io.BufferedReader(cast(io.RawIOBase, self._raw), _SAMPLE_BYTES)
                if stream.peek(4).startswith(_ZSTD_MAGIC):
                    import zstandard

                    damage += (zstandard.ZstdError,)
                    frames = zstandard.ZstdDecompressor().stream_reader(stream, read_across_frames=True)
                    stream = io.BufferedReader(cast(io.RawIOBase, frames), _SAMPLE_BYTES)
                elif stream.peek(2).startswith(_GZIP_MAGIC):
                    import gzip

                    stream = io.BufferedReader(cast(io.RawIOBase, gzip.GzipFile(fileobj=stream)), _SAMPLE_BYTES)
                yield stream
        except damage as error:
            raise InvalidInput(
                f"Cannot unpack {self.name}: it is damaged or cut short.", "Copy or download it again."
            ) from error
        except OSError as error:
            raise InvalidInput(
                f"Cannot read {self.name}: {error.strerror or 'it is damaged'}.",
                "Check the file and its permissions.",
            ) from error

    def lines(self) -> Iterator[tuple[int, str | None]]:
        """Yield numbered lines without their endings, and None for a line that is too long."""
        with self.open_text() as text:
            number = 0
            while line := text.readline(MAX_LINE_CHARS):
                number += 1
                if len(line) < MAX_LINE_CHARS:
                    # Files joined with `cat` have a BOM at each seam, and old Windows tools end on Ctrl-Z.
                    yield number, line.strip("\n\0\ufeff\x1a")
                    continue
                yield number, None
                while line and not line.endswith("\n"):
                    line = text.readline(HEAD_CHARS)

    def text_lines(self) -> Iterator[str]:
        """Yield a document's lines, and refuse the document if one cannot be read."""
        for number, line in self.lines():
            if line is None:
                raise InvalidInput(f"Line {number} of {self.name} is over 16 MB.", "Break it into shorter lines.")
            if UNDECODABLE.search(line):
                raise InvalidInput(
                    f"Line {number} of {self.name} is not UTF-8, UTF-16 or Windows-1252.", "Save the file as UTF-8."
                )
            yield line

    def whole_text(self) -> str:
        """Read a small file whole, for formats that cannot be streamed."""
        with self.open_text() as text:
            if len(text.read(MAX_WHOLE_CHARS + 1)) > MAX_WHOLE_CHARS:
                raise TooLarge(f"{self.name} is over the limit of 1 MB for a file of its kind.", "Split it up.")
        return "\n".join(self.text_lines())
