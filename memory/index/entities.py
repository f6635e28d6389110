"""Finds the named things in a text (services, files, libraries, people) by their shape, with no model."""

import re
from dataclasses import dataclass
from enum import StrEnum

from memory.index.stopwords import STOPWORDS
from memory.index.terms import MAX_TERM_CHARS, plain

MAX_ENTITIES = 12

_CANDIDATE = re.compile(r"`([^`\s]{2,80})`|(?<![\w@./-])(@?[A-Za-z]\w*(?:(?:::|[-./])\w+)*(?:\+\+|#)?)")
_FILE = re.compile(r".*[\w-]{2}\.(?!js$)[a-z]{1,5}|.*/.*[./].*")
_SERVICE = re.compile(r".+[-_](?:svc|service|api|worker|gateway|server|db|app|web|proxy|queue|cli)")
_CODE = re.compile(r".*(?:_|::|^[a-z]+[A-Z]|^@)")
_PERSON_CUE = re.compile(r" (?:owns|leads|maintains|reviews|prefers|likes|said|says|wrote|joined|works)\b")
_TOOL_CUES = ("use ", "uses ", "using ", "prefer ", "prefers ", "picked ", "chose ", "install ", "via ")
_SUBJECT_CUE = re.compile(r"'s | (?:is|was|has|runs|uses|handles|stores|serves|holds)\b")
_REST_OF_LABEL = re.compile(r"(?: \w{1,20}){0,2}:")
_EMPHASIS = "always never note only nothing everything one e.g i.e todo fixme tip good bad yes ok stop keep avoid"
_VALUES = "true false none null new old first second third last next error warn info debug fail pass done use add run"
_HEADING_WORDS = """
case cases client clients code content context data date example examples guide help list model name names output
overview plan release review server service services step steps summary support test tests tool tools type types
"""
_TIME_WORDS = "utc gmt cet cest pst pdt est edt am pm"
_NOT_NAMES = STOPWORDS | {*_EMPHASIS.split(), *_TIME_WORDS.split(), *_VALUES.split(), *_HEADING_WORDS.split()}
MAX_ACRONYM_LETTERS = 5  # A longer word in capitals is being stressed.
_ORDINARY_ENDING = re.compile(r".{4,}(?:ing|[ts]ion|ment|ance|ity|itie|ive|able|ure|ed|ness)s?")
_HEADINGS = re.compile(r"[^\n:]{1,150} > [^\n]{1,150}?:\s")  # What an import puts before a passage.
_TITLE = re.compile(
    r"\b[A-Z][a-z]{1,30}(?:(?: (?:[a-z]{1,4} )?[A-Z][a-z]{1,30}){2,12}\b(?=[:\n]|$)|(?: [A-Z][a-z]{1,30}){2,12})"
)


class EntityKind(StrEnum):
    FILE = "file"
    SERVICE = "service"
    CODE = "code"
    PERSON = "person"
    NAME = "name"


@dataclass(frozen=True)
class Entity:
    name: str
    kind: EntityKind

    @property
    def key(self) -> str:
        return entity_key(self.name)


def entity_key(name: str) -> str:
    return plain(name).strip().casefold()[:MAX_TERM_CHARS]


def entities_in(text: str) -> list[Entity]:
    """Return the entities that a text names, in order of first mention."""
    text = plain(text)
    found: dict[str, Entity] = {}
    for match in _CANDIDATE.finditer(text):
        name = match[1] or match[2]
        if (
            len(name) > 1
            and name.lower() not in (STOPWORDS if match[1] else _NOT_NAMES)
            and (kind := _kind(name, match, text))
        ):
            is_by_capital = kind == EntityKind.NAME and name.isalpha() and name.istitle()
            if is_by_capital and (_is_ordinary_word(name, text) or _is_in_heading(match, text)):
                continue
            found.setdefault(entity_key(name), Entity(name, kind))
            if len(found) == MAX_ENTITIES:
                break
    return list(found.values())


def _kind(name: str, match: re.Match[str], text: str) -> EntityKind | None:
    if not name.isalpha():
        if _FILE.fullmatch(name):
            return EntityKind.FILE
        if _SERVICE.fullmatch(name):
            return EntityKind.SERVICE
    if match[1] or (not (name.isalpha() and name.islower()) and _CODE.match(name)):
        return EntityKind.CODE
    before = text[max(match.start() - 12, 0) : match.start()]
    if name.islower():
        # A lower-case word is a name when it is the whole object of a verb of choosing: "we use pnpm".
        return EntityKind.NAME if before.lower().endswith(_TOOL_CUES) and _ends_phrase(text, match.end()) else None
    if name.isalpha() and name.isupper() and len(name) > MAX_ACRONYM_LETTERS:
        return None
    if not name[1:].islower():
        return EntityKind.NAME
    if _PERSON_CUE.match(text, match.end()):
        return EntityKind.PERSON
    # A capital that opens a sentence proves nothing, unless the word is plainly its subject.
    opens_sentence = not before.strip(" -*\"'(") or before.rstrip(" -*\"'(")[-1] in ".!?:>\n"
    # Nor does that of a label, as in an imported "Option: S3; Reason: cost".
    if before.endswith("; ") and _REST_OF_LABEL.match(text, match.end()):
        return None
    return EntityKind.NAME if not opens_sentence or _SUBJECT_CUE.match(text, match.end()) else None


def _is_in_heading(word: re.Match[str], text: str) -> bool:
    nearby = _TITLE.finditer(text, max(word.start() - 100, 0), word.end() + 100)
    return any(title.start() <= word.start() < title.end() for title in (_HEADINGS.match(text), *nearby) if title)


def _is_ordinary_word(name: str, text: str) -> bool:
    return bool(_ORDINARY_ENDING.fullmatch(name)) or f" {name.lower()} " in text[:2000]


def _ends_phrase(text: str, position: int) -> bool:
    following = text[position : position + 12].split(maxsplit=1)
    return not following or not following[0][0].isalnum() or following[0] in STOPWORDS
