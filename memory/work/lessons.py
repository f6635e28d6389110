"""Keeps the fixes that were found, gives one back when its error comes again, and retires one that stops working."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from django.utils import timezone

from memory.core.caller import HELIX, Caller
from memory.core.procedures import procedure_text
from memory.core.vocabulary import MemoryType, Status
from memory.db.transactions import writing_locally
from memory.history.commits import commit
from memory.history.projection import state_of
from memory.history.state import Origin
from memory.ids import derived_id, new_id
from memory.learning import drafts
from memory.models import Memory, Scope, WorkEntry
from memory.recall.work import as_memory, entries_in
from memory.scopes.resolve import View, scope_keys
from memory.stats import usage
from memory.work import entries
from memory.work.entries import Occasion, Saved
from memory.work.errors import Error
from memory.work.shell import Line
from memory.work.troubleshooting import Fix, Setback

ATTRIBUTE = "lesson"
MAX_GIVEN = 2


@dataclass(frozen=True)
class _Known:
    """A lesson on record: still an entry, or by now a procedure."""

    holder: WorkEntry | Memory
    facts: dict[str, Any]


def lessons_for(view: View, error: Error) -> list[Memory]:
    """Return what put this error right before: procedures first, then the latest."""
    known = [each.holder for each in _known(view, error) if each.holder.status == Status.ACTIVE]
    return [holder if isinstance(holder, Memory) else as_memory(holder) for holder in known[:MAX_GIVEN]]


def text_of(fix: Fix) -> str:
    steps = ", then ".join(f"`{step.text}`" for step in fix.steps)
    outcome = f"It worked after {steps}." if fix.is_retry else f"What worked instead: {steps}."
    return f'`{fix.failed.text}` failed with the error "{fix.error.headline}"\n{outcome}'


def learn(caller: Caller, fix: Fix, occasion: Occasion) -> Saved | None:
    """Record a fix. One that another conversation found too becomes a procedure. Returns None if it is not wanted."""
    facts = {
        "marks": fix.error.marks,
        "change": fix.change,
        "commands": _commands(fix),
        "call": fix.call and derived_id(fix.call),
        "procedure": _procedure(fix),
    }
    alike = (each for each in _known(_view_of(occasion.scope), fix.error) if _is_same_fix(each, facts))
    known = next(alike, None)
    if known is None:
        return _save(WorkEntry(id=new_id(), kind=WorkEntry.Kind.LESSON), fix, facts, occasion)
    holder = known.holder
    if holder.status != Status.ACTIVE:
        # What the user forgot stays forgotten. What was retired comes back only by working again since.
        if holder.status != Status.ARCHIVED or occasion.at <= holder.updated_at:
            return None
        entry = holder if isinstance(holder, WorkEntry) else WorkEntry(id=new_id(), kind=WorkEntry.Kind.LESSON)
        return _save(entry, fix, facts, occasion)
    if isinstance(holder, Memory):
        with commit(actor=caller.agent, action="learn"):
            usage.note_repeated({holder.id: occasion.at})
        return Saved(holder.id, holder.content, holder.type, is_new=False)
    # A forked conversation starts with a copy of the other's calls.
    if holder.conversation == occasion.conversation or (facts["call"] and facts["call"] == known.facts["call"]):
        return Saved(holder.id, holder.content, MemoryType.EPISODE, is_new=False)
    procedure = procedure_of(caller, holder, occasion.scope)
    with commit(actor=caller.agent, action="keep lesson") as change:
        change.put(drafts.new_state(procedure, holder.id, change.at))
    entries.delete([holder])
    return Saved(holder.id, procedure.content, procedure.type, is_new=True)


def procedure_of(caller: Caller, entry: WorkEntry, scope: Scope) -> drafts.Draft:
    """Draft a lesson as a procedure, which is exported and synced like any other memory."""
    # Of the tool's output, only the line in the text goes along.
    facts = {"marks": entry.details["marks"][:1], **{name: entry.details[name] for name in ("change", "commands")}}
    origin = Origin.of(caller, f"{entry.agent} {entry.kind}", timezone.now(), ATTRIBUTE, by_user=False)
    return drafts.Draft(entry.details["procedure"], MemoryType.PROCEDURE, scope, origin, {ATTRIBUTE: facts})


def retire(setback: Setback, view: View, at: datetime) -> list[str]:
    """Archive the lessons whose commands were all run without putting their error right."""
    tried = {key for line in setback.tried for key in (line.text, *_keys(line))}
    failing = [
        each.holder
        for each in _known(view, setback.error)
        if each.holder.status == Status.ACTIVE and tried.issuperset(each.facts.get("commands") or [None])
    ]
    retired = []
    for holder in failing:
        if isinstance(holder, WorkEntry) and at >= holder.said_at:
            with writing_locally():
                WorkEntry.objects.filter(pk=holder.pk).update(status=Status.ARCHIVED, updated_at=at)
        elif isinstance(holder, Memory) and at >= holder.valid_from and not holder.pinned:
            with commit(actor=HELIX, action="retire lesson") as change:
                change.put(replace(state_of(holder.id), status=Status.ARCHIVED))
        else:
            continue
        retired.append(holder.id)
    return retired


def _save(entry: WorkEntry, fix: Fix, facts: dict[str, Any], occasion: Occasion) -> Saved:
    entries.save(entry, text_of(fix), facts, occasion)
    return Saved(entry.id, entry.content, MemoryType.EPISODE, is_new=True)


def _known(view: View, error: Error) -> list[_Known]:
    procedures = Memory.objects.filter(
        scope__in=view.scopes, status__in=list(Status), type=MemoryType.PROCEDURE, source__endswith=" lesson"
    )
    lessons = entries_in(view, None).filter(kind=WorkEntry.Kind.LESSON).order_by("-said_at")
    known = [
        *(_Known(memory, memory.attributes.get(ATTRIBUTE, {})) for memory in procedures.select_related("scope")),
        *(_Known(entry, entry.details) for entry in lessons),
    ]
    same = [each for each in known if _is_sound(each.facts) and error.repeats(each.facts["marks"])]
    return sorted(same, key=lambda each: each.holder.status != Status.ACTIVE)


def _is_sound(facts: object) -> bool:
    """Check the shape, since an import can give a procedure any attributes."""
    lists = [facts.get(name) for name in ("marks", "change", "commands")] if isinstance(facts, dict) else [None]
    return all(isinstance(items, list) and all(isinstance(item, str) for item in items) for items in lists) and bool(
        lists[0]
    )


def _is_same_fix(known: _Known, facts: dict[str, Any]) -> bool:
    shared = set(known.facts["change"]) & set(facts["change"])
    most = max(len(known.facts["change"]), len(facts["change"]))
    return bool(known.facts["commands"] == facts["commands"] or 2 * len(shared) > most)


def _commands(fix: Fix) -> list[str]:
    """Return what must have been run for a fix to count as tried. The command that failed is never enough."""
    keys = {key for step in fix.steps for key in _keys(step)}
    return sorted({step.text for step in fix.steps} if keys <= _keys(fix.failed) else keys)


def _keys(line: Line) -> set[str]:
    """Name each command of a line, with the folder that the line runs it in."""
    keys, moves = set(), ""
    for part in line.parts:
        if part in line.work:
            keys.add(moves + " ".join(part.words))
        elif part.program in ("cd", "pushd"):
            moves += f"cd {' '.join(part.call[1:]).removeprefix('./').rstrip('/')} && "
    return keys


def _view_of(scope: Scope) -> View:
    return View(scope.name, {scope_keys()[scope.uid]: scope})


def _procedure(fix: Fix) -> str:
    steps = [f"Run `{step.text}`" for step in fix.steps]
    if fix.is_retry:
        steps.append("Run the command again")
    else:
        steps[-1] += " instead"
    return procedure_text(
        f'When a command such as `{fix.failed.text}` fails with the error "{fix.error.headline}"', steps
    )
