import re


def wording(pattern: str) -> re.Pattern[str]:
    """Compiles a pattern of phrases. Case and line breaks are ignored; unlike under `re.VERBOSE`, spaces count."""
    return re.compile(re.sub(r"\n\s*", "", pattern), re.IGNORECASE)
