"""Turns blocks into passages: runs of sentences, with the list or the code that they introduce."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from memory.core.patterns import lazy_pattern
from memory.extraction.blocks import Block, Layout
from memory.extraction.sentences import asks_to_be_remembered, split_sentences, trimmed


@dataclass(frozen=True)
class Sentence:
    words: str
    """What the gate judges."""
    content: str
    """What is stored: the words, laid out with their list or code."""
    insisted: bool = False
    """The speaker asked for it to be remembered."""


Passage = list[Sentence]

_COLON = (":", "：")
_SHORT_ITEM_WORDS = 4
_SHORT_LEAD_WORDS = 6
# A lead-in that only announces a list adds nothing to its items.
_ANNOUNCEMENT = lazy_pattern(
    r"\b(?:things?|notes?|following|here|rules|conventions|context|remember|fyi|know|few|some|couple|points|facts)\b",
    re.IGNORECASE,
)
_POINTS_BACK = lazy_pattern(
    r"\b(?:above|(?:this|that)(?:'s| is| one| snippet| command| query| helper| pattern))\b", re.IGNORECASE
)


def split_passages(blocks: list[Block]) -> Iterator[Passage]:
    pending: Passage = []  # Held back, since the next block may belong to its last sentence.
    loose_code = ""
    for layout, run in groupby(blocks, key=lambda block: block.layout):
        texts = [block.text for block in run]
        if layout is Layout.PROSE:
            for text in texts:
                yield pending
                pending = _sentences(text)
                if loose_code and pending and _POINTS_BACK.search(pending[0].words):
                    pending[0] = _with_code(pending[0], loose_code)
                loose_code = ""
            continue
        if layout is Layout.CODE and pending and (pending[-1].words.endswith(_COLON) or "```" in texts[0]):
            pending[-1] = _with_code(pending[-1], "\n".join(texts))
        elif layout is Layout.CODE:
            loose_code = "\n".join(texts)
        lead = pending.pop().words if pending and pending[-1].content.endswith(_COLON) else ""
        yield pending
        pending = []
        if layout in (Layout.BULLET, Layout.STEP):
            *listed, pending = _list_passages(lead, texts, layout)
            yield from listed
        elif lead:
            yield _sentences(lead)
    yield pending


def _sentences(prose: str) -> Passage:
    return [Sentence(words := trimmed(said), words, asks_to_be_remembered(said)) for said in split_sentences(prose)]


def _with_code(sentence: Sentence, code: str) -> Sentence:
    return replace(sentence, content=f"{sentence.content}\n{code}")


def _list_passages(lead: str, items: list[str], layout: Layout) -> list[Passage]:
    only_announces = bool(_ANNOUNCEMENT.search(lead))
    is_one_thought = layout is Layout.STEP and (not only_announces or re.search(r"\b(?:how|steps)\b", lead))
    if lead and (is_one_thought or all(len(item.split()) <= _SHORT_ITEM_WORDS and item.isascii() for item in items)):
        lines = [f"{n}. {item}" if layout is Layout.STEP else f"- {item}" for n, item in enumerate(items, start=1)]
        return [[Sentence(f"{lead} {', '.join(items)}", "\n".join([lead, *lines]))]]
    if lead and not only_announces and len(lead.split()) <= _SHORT_LEAD_WORDS:
        return [_sentences(f"{lead} {item}") for item in items]
    return [_sentences(text) for text in (lead, *items)]
