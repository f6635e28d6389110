import re

# NUL ends a string in SQL functions, and half a surrogate pair cannot be encoded at all.
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def storable(text: str) -> str:
    return _UNSTORABLE.sub("\ufffd", text)
