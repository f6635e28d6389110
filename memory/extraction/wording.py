import re

from memory.core.patterns import lazy_pattern


def wording(pattern: str) -> re.Pattern[str]:
    """Compiles a pattern of phrases. Case and line breaks are ignored; unlike under `re.VERBOSE`, spaces count."""
    return lazy_pattern(re.sub(r"\n\s*", "", pattern), re.IGNORECASE)
