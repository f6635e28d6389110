"""Detects the encoding of a user's file."""

UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_READABLE = (*UNICODE, "cp1252")
# Almost any bytes are valid Windows-1252, so without these rivals Russian or Japanese would be read as nonsense.
_REFUSED = ("cp1251", "cp932", "gb18030", "cp949")


def encoding_of(sample: bytes, accepted: tuple[str, ...] = _READABLE) -> str:
    """Name the codec for a file that starts with `sample`. One in no accepted encoding is tried as UTF-8."""
    import chardet

    found = chardet.detect(sample, include_encodings=("ascii", *_READABLE, *_REFUSED), compat_names=False)["encoding"]
    return found if found in accepted else "utf-8"
