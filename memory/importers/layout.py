"""Tells what a file is to its project from its path, in any letter case."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from memory.core.patterns import lazy_pattern
from memory.importers.agents import loaders_of
from memory.importers.formats import manifests
from memory.importers.records import Document, Role

# The hidden folders that hold rules, skills or memories.
AGENT_FOLDERS = frozenset(
    f".{name}"
    for name in (
        *("agents", "amazonq", "augment", "claude", "cline", "clinerules", "codex", "continue", "cursor", "devin"),
        *("gemini", "github", "junie", "kilocode", "kiro", "opencode", "roo", "serena", "trae", "windsurf"),
    )
)

_MARKUP = r"\.(?:mdx?|mdc|markdown|rst|adoc|asciidoc)"
_TEXT = rf"(?:{_MARKUP}|\.txt)"
# Source code is text too, so among many files the name picks the candidates and the content their format.
_CANDIDATE = lazy_pattern(rf"(?:{_TEXT}|\.(?:json|jsonl|ndjson))(?:\.zst|\.gz)?$", re.IGNORECASE)
_FOLDER = r"(?P<folder>(?:[^/]+/)*?)"
_RULES = lazy_pattern(
    rf"{_FOLDER}(?:(?:\.(?:claude|codex|gemini)/)?(?P<agent>CLAUDE|AGENTS|GEMINI|(?-i:AGENT))(?:\.local|\.override)?\.md"
    rf"|\.(?:cursor|windsurf|cline|roo)?rules|\.cursor/rules\.mdc|\.junie/guidelines\.md"
    rf"|(?:\.[a-z]+/rules|\.clinerules(?!/skills/)|\.kiro/steering)/.+{_TEXT}"
    r"|\.github/(?:copilot-instructions|instructions/.+\.instructions)\.md)",
    re.IGNORECASE,
)
_AMONG_PAGES = lazy_pattern(
    r"(?:^|/)(?:\.[^/]+|[\w-]*docs?|documentation|content|pages|posts|wiki|guides?|templates)/", re.IGNORECASE
)
_INSTALLED_SKILL = lazy_pattern(rf"{_FOLDER}\.[a-z]+/skills?/.+/SKILL\.md", re.IGNORECASE)
_MEMORY = lazy_pattern(rf"(?:.*/)?(?:\.serena/memories|memory[-_]bank|cline_docs)/.+{_TEXT}", re.IGNORECASE)
_DECISION_FOLDER = (
    r"(?:[\w-]*[-_])?(?:adrs?|decisions?(?:[-_]?(?:records|log))?"
    r"|décisions|decisiones|decis[oõ]es|decisioni|\w*entscheidungen|besluiten|beslut|decyzje)"
)
_FILED_DECISION = lazy_pattern(rf"(?:.*/)?{_DECISION_FOLDER}/.+{_MARKUP}", re.IGNORECASE)
_FILED_RECORD = lazy_pattern(rf"(?:.*/)?{_DECISION_FOLDER}/(?:adr[-_ ]?)?\d[^/]*{_MARKUP}", re.IGNORECASE)
_NUMBERED = lazy_pattern(rf"(?:.*/)?(?:adr|\d{{3}})[^/]*{_MARKUP}", re.IGNORECASE)
_GUIDE_NAMES = (
    r"architecture|design|decisions|conventions|contribut(?:e|ing|ion)|releas(?:e|es|ing)|develop(?:ment|ing|ers?)"
    r"|hacking|maintain(?:ing|ance|enance)|style[-_]?guide|cod(?:e|ing)[-_](?:style|standards|conventions)"
)
_GUIDE_NAME = (
    rf"(?:how[-_]to[-_])?(?:{_GUIDE_NAMES})(?:[-_](?:guide|guidelines|process|procedure|checklist|instructions))?"
)
_GUIDE = lazy_pattern(
    rf"(?:\.github/|docs?/(?:(?:dev|develop\w*|contrib\w*|internals?|maintain\w*|guides|source)/)?)?{_GUIDE_NAME}{_TEXT}"
    rf"|(?:docs?/)?contributing/[^/]+{_MARKUP}|CONTRIBUTING|HACKING|RELEASING"
    # In docs/, these names are as often a library's advice to its users.
    rf"|(?:testing|deploy(?:ing|ment)?|publishing|versioning|style|runbook){_TEXT}",
    re.IGNORECASE,
)
_README = lazy_pattern(rf"README{_TEXT}?", re.IGNORECASE)
_BOILERPLATE = lazy_pattern(
    r"(?:.*/)?(?:licen[sc]e(?:-mit|-apache)?|copying|l?gpl|notice|code[-_]of[-_]conduct|change[-_]?log|CMakeLists|robots"
    rf"|pull_request_template|requirements(?:[-_]\w+)?(?=\.txt)){_TEXT}",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Place:
    """A role, and for rules and skills the folder that they belong to, which is empty for the top."""

    role: Role
    folder: str = ""

    @property
    def globs(self) -> tuple[str, ...]:
        return (f"{self.folder}/**",) if self.folder else ()

    def own_name(self, name: str) -> str:
        return name.removeprefix(f"{self.folder}/")


def place_of(name: str) -> Place:
    """Judge a path from the top of its project. Only a file's content can confirm that it is a decision."""
    if found := _INSTALLED_SKILL.fullmatch(name):
        return Place(Role.SKILL, found["folder"].rstrip("/"))
    if (found := _RULES.fullmatch(name)) and not _is_page_about_agents(found):
        return Place(Role.RULES, found["folder"].rstrip("/"))
    last = name.rpartition("/")[2]
    if last.lower() == "skill.md":
        return Place(Role.SKILL)
    if manifests.known_name(last):
        return Place(Role.MANIFEST)
    if is_guide(name):
        return Place(Role.GUIDE)
    return Place(Role.DECISION if _FILED_DECISION.fullmatch(name) else Role.DOCUMENT)


