"""Finds the notes and rules that are about the file or the command at hand."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path, PurePosixPath

from memory.core.patterns import lazy_pattern
from memory.core.storable import storable
from memory.core.vocabulary import MemoryType, Status
from memory.db.raw import fetch
from memory.index import damage, keywords
from memory.index.terms import query_terms
from memory.models import Anchor, Memory
from memory.recall.references import rules_for
from memory.recall.rows import memories_at
from memory.scopes.resolve import View
from memory.work import lessons
from memory.work.patterns import phrases, word_set
from memory.work.shell import Line, Part

MAX_CANDIDATES = 40
MAX_FILES = 8
MAX_PARTS = 4
MAX_INNER_WORDS = 6
_RUNNERS = {"run", "exec", "x", "-m"}
_LAUNCHERS = {"npx", "bunx", "uvx", "python", "python3", "node", "bash", "sh"}
# These run a command that stands somewhere among their arguments.
_WRAPPERS = word_set("bash sh zsh timeout nice xargs docker docker-compose podman kubectl dotenv cross-env")
_TAKE_SEVERAL_TARGETS = {"make", "just", "gradlew", "gradle", "mvn", "rake"}
# People write of these commands in words. Each has the term to look up, and the ways of putting it.
_IN_WORDS: dict[tuple[str, ...], tuple[str, re.Pattern[str]]] = {
    ("git", "commit"): ("commit", phrases(r"\bcommit (?:message|subject|title)|\b(?:before|when) committing")),
    ("git", "push"): ("push", phrases(r"\b(?:don['’]?t|do not|never|no|before) (?:force[- ])?push")),
    ("gh", "pr"): ("PR", phrases(r"\bPR (?:description|title|body|template)|\bbefore opening a PR")),
}
_NAME = lazy_pattern(r"[\w./:@-]{2,80}")
_FILE = lazy_pattern(r"[^\s-]\S*(?:\.\w{1,8}|file)|\S+/\S*")


def for_files(view: View, paths: Sequence[str]) -> list[Memory]:
    """Return the notes that name these files, something in them or a folder above them, and then their rules."""
    if not (inside := files_named(view, paths)):
        return []
    folders = {f"{parent}/" for path in inside for parent in PurePosixPath(path).parents[:-1]}
    names = [*inside, *folders]
    anchored = fetch(
        f"SELECT memory_id, path FROM {Anchor._meta.db_table}"
        f" WHERE path IN ({','.join(['%s'] * len(names))}) AND kind IN ('file', 'symbol') ORDER BY id DESC LIMIT 500",
        names,
    )
    nearest_first = [row for row, _ in sorted(anchored, key=lambda each: -len(each[1]))]
    # A note has no anchor to a file that did not exist yet, so a whole path counts as it is spelled.
    spelled = [note for path in inside if "/" in path for note in _spelling(view, (path,))]
    return [*spelled, *_notes(view, nearest_first), *(rule for path in inside for rule in rules_for(view, path))]


def for_command(view: View, line: Line) -> list[Memory]:
    """Return the notes that name a command, and those about the files that it is given."""
    names = [name for part in _working_parts(line) for name in (*_names_of(part), *_inner_names(part))]
    found = [note for name in names for note in (*_spelling(view, name), *_speaking_of(view, name))]
    return [*found, *for_files(view, _files_in(line))]


def files_named(view: View, paths: Sequence[str]) -> list[str]:
    """Name, from the top of the checkout, those files that are in it."""
    return [path for each in paths[:MAX_FILES] if (path := _from_top(view, each))]


def names_in(view: View, line: Line) -> list[str]:
    """Name the commands and files by which a line brings notes. `make` alone would stand for every target."""
    commands = [_names_of(part) for part in _working_parts(line)]
    return [*(" ".join(names[0]) for names in commands if names), *files_named(view, _files_in(line))]


def _working_parts(line: Line) -> list[Part]:
    return [part for part in line.parts if not part.only_looks][:MAX_PARTS]


def _files_in(line: Line) -> list[str]:
    """Look in every part, since some agents open a file by printing it."""
    words = (word.strip("\"'") for part in line.parts for word in part.call[1:])
    return [line.located(word) for word in words if _FILE.fullmatch(word)]


def _names_of(part: Part) -> list[tuple[str, ...]]:
    """Return the ways in which a note may name a command: `pnpm run db:migrate`, `make deploy` or `pytest`."""
    words = [word.removeprefix("./") for word in part.call[:6] if _NAME.fullmatch(word) and word[0] != "-"]
    names: list[tuple[str, ...]] = []
    while len(words) > 1 and (words[0] in _LAUNCHERS or words[1] in _RUNNERS):
        if words[1] in _RUNNERS and len(words) > 2:
            names.append((words[0], words[2]))
        words = words[2 if words[1] in _RUNNERS else 1 :]
    if len(words) > 1 and not _FILE.fullmatch(words[1]):
        names.append((words[0], words[1]))
    return [*names, (words[0],)] if words and words[0] not in _LAUNCHERS else names


def _inner_names(part: Part) -> list[tuple[str, ...]]:
    """Return the further commands in one part, as in `make build deploy` or `timeout 60 make deploy`."""
    unquoted = (word for each in part.call[1:] for word in each.strip("\"'").split())
    words = [word for word in unquoted if _NAME.fullmatch(word) and word[0] != "-"][:MAX_INNER_WORDS]
    if part.program in _TAKE_SEVERAL_TARGETS:
        return [(part.program, target) for target in words[1:]]
    return list(pairwise(words)) if part.program in _WRAPPERS else []


def _spelling(view: View, name: tuple[str, ...]) -> list[Memory]:
    return [note for note in _notes(view, _rows_with(view, name)) if _pattern(name).search(note.content)]


def _speaking_of(view: View, name: tuple[str, ...]) -> list[Memory]:
    if name not in _IN_WORDS:
        return []
    term, ways = _IN_WORDS[name]
    return [note for note in _notes(view, _rows_with(view, (term,))) if ways.search(note.content)]


def _pattern(name: tuple[str, ...]) -> re.Pattern[str]:
    words = r"(?: run| exec)? ".join(map(re.escape, name))
    if len(name) > 1 or not name[0].isalpha():
        return re.compile(rf"(?<![\w-]){words}(?![\w:-]*\w)")
    # One plain word may be prose, or the start of another command, so it must be what is said to be run.
    is_run = rf"\b[Rr]un(?:ning)? {words}(?:[.,;]|$| (?:with|without|only|from|in|on|before|after|through|first)\b)"
    return re.compile(rf"`(?:[^`]* )?{words}(?: -[^`]*)?`|{is_run}|(?<![\w-]){words} (?:-|needs |must )")


def _rows_with(view: View, name: tuple[str, ...]) -> list[int]:
    partitions = [keywords.partition(scope_pk, current=True) for scope_pk in view.scopes]
    with damage.watching(damage.Part.KEYWORDS):
        if terms := query_terms(" ".join(name)):
            return [int(row) for row in keywords.rows_with(terms, partitions, limit=MAX_CANDIDATES)]
    return []


def _notes(view: View, rows: Iterable[int]) -> list[Memory]:
    """Load the active notes among these rows, in their order. A lesson waits for its error instead."""
    wanted = list(dict.fromkeys(rows))[:MAX_CANDIDATES]
    by_row = {memory.row: memory for memory in memories_at(wanted)} if wanted else {}
    notes = [
        memory
        for memory in filter(None, map(by_row.get, wanted))
        if memory.scope_id in view.scopes and memory.status == Status.ACTIVE and not memory.path
        if memory.type != MemoryType.EPISODE and lessons.ATTRIBUTE not in memory.attributes
    ]
    for note in notes:
        note.scope = view.scopes[note.scope_id]
    return notes


def _from_top(view: View, path: str) -> str:
    if view.repository is None or view.caller is None:
        return ""
    try:
        return storable(Path(view.caller.folder, path).resolve().relative_to(view.repository.top).as_posix())
    except (OSError, ValueError, RuntimeError):
        return ""
