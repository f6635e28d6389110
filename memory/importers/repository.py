"""Finds what a repository says about itself: its agents' rules, its design, its decision records and its manifests."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from memory.core.errors import InvalidInput
from memory.importers.detection import DECISION_RECORD, MARKDOWN, Part
from memory.importers.files import File
from memory.importers.folders import Found, is_inside, try_detect, walk
from memory.importers.formats import documents, manifests
from memory.importers.records import Skipped

_RULE_FOLDERS = (".claude", ".cursor", ".github", ".windsurf", ".clinerules")
_RULE_FILE = re.compile(
    r"(?P<governs>(?:[^./][^/]*/)*)(?:"
    r"(?:\.claude/)?(?:CLAUDE|AGENTS|GEMINI)(?:\.local|\.override)?\.md|\.(?:cursor|windsurf|cline)rules"
    r"|(?:\.(?:claude|cursor|windsurf)/rules|\.clinerules)/.+\.mdc?"
    r"|\.github/(?:copilot-instructions|instructions/.+\.instructions)\.md)"
)
_DECISION_FILE = re.compile(r"(.*/)?([\w-]*(adrs?|decisions|decision[-_]records)/.+|(adr|\d{3})[^/]*)\.md", re.I)
_DESIGN_FILE = re.compile(r"(docs?/)?(architecture|design|decisions|conventions)\.md", re.I)
_SAMPLE_FOLDERS = {"test", "tests", "testdata", "fixtures", "__fixtures__", "examples", "templates"}
_MANIFEST_DEPTH = 3
_IMPORT = re.compile(r"```.*?```|`[^`\n]*`|(?<!\S)@([^\s`]*[\w])", re.DOTALL)
_IMPORTABLE = {"", ".md", ".mdc", ".markdown", ".txt"}
_IMPORT_HOPS = 4


def checkout_of(path: Path) -> Path | None:
    return next((folder for folder in (path, *path.parents) if (folder / ".git").exists()), None)


def is_repository(folder: Path) -> bool:
    marks = [".git", ".claude/rules", ".cursor/rules", ".github/copilot-instructions.md"]
    marks += manifests.READERS.keys() - manifests.TASK_FILES.keys()
    return any((folder / mark).exists() for mark in marks) or any(
        _RULE_FILE.fullmatch(child.name) for child in folder.iterdir()
    )


def is_rule_file(path: Path, root: Path) -> bool:
    return bool(_RULE_FILE.fullmatch(path.relative_to(root).as_posix()))


def in_repository(folder: Path, root: Path) -> list[Found]:
    """Find the files to read in `folder`, without leaving the project at `root`."""
    found: list[Found] = []
    extras: list[Path] = []
    seen: set[Path] = set()
    # A real file comes before a link to it, so that it is the one named as the source.
    for path in sorted(walk(folder, hidden=_RULE_FOLDERS), key=Path.is_symlink):
        name = path.relative_to(root).as_posix()
        below = path.relative_to(folder).parts
        if _SAMPLE_FOLDERS.intersection(below[:-2]) and not set(_RULE_FOLDERS).intersection(below[:1]):
            continue
        if is_rule_file(path, root):
            found += with_imports(path, root, seen)
        elif not is_inside(path, root) or path.resolve() in seen or _SAMPLE_FOLDERS.intersection(below):
            continue
        elif _DESIGN_FILE.fullmatch("/".join(below)) or (path.name in manifests.TASK_FILES and len(below) == 1):
            extras.append(path)
        elif path.name in manifests.TASK_FILES:
            continue
        elif path.name in manifests.READERS and len(below) <= _MANIFEST_DEPTH:
            found.append(Part("Manifest", File.at(path, name), manifests.read))
        elif _DECISION_FILE.fullmatch(name):
            part = try_detect(File.at(path, name))
            if isinstance(part, Skipped) or part.format == DECISION_RECORD:
                seen.add(path.resolve())
                found.append(part)
    # With nothing else, it is a folder of notes under git, and all of its documents are wanted.
    if any(isinstance(part, Part) for part in found):
        found += [_extra(path, root) for path in extras if path.resolve() not in seen]
    return found


def _extra(path: Path, root: Path) -> Found:
    file = File.at(path, path.relative_to(root).as_posix())
    return Part("Manifest", file, manifests.read) if path.name in manifests.TASK_FILES else try_detect(file)


def with_imports(path: Path, root: Path, seen: set[Path]) -> Iterator[Found]:
    """Yield a rule file and the files that it pulls in with `@path`, each once."""
    rule = _RULE_FILE.fullmatch(path.relative_to(root).as_posix())
    governs = rule["governs"] if rule else ""
    if not is_inside(path, root):
        yield Skipped("a link that leads out of the project, or nowhere", path.relative_to(root).as_posix())
        return
    queue = [(path, path.relative_to(root).as_posix(), 0)]
    for current, name, hops in queue:
        if current.resolve() in seen:
            continue
        seen.add(current.resolve())
        part = try_detect(File.at(current, name))
        if isinstance(part, Skipped) or part.format != MARKDOWN:
            yield part
            continue
        yield replace(part, read=partial(documents.read, applies_to=governs, is_rules=True))
        for target in _imports(part.file) if hops < _IMPORT_HOPS else ():
            imported = current.parent / target
            if not target.startswith("~") and is_inside(imported, root):
                real = imported.resolve()
                if real.suffix.lower() in _IMPORTABLE and not real.name.startswith("."):
                    queue.append((real, real.relative_to(root.resolve()).as_posix(), hops + 1))
            elif target.endswith(".md"):
                yield Skipped("an @import that is missing or outside the project", name, problem=True)


def _imports(file: File) -> list[str]:
    try:
        return [target for target in _IMPORT.findall(file.whole_text()) if target]
    except InvalidInput:
        # Reading the file itself reports damage, and no agent would load rules too long to hold.
        return []
