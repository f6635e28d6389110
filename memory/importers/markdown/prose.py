"""Inspects and cleans running text."""

import re
from itertools import pairwise

from memory.core.patterns import lazy_pattern

_CODE_SPAN = r"(?P<code>(?<!`)(?P<ticks>`{1,8}+)(?!`).+?(?P=ticks))"
# The guards keep globs such as src/**/*.py and names such as **kwargs as they are.
_BOLD = r"(?<![A-Za-z0-9/*])\*\*(?![\s/*])(?P<bold>(?:`[^`]*`|[^`]){1,500}?)(?<![\s*])\*\*(?![A-Za-z0-9/*])"
_TARGET = r"\((?:[^()]|\([^()]*+\))*+\)"
_PICTURE = rf"!\[[^\[\]]*+\]{_TARGET}"
_IMAGE = rf"\[{_PICTURE}\]{_TARGET}|{_PICTURE}|</?(?:summary|details|kbd|strong)>|^\[![A-Z]+\]"
_DECORATION = lazy_pattern(f"{_CODE_SPAN}|{_BOLD}|{_IMAGE}", re.DOTALL)
_CJK = "\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef"
_CJK_BREAK = lazy_pattern(rf"(?<=[{_CJK}])\n(?=[{_CJK}])")
_SENTENCE_END = lazy_pattern(r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)\s+(?=[^\sa-z])|(?<=[。！？])(?=.)")
_WRAP_COLUMNS = 40


def plain(text: str) -> str:
    """Remove bold marks and images, which mean nothing outside the page."""
    text = _DECORATION.sub(lambda found: found["code"] or plain(found["bold"] or ""), text)
    return "\n".join(line.strip() for line in text.strip().split("\n"))


def unwrap(text: str) -> str:
    return _CJK_BREAK.sub("", text).replace("\n", " ")


def sentences(text: str) -> list[str]:
    return _SENTENCE_END.split(text)


def introduces(text: str) -> bool:
    return text.rstrip("*_ ").endswith((":", "："))


def is_wrapped(text: str) -> bool:
    """Tell whether a sentence runs over a line break, as opposed to each line being a note of its own."""
    if "-----BEGIN" in text:
        return True
    punctuated = text.endswith((".", "。", ":"))
    for line, following in pairwise(text.split("\n")):
        runs_on = len(line) >= _WRAP_COLUMNS and not line.endswith((".", "!", "?", "。"))
        if line.endswith((",", ":", "，", "、")) or (runs_on and punctuated):
            return True
        if runs_on and following[:1].islower() and not text[0].islower():
            return True
    return False
