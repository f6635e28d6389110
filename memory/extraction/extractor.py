"""From a slice of conversation to the statements worth remembering, or the reason why there are none."""

from dataclasses import dataclass, replace

from memory.core.limits import MAX_MEMORY_BYTES
from memory.core.patterns import lazy_pattern
from memory.core.vocabulary import MemoryType
from memory.embedding.base import Embedder
from memory.extraction.blocks import Layout, split_blocks
from memory.extraction.gate import durability
from memory.extraction.own_text import without_own_text
from memory.extraction.passages import split_passages
from memory.extraction.selection import select_statements, texts_to_score
from memory.extraction.turns import Speaker, split_messages, split_turns
from memory.extraction.typing_rules import infer_type

EMPTY = "no text"
OWN_TEXT = "recalled from Helix"
MACHINE_TEXT = "logs, code or tool output"
QUESTIONS = "only questions or guesses"
TOO_LONG = "too long for one memory"
NOTHING_DURABLE = "nothing durable: chatter, status or a one-off request"

# An assistant's plans, advice and tastes are no facts about the user or the project.
_OWN_MIND = lazy_pattern(r"I(?:['’](?:ll|d|m)| (?:will|would|am|suggest|recommend|prefer|like|always|never))\b|My ")
_LINE_END = lazy_pattern(r"\r\n?")
_SURROGATE = lazy_pattern("[\ud800-\udfff]")


@dataclass(frozen=True)
class Statement:
    content: str
    type: MemoryType
    by_user: bool


@dataclass(frozen=True)
class Extraction:
    statements: tuple[Statement, ...]
    reason: str
    """Why nothing was kept; empty if something was."""


def extract(text: str, embedder: Embedder | None, *, leniency: float = 0.0, by_user: bool = False) -> Extraction:
    """Find a slice's durable statements. `by_user` says that text which names no speaker is the user's own."""
    users = (Speaker.USER, Speaker.UNMARKED) if by_user else (Speaker.USER,)
    messages = [replace(message, text=_plain(message.text)) for message in split_messages(text)]
    fresh = [replace(message, text=without_own_text(message.text)) for message in messages]
    turns = [turn for message in fresh for turn in split_turns(message)]
    spoken = [(turn.speaker, split_blocks(turn.text)) for turn in turns if turn.speaker is not Speaker.MACHINE]
    passages = [
        (speaker, passage if speaker is not Speaker.ASSISTANT else [s for s in passage if not _OWN_MIND.match(s.words)])
        for speaker, blocks in spoken
        for passage in split_passages(blocks)
        if passage
    ]
    texts = list(dict.fromkeys(text for _, passage in passages for text in texts_to_score(passage)))
    scores = {text: score + leniency for text, score in zip(texts, durability(texts, embedder), strict=True)}

    said_by_user: dict[str, bool] = {}
    for speaker, passage in passages:
        for content in select_statements(passage, scores):
            said_by_user[content] = said_by_user.get(content, False) or speaker in users
    statements = tuple(
        Statement(content, infer_type(content), by_user)
        for content, by_user in said_by_user.items()
        if len(content.encode()) <= MAX_MEMORY_BYTES
    )
    if statements or said_by_user:
        return Extraction(statements, "" if statements else TOO_LONG)
    if fresh != messages:
        return Extraction((), OWN_TEXT)
    layouts = {block.layout for _, blocks in spoken for block in blocks}
    if len(spoken) < len(turns) or layouts & {Layout.CODE, Layout.OUTPUT}:
        return Extraction((), MACHINE_TEXT)
    if not text.strip():
        return Extraction((), EMPTY)
    return Extraction((), QUESTIONS if not texts and any(passage for _, passage in passages) else NOTHING_DURABLE)


def _plain(text: str) -> str:
    return _SURROGATE.sub("\ufffd", _LINE_END.sub("\n", text))
