"""Stores text as it is given: notes, typed writes and procedures."""

from collections.abc import Sequence

from django.utils import timezone

from memory.core.caller import HELIX, Caller
from memory.core.errors import Conflict, InvalidInput, TooLarge
from memory.core.fingerprints import normal_form
from memory.core.limits import MAX_PAGE
from memory.core.procedures import parse_procedure, procedure_text, separate_steps
from memory.core.vocabulary import MemoryType, Relation, Status
from memory.extraction import infer_type
from memory.extraction.typing_rules import names_one_project
from memory.history.commits import Change, commit
from memory.history.projection import states_of
from memory.history.references import reference_of
from memory.history.state import MemoryState, Origin
from memory.learning import belief, drafts, packages, quotations
from memory.models import Edge, Memory, Scope
from memory.recall.lookup import memory_for
from memory.validation import admitted_text, checked_text, clean_label

VERBATIM = "verbatim"


def remember(
    *,
    caller: Caller,
    text: str,
    type: MemoryType | None = None,
    scope: str = "",
    source: str = "",
    replaces: Sequence[str] = (),
    field: str = "text",
    updates_procedure: bool = False,
) -> drafts.Stored:
    """Store a text as one memory. The id is final, and the very next search finds the memory."""
    content = admitted_text(text, field=field)
    if not replaces and (quoted := quotations.quoted_id(caller, content, scope)):
        return drafts.Stored(quoted, is_new=False)
    kind = type or infer_type(content)
    source = clean_label(source, field="source") or caller.agent
    embedded = drafts.embed_meanwhile(content, kind)
    with commit(actor=caller.agent, action="replace" if replaces else "note") as change:
        replaced = to_replace(caller, replaces, scope)
        home = scope_of_correction(caller, scope, content, type, replaced)
        origin = Origin.of(caller, source, timezone.now(), VERBATIM, by_user=caller.is_owner)
        draft = drafts.Draft(content, kind, home, origin, packages.attributes_for(caller.folder, home))
        # Naming what it replaces overrules a fold that took this text for a duplicate.
        [stored] = drafts.store(change, [draft], folder=caller.folder, embedded=embedded, follow_folds=not replaced)
        replace_with(change, caller, stored.id, replaced)
        if updates_procedure:
            replace_with(change, caller, stored.id, _with_same_trigger(home, content), is_implied=True)
    return stored


def learn(*, caller: Caller, trigger: str, steps: Sequence[str], scope: str = "") -> drafts.Stored:
    """Store a procedure. New steps for a known trigger replace the old ones."""
    trigger = checked_text(trigger, field="trigger")
    if not (steps := separate_steps(steps)):
        raise InvalidInput("`steps` is empty.", "Give at least one step.")
    text = procedure_text(trigger, steps)
    return remember(
        caller=caller, text=text, type=MemoryType.PROCEDURE, scope=scope, field="steps", updates_procedure=True
    )


def to_replace(caller: Caller, ids: Sequence[str], scope: str) -> list[Memory]:
    if len(ids) > MAX_PAGE:
        raise TooLarge(f"`replaces` has over {MAX_PAGE} items.", "Send fewer at once.")
    return [memory_for(caller, memory_id, field="replaces", scope=scope) for memory_id in ids]


def scope_of_correction(
    caller: Caller, scope: str, content: str, kind: MemoryType | None, replaced: Sequence[Memory]
) -> Scope:
    """Return the scope to store a text in, given the memories that it replaces.

    A correction goes where the memory that it corrects is, and never retires another scope's. What an agent says
    of one project does not follow it to `global` unasked.
    """
    is_local = not caller.is_owner and any(memory.scope.is_global for memory in replaced) and names_one_project(content)
    follows = replaced and not scope and not is_local
    home = replaced[0].scope if follows else drafts.target_scope(caller, scope, content, kind)
    if elsewhere := next((memory for memory in replaced if memory.scope != home), None):
        raise InvalidInput(
            f"`replaces` names a memory in {elsewhere.scope.name}, but this one would go to {home.name}.",
            f"Pass `scope` {elsewhere.scope.name} to correct it there, or leave `replaces` out to keep both.",
        )
    return home


def replace_with(
    change: Change, caller: Caller, new_id: str, replaced: Sequence[Memory], *, is_implied: bool = False
) -> None:
    """Supersede memories with a new one.

    An agent cannot retire a pinned memory or a file's passage, nor the user's own statement without naming it. The pair
    then waits for review.
    """
    for old_id in dict.fromkeys(memory.id for memory in replaced if memory.id != new_id):
        states = states_of([old_id, new_id])
        old, new = states[old_id], states[new_id]
        if old.status == Status.SUPERSEDED and not new.has_link("supersedes", old.id) and not _retired_by_helix(old):
            raise Conflict(
                "`replaces` names a memory that was already replaced. Nothing was stored.",
                "Search for the current one, and replace that.",
            )
        is_protected = old.pinned or reference_of(old) is not None or (is_implied and old.by_user)
        if is_protected and old.status == Status.ACTIVE and not caller.is_owner:
            change.put(belief.flagged(old, new, agent=caller.agent, at=change.at))
        elif old.status in (Status.ACTIVE, Status.ARCHIVED):
            change.put(*belief.superseded(old, new, agent=caller.agent, at=change.at))


def _retired_by_helix(old: MemoryState) -> bool:
    """Say whether consolidation superseded this memory.

    The worker may get there first, while an agent is still settling the `similar` list of its last note.
    """
    return Edge.objects.filter(target=old.id, relation=Relation.SUPERSEDES, agent=HELIX).exists()


def _with_same_trigger(scope: Scope, content: str) -> list[Memory]:
    trigger = parse_procedure(content).trigger
    procedures = scope.memories.filter(
        status=Status.ACTIVE, type=MemoryType.PROCEDURE, path="", content__istartswith=trigger
    )
    return [
        other for other in procedures if normal_form(parse_procedure(other.content).trigger) == normal_form(trigger)
    ]
