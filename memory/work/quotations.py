"""Tells whether a hand-off or a lesson quotes a purged memory."""

import re
from collections.abc import Collection, Iterator

from memory.core.patterns import lazy_pattern
from memory.work.patterns import phrases

RUN_WORDS = 5
LONG_OPENING_WORDS = 20

# What Helix itself writes into every lesson and hand-off.
_TEMPLATE = phrases(
    r"""(?m)^When a command such as(?= `)|(?<=` )fail(?:s|ed) with the error|^\d+\. Run(?: the command again$|(?= `))
    |(?<=` )instead$|^It worked after|^What worked instead:|(?<=`, )then(?= `)
    |^[\w -]{1,40} stopped at [\d: -]{16} UTC.*
    |^(?:The user had asked|The agent began|Then|And last|Files edited|To-dos left open|The agent last said):"""
)
_CORRECTED_DEED = lazy_pattern(r" \(Said after the agent .*")
_HANDED_ON = lazy_pattern(r'^(?:The user had asked|Then|And last|The agent last said): "(.{20,})"$', re.MULTILINE)
# Chinese and Japanese have no spaces, so each character counts as a word. An ellipsis shows where a text was cut.
_WORD = lazy_pattern(r"[…\u3040-\u30ff\u3400-\u9fff]|[^\W\u3040-\u30ff\u3400-\u9fff]+")


class Quotations:
    def __init__(self, wordings: Collection[str]) -> None:
        passages = {passage for wording in wordings for passage in _passages(wording)}
        self._passages = [(words, _runs(words)) for words in map(_words, passages) if words]

    def are_in(self, holder: object) -> bool:
        """Tell whether the texts in a value have most of a wording, or its start up to where they cut it."""
        words = [word for text in _texts(holder) for word in _words(text)]
        text, runs = f" {' '.join(words)} ", _runs(words)
        return any(
            2 * len(own_runs & runs) > len(own_runs)
            or ((len(own) < RUN_WORDS or tuple(own[:RUN_WORDS]) in runs) and _has_opening(text, own))
            for own, own_runs in self._passages
        )


def _has_opening(text: str, words: list[str]) -> bool:
    cut_short = ([*words[:count], "…"] for count in range(RUN_WORDS, LONG_OPENING_WORDS))
    return any(f" {' '.join(opening)} " in text for opening in (words[:LONG_OPENING_WORDS], *cut_short))


def _passages(wording: str) -> list[str]:
    """Return a wording without the deed that a correction names, and each thing said in a hand-off that was kept."""
    return [_CORRECTED_DEED.sub("", wording), *_HANDED_ON.findall(wording)]


def _words(text: str) -> list[str]:
    return _WORD.findall(_TEMPLATE.sub(" ", text).casefold())


def _runs(words: list[str]) -> set[tuple[str, ...]]:
    return {tuple(words[start : start + RUN_WORDS]) for start in range(len(words) - RUN_WORDS + 1)}


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)
