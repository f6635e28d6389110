"""Detects the encoding of a user's file."""

_READABLE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
# Almost any bytes are valid Windows-1252, so without these rivals Russian or Japanese would be read as nonsense.
_REFUSED = ("cp1251", "cp932", "gb18030", "cp949")


def encoding_of(sample: bytes) -> str:
    """Name the codec for a file that starts with `sample`. A file that Helix does not read fails as UTF-8."""
    import chardet

    found = chardet.detect(sample, include_encodings=_READABLE + _REFUSED, compat_names=False)["encoding"]
    return found if found in _READABLE else "utf-8"
