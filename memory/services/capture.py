"""Captures a conversation as it goes on: the user's lasting words, lessons, and a hand-off."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from django.utils import timezone

from memory.core.caller import OWNER, Caller
from memory.history.commits import commit
from memory.history.state import Origin
from memory.importers.steps import Command, Edit, Event, Prompt, Step
from memory.learning import drafts
from memory.models import WorkEntry
from memory.recall.work import checkout_of
from memory.scopes.repository import repository_at
from memory.scopes.resolve import scope_for_writing, view_for
from memory.services import reply_log, slices
from memory.work import entries, lessons, live
from memory.work.live import LiveConversation
from memory.work.observer import Candidate, Finding, Notebook, Observer, Rule
from memory.work.progress import root_holding
from memory.work.troubleshooting import Breakthrough, Fix, Setback

EXTRACTOR = "capture"


@dataclass
class Captured:
    ids: list[str] = field(default_factory=list)
    is_breakthrough: bool = False


def from_prompt(caller: Caller, prompt: str) -> list[str]:
    """Learn from a prompt by itself, with nothing known of the conversation."""
    caller.require_writer()
    captured = Captured()
    for finding in Observer(Notebook()).see(Prompt(prompt), checkout="", folder=""):
        _store(caller, "", finding, timezone.now(), captured)
    return captured.ids


class Capture:
    """Captures what one hook reports. `transcript` is the agent's own file, or empty."""

    def __init__(self, caller: Caller, session: str, transcript: str) -> None:
        self.caller, self.captured = caller, Captured()
        self._transcript = transcript
        self._conversation: LiveConversation = live.conversation(caller.agent, session)
        repository = view_for(caller).repository
        self._checkout = str(repository.top) if repository else caller.folder

    def resume(self) -> None:
        """Pass over what was said before capture was turned on."""
        with self._conversation.lock:
            if not self._conversation.is_on_record:
                self._conversation.transcript.new_steps(self._transcript)
                self._conversation.save_position()

    def see(self, event: Event) -> None:
        # No hook reports a queued prompt, so only the transcript may know that a private turn has begun or ended.
        by_transcript = self._conversation.by_transcript
        if isinstance(event, Edit) or by_transcript.is_private_turn:
            self.catch_up()
        with self._conversation.lock:
            if by_transcript.is_private_turn and not isinstance(event, Prompt):
                return
            findings = self._conversation.by_hooks.see(event, checkout=self._checkout, folder=self.caller.folder)
            self._keep(findings, timezone.now())

    def catch_up(self) -> list[Step]:
        """Learn from what the transcript has gained, and return those steps."""
        with self._conversation.lock:
            steps, now = self._conversation.transcript.new_steps(self._transcript), timezone.now()
            for step in steps:
                findings = self._conversation.by_transcript.see(
                    step.event, checkout=self._checkout, folder=step.folder or self.caller.folder
                )
                self._keep(findings, min(step.said_at or now, now))
            return steps

    def with_status(self, command: Command) -> Command:
        """Look up whether a command failed, for an agent that tells only its transcript."""
        recorded = (step.event for step in self.catch_up() if isinstance(step.event, Command))
        return replace(command, failed=next((each.failed for each in recorded if each.call == command.call), None))

    def hand_off(self, roots: Sequence[str] = ()) -> None:
        """Write the conversation's hand-off in place of its last one. `roots` are the folders open in its editor."""
        conversation, notebook = self._conversation, self._conversation.notebook
        with conversation.lock:
            if notebook.is_private:
                if earlier := entries.hand_off_of(conversation.key):
                    entries.delete([earlier])
                    reply_log.erase_naming(ids=[earlier.id])
                reply_log.make_private(conversation.key)
            elif notebook.progress.is_worth_handing_off:
                earlier = entries.hand_off_of(conversation.key)
                worker = replace(self.caller, folder=self._where_the_work_is(roots, earlier))
                entry = entries.save_hand_off(notebook.progress, _occasion(worker, conversation.key, timezone.now()))
                self.captured.ids += [] if earlier else [entry.id]  # One line in the activity log is enough.
            conversation.save_position()

    def _where_the_work_is(self, roots: Sequence[str], earlier: WorkEntry | None) -> str:
        """Follow the last edit, so that a look into another project does not carry the hand-off there."""
        checkouts = [earlier.checkout] if earlier and repository_at(earlier.checkout) else []
        last_edited = self._conversation.notebook.progress.files[::-1]
        root = root_holding(last_edited, sorted([self._checkout, *roots, *checkouts], key=len, reverse=True))
        return self.caller.folder if root in ("", self._checkout) else root

    def _keep(self, findings: Sequence[Finding], at: datetime) -> None:
        for finding in findings:
            _store(self.caller, self._conversation.key, finding, at, self.captured)


def _store(caller: Caller, conversation: str, finding: Finding, at: datetime, captured: Captured) -> None:
    ids: Iterable[str] = ()
    match finding:
        case Candidate():
            ids = slices.observe(caller=caller, text=finding.text, source=OWNER).ids
        case Rule():
            ids = [_store_rule(caller, finding, at)]
        case Fix():
            ids = [saved.id] if (saved := lessons.learn(caller, finding, _occasion(caller, conversation, at))) else []
        case Setback():
            ids = lessons.retire(finding, view_for(caller), at)
        case Breakthrough():
            captured.is_breakthrough = True
    captured.ids += ids


def _store_rule(caller: Caller, rule: Rule, at: datetime) -> str:
    embedded = drafts.embed_if_quick([(rule.content, rule.type)])
    with commit(actor=caller.agent, action="learn") as change:
        origin = Origin.of(caller, OWNER, at, EXTRACTOR, by_user=True)
        draft = drafts.Draft(rule.content, rule.type, scope_for_writing(caller), origin)
        return drafts.store(change, [draft], folder=caller.folder, embedded=embedded)[0].id


def _occasion(caller: Caller, conversation: str, at: datetime) -> entries.Occasion:
    view = view_for(caller)
    # An existing scope is only read, so that a turn's end never waits for a team's database to take a write.
    known = (scope for scope in view.scopes.values() if scope.name == view.name and view.in_project)
    scope = next(known, None) or scope_for_writing(caller)
    return entries.Occasion(scope, caller.agent, conversation, *checkout_of(view), at)
