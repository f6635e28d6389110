"""Makes text storable: valid Unicode, in pieces under a size limit."""

from collections.abc import Iterator

from memory.core.limits import MAX_MEMORY_BYTES, MAX_SLICE_BYTES
from memory.core.patterns import lazy_pattern

# Redaction can make text longer, so pieces stop short of the store's limits.
FACT_BYTES = MAX_MEMORY_BYTES - 1024
SLICE_BYTES = MAX_SLICE_BYTES - 16 * 1024

_COLOUR_CODE = lazy_pattern(r"\x1b\[[0-9;]*[A-Za-z]")
_BOUNDARIES = (b"\n\n", b"\n", b". ", "。".encode(), b" ")


def tidied(text: str) -> str:
    """Remove noise and replace lone surrogates, which JSON can spell and the database cannot hold."""
    text = without_noise(text)
    return (text if text.isascii() else text.encode(errors="replace").decode()).strip()


def without_noise(text: str) -> str:
    """Remove terminal colour codes and zero bytes, and turn no-break spaces into spaces."""
    if "\x1b" in text:
        text = _COLOUR_CODE.sub("", text)
    return text.replace("\xa0", " ").replace("\0", "")


def split(text: str, limit: int) -> Iterator[str]:
    """Yield pieces of at most `limit` bytes, cut at the strongest boundary in the later half of each."""
    data = tidied(text).encode()
    start = 0
    while start < len(data):
        end = _cut(data, start, start + limit)
        if piece := data[start:end].decode().strip("\n").rstrip():
            yield piece
        start = end


def _cut(data: bytes, start: int, end: int) -> int:
    if end >= len(data):
        return len(data)
    # Redaction knows a private key by its first and last lines, so they stay in one piece.
    begin = data.rfind(b"-----BEGIN", start + 1, end)
    if begin > 0 and data.find(b"-----END", begin, end - 64) < 0:
        return begin
    for boundary in _BOUNDARIES:
        if (found := data.rfind(boundary, (start + end) // 2, end)) >= 0:
            return found + len(boundary)
    while data[end] & 0xC0 == 0x80:
        end -= 1
    return end


def shorten(text: str, chars: int) -> str:
    return text if len(text) <= chars else text[:chars].rsplit(" ", 1)[0] + "…"
