"""Follows a conversation's commands, and notices when one that failed is made to work."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from memory.core.patterns import lazy_pattern
from memory.work.errors import Error
from memory.work.patterns import phrases
from memory.work.shell import Line, Part

MAX_OPEN = 8
MAX_STEPS = 3
# How many commands later a success still counts: for the same command, and for a changed one.
RETRY_WITHIN = 15
CHANGE_WITHIN = 5
SHARED_ARGUMENTS = 0.5
STRUGGLE = 3  # Failures of one command before it worked.

# Getting past a check is a one-off permission, and so is overwriting work. Neither may come back as advice.
_BYPASS = phrases(
    r"""--no-(?:verify|gpg-sign|hooks|check\S*|strict\S*)|--force\b|--skip|--insecure|--admin|--hard|--deselect
    |--ignore=|--passWithNoTests|--break-system|\bSKIP\w*=|\bHUSKY=0|hooksPath|sslVerify|REJECT_UNAUTHORIZED
    |--accept-data-loss|-auto-approve|--allow-dirty|--exit-zero|--trusted-host|HostKeyChecking|strict-ssl|-lock=false
    |-D\S*(?:skip|failure\.ignore)|gradlew?\b.* (?:-x|--exclude-task)\b|\b(?:migrate|db)[ :]reset\b
    |\bbranch (?-i:-D)\b|\bgit (?:push|clean|checkout|switch|tag|add)\b.* -[a-z]{0,2}f[a-z]{0,2}\b
    |\bpush\b.* \+\w|\bcommit\b.* -a?nm?\b
    |\bcurl\b.* -\w*k\b|\| (?:sudo )?(?:ba|z)?sh\b|chmod (?:-R )?777|\bsudo\b"""
)
_KILLS_ONE_PROCESS = lazy_pattern(r"\bkill (?:-\w+ )?\d")  # On another day, its id is another process's.
_NARROWING = {"-k", "-t", "-m", "-g", "--grep", "--filter", "--lf", "--collect-only", "-run", "-u", "--testNamePattern"}
_RUNNERS = {"run", "exec", "x", "-m", "--"}
_PATH = lazy_pattern(r"[/\\]|\w\.[A-Za-z]{1,5}\b|::")
_ID = lazy_pattern(r"\b\d{3,}\b")


@dataclass(frozen=True)
class Fix:
    error: Error
    failed: Line
    steps: tuple[Line, ...]
    is_retry: bool  # After the steps, the same command worked. Otherwise the last step replaces it.
    call: str  # The tool call that failed.

    @property
    def change(self) -> list[str]:
        """The words that set the fix apart from the failure, by which two fixes are known to be the same."""
        used = {word for step in self.steps for word in step.words}
        return sorted(used - self.failed.words or {f"without {word}" for word in self.failed.words - used})


@dataclass(frozen=True)
class Setback:
    """An error that these commands, run since it came, did not put right."""

    error: Error
    tried: tuple[Line, ...]


@dataclass(frozen=True)
class Breakthrough:
    """A command works at last, after several failures."""


@dataclass(eq=False)
class _Failure:
    line: Line
    error: Error | None
    call: str
    since: list[Line] = field(default_factory=list)  # The commands that have worked since.
    forms: list[Line] = field(default_factory=list)  # Changed forms of it that failed in another way.
    age: int = 0
    times: int = 1
    was_edited: bool = False
    steps_before_next_error: list[Line] | None = None  # Set once the command has got past this error to another.


class Troubleshooting:
    def __init__(self) -> None:
        self._open: list[_Failure] = []

    def note_edit(self) -> None:
        for failure in self._open:
            failure.was_edited |= failure.steps_before_next_error is None

    def note_failure(self, line: Line, error: Error | None, call: str) -> list[Fix | Setback]:
        found: list[Fix | Setback] = []
        times = 1 + max((failure.times for failure in self._open if failure.line.work == line.work), default=0)
        for failure in list(self._open):
            found += self._after_another_failure(failure, line, error)
        if error and not found:
            found.append(Setback(error, (line,)))
        # A look for something that is not there fails in the ordinary course of things.
        if not line.only_looks or (error and _is_about_usage(error)):
            self._open.append(_Failure(line, error, call, times=times))
        self._age(line)
        return found

    def note_success(self, line: Line) -> list[Fix | Breakthrough]:
        if line.edits:
            self.note_edit()
        found: list[Fix | Breakthrough] = []
        for failure in list(self._open):
            is_retry = _is_retry(failure, line)
            is_known_form = any(form.work == line.work for form in failure.forms)
            if failure in self._open and (is_retry or is_known_form or _is_changed_form(failure, line)):
                self._close(failure)
                found += _fixes(failure, None if is_retry else line)
                if failure.times >= STRUGGLE:
                    found.append(Breakthrough())
            elif not line.is_query:
                failure.since.append(line)
        self._age(line)
        return found

    def _after_another_failure(self, failure: _Failure, line: Line, error: Error | None) -> Iterator[Fix | Setback]:
        if failure.error is None or failure.steps_before_next_error is not None or failure not in self._open:
            return
        is_retry = _is_retry(failure, line)
        if error and error.repeats(failure.error.marks):
            if is_retry:
                self._open.remove(failure)
            yield Setback(error, (*failure.since, line))
        elif error and error.is_about_code and failure.error.is_setup:
            # The tests or the linter ran this time. What they found is another matter.
            if is_retry or _is_changed_form(failure, line):
                self._close(failure)
                yield from _fixes(failure, None if is_retry else line)
        elif is_retry:
            failure.steps_before_next_error = _preparations(failure)
        elif not (error and error.is_about_code):
            if _is_changed_form(failure, line) or any(_share_arguments(form, line) for form in failure.forms):
                failure.forms = [*failure.forms, line][-MAX_STEPS:]
            yield Setback(failure.error, (line,))

    def _close(self, failure: _Failure) -> None:
        """Close a failure, and the other attempts that had the same error."""
        marks = failure.error.marks if failure.error else None
        repeats = [other for other in self._open if marks and other.error and other.error.repeats(marks)]
        self._open = [other for other in self._open if other is not failure and other not in repeats]

    def _age(self, line: Line) -> None:
        for failure in self._open:
            failure.age += not line.is_query
        self._open = [failure for failure in self._open if failure.age <= RETRY_WITHIN][-MAX_OPEN:]


def _is_retry(failure: _Failure, line: Line) -> bool:
    moves_first = line.text.startswith("cd ") and line.parts[0] != failure.line.parts[0]
    return failure.line.work == line.work and not moves_first


def _fixes(failure: _Failure, changed: Line | None) -> list[Fix]:
    """Return the lesson of a failure that is over, if it has one. An edit to the code is none."""
    error = failure.error
    if error is None or (failure.was_edited and not error.is_setup):
        return []
    steps = _preparations(failure)
    if failure.steps_before_next_error is not None:
        # A step that was put right later, such as a login with other options, counts in its last form.
        latest = {_head(step): step for step in failure.since}
        steps = [latest[_head(step)] for step in failure.steps_before_next_error]
    if changed:
        installs = [step for step in steps if all(part.installs for part in step.work)]
        steps = [*installs[-MAX_STEPS + 1 :], changed]
    is_bypass = any(not _BYPASS.search(failure.line.text) and _BYPASS.search(step.text) for step in steps)
    if not steps or is_bypass or any(_KILLS_ONE_PROCESS.search(step.text) for step in steps):
        return []
    return [Fix(error, failure.line, tuple(steps), changed is None, failure.call)]


def _preparations(failure: _Failure) -> list[Line]:
    """Pick, of the commands run since a failure, those that can have mended it."""
    lines = [line for line in {_head(line): line for line in failure.since}.values() if not line.edits]
    # Git changes the code as an edit does.
    changes_code = failure.error and failure.error.is_about_code and any("git" in _programs(line) for line in lines)
    if failure.was_edited or changes_code:
        return [line for line in lines if any(part.installs for part in line.work)][-MAX_STEPS:]
    preparing = [line for line in lines if any(part.prepares for part in line.work)]
    others = [line for line in lines if not any(map(_is_beside_the_point, line.work))]
    return preparing[-MAX_STEPS:] or (others if len(others) < MAX_STEPS else [])


def _is_beside_the_point(part: Part) -> bool:
    return part.checks or part.is_inline_script or part.program in ("curl", "wget")


def _head(line: Line) -> tuple[str, ...]:
    return next((part for part in line.work if not part.is_query), line.work[0]).call[:2]


def _is_changed_form(failure: _Failure, line: Line) -> bool:
    """Tell whether a command does the failed one's job in another way."""
    old, error = failure.line, failure.error
    if error is None or failure.age > CHANGE_WITHIN:
        return False
    if (line.only_looks and not old.only_looks) or (line.is_query and not old.is_query):
        return False
    if set(line.work) < set(old.work) or "--help" in line.words:  # It leaves out the part that failed, or only asks.
        return False
    added, removed = line.words - old.words, old.words - line.words
    if not (added or removed):  # Only the folder or the order differs.
        return line.text != old.text and not error.is_about_code
    if all(_PATH.search(word) and "=" not in word for word in added | removed):
        return _programs(old, spelled_out=True) != _programs(line, spelled_out=True)
    if any(part.is_inline_script for part in old.work) and not error.is_setup:
        return False
    if error.is_about_code:
        return not removed and added.isdisjoint(_NARROWING) and not any(map(_PATH.search, added - _variables(line)))
    # An install that leaves the failed command out prepares for it, and its retry is still to come.
    if any(part.installs for part in line.work) > any(part.installs for part in old.work) and removed:
        return False
    return _share_arguments(old, line) or _replaces_unknown_word(failure, error, line) or _is_named_by(error, old, line)