def _is_page_about_agents(rules: re.Match[str]) -> bool:
    """Tell a manual's page such as docs/agents.md from a rule file that was named without capitals."""
    return bool(rules["agent"] and not rules["agent"].isupper() and _AMONG_PAGES.search(rules["folder"]))


def document_named(path: str) -> Document:
    """Guess what a file is from its path alone, as if no other file took precedence over it."""
    name = PurePosixPath(path.replace("\\", "/")).as_posix()
    is_users_own = name.startswith("~/")
    name = name.removeprefix("~/")
    place = place_of(name)
    loaders = loaders_of(place.folder, place.own_name(name), lambda _: False, is_users_own=is_users_own)
    return Document(place.role, place.globs, tuple(sorted(loaders)))


def is_candidate(name: str) -> bool:
    return bool(_CANDIDATE.search(name)) and not name.rpartition("/")[2].startswith(".") and "tool-results/" not in name


def could_be_read(file_name: str) -> bool:
    """Rule out source code, images and the like at the least cost, since they are most of a repository."""
    return "." not in file_name[1:] or is_candidate(file_name) or bool(manifests.known_name(file_name))


def could_instruct(file_name: str) -> bool:
    """Rule out, at the least cost, what can be no rule file or skill outside an agent's folder."""
    return file_name.lower().startswith((".", "agent", "claude", "gemini", "skill")) and could_be_read(file_name)


def is_guide(name: str) -> bool:
    return bool(_GUIDE.fullmatch(name) or _MEMORY.fullmatch(name))


def is_readme(name: str) -> bool:
    return bool(_README.fullmatch(name))


def is_numbered(name: str) -> bool:
    return bool(_NUMBERED.fullmatch(name))


def is_filed_decision(name: str) -> bool:
    """Tell whether a file is numbered like a record, and lies right in a folder of them."""
    return bool(_FILED_RECORD.fullmatch(name))


def is_boilerplate(name: str) -> bool:
    return bool(_BOILERPLATE.fullmatch(name))


def is_markup(name: str) -> bool:
    return bool(re.search(rf"{_MARKUP}$", name, re.IGNORECASE))


def is_text(name: str) -> bool:
    return bool(re.search(rf"{_TEXT}$", name, re.IGNORECASE))
