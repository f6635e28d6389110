"""Keeps track of where a conversation stands, and writes that down as a hand-off."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

from memory.core.patterns import lazy_pattern
from memory.core.storable import storable
from memory.extraction.own_text import without_own_text
from memory.importers.splitting import shorten
from memory.importers.steps import Plan
from memory.recall.tokens import count_tokens
from memory.redaction import redact
from memory.work.patterns import phrases
from memory.work.speech import Speech

MAX_TOKENS = 300
MAX_REQUEST_CHARS = 300
MAX_REPLY_CHARS = 420
MAX_TODO_CHARS = 90
MAX_FILES = 200
MAX_TODOS = 50
SHOWN_FILES = 8
SHOWN_TODOS = 5
# A shorter prompt, such as "continue" or "yes please", names no task.
MIN_TASK_BYTES = 20
MIN_OPENING_CHARS = 50
_READ_CHARS = 4000
_TITLES = {"claude-code": "Claude Code", "codex": "Codex", "gemini": "Gemini CLI", "cursor": "Cursor"}
_GO_AHEAD = phrases(
    r"""(?:(?:ok(?:ay)?|yes|yeah|sure|please|now|and|then|go ahead|go on|continue|carry on|proceed|keep going|do it
    |do that|sounds good|looks good|thanks)\b\W*+)++"""
)
_MARKUP = lazy_pattern(r"```.*?(?:```|\Z)|^\s*(?:#+ |\|.*)|\*\*", re.DOTALL | re.MULTILINE)


@dataclass
class Progress:
    """All of it is redacted and bounded. Telling it a step twice changes nothing."""

    task: str = ""
    main_request: str = ""  # The last since that led to an edit, or else the longest: the first is often a question.
    has_led_to_edits: bool = False
    latest_request: str = ""
    files: list[str] = field(default_factory=list)  # The last one edited is last.
    todos: dict[str, str] = field(default_factory=dict)  # The open ones.
    opening: str = ""  # The agent's first words, which name a task that came only as an attachment.
    reply: str = ""

    def note_request(self, speech: Speech) -> None:
        request = _one_line(speech.request, MAX_REQUEST_CHARS)
        if request.startswith("/") and " " not in request:  # A command to the agent's program.
            return
        if self.task and _GO_AHEAD.fullmatch(request):
            return
        if not _names_task(self.task) and len(request) > len(self.task):
            self.task = request
        elif _names_task(request) and request != self.task:
            self.latest_request = request
            if not self.has_led_to_edits:
                self.main_request = max(self.main_request, request, key=len)

    def note_edit(self, path: str, folder: str) -> None:
        path = _one_line(path if _is_absolute(path) or not folder else f"{folder}/{path}", MAX_REQUEST_CHARS)
        self.files = [*(other for other in self.files if other != path), path][-MAX_FILES:]
        if self.latest_request:
            self.main_request, self.has_led_to_edits = self.latest_request, True

    def note_plan(self, plan: Plan) -> None:
        if plan.is_whole:
            self.todos = {}
        for todo in plan.todos:
            if not todo.is_open:
                self.todos.pop(todo.key[:40], None)
            elif todo.text and len(self.todos) < MAX_TODOS:
                self.todos[todo.key[:40]] = _one_line(todo.text, MAX_TODO_CHARS)

    def note_reply(self, text: str) -> None:
        prose = _MARKUP.sub(" ", without_own_text(redact(storable(text[:_READ_CHARS])).text))
        self.reply = _one_line(prose, MAX_REPLY_CHARS) or self.reply
        self.opening = self.opening if len(self.opening) >= MIN_OPENING_CHARS else self.reply

    @property
    def is_worth_handing_off(self) -> bool:
        return bool(self.files or self.todos or _names_task(self.task))

    def hand_off(self, *, agent: str, checkout: str, branch: str, at: datetime) -> str:
        """Write the hand-off, with every part cut back evenly until it fits."""
        on_branch = f" on branch `{_one_line(branch, 100)}`" if branch else ""
        head = f"{_TITLES.get(agent, agent)} stopped at {at.astimezone(UTC):%Y-%m-%d %H:%M} UTC{on_branch}."
        for tenths in range(10, 0, -1):
            text = "\n".join([head, *self._lines(checkout, tenths / 10)])
            if count_tokens(text) <= MAX_TOKENS:
                break
        return text

    def _lines(self, checkout: str, share: float) -> list[str]:
        def quoted(text: str, chars: int) -> str:
            return text and f'"{shorten(text, int(chars * share))}"'

        def listed(items: list[str], most: int, separator: str) -> str:
            shown = items[: max(round(most * share), 1)]
            return separator.join(shown) + (f" and {len(items) - len(shown)} more" if items[len(shown) :] else "")

        # Files outside the checkout, such as an agent's scratch notes, come last.
        files = sorted((relative(path, checkout) for path in reversed(self.files)), key=_is_absolute)
        parts = {
            "The user had asked": quoted(self.task, MAX_REQUEST_CHARS),
            "The agent began": ""
            if _names_task(self.task) or self.opening == self.reply
            else quoted(self.opening, MAX_REQUEST_CHARS // 2),
            "Then": quoted(self.main_request, MAX_REQUEST_CHARS // 2)
            if self.main_request != self.latest_request
            else "",
            "And last": quoted(self.latest_request, MAX_REQUEST_CHARS // 2),
            "Files edited": listed(files, SHOWN_FILES, ", "),
            "To-dos left open": listed(list(self.todos.values()), SHOWN_TODOS, "; "),
            "The agent last said": quoted(self.reply, MAX_REPLY_CHARS),
        }
        return [f"{label}: {text}" for label, text in parts.items() if text]


def relative(path: str, checkout: str) -> str:
    """Spell a path from the top of the checkout, if it lies in it. A transcript may come from another system."""
    path, top = path.replace("\\", "/"), checkout.replace("\\", "/").rstrip("/")
    return path.removeprefix(f"{top}/") if top else path


def root_holding(paths: Iterable[str], roots: Sequence[str]) -> str:
    """Return the root that holds the first of these paths to lie in one, or an empty string."""
    inside = (root for path in paths for root in roots if _is_absolute(path) and _lies_in(path, root))
    return next(inside, "")


def _lies_in(path: str, root: str) -> bool:
    return not _is_absolute(relative(f"{path}/", root))


def _is_absolute(path: str) -> bool:
    return path.startswith("/") or path[1:2] == ":"


def _names_task(request: str) -> bool:
    return len(request.encode()) >= MIN_TASK_BYTES


def _one_line(text: str, chars: int) -> str:
    return shorten(" ".join(redact(storable(text[:_READ_CHARS])).text.split()), chars)
