"""Reads a shell command line closely enough to compare two of them, and to tell what kind of thing each does."""

import posixpath
import re
import shlex
from dataclasses import dataclass
from functools import cached_property

from memory.core.patterns import lazy_pattern
from memory.core.storable import storable
from memory.importers.steps import Command
from memory.redaction import redact
from memory.work.patterns import word_set

MAX_READ_CHARS = 8000
MAX_SHOWN_CHARS = 240
MAX_ARGUMENT_CHARS = 80  # A longer quoted argument is a script or a message, which no other day will need.
ELIDED = '"…"'

_HEREDOC = lazy_pattern(r"""<<-?[ ]?['"]?(\w{1,40})['"]?([^\n]*)\n.*?(?:^[ \t]*\1$|\Z)""", re.DOTALL | re.MULTILINE)
_TOKEN = lazy_pattern(
    r"""&&|\|\|?|[;\n]|\d?>&\d|(?:"(?:[^"\\]|\\.)*+"?|'[^']*+'?|\\.|&(?!&)|[^\s;|&"'\\])++""", re.DOTALL
)
_SILENCER = lazy_pattern(r"\d?>&\d|[\d&]?>/dev/null")
_VARIABLE = lazy_pattern(r"\w+=")
_JOINS = ("&&", "||", ";", "|")
_PREFIXES = {"sudo", "time", "env", "nohup", "exec", "do", "then", "else", "!"}
# Programs that only look, or that are the shell's own syntax.
_LOOKING = word_set(
    """ls cat head tail less nl grep egrep rg ag find fd wc echo printf pwd which where type command test [ [[ stat
    file du df tree sleep true false cd pushd popd diff cmp sort uniq cut tr awk sed jq ps pgrep lsof printenv
    whoami date realpath readlink basename dirname open for done if fi while set # dir get-content get-childitem
    select-string
    select-object where-object sort-object measure-object format-table"""
)
_QUERIES = word_set(
    """status diff log logs show list ls view info help version search get describe inspect whoami rev-parse ls-files
    ls-remote blame grep ps outdated why freeze --help -h --version --list --dry-run"""
)
_INSTALLING = word_set(
    """install i ci sync update upgrade setup init bootstrap login activate source export use generate codegen
    migrate up start restart rebuild download tidy venv"""
)
_PREPARING = word_set(
    """add build compile create link clean prune fetch pull stash config enable stop down kill pkill killall unset rm
    mkdir chmod chown ln cp mv touch seed"""
)
_CHECK = lazy_pattern(r"test|spec|lint|check|verify|^(?:jest|tsc|mypy|ruff|pyright|clippy|vet)$")
_REDIRECT = lazy_pattern(r"(?<![\d&])>>? ?([^\s>]+)")
_FILE_NAME = lazy_pattern(r"""["']?[\w./\\:@-]{1,250}\.\w{1,10}["']?""")
_INLINE = {"-c", "-e", "--eval", "-"}
_EDITING = lazy_pattern(
    r"^(?:sed|perl) (?:\S+ )?-\w*i|^(?:cat|echo|printf) (?:.* )?>|^(?:tee|patch|Set-Content|Add-Content|Out-File) "
    r"|^git (?:apply|restore|revert|checkout --) "
)


