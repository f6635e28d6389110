"""Groups blocks into passages, each with enough of its surroundings to be read alone."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from memory.importers.markdown.blocks import Block, parse, render
from memory.importers.markdown.procedures import are_steps
from memory.importers.markdown.prose import introduces, is_wrapped, sentences, unwrap
from memory.importers.splitting import shorten

# A bullet with its sub-bullets reads best whole, until it is longer than the embedder looks.
_WHOLE_CHARS = 500
_CONTEXT_CHARS = 160
_FRAGMENT_WORDS = 6
# A title like these describes the file, and says nothing of any one rule in it.
_EMPTY_TITLE = re.compile(
    r"\S+\.mdc?|.*\b(claude|copilot|cursor|gemini|agents?)\b.*\b(instructions|rules|guide\w*|\.md)"
    r"|((development|developer|repository|project|coding|agents?|contributor|guide\w*+|instructions|rules|notes) ?)+",
    re.IGNORECASE,
)
_NO_KNOWLEDGE = re.compile(
    r"\W*|\[[^\]]*\]\(#[^)]*\)|(@\S++\s*)+|This file provides guidance to [^\n]* in this repository\.", re.IGNORECASE
)
_REFERS_BACK = re.compile(r"(This|That|These|Those|It|They|Otherwise|However|Instead|Then|So|But)\b")
_AFTERTHOUGHT = re.compile(
    r"(Examples?|Exceptions?|Why|Reason|Rationale):|(For example|Otherwise|This (applies|means))\b"
)


@dataclass(frozen=True)
class Passage:
    heading: str
    text: str
    line: int
    # What the passage's steps are for, if it is a procedure.
    trigger: str = ""
    steps: tuple[str, ...] = ()

    @property
    def is_code(self) -> bool:
        return self.text.startswith("```")


def passages(lines: Iterable[str], first_line: int = 1, title: str = "") -> Iterator[Passage]:
    """Group blocks into passages, under `title` until the document gives its own."""
    headings = {1: title} if title else {}
    for stretch in parse(lines, first_line):
        section: list[Block] = []
        for block in stretch:
            if block.kind != "heading":
                section.extend([block] if headings else _separate_notes(block))
                continue
            yield from _section(section, headings)
            section = []
            headings = {level: text for level, text in headings.items() if level < block.level}
            headings[block.level] = unwrap(block.text).rstrip(":： ")
        yield from _section(section, headings)


def _separate_notes(block: Block) -> list[Block]:
    """Separate notes written one to a line, which Markdown would run together."""
    if block.kind != "paragraph" or is_wrapped(block.text):
        return [block]
    return [replace(block, text=text, line=block.line + index) for index, text in enumerate(block.text.split("\n"))]


def _section(blocks: list[Block], headings: dict[int, str]) -> Iterator[Passage]:
    short = {level: shorten(text, _CONTEXT_CHARS) for level, text in headings.items()}
    path = [text for level, text in short.items() if text and not (level == 1 and _EMPTY_TITLE.fullmatch(text))]
    return _passages(blocks, " > ".join(path[-2:]), context="")


def _passages(blocks: list[Block], heading: str, context: str) -> Iterator[Passage]:
    for group in _groups(blocks):
        if group[-1].kind == "list":
            yield from _list(group[-1], render(group[:-1]), group[0].line, heading, context)
        elif not _NO_KNOWLEDGE.fullmatch(text := render(group)):
            yield Passage(heading, _within(context, text), group[0].line)


def _groups(blocks: list[Block]) -> Iterator[list[Block]]:
    group: list[Block] = []
    for block in blocks:
        if group and not _continues(group, block):
            yield group
            group = []
        group.append(block)
    if group:
        yield group


def _continues(group: list[Block], block: Block) -> bool:
    last = group[-1]
    if last.kind == "paragraph" and block.kind == "code":
        return True
    if last.kind == "paragraph" and introduces(last.text):
        return not (block.kind == "paragraph" and introduces(block.text))
    if last.kind == "list" or block.kind != "paragraph" or introduces(block.text):
        return False
    if _AFTERTHOUGHT.match(block.text):
        return True
    refers_back = _REFERS_BACK.match(block.text) or (last.kind == "code" and block.text[0].islower())
    return bool(refers_back) and sum(len(member.text) for member in group) < _WHOLE_CHARS


def _list(block: Block, lead: str, line: int, heading: str, context: str) -> Iterator[Passage]:
    items = [render([item]) for item in block.children]
    whole = _within(context, f"{lead}\n{render([block])}".strip())
    *before, lead_in = sentences(lead)
    trigger = ": ".join(part for part in (heading, _within(context, lead_in).rstrip(":： ")) if part)
    if block.ordered and trigger and are_steps(trigger, items):
        yield Passage(heading, whole, line, trigger, tuple(items))
        return
    fragments = all(len(item.split()) <= _FRAGMENT_WORDS for item in items)
    if len(whole) <= _WHOLE_CHARS and lead and (fragments or block.ordered):
        yield Passage(heading, whole, line)
        return
    if before or len(lead_in) > _CONTEXT_CHARS:
        # A short "Known issues:" would only dangle at the end of the sentences before it.
        own = lead.removesuffix(lead_in).strip() if len(lead_in.split()) <= 3 and before else lead
        yield Passage(heading, _within(context, own), line)
    if before and _REFERS_BACK.match(lead_in):
        lead_in = f"{shorten(before[-1], _CONTEXT_CHARS)} {lead_in}"
    inner = _within(context, shorten(lead_in, 2 * _CONTEXT_CHARS))
    for item in _with_afterthoughts(block.children):
        yield from _item(item, heading, inner)


def _with_afterthoughts(items: list[Block]) -> list[Block]:
    """Attach a bullet such as "Exception: ..." to the one before it."""
    joined: list[Block] = []
    for item in items:
        if joined and item.children and _AFTERTHOUGHT.match(item.children[0].text):
            joined[-1].children += item.children
        else:
            joined.append(replace(item, children=list(item.children)))
    return joined


def _item(item: Block, heading: str, context: str) -> Iterator[Passage]:
    text = render([item])
    parts = item.children
    divisible = len(parts) > 1 and parts[0].kind == "paragraph" and any(part.kind == "list" for part in parts)
    if len(text) <= _WHOLE_CHARS or not divisible:
        if not _NO_KNOWLEDGE.fullmatch(text):
            yield Passage(heading, _within(context, text), item.line)
        return
    opening, *rest = _groups(parts)
    own = [part for part in opening if part.kind != "list"]
    own_text = render(own)
    topic = shorten(sentences(unwrap(parts[0].text))[0], _CONTEXT_CHARS)
    if own_text != topic or topic.endswith("."):
        yield Passage(heading, _within(context, own_text), item.line)
    below = [*opening[len(own) :], *(part for group in rest for part in group)]
    yield from _passages(below, heading, _within(context, topic))


def _within(context: str, text: str) -> str:
    if not context or not text:
        return context or text
    separator = "\n" if text.startswith("```") else " "
    return context + ("" if context[-1] in ":：.!?。…" else ":") + separator + text
