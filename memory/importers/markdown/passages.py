"""Groups blocks into passages, each with enough of its surroundings to be read alone."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from memory.core.patterns import lazy_pattern
from memory.importers.markdown.blocks import Block, render
from memory.importers.markdown.lead_ins import normalised_blocks, split_lead_in, without_dangling, without_last_lead_in
from memory.importers.markdown.numbered_sections import with_steps_as_lists
from memory.importers.markdown.procedures import are_steps
from memory.importers.markdown.prose import introduces, is_wrapped, sentences, unwrap
from memory.importers.splitting import shorten

# A bullet with its sub-bullets reads best whole, until it is longer than the embedder looks.
_WHOLE_CHARS = 500
_CONTEXT_CHARS = 160
_FRAGMENT_WORDS = 6
# A title like these describes the file, and says nothing of any one rule in it.
_EMPTY_TITLE = lazy_pattern(
    r"\S+\.mdc?|.*\b(claude|copilot|cursor|gemini|agents?)\b.*\b(instructions|rules|guide\w*|\.md)"
    r"|((development|developer|repository|project|coding|agents?|contributor|guide\w*+|instructions|rules|notes) ?)+",
    re.IGNORECASE,
)
# Links within the page, imports, the name that a symbolic link has on Windows, and what tools say of their own files.
_NO_KNOWLEDGE = lazy_pattern(
    r"\W*|\[[^\]]*\]\(#[^)]*\)|(@\S++\s*)+|[\w./-]++(?<=\.md)"
    r"|This file (provides|gives|contains) (guidance|instructions|context) (to|for) [^\n]* (in|with|on) this"
    r" (repository|repo|project|codebase)\."
    r"|\W*+(generated with \[[^\n]{0,80}\)|auto-?generated (by|from) [^\n,]{0,80}|no recent activity\W*"
    r"|last (updated|modified)\W*+[^\n]{0,15}\d{4}[^\n]{0,20}|[\d :T-]{10,22} Log of updates made\W*)",
    re.IGNORECASE,
)
_REFERS_BACK = lazy_pattern(r"(This|That|These|Those|It|They|Otherwise|However|Instead|Then|So|But)\b")
_AFTERTHOUGHT = lazy_pattern(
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


@dataclass(frozen=True)
class _Setting:
    """What surrounds some blocks: their headings, and the lead-ins that they come under."""

    heading: str
    context: str = ""
    is_how_to: bool = False  # In such a document, a numbered list is a list of steps.

    def under(self, lead_in: str) -> "_Setting":
        return replace(self, context=_within(self.context, lead_in))

    def passage(self, text: str, line: int) -> Passage:
        return Passage(self.heading, _within(self.context, text), line)


def passages_of(stretches: Iterable[list[Block]], title: str = "", *, is_how_to: bool = False) -> Iterator[Passage]:
    """Group blocks into passages, under `title` until the document gives its own."""
    headings = {1: title} if title else {}
    lead_ins: dict[int, str] = {}  # Each is for the sections below the heading of that level.
    level = 0
    for blocks, following in _sections(with_steps_as_lists(each, is_how_to=is_how_to) for each in stretches):
        own = blocks if headings else [note for block in blocks for note in _separate_notes(block)]
        has_subsections = following is not None and following.level > level
        own, lead_in = (
            without_last_lead_in(normalised_blocks(own))
            if has_subsections
            else (without_dangling(normalised_blocks(own)), "")
        )
        context = " ".join(list(lead_ins.values())[-2:])
        yield from _passages(own, _Setting(_label(headings), context, is_how_to))
        if following and not following.text:  # It only ends the section that it is in.
            headings = {above: text for above, text in headings.items() if above < following.level}
            level = max(headings, default=0)
            lead_ins = {above: text for above, text in lead_ins.items() if above < level}
        elif following:
            lead_ins |= {level: shorten(lead_in, 2 * _CONTEXT_CHARS)} if lead_in else {}
            level = following.level
            lead_ins = {above: text for above, text in lead_ins.items() if above < level}
            headings = {above: text for above, text in headings.items() if above < level}
            headings[level] = unwrap(following.text).rstrip(":： ")


def _sections(stretches: Iterable[Iterable[Block]]) -> Iterator[tuple[list[Block], Block | None]]:
    """Yield each run of blocks with the heading that ends it, if one does."""
    for stretch in stretches:
        section: list[Block] = []
        for block in stretch:
            if block.kind == "heading":
                yield section, block
                section = []
            else:
                section.append(block)
        yield section, None


def _separate_notes(block: Block) -> list[Block]:
    """Separate notes written one to a line, which Markdown would run together."""
    if block.kind != "paragraph" or is_wrapped(block.text):
        return [block]
    return [replace(block, text=text, line=block.line + index) for index, text in enumerate(block.text.split("\n"))]


def _label(headings: dict[int, str]) -> str:
    short = {level: shorten(text, _CONTEXT_CHARS) for level, text in headings.items()}
    path = [text for level, text in short.items() if text and not (level == 1 and _EMPTY_TITLE.fullmatch(text))]
    return " > ".join(path[-2:])


def _passages(blocks: list[Block], setting: _Setting) -> Iterator[Passage]:
    shared = ""  # A lead-in to several lists or blocks of code, each with a label of its own.
    for group in _groups(blocks):
        first, last = group[0], group[-1]
        is_lead_in = first.kind == "paragraph" and introduces(first.text)
        if is_lead_in and len(group) == 1:
            own, shared = split_lead_in(render(group))
            yield from [setting.passage(own, first.line)] if own else []
            continue
        shared = shared if is_lead_in else ""
        inner = setting.under(shorten(shared, 2 * _CONTEXT_CHARS))
        if last.kind == "list":
            yield from _list(last, render(group[:-1]), first.line, inner)
        elif not _NO_KNOWLEDGE.fullmatch(text := render(group)):
            yield inner.passage(text, first.line)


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
    if _NO_KNOWLEDGE.fullmatch(last.text) or _NO_KNOWLEDGE.fullmatch(unwrap(block.text)):
        return False
    if _AFTERTHOUGHT.match(block.text):
        return True
    refers_back = _REFERS_BACK.match(block.text) or (last.kind == "code" and block.text[0].islower())
    return bool(refers_back) and sum(len(member.text) for member in group) < _WHOLE_CHARS


def _list(block: Block, lead: str, line: int, setting: _Setting) -> Iterator[Passage]:
    items = [render([item]) for item in block.children]
    whole = setting.passage(f"{lead}\n{render([block])}".strip(), line)
    before, lead_in = split_lead_in(lead)
    trigger = ": ".join(part for part in (setting.heading, setting.under(lead_in).context.rstrip(":： ")) if part)
    if block.ordered and trigger and are_steps(trigger, items, is_how_to=setting.is_how_to):
        yield replace(whole, trigger=trigger, steps=tuple(items))
        return
    fragments = all(len(item.split()) <= _FRAGMENT_WORDS for item in items)
    if len(whole.text) <= _WHOLE_CHARS and lead and (fragments or block.ordered):
        yield whole
        return
    if before:
        yield setting.passage(before, line)
    if before and _REFERS_BACK.match(lead_in):
        lead_in = f"{shorten(sentences(before)[-1], _CONTEXT_CHARS)} {lead_in}"
    # A long lead-in is given in full once.
    for index, item in enumerate(_with_afterthoughts(block.children)):
        yield from _item(item, setting.under(shorten(lead_in, 2 * _CONTEXT_CHARS) if index else lead_in))


def _with_afterthoughts(items: list[Block]) -> list[Block]:
    """Attach a bullet such as "Exception: ..." to the one before it."""
    joined: list[Block] = []
    for item in items:
        if joined and item.children and _AFTERTHOUGHT.match(item.children[0].text):
            joined[-1].children += item.children
        else:
            joined.append(replace(item, children=list(item.children)))
    return joined


def _item(item: Block, setting: _Setting) -> Iterator[Passage]:
    text = render([item])
    parts = item.children
    divisible = len(parts) > 1 and parts[0].kind == "paragraph" and any(part.kind == "list" for part in parts)
    if len(text) <= _WHOLE_CHARS or not divisible:
        is_empty_field = len(parts) == 1 and introduces(text) and len(sentences(text)) == 1
        if not _NO_KNOWLEDGE.fullmatch(text) and not is_empty_field:
            yield setting.passage(text, item.line)
        return
    opening, *rest = _groups(parts)
    own = [part for part in opening if part.kind != "list"]
    below = [*opening[len(own) :], *(part for group in rest for part in group)]
    first = sentences(unwrap(parts[0].text))[0]
    topic = shorten(first, _CONTEXT_CHARS)
    own, lead_in = without_last_lead_in(own)
    if lead_in == first:
        topic = shorten(first, _WHOLE_CHARS)
    elif lead_in:
        below.insert(0, Block("paragraph", item.line, lead_in))
    if own and (render(own) != topic or topic.endswith(".")):
        yield setting.passage(render(own), item.line)
    yield from _passages(below, setting.under(topic))


def _within(context: str, text: str) -> str:
    if not context or not text:
        return context or text
    separator = "\n" if text.startswith("```") else " "
    return context + ("" if context[-1] in ":：.!?。…" else ":") + separator + text