def _share_arguments(old: Line, line: Line) -> bool:
    before, after = _arguments(old), _arguments(line)
    if not before:
        return any(part.program in word for part in old.work for word in line.words)
    shared = before & after
    if _programs(old).isdisjoint(_programs(line) | after):  # Another program, which must be given much the same.
        return len(shared) >= SHARED_ARGUMENTS * max(len(before), len(after))
    same_ids = set(_ID.findall(old.text)) & set(_ID.findall(line.text))
    return len(shared) >= SHARED_ARGUMENTS * len(before) or bool(same_ids)


def _replaces_unknown_word(failure: _Failure, error: Error, line: Line) -> bool:
    """Tell whether the very next command has another word in place of the one that the error complains of."""
    old = failure.line
    complained_of = set(error.marks[0].split()) & (old.words - line.words)
    same_job = _programs(old) == _programs(line) or all(any(part.checks for part in each.work) for each in (old, line))
    return bool(error.is_setup and complained_of and same_job and not failure.since and not failure.was_edited)


def _is_named_by(error: Error, old: Line, line: Line) -> bool:
    """Tell whether a command runs a program that the error named, as the one that is missing or the one to use."""
    named = set(error.marks[0].split()) - {word.lower() for word in old.words}
    is_missing = error.marks[0].startswith("command not found")
    used = _programs(line) | (_arguments(line) if is_missing else set())
    return not named.isdisjoint(used) and bool(is_missing or old.only_looks or _arguments(old) & _arguments(line))


def _is_about_usage(error: Error) -> bool:
    return error.is_setup and bool(re.search(r"option|flag|argument|command", error.marks[0]))


def _programs(line: Line, *, spelled_out: bool = False) -> set[str]:
    return {part.call[0] if spelled_out else part.program for part in line.work if part.call}


def _variables(line: Line) -> set[str]:
    return {word for part in line.work for word in part.words if word not in part.call}


def _arguments(line: Line) -> set[str]:
    words = (word.strip("\"'") for part in line.work for word in part.call[1:] if word not in _RUNNERS)
    return {word.replace("\\", "/").rstrip("/").rpartition("/")[2] for word in words}
