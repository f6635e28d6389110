"""Defers compiling a regular expression until it is used.

Importers, capture and the judge have hundreds, which would slow the daemon's start though no search needs them.
"""

import re
from typing import Any, cast


class _Deferred:
    def __init__(self, source: str, flags: int) -> None:
        self.pattern, self._flags = source, flags

    def __getattr__(self, name: str) -> Any:
        """Run once for each name, since the attribute is then found without it."""
        value = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, value)
        return value


def lazy_pattern(source: str, flags: int = 0) -> re.Pattern[str]:
    """Call the result's own methods: the functions of `re` do not accept it."""
    return cast("re.Pattern[str]", _Deferred(source, flags))
