"""Reads architecture decision records, in Nygard's, MADR's and log4brains' layouts and in many languages."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from memory.core.patterns import lazy_pattern
from memory.core.vocabulary import MemoryType, Relation
from memory.importers import layout
from memory.importers.dates import parse_date
from memory.importers.files import File
from memory.importers.formats import decision_status, decision_words, documents
from memory.importers.formats.decision_words import Section, ranked_section_of, section_of
from memory.importers.json_objects import sequence, string
from memory.importers.markdown.blocks import Block, render
from memory.importers.markdown.front_matter import front_matter
from memory.importers.records import Fact, Link, Record, Skipped
from memory.importers.splitting import FACT_BYTES, shorten, split

_HEADING = lazy_pattern(r"^(?:#{1,3}|={1,4}) +(.+)|^(\S.*)\n([-=*#~^\"+])\3{2,} *$", re.M)
_FIELD = lazy_pattern(r"^[^\w\n]*+(\w[\w ]{0,30}+)[^\w:：|\n]*+[:：|]++ *+(.*)", re.M)
_LINE_OF_WORDS = lazy_pattern(r"^[^\w\n]*+(\w[\w ]{0,40}+)", re.M)
_TEMPLATE = lazy_pattern(r"(.*[-_])?(template|plantilla|modelo|modèle|vorlage)", re.I)
_PROPOSAL = lazy_pattern(r"proposal|(proposed )?solution", re.I)
_NUMBERING = lazy_pattern(r"^(ADR[- ]?\d*[.:]?|\d+[.:]|\d{3,})\s+(?:[-–—]\s+)?", re.I)
_SUCCESSION = lazy_pattern(
    rf"^[^\w\n]*+(?:\w++[^\w:|\n]*+[:|][^\w\n]*+)?"
    rf"(?:({decision_words.SUPERSEDED_BY})|{decision_words.SUPERSEDES})\b(.*)",
    re.I | re.M,
)
_REFERENCE = lazy_pattern(r"\[[^\[\]]*+\]\(([^()#]++)[^()]*+\)|(?<![\w-])([\w-]++\.(?:md|rst|adoc))|(\d+)")
_LOCAL_LINK = lazy_pattern(r"\[([^\[\]]++)\]\([^():]*+\)")
_REASON_CHARS = 600
_REASONS = (Section.CONTEXT, Section.REASONS, Section.OPTIONS, Section.CONSEQUENCES)
_BODY = (Section.CONTEXT, Section.DECISION)


@dataclass
class _Outline:
    title: str = ""
    preamble: list[Block] = field(default_factory=list)
    sections: dict[str, list[Block]] = field(default_factory=dict)

    def headings(self, section: Section) -> list[str]:
        return sorted((name for name in self.sections if section_of(name) == section), key=ranked_section_of)

    def text(self, section: Section) -> str:
        return next((render(self.sections[name]) for name in self.headings(section) if self.sections[name]), "")


def recognises(file: File) -> bool:
    headings = Counter((marked or underlined).lower() for marked, underlined, _ in _HEADING.findall(file.head))
    decisions = {name: count for name, count in headings.items() if section_of(name) == Section.DECISION}
    # This is a log of many decisions, which reads better as an ordinary document.
    if any(count > 1 for count in decisions.values()):
        return False
    if layout.is_filed_decision(file.name):
        return True
    parts = set(map(section_of, _LINE_OF_WORDS.findall(file.head))) if decisions else set()
    # A design document may have a section of decisions, but it has no status.
    if all(name.endswith("decisions") for name in decisions):
        return Section.STATUS in parts
    return bool(parts & {Section.STATUS, Section.CONTEXT, Section.OPTIONS, Section.CONSEQUENCES})


def read(file: File) -> Iterator[Record]:
    outline = _outline(file)
    fields = _fields(file, outline)
    where = f"{file.name}:1"
    decision = _decision(outline)
    if not decision or _TEMPLATE.fullmatch(PurePosixPath(file.name).stem):
        yield Skipped("a decision record with no decision", file.name, is_file=True)
        return
    status = decision_status.status_of(fields[Section.STATUS], head=file.head, name=file.name)
    if decision_status.was_not_taken(status):
        yield Skipped("a decision that is only proposed, or was rejected", file.name, is_file=True)
        return
    try:
        said_at = parse_date(fields[Section.DATE])
    except ValueError as error:
        said_at = None
        line = next((n for n, text in enumerate(file.head.split("\n"), 1) if fields[Section.DATE] in text), 1)
        yield Skipped(f"the date {error}; the decision was read without it", f"{file.name}:{line}", problem=True)
    links = list(_successions(file, f"{status}\n{file.head}"))
    own = _key(file, file.name)
    replaced = decision_status.is_closed(status) or any(link.to_key == own for link in links)
    title = _LOCAL_LINK.sub(r"\1", _NUMBERING.sub("", outline.title).rstrip("."))
    for piece in split(_content(title, outline, decision), FACT_BYTES):
        yield Fact(
            piece,
            documents.source_name(file),
            MemoryType.DECISION,
            said_at=said_at,
            superseded=replaced,
            key=own,
            where=where,
            heading=title if piece.startswith(f"{title}: ") else "",
        )
    yield from links


def _outline(file: File) -> _Outline:
    outline = _Outline(string(front_matter(file.head)[0].get("title")))
    blocks = [block for stretch in documents.blocks_of(file, is_small=True) for block in stretch if render([block])]
    if not any(block.kind == "heading" and section_of(block.text) == Section.DECISION for block in blocks):
        level = 1 + next((block.level for block in blocks if block.kind == "heading"), 1)
        blocks = [each for block in blocks for each in _with_labels_as_headings(block, level)]
    current, level = outline.preamble, 0
    for block in blocks:
        section = section_of(block.text) if block.kind == "heading" else None
        if block.kind != "heading":
            current.append(block)
        elif not level and not section and not outline.title:
            outline.title = block.text
        elif level and block.level > level and not _ends_a_section(block.text, section):
            current.append(Block("paragraph", block.line, f"{block.text.rstrip(':')}:"))
        else:
            current = outline.sections.setdefault(block.text.rstrip(":"), [])
            level = level or (block.level if section else 0)
    return outline


def _ends_a_section(heading: str, section: Section | None) -> bool:
    return section in (Section.DECISION, Section.CONSEQUENCES) or "consequences" in heading.lower()


def _with_labels_as_headings(block: Block, level: int) -> list[Block]:
    """Read a paragraph such as "Decision: ..." as a section, in a record that has no headings for its sections."""
    name, *rest = re.split("[:：]", block.text, maxsplit=1)
    is_field = bool("".join(rest).strip()) and section_of(name) in (Section.STATUS, Section.DATE)
    if block.kind != "paragraph" or not section_of(name) or is_field:
        return [block]
    text = "".join(rest).strip()
    return [Block("heading", block.line, name, level), *([Block("paragraph", block.line, text)] if text else [])]


def _fields(file: File, outline: _Outline) -> dict[Section, str]:
    text = file.head.replace("**", "")
    body = (found for found in _HEADING.finditer(text) if section_of(found[1] or found[2]) in _BODY)
    top = decision_status.with_tables_as_fields(text[: next((found.start() for found in body), len(text))])
    written = {section_of(name): value.rstrip(" |") for name, value in _FIELD.findall(top)}
    declared, _ = front_matter(file.head)
    fields = {}
    for section in (Section.STATUS, Section.DATE):
        value = declared.get(section.lower())
        in_front_matter = string(value) or " ".join(map(string, sequence(value)))
        fields[section] = in_front_matter or outline.text(section) or written.get(section, "")
    if not fields[Section.DATE] and (beside_status := re.search(r"\d{4}-\d\d-\d\d(?![\w-])", fields[Section.STATUS])):
        fields[Section.DATE] = beside_status[0]
    return fields


def _decision(outline: _Outline) -> str:
    """Return what was decided. In a record whose headings do not say where that is, all the rest counts."""
    if outline.headings(Section.DECISION):
        return outline.text(Section.DECISION)
    others = {name: blocks for name, blocks in outline.sections.items() if blocks and not section_of(name)}
    proposals = [render(blocks) for name, blocks in others.items() if _PROPOSAL.fullmatch(name)]
    labelled = [f"{name}: {render(blocks)}" for name, blocks in others.items()]
    return "\n".join(proposals or labelled) or ("" if outline.sections else render(outline.preamble))


def _content(title: str, outline: _Outline, decision: str) -> str:
    reasons = {section: outline.text(section) for section in _REASONS}
    parts = [f"{title}: {decision}" if title else decision]
    parts += [f"{name}: {shorten(_one_line(text), _REASON_CHARS)}" for name, text in reasons.items() if text]
    return _LOCAL_LINK.sub(r"\1", "\n".join(parts))


def _one_line(text: str) -> str:
    return re.sub(r"(?<![:.])\n *- ", "; ", text.removeprefix("- ")).replace("\n- ", " ").replace("\n", " ")


def _successions(file: File, text: str) -> Iterator[Link]:
    own = _key(file, file.name)
    for is_replaced, rest in _SUCCESSION.findall(text):
        opens_with_number = re.match(r"\W*+(?:doc\W++|ref\W++|(?:an?|el|la|l|o)\W++(?=adr))?(adr)?\W*+\d", rest, re.I)
        for link, name, number in _REFERENCE.findall(re.sub(r"\d{4}-\d\d-\d\d(?![\w-])", "", rest)):
            # In a sentence such as "Replaces the 3 cron jobs", a number names no record.
            if number and not opens_with_number:
                continue
            other = _key(file, link or name or number)
            newer, older = (other, own) if is_replaced else (own, other)
            yield Link(newer, older, Relation.SUPERSEDES.value)


def _key(file: File, target: str) -> str:
    """Identify a record by its folder and number. A date does not count as a number, since two may share it."""
    stem = PurePosixPath(target).stem.lower()
    number = re.match(r"(?:adr[-_ ]?)?(\d{1,5})(?!\d|-\d\d-\d\d)", stem)
    return f"adr:{PurePosixPath(file.name).parent}/{int(number[1]) if number else stem}"
