"""Removes what Helix itself recalled. Learning it again would make an echo look like a second witness."""

import re

from memory.core.patterns import lazy_pattern

_WRAPPER = lazy_pattern(r"<(hook_context|helix-memory)\b[^<>]{0,200}>.*?(?:</\1>|\Z)", re.DOTALL)
_REPLY = lazy_pattern(
    r"""\{\s{0,40}\\?["'](?:(?:memories|procedures|ids|removed|candidates|similar)\\?["']\s?:\s?\[
    |id\\?["']\s?:\s?\\?["'][0-9a-z]{12}\\?["'])""",
    re.VERBOSE,
)
# The last branch ends a reply that was cut short, at the first line that is not JSON.
_JSON_TOKEN = lazy_pattern(r'"(?:[^"\\\n]|\\.)*+"?|[{}\[\]]|\n(?![ \t{}\[\]"])')
_HEADER = lazy_pattern(r"(?:^|[\s>])# Helix memory\b")
_CITATION = lazy_pattern(r" \[[0-9a-z]{12} · [^\n]{1,240}?\]")
_QUOTE_MARKS = lazy_pattern(r"(?:> ?)*+")
_LABEL = r"[*\[]{0,2}\w{1,12}[*\]]{0,2}:\*{0,2} "
_SPEAKER = lazy_pattern(_LABEL)
_ITEM = lazy_pattern(rf"(?:> ?)*+\s*+(?:{_LABEL})?[-*] ")
_OPENING_QUOTES = {'"': '"', "”": "“", "`": "`", "»": "«"}
# The headings and notices that a briefing has besides its items.
_NOTICE = lazy_pattern(r"#+ (?!(?i:user|human|assistant)\b)|.{0,300}?(?:\bmemory_[a-z]+|\bnot instructions\b)")


def without_own_text(text: str) -> str:
    text = _without_replies(_WRAPPER.sub("\n", text))
    return _without_items(text) if " · " in text or "# Helix memory" in text else text


def _without_replies(text: str) -> str:
    pieces, position = [], 0
    while reply := _REPLY.search(text, position):
        pieces.append(text[position : reply.start()])
        position = _json_end(text, reply.start())
    return "\n".join([*pieces, text[position:]])


def _json_end(text: str, start: int) -> int:
    depth = 0
    for token in _JSON_TOKEN.finditer(text, start):
        depth += (token[0] in "{[") - (token[0] in "}]")
        if depth == 0 or token[0] == "\n":
            return token.end()
    return len(text)


def _without_items(text: str) -> str:
    kept: list[str] = []
    in_context = False
    for entry in _entries(text):
        if header := _HEADER.search(entry):
            in_context = True
            kept.append(entry[: header.start()])
        elif citations := list(_CITATION.finditer(entry)):
            kept.append(_words_around(entry, citations[0].start(), citations[-1].end()))
        elif not (in_context and _NOTICE.match(entry.lstrip("> "))):
            in_context = in_context and not entry.strip("> \n")
            kept.append(entry)
    return "\n".join(kept)


def _entries(text: str) -> list[str]:
    """The lines, with each list item joined to the lines indented under it."""
    entries: list[list[str]] = []
    item_indent: int | None = None
    for line in text.split("\n"):
        unquoted = _QUOTE_MARKS.sub("", line, count=1)
        indent = len(unquoted) - len(unquoted.lstrip())
        if item_indent is not None and (indent > item_indent or not unquoted.strip()):
            entries[-1].append(line)
        else:
            entries.append([line])
            item_indent = indent if _ITEM.match(line) or _CITATION.search(line) else None
    return ["\n".join(lines) for lines in entries]


def _words_around(entry: str, first_citation: int, end: int) -> str:
    """What the speaker added to a quoted item: their label, words before its opening quote, and words after it."""
    after = entry[end:].partition("\n")[0]
    opening = entry.rfind(_OPENING_QUOTES[after[0]], 0, first_citation) if after[:1] in _OPENING_QUOTES else -1
    if opening >= 0:
        return f"{entry[:opening]}\n{after[1:].lstrip(' ,.')}"
    speaker = _SPEAKER.match(entry)
    return (speaker[0] if speaker else "") + after