@dataclass(frozen=True)
class Part:
    """One program with its arguments, and any variables set for it."""

    words: tuple[str, ...]

    @cached_property
    def call(self) -> tuple[str, ...]:
        """The words from the program's name on."""
        start = (place for place, word in enumerate(self.words) if word not in _PREFIXES and not _VARIABLE.match(word))
        return self.words[next(start, len(self.words)) :]

    @property
    def program(self) -> str:
        return self.call[0].strip("(").rpartition("/")[2].lower() if self.call else ""

    @property
    def only_looks(self) -> bool:
        return not self.call or self.program in _LOOKING

    @property
    def is_query(self) -> bool:
        is_bare_branch = self.call[:2] in (("git", "branch"), ("git", "remote")) and len(self.call) < 4
        return self.only_looks or is_bare_branch or not _QUERIES.isdisjoint((*self.call[1:3], self.call[-1]))

    @property
    def installs(self) -> bool:
        adds_package = "add" in self.call[1:3] and self.program != "git"
        return not self.is_query and (adds_package or not _INSTALLING.isdisjoint(self._verbs))

    @property
    def prepares(self) -> bool:
        is_staging = self.call[:2] == ("git", "add")
        return self.installs or not (self.is_query or is_staging or _PREPARING.isdisjoint(self._verbs))

    @property
    def checks(self) -> bool:
        return not self.installs and any(_CHECK.search(word) for word in self._verbs)

    @property
    def is_inline_script(self) -> bool:
        return ELIDED in self.words and not _INLINE.isdisjoint(self.words)

    @property
    def written(self) -> str:
        """The file that it edits, if it plainly names one."""
        if not _EDITING.match(" ".join(self.call)) or self.program in ("git", "patch"):
            return ""
        redirect = _REDIRECT.search(" ".join(self.call))
        named = [word for word in self.call[1:] if _FILE_NAME.fullmatch(word)]
        path = redirect[1] if redirect and self.program != "sed" else "".join(named[-1:])
        return path.strip("\"'") if _FILE_NAME.fullmatch(path) and not path.startswith(("/tmp/", "/dev/")) else ""

    @property
    def _verbs(self) -> list[str]:
        named = [word for word in self.call[1:4] if word[0] not in "->" and "/" not in word]
        return [self.program, *(verb for word in named for verb in word.split(":"))]


@dataclass(frozen=True)
class Line:
    text: str  # Redacted, on one line, and without what only trims the output.
    parts: tuple[Part, ...]
    hides_status: bool  # A part can fail while the line succeeds.

    @cached_property
    def work(self) -> tuple[Part, ...]:
        """The parts that do more than look, or all of them if none does."""
        return tuple(part for part in self.parts if not part.only_looks) or self.parts

    @property
    def words(self) -> set[str]:
        return {word for part in self.work for word in part.words}

    @property
    def only_looks(self) -> bool:
        return all(part.only_looks for part in self.parts)

    @property
    def is_query(self) -> bool:
        return all(part.is_query for part in self.parts)

    @property
    def edits(self) -> bool:
        return any(_EDITING.match(" ".join(part.call)) for part in self.parts)

    def located(self, path: str) -> str:
        """Spell a path in this line from where the line started, if it opens by changing the folder."""
        match self.parts[0].call if self.parts else ():
            case ("cd", folder) if path != folder:
                return posixpath.normpath(posixpath.join(folder.strip("\"'"), path))
        return path


def parse_in(command: Command, *, checkout: str, folder: str) -> Line:
    """Parse a tool call. One that names another folder than the conversation's reads as if it began with `cd`."""
    wanted, current = (each.replace("\\", "/").rstrip("/") for each in (command.folder, folder))
    if wanted in ("", ".", current):
        return parse(command.line, checkout)
    return parse(f"cd {shlex.quote(wanted.removeprefix(f'{current}/'))} && {command.line}", checkout)


def parse(command: str, folder: str = "") -> Line:
    """Parse a command line. Paths under `folder` become relative, so that the line holds in another checkout."""
    command = redact(storable(command[:MAX_READ_CHARS])).text
    if len(folder) > 1:
        command = command.removeprefix(f"cd {folder} && ").replace(f"{folder}/", "")
    command = _HEREDOC.sub(rf"{ELIDED}\2", command).replace("\\\n", " ").strip()
    shown: list[str] = []
    parts: list[Part] = []
    hides_status = False
    for join, part in _split(command):
        hides_status |= join in ("|", ";", "||")
        if part.only_looks and (join == "|" or (join == "||" and part.program == "true")):
            continue
        shown += [join, *part.words] if shown else part.words
        parts.append(part)
    text = " ".join(shown).replace(" ; ", "; ")
    return Line(text if len(text) <= MAX_SHOWN_CHARS else f"{text[:MAX_SHOWN_CHARS]}…", tuple(parts), hides_status)


def _split(command: str) -> list[tuple[str, Part]]:
    """Return each part with the operator before it."""
    groups: list[list[str]] = [[""]]
    for token in _TOKEN.findall(command):
        if token in _JOINS or token == "\n":
            if len(groups[-1]) > 1:
                groups.append([";" if token == "\n" else token])
        elif not _SILENCER.fullmatch(token):
            is_long = "\n" in token or (token[0] in "\"'" and len(token) > MAX_ARGUMENT_CHARS)
            groups[-1].append(ELIDED if is_long else token)
    return [(join, Part(tuple(words))) for join, *words in groups if words]
