"""Decides what a hook puts into a conversation, and what it takes from one."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

from mcp_bridge.activity import journal
from mcp_bridge.hooks import prompts, replies
from mcp_bridge.hooks.conversations import Told, told_in
from mcp_bridge.hooks.events import Event
from mcp_bridge.hooks.names import Moment
from mcp_bridge.hooks.replies import Part
from mcp_bridge.hooks.sending import is_too_late, send
from memory.core.caller import Caller
from memory.core.errors import HelixError
from memory.extraction.own_text import without_own_text
from memory.importers.steps import Command, Edit, Prompt, Read, Reply
from memory.jobs import priority
from memory.models import Memory, Occasion
from memory.recall.feedback import Trigger
from memory.scopes.reading import view_for_reading
from memory.scopes.resolve import View
from memory.services.capture import Capture, from_prompt
from memory.work import errors, lessons, reminders, shell
from memory.work.entries import conversation_key

MIN_PROMPT_BYTES = 12
MAX_PROMPT_CHARS = 60_000  # Within the limit of a slice, in any script.
_FORGETFUL_STARTS = ("clear", "compact")


def answer(caller: Caller, event: Event, *, learns: bool, follows_work: bool, expires: float | None = None) -> str:
    """Return the text to add for an event. `learns` captures prompts, and `follows_work` all the rest too."""
    follows_work = follows_work and bool(event.session)
    if event.agent == "gemini" and event.source == "clear":
        expires = 0  # Gemini CLI drops what this hook adds after `/clear`, so the next prompt brings the briefing.
    parts = []
    if event.moment is Moment.START:
        parts = _at_start(caller, event, follows_work, expires)
    elif event.moment is Moment.PROMPT:
        parts = _at_prompt(caller, event, learns, follows_work, expires)
    elif follows_work:
        with priority.caller_waiting():
            if event.moment is Moment.TURN_END:
                _at_turn_end(caller, event)
            else:
                parts = _around_tool(caller, event, expires)
    is_captured = follows_work and not caller.read_only
    return send(caller, parts, session=event.session, is_captured=is_captured, expires=expires)


def context_for(
    caller: Caller,
    *,
    session: str,
    prompt: str | None,
    fresh: bool = False,
    learn: bool = False,
    expires: float | None = None,
) -> str:
    """Return the text for a start, when `prompt` is None, or for a prompt. A conversation is briefed at its first."""
    parts = _context(caller, session, prompt, fresh=fresh, learn=learn, expires=expires)
    return send(caller, parts, session=session, is_captured=False, expires=expires)


def capture(caller: Caller, prompt: str) -> None:
    """Learn from a prompt. A refusal goes only to the activity log, so that the prompt still gets its context."""
    if prompt.strip():
        with suppress(HelixError), journal.recording(caller, "hook_capture", writes=True) as call:
            call.ids = from_prompt(caller, prompt)


def _context(
    caller: Caller, session: str, prompt: str | None, *, fresh: bool = False, learn: bool = False, expires: float | None
) -> list[Part]:
    told = told_in(caller.agent, session, fresh=fresh)
    with priority.caller_waiting(), _unless_too_late(told, expires):
        parts = []
        if not told.is_briefed and (prompt is None or session):
            told.is_briefed = True
            own = "" if fresh else conversation_key(session)  # It needs its own hand-off only if it lost its context.
            parts.append(replies.briefing_for(caller, told, without_hand_off_of=own))
        parts.append(_relevant(caller, told, prompt or ""))
        if learn:  # Afterwards, or the prompt would be recalled as its own answer.
            capture(caller, prompt or "")
    return parts


def _at_start(caller: Caller, event: Event, follows_work: bool, expires: float | None) -> list[Part]:
    told = told_in(caller.agent, event.session)
    is_back = event.source == "resume" and told.is_briefed
    parts = _context(caller, event.session, None, fresh=event.source in _FORGETFUL_STARTS, expires=expires)
    if is_back:
        with _unless_too_late(told, expires):
            parts.append(replies.hand_offs_since(caller, told, conversation_key(event.session)))
    if follows_work and event.source in ("resume", "fork"):
        with _capturing(caller, event) as running:
            running.resume()
    if follows_work and event.source == "compact" and not caller.read_only:
        parts.append(Part(replies.AFTER_COMPACTION))
    return parts


def _at_prompt(caller: Caller, event: Event, learns: bool, follows_work: bool, expires: float | None) -> list[Part]:
    learns = learns and not event.subagent  # A subagent's prompt is another model's.
    text = event.prompt[:MAX_PROMPT_CHARS]
    parts = _context(caller, event.session, text, learn=learns and not follows_work, expires=expires)
    if learns and follows_work and not caller.read_only:
        with priority.caller_waiting(), _capturing(caller, event, "hook_capture") as running:
            running.catch_up()  # No hook reports a refused command or an interruption.
            running.see(Prompt(event.prompt))
    return parts


def _at_turn_end(caller: Caller, event: Event) -> None:
    if not (caller.read_only or event.subagent):
        with _capturing(caller, event, "hook_hand_off") as running:
            running.catch_up()
            running.see(Reply(event.reply))  # The transcript may not have it yet.
            running.hand_off(event.roots)


def _around_tool(caller: Caller, event: Event, expires: float | None) -> list[Part]:
    action, is_breakthrough = event.action, False
    if action is None:
        return []
    # A subagent's commands would interleave with the others', and it is gone by the next turn. Its edits stay.
    is_followed = isinstance(action, Edit) or not (event.subagent or isinstance(action, Read))
    if event.moment is not Moment.BEFORE_TOOL and is_followed and not caller.read_only:
        with _capturing(caller, event) as running:
            if isinstance(action, Command) and action.failed is None:
                action = running.with_status(action)
            running.see(action)
            is_breakthrough = running.captured.is_breakthrough
    if not event.takes_context:
        return []
    told = told_in(caller.agent, event.session + event.subagent)
    with _unless_too_late(told, expires):
        parts = list(_reminders(caller, told, replace(event, action=action)))
        if is_breakthrough and isinstance(action, Command) and not told.is_asked_to_save:
            told.is_asked_to_save = True
            parts.append(Part(replies.AFTER_STRUGGLE, Trigger(Occasion.COMMAND, shell.parse(action.line).text)))
    return parts


def _reminders(caller: Caller, told: Told, event: Event) -> Iterator[Part]:
    view, action = view_for_reading(caller), event.action
    if isinstance(action, Edit | Read):
        if notes := reminders.for_files(view, action.paths):
            files = reminders.files_named(view, action.paths)
            yield _offer(caller, view, told, Trigger(Occasion.FILE, ", ".join(files), files), notes)
    elif isinstance(action, Command):
        line = shell.parse_in(action, checkout="", folder=caller.folder)
        error = errors.outcome_of(action, line)[1] if event.moment is not Moment.BEFORE_TOOL else None
        if error:
            # The briefing may have had it as a procedure, but now is when it counts.
            known = lessons.lessons_for(view, error)
            yield _offer(caller, view, Told(), Trigger(Occasion.ERROR, error.headline, error.marks), known)
        if notes := reminders.for_command(view, line):
            yield _offer(
                caller, view, told, Trigger(Occasion.COMMAND, line.text, reminders.names_in(view, line)), notes
            )


def _offer(caller: Caller, view: View, told: Told, trigger: Trigger, memories: Sequence[Memory]) -> Part:
    """Word what is new. Only a hook that says something is logged, or tools would crowd all else out of the log."""
    part = replies.unseen(caller, view, told, trigger, memories)
    if part.cues:
        with journal.recording(caller, f"hook_{trigger.occasion}") as call:
            call.ids = list(part.cues)
    return part


def _relevant(caller: Caller, told: Told, prompt: str) -> Part:
    query = without_own_text(prompt).strip()
    if len(query.encode(errors="replace")) < MIN_PROMPT_BYTES:
        return Part()
    with journal.recording(caller, "hook_prompt") as call:
        view = view_for_reading(caller)
        pasted_error = errors.error_in(query)
        known_fixes = lessons.lessons_for(view, pasted_error) if pasted_error else []
        found = [*known_fixes, *prompts.memories_for(view, query)]
        part = replies.unseen(caller, view, told, Trigger(Occasion.PROMPT, query), found)
        call.ids = list(part.cues)
    return part


@contextmanager
def _capturing(caller: Caller, event: Event, action: str = "hook_lesson") -> Iterator[Capture]:
    """Capture within the block. What it stores, or a refusal, goes to the activity log and never stops the answer."""
    running = Capture(caller, event.session, "" if event.subagent else event.transcript)
    refusal = None
    try:
        yield running
    except HelixError as error:
        refusal = error
    told_in(caller.agent, event.session).shown.update(running.captured.ids)  # It was said in this conversation.
    if running.captured.ids or refusal:
        with suppress(HelixError), journal.recording(caller, action, writes=True) as call:
            call.ids = running.captured.ids
            if refusal:
                raise refusal


@contextmanager
def _unless_too_late(told: Told, expires: float | None) -> Iterator[None]:
    """Take back what the block told the conversation if the hook has given up, so that it is told next time."""
    was_briefed, shown = told.is_briefed, set(told.shown)
    yield
    if is_too_late(expires):
        told.is_briefed, told.shown = was_briefed, shown
