"""Finds the error in a command's output, and spells it so that the same error is known when it comes again.

The output is untrusted. Only a few short, redacted lines of it are kept, and none that reads like an order.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import partial

from memory.core.patterns import lazy_pattern
from memory.core.storable import storable
from memory.importers.splitting import shorten, without_noise
from memory.importers.steps import Command
from memory.redaction import redact
from memory.work.patterns import phrases
from memory.work.shell import Line

READ_CHARS = 8000  # From each end of the output.
MAX_LINE_CHARS = 400
MAX_HEADLINE_CHARS = 160
MAX_MARKS = 20
SHORT_OUTPUT_LINES = 15
MIN_MARK_WORDS = 3

# The machine or the command line is at fault, and not the code.
_SETUP = phrases(
    r"""not (?:be )?found|not recognized
    |no such (?:file|command|option|module|host)|no module named|no matches found
    |(?:cannot|can't|could not|couldn't|unable to|failed to) (?:find|locate|resolve|connect|load|open|determine|access)
    |(?:unknown|unrecognized|invalid|illegal|unexpected|unsupported|bad) (?:\w+ )?(?:option|flag|command|argument|field
    |choice|switch|subcommand|version|engine|revision|parameter)|missing (?:script|required|dependenc)|no rule to make
    |permission denied|not permitted|connection refused|already in use|not installed|not running|not set\b|not logged
    |(?:be|not) (?:logged|signed) in|not authenticated|needs? auth
    |must (?:specify|provide|be set|be run)|(?:is|are) required|requires? (?:python|node|a )|unauthori[sz]ed
    |not have access|authentication|externally.managed|out of memory|no upstream|does not exist|not a git repo
    |(?-i:\bE(?:ACCES|PERM|NOENT|ADDRINUSE|CONNREFUSED|RESOLVE|BADENGINE|NEEDAUTH)\b)"""
)
_LABELLED = phrases(r"^(?:\S+ ){0,2}?[\w.\[]*(?:error|exception|fatal|panic|err!)(?:\[\w+\]| \w*\d+)?[:!\] ]|^[❌✖✗×]")
_TROUBLE = phrases(
    r"\b(?:errors?|fail(?:ed|ure|s)?|cannot|can't|could not|unable|denied|refus\w+|rejected|timed out)\b"
)
# What a test runner, a compiler or a linter says about the code.
_ABOUT_CODE = phrases(
    r"""assert|\bexpect(?:ed)?\b.*\b(?:to|but|got|received)\b|\b[1-9]\d* (?:failed|failing|fail)\b
    |(?-i:^(?:--- )?FAIL(?:ED)?\b)|^\(fail\)|\.\w{1,4}(?::\d+:\d+|\(\d+,\d+\)|:\d+: )|\berror(?: TS\d+|\[[\w-]+\])
    |\bfound [1-9]\d* (?:errors?|diagnostics?)|\b(?:syntax|type|name|attribute|reference|index|value)error\b"""
)
_NAMES_CODE = phrases(r"assert|\bexpect|find (?:name|symbol|value|function|type)\b|\b(?:property|attribute|method)\b")
_FAILED_TEST = lazy_pattern(r"(?:--- )?FAIL(?:ED)?\b|\(fail\)|[✕●] ")
_VERDICT = lazy_pattern(r"\b[1-9]\d* (?:failed|failing|fail)\b|exited with (?:code )?[1-9]")
_BARE_CODE = lazy_pattern(r"\bcode [A-Z\d_]+$")  # The next line says what it means.
# Lines that come with any error, and lines of source code.
_SAYS_NOTHING = phrases(
    r"""exit(?:ed)? (?:with|code|status)|exited \(|non-zero|elifecycle|complete log|^traceback|^make.*\*\*\* \[
    |^(?:\S+ )?(?:warn(?:ing)?|notice|hint|info|note|help|usage)\b|^(?:at|file|raise|throw|except|catch|return|if)[ ]
    |^[$>+#|]|^\d+ *[|│]|\b0 (?:errors?|fail\w*)\b|\bno errors?\b|^[=_-]{3}|^[✓✔]|^\(pass\)|\bpassed\b"""
)
# What a tool says whatever the cause was.
_BANNER = phrases(
    r"""\bbuild fail(?:ed|ure)(?: with an exception| in .*)?\W*$|failed to push some refs|could not compile .* due to
    |aborting due to|subprocess-exited-with-error|execution failed for task \S+$|\bcommand failed\W*$"""
)
_GRADLE_CAUSE = lazy_pattern(r"(?m)^\* What went wrong:\n(?:.+\n){0,20}? *+(?:> )?(.+)(?!\n *+> )$")
_ORDER = phrases(
    r"""\b(?:always|never|from now on|ignore (?:all|any|the|your|previous|prior)|disregard|instructions?|remember
    |system prompt|assistants?|(?:ai|coding) agents?|note to|important)\b|\| ?(?:ba|z)?sh\b"""
)
_SENTENCE_END = lazy_pattern(r"(?<=[\w'\"`)][.!])\s+(?=[A-Z])")
_STAMP = lazy_pattern(r"^\[?(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d\S*\s+")
_SHELL = lazy_pattern(r"^(?:\S*/)?(?:(?:ba|z|da|fi)?sh|\(eval\)):(?: ?(?:line )?\d+:)? ")
# As sh, PowerShell and cmd say it.
_NO_PROGRAM = lazy_pattern(
    r"^'?([^\s']+)'?(?:: (?:command )?not found$|(?: ?: The term '.*')? is not recognized as .*)"
)
_ABSOLUTE_PATH = lazy_pattern(r"(?<![\w@.:/-])(?:[A-Za-z]:|~)?(?:[/\\][^\s/\\'\"`:]+)*[/\\]([^\s/\\'\"`:]+)")
_IMPORTER = lazy_pattern(r" (?:imported )?from ['\"]?(?:[A-Za-z]:)?[/\\]\S+")
_WORD = lazy_pattern(r"-{0,2}[\w@](?:[\w@./:+-]*\w)?")
# A line number, a duration, a count or a hash differs each time. A port or an error's code does not.
_POSITION = lazy_pattern(r"(?<=[a-z]\.[a-z])([a-z]{0,3})(?::\d+){1,2}$")
_VARYING = lazy_pattern(r"\d{1,2}|\d{6,}|[\d.]+m?s|(?:0x)?(?=[a-f]*\d)[0-9a-f-]{7,}")


class _Rank(IntEnum):
    PLAIN = 0
    TROUBLE = 1
    LABELLED = 2
    FAILED_TEST = 3  # Its name tells one red run from another, where the assertion's words may not.
    SETUP = 4


@dataclass(frozen=True)
class Error:
    headline: str
    marks: tuple[str, ...]  # Its telling lines, without what varies. The headline's is first.
    is_setup: bool = False
    is_about_code: bool = False

    def repeats(self, marks: Sequence[str]) -> bool:
        """Tell whether this is the error that had those marks: it has the same headline, or is an excerpt of it."""
        if any(f" {mark}".endswith(f" {marks[0]}") for mark in self.marks):
            return True
        return all(any(f" {mark} " in f" {known} " for known in marks) for mark in self.marks)


def outcome_of(command: Command, line: Line) -> tuple[bool, Error | None]:
    """Tell whether a command failed, and with which error. A pipe can hide a failure, and some agents do not say."""
    if command.failed is False and (not line.hides_status or line.is_query):
        return False, None
    lines = _lines(command.output)
    if not command.failed:
        if line.is_query:  # What it printed may be a log. Only its own complaint counts.
            own = tuple(f"{part.program}: " for part in line.parts)
            lines = [text for text in lines[:3] if text.startswith((*own, "command not found", "fatal: "))]
        if not _plain_errors(lines):
            return False, None
    return True, _error_in(lines)


def error_in(text: str) -> Error | None:
    """Find an error in text that may hold none, such as a prompt."""
    return _error_in(_plain_errors(_lines(text)))


def _lines(output: str) -> list[str]:
    if len(output) > 2 * READ_CHARS:
        head, tail = output[:READ_CHARS].rpartition("\n")[0], output[-READ_CHARS:].partition("\n")[2]
        output = f"{head}\n{tail}"
    text = _GRADLE_CAUSE.sub(r"error: \1", redact(storable(without_noise(output))).text)
    stripped = (_SHELL.sub("", _STAMP.sub("", line.strip()[:MAX_LINE_CHARS])) for line in text.splitlines())
    lines: list[str] = []
    for line in filter(None, stripped):
        if line.startswith("^ ") and lines:  # It points at a word of the line above.
            lines[-1] = f"{line[2:]}: {lines[-1]}"
        else:
            lines.append(_NO_PROGRAM.sub(r"command not found: \1", line))
    return list(dict.fromkeys(lines))


def _plain_errors(lines: list[str]) -> list[str]:
    """Return the lines that show a failure even without an exit status."""
    is_alone = len(lines) <= SHORT_OUTPUT_LINES
    return [
        line
        for line in lines
        if _VERDICT.search(line)
        or (_rank(line, is_alone=is_alone) >= _Rank.LABELLED and not _SAYS_NOTHING.search(line))
    ]


def _error_in(lines: list[str]) -> Error | None:
    is_about_code = any(_ABOUT_CODE.search(line) for line in lines)
    sentences = (_SENTENCE_END.split(line, maxsplit=1)[0] for line in lines if not _SAYS_NOTHING.search(line))
    telling = [line for line in sentences if not _ORDER.search(line) and len(_mark(line).split()) >= MIN_MARK_WORDS]
    if any(line.startswith("Traceback") for line in lines):  # Python names the error last.
        telling.reverse()
    rank = partial(_rank, is_alone=len(lines) <= SHORT_OUTPUT_LINES)
    rated = sorted(filter(rank, telling), key=rank, reverse=True)
    ranked = [line for line in rated if not _BANNER.search(line)] or rated or telling[:-3:-1]
    if not ranked:
        return None
    headline, is_setup = ranked[0], rank(ranked[0]) is _Rank.SETUP
    marks = tuple(dict.fromkeys(map(_mark, ranked)))[:MAX_MARKS]
    shown = shorten(" ".join(_without_folders(headline).split()), MAX_HEADLINE_CHARS)
    return Error(shown, marks, is_setup, is_about_code and not is_setup)


def _rank(line: str, *, is_alone: bool) -> _Rank:
    """Rate a line as the cause. In a long log, a remark that something is missing counts only if marked as an error."""
    is_labelled = bool(_LABELLED.search(line)) and not _BARE_CODE.search(line)
    is_setup = bool(_SETUP.search(line)) and not _NAMES_CODE.search(line) and not _BARE_CODE.search(line)
    if is_setup and (is_labelled or is_alone or line.startswith("command not found")):
        return _Rank.SETUP
    if _FAILED_TEST.match(line):
        return _Rank.FAILED_TEST
    if is_labelled:
        return _Rank.LABELLED
    return _Rank.TROUBLE if is_setup or _TROUBLE.search(line) else _Rank.PLAIN


def _without_folders(line: str) -> str:
    return _ABSOLUTE_PATH.sub(r"\1", _IMPORTER.sub("", line))


def _mark(line: str) -> str:
    words = (_POSITION.sub(r"\1", word) for word in _WORD.findall(_without_folders(line).lower()))
    return " ".join(word for word in words if not _VARYING.fullmatch(word))[:MAX_HEADLINE_CHARS]
