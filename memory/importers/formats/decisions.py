"""Reads architecture decision records, in Nygard's, MADR's and log4brains' layouts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from memory.core.vocabulary import MemoryType, Relation
from memory.importers.dates import parse_date
from memory.importers.files import File
from memory.importers.formats import documents
from memory.importers.json_objects import sequence, string
from memory.importers.markdown.blocks import Block, parse, render
from memory.importers.markdown.front_matter import front_matter
from memory.importers.records import Fact, Link, Record, Skipped
from memory.importers.splitting import FACT_BYTES, shorten, split

_DECISION_HEADING = re.compile(r"^(#{1,3} +(\d\. )?decision( outcome)?:? *$|decision\n-+$)", re.I | re.M)
_OTHER_PARTS = re.compile(r"^[^\w\n]*(status|context|considered options|consequences)\b", re.I | re.M)
_FIELD = re.compile(r"^[^\w\n]*(status|date)[^\w:|]*+[:|] *+(.+)", re.I | re.M)
_NUMBERING = re.compile(r"^(ADR[- ]?\d*[.:]?|\d+[.:]|\d{3,})\s+(?:[-–—]\s+)?", re.I)
_SUCCESSION = re.compile(
    r"^[^\w\n]*(?:status\W+)?(super[sc]eded[ _-]by|replaced by|super[sc]edes|replaces)\b(.*)", re.I | re.M
)
_REFERENCE = re.compile(r"\[[^\[\]]*+\]\(([^()#]++)[^()]*+\)|(?<![\w-])([\w-]++\.md)|(\d+)")
_LOCAL_LINK = re.compile(r"\[([^\[\]]++)\]\([^():]*+\)")
_CLOSED = re.compile(r"super[sc]eded|replaced|deprecated|obsolete", re.I)
_NOT_TAKEN = re.compile(r"\W*(proposed|draft|rejected|withdrawn|\{)", re.I)
_REASON_CHARS = 600


@dataclass
class _Outline:
    title: str = ""
    preamble: list[Block] = field(default_factory=list)
    sections: dict[str, list[Block]] = field(default_factory=dict)

    def text(self, *names: str) -> str:
        return next((render(self.sections[name]) for name in names if self.sections.get(name)), "")


def recognises(file: File) -> bool:
    # One decision, or this is a log of many, which reads better as an ordinary document.
    return len(_DECISION_HEADING.findall(file.head)) == 1 and bool(_OTHER_PARTS.search(file.head))


def read(file: File) -> Iterator[Record]:
    outline = _outline(file)
    fields = _fields(file, outline)
    where = f"{file.name}:1"
    decision = outline.text("decision outcome", "decision")
    if not decision or "template" in PurePosixPath(file.name).stem.lower().split("-")[-1:]:
        yield Skipped("a decision record with no decision", file.name, is_file=True)
        return
    status = fields.get("status", "")
    if _NOT_TAKEN.match(status) and not re.search("accepted", status, re.I):
        yield Skipped("a decision that is only proposed, or was rejected", file.name, is_file=True)
        return
    try:
        said_at = parse_date(fields.get("date"))
    except ValueError as error:
        said_at = None
        line = next((n for n, text in enumerate(file.head.split("\n"), 1) if fields["date"] in text), 1)
        yield Skipped(f"the date {error}; the decision was read without it", f"{file.name}:{line}", problem=True)
    links = list(_successions(file, f"{status}\n{file.head}"))
    own = _key(file, file.name)
    replaced = bool(_CLOSED.match(status.lstrip("*_ "))) or any(link.to_key == own for link in links)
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
    current, level = outline.preamble, 0
    for block in (block for stretch in parse(documents.whole_body(file)) for block in stretch):
        name = re.sub(r"^\d\. ", "", block.text).lower().rstrip(":")
        if block.kind != "heading":
            current.append(block)
        elif not level and not (_OTHER_PARTS.fullmatch(name) or name.startswith(("decision", "context and"))):
            outline.title = outline.title or block.text
        elif level and block.level > level and "consequences" not in name and name != "decision":
            current.append(Block("paragraph", block.line, f"{block.text}:"))
        else:
            current, level = outline.sections.setdefault(name, []), level or block.level
    return outline


def _fields(file: File, outline: _Outline) -> dict[str, str]:
    top = re.split(r"^#+ +(?:context|decision\b *$)", file.head.replace("**", ""), flags=re.I | re.M)[0]
    fields = {name.lower(): value.rstrip(" |") for name, value in _FIELD.findall(top)}
    declared, _ = front_matter(file.head)
    for name in ("status", "date"):
        value = string(declared.get(name)) or " ".join(map(string, sequence(declared.get(name))))
        fields[name] = value or outline.text(name) or fields.get(name, "")
    return fields


def _content(title: str, outline: _Outline, decision: str) -> str:
    reasons = {
        "Context": outline.text("context and problem statement", "context", "problem", "background"),
        "Reasons": outline.text("rationale", "decision drivers"),
        "Options considered": outline.text("considered options", "alternatives considered", "alternatives"),
        "Consequences": outline.text("consequences", "positive consequences"),
    }
    parts = [f"{title}: {decision}" if title else decision]
    parts += [f"{name}: {shorten(_one_line(text), _REASON_CHARS)}" for name, text in reasons.items() if text]
    return _LOCAL_LINK.sub(r"\1", "\n".join(parts))


def _one_line(text: str) -> str:
    return re.sub(r"(?<![:.])\n *- ", "; ", text.removeprefix("- ")).replace("\n- ", " ").replace("\n", " ")


def _successions(file: File, text: str) -> Iterator[Link]:
    own = _key(file, file.name)
    for words, rest in _SUCCESSION.findall(text):
        opens_with_number = re.match(r"\W*+(adr)?\W*+\d", rest, re.I)
        for link, name, number in _REFERENCE.findall(re.sub(r"\d{4}-\d\d-\d\d(?![\w-])", "", rest)):
            # In a sentence such as "Replaces the 3 cron jobs", a number names no record.
            if number and not opens_with_number:
                continue
            other = _key(file, link or name or number)
            newer, older = (other, own) if words.lower().endswith("by") else (own, other)
            yield Link(newer, older, Relation.SUPERSEDES.value)


def _key(file: File, target: str) -> str:
    """Identify a record by its folder and number. A date does not count as a number, since two may share it."""
    stem = PurePosixPath(target).stem.lower()
    number = re.match(r"(?:adr[-_ ]?)?(\d{1,5})(?!\d|-\d\d-\d\d)", stem)
    return f"adr:{PurePosixPath(file.name).parent}/{int(number[1]) if number else stem}"
