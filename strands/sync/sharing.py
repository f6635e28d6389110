"""What passes through a channel. A scope that is here and was not chosen neither leaves nor is written to."""

from collections.abc import Collection
from dataclasses import dataclass

from memory.history.union import ScopeUnion
from memory.models import Memory, Scope
from memory.models.memories import GLOBAL
from strands.absorbing import Histories, scopes_in
from strands.models import Channel
from strands.opening import Opened
from strands.selection import narrowed, with_absorbed


def shared(channel: Channel) -> set[str] | None:
    """The uids of the shared scopes. None is all."""
    return None if channel.shares_everything else with_absorbed(channel.scopes)


@dataclass(frozen=True)
class Admission:
    """What may come in from one file."""

    scope_union: ScopeUnion
    accepted: Collection[str] | None
    held_back: list[str]  # Names of scopes.

    def vet(self, histories: Histories) -> Histories:
        if (accepted := self.accepted) is None:
            return histories
        here = Memory.objects.filter(id__in=histories).values_list("id", "scope__uid")
        # A memory that is private here stays as it is, even if it was shared once.
        private = {memory_id for memory_id, scope in here if scope not in accepted}
        cut = {subject: narrowed(history, accepted) for subject, history in histories.items() if subject not in private}
        return {subject: history for subject, history in cut.items() if history}


def admission(channel: Channel, strand: Opened) -> Admission:
    """A scope that is new here comes in, and is shared from then on, unless it is one of our private projects."""
    plan, chosen = scopes_in(strand), shared(channel)
    if chosen is None:
        return Admission(plan, None, [])
    kept, offered = plan.survivors(), {history.subject for history in strand.reader.scopes()}
    private = {*Scope.objects.values_list("uid", flat=True), GLOBAL} - chosen
    touched = {kept.get(uid, uid) for uid in private}
    declined = set(channel.declined)
    held = {uid for uid in offered if kept[uid] in touched}
    names = sorted({plan.after[kept[uid]].name for uid in held - declined})
    return Admission(scopes_in(strand, offered - held) if held else plan, (chosen | offered) - held, names)
