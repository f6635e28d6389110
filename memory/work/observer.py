"""Watches the steps of one conversation, from hooks or a transcript, and says what is worth keeping."""

from collections import deque
from dataclasses import dataclass, field, replace

from memory.core.storable import storable
from memory.core.vocabulary import MemoryType
from memory.extraction import infer_type
from memory.extraction.sentences import split_sentences
from memory.importers.splitting import shorten
from memory.importers.steps import Command, Edit, Event, Plan, Prompt, Refusal, Reply
from memory.redaction import redact
from memory.work import shell, statements
from memory.work.errors import outcome_of
from memory.work.progress import Progress, relative
from memory.work.speech import speech_in
from memory.work.statements import Deed
from memory.work.troubleshooting import Breakthrough, Fix, Setback, Troubleshooting

RECENT_DEEDS = 12
MAX_DEED_CHARS = 100
MAX_HEARD = 1000


@dataclass(frozen=True)
class Candidate:
    """The user's own words, which have yet to pass the gate."""

    text: str


@dataclass(frozen=True)
class Rule:
    """A correction or a routine, which is kept as it is."""

    content: str

    @property
    def type(self) -> MemoryType:
        kind = infer_type(self.content)
        return kind if kind in (MemoryType.PREFERENCE, MemoryType.DECISION) else MemoryType.CONVENTION


Finding = Candidate | Rule | Fix | Setback | Breakthrough


@dataclass
class Notebook:
    """What is known of a conversation. Its hooks and its transcript each have an observer, and share one of these."""

    progress: Progress = field(default_factory=Progress)
    heard: deque[int] = field(default_factory=lambda: deque(maxlen=MAX_HEARD))  # Hashes of what was learned from.
    is_private: bool = False


class Observer:
    def __init__(self, notebook: Notebook, *, is_private_turn: bool = False) -> None:
        self.notebook = notebook
        self._troubleshooting = Troubleshooting()
        self._deeds: deque[Deed] = deque(maxlen=RECENT_DEEDS)  # Since the last prompt.
        self._reply = ""
        self._was_stopped = False
        self.is_private_turn = is_private_turn

    def see(self, event: Event, *, checkout: str, folder: str) -> list[Finding]:
        if isinstance(event, Prompt):
            return self._hear(event.text)
        if self.is_private_turn or self.notebook.is_private:
            return []
        if isinstance(event, Refusal):
            self._was_stopped = True
            self._deeds += [_refused(deed) for deed in _deeds_of(event.action, checkout)]
            return self._hear(event.reason, is_request=False) if event.reason else []
        if isinstance(event, Command):
            return self._follow(event, checkout, folder)
        if isinstance(event, Edit):
            self._troubleshooting.note_edit()
            self._deeds += _deeds_of(event, checkout)
            for path in event.paths:
                self.notebook.progress.note_edit(path, folder)
        elif isinstance(event, Plan):
            self.notebook.progress.note_plan(event)
        elif isinstance(event, Reply):
            self.notebook.progress.note_reply(event.text)
            self._reply = self.notebook.progress.reply
        return []

    def _hear(self, text: str, *, is_request: bool = True) -> list[Finding]:
        speech, notebook = speech_in(text), self.notebook
        notebook.is_private |= speech.ends_capture
        if not (speech.sentences or speech.passing or speech.is_private):  # A notice, in the middle of a turn.
            return []
        deeds, was_stopped = list(self._deeds) or self._last_words(), self._was_stopped
        self._deeds.clear()
        self._was_stopped, self.is_private_turn, self._reply = False, speech.is_private, ""
        if speech.is_private or notebook.is_private:
            return []
        if is_request:
            notebook.progress.note_request(speech)
        if (digest := hash(tuple(speech.sentences))) in notebook.heard:
            return []
        notebook.heard.append(digest)
        correcting = statements.correcting_sentences(speech, deeds, was_stopped=was_stopped) if deeds else []
        rules = [statements.correction_text(correcting, deeds)] if correcting else statements.routines_in(speech)
        rest = statements.text_for_gate(speech, taken=correcting)
        return [*map(Rule, rules), *([Candidate(rest)] if rest else [])]

    def _follow(self, command: Command, checkout: str, folder: str) -> list[Finding]:
        line = shell.parse_in(command, checkout=checkout, folder=folder)
        if not line.parts:
            return []
        self._was_stopped = False
        if not line.is_query:
            self._deeds.append(_ran(line))
        failed, error = outcome_of(command, line)
        if failed:
            return [*self._troubleshooting.note_failure(line, error, command.call)]
        for path in filter(None, (part.written for part in line.parts)):
            self.notebook.progress.note_edit(line.located(path), folder)
        return [*self._troubleshooting.note_success(line)]

    def _last_words(self) -> list[Deed]:
        """Stand in for the deeds of a turn in which the agent only spoke."""
        return [
            Deed(f'said "{shorten(said, MAX_DEED_CHARS)}"', said) for said in reversed(split_sentences(self._reply))
        ]


def _deeds_of(action: Command | Edit | None, checkout: str) -> list[Deed]:
    if isinstance(action, Command):
        return [_ran(shell.parse(action.line, checkout))]
    paths = (redact(storable(relative(path, checkout)[:300])).text for path in (action.paths if action else ()))
    return [Deed(f"edited `{path}`", path) for path in paths]


def _ran(line: shell.Line) -> Deed:
    return Deed(f"ran `{shorten(line.text, MAX_DEED_CHARS)}`", line.text)


def _refused(deed: Deed) -> Deed:
    verb, _, rest = deed.description.partition(" ")
    return replace(deed, description=f"tried to {'run' if verb == 'ran' else 'edit'} {rest}", was_refused=True)
