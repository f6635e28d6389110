"""Decides what passes through a channel. A scope that is here and was not chosen neither leaves nor is written to."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from memory.core.vocabulary import GLOBAL
from memory.history.projection import survivors
from memory.models import Memory, Scope
from memory.replication.union import ScopeUnion
from strands.loading import Histories, scopes_in
from strands.models import Channel
from strands.opening import Opened
from strands.selection import narrowed, with_merged


def shared(channel: Channel) -> set[str] | None:
    """Return the uids of the shared scopes, or None for all."""
    return None if channel.shares_everything else with_merged(channel.scopes)


@dataclass(frozen=True)
class Admission:
    """Says what may come in from one file."""

    scope_union: ScopeUnion
    accepted: Collection[str] | None
    new: Collection[str] = ()  # The accepted scopes that were not here before.
    notices: Sequence[str] = ()

    def vet(self, histories: Histories) -> Histories:
        if (accepted := self.accepted) is None:
            return histories
        here = Memory.objects.filter(id__in=histories).values_list("id", "scope__uid")
        # A memory that is private here stays as it is, even if it was shared once.
        private = {memory_id for memory_id, scope in here if scope not in accepted}
        cut = {subject: narrowed(history, accepted) for subject, history in histories.items() if subject not in private}
        return {subject: history for subject, history in cut.items() if history}


def admission(channel: Channel, strand: Opened) -> Admission:
    """Decide what a file may bring in.

    A scope that is new here comes in, and is shared from then on, unless it is one of our private projects.
    """
    plan, chosen = scopes_in(strand), shared(channel)
    if chosen is None:
        return Admission(plan, None)
    kept, offered = plan.survivors(), {history.subject for history in strand.reader.scopes()}
    private = {*Scope.objects.values_list("uid", flat=True), GLOBAL} - chosen
    touched = {kept.get(uid, uid) for uid in private}
    held = {uid for uid in offered if kept[uid] in touched}
    missed = {kept[uid] for uid in held - set(channel.declined)}
    ours = survivors()
    blockers = {ours.get(uid, uid) for uid in private if kept.get(uid) in missed}
    notices = sorted(
        _left_out(plan.after[kept[uid]].name, plan.before.get(uid, plan.after[uid]).name) for uid in blockers
    )
    taken = scopes_in(strand, offered - held) if held else plan
    return Admission(taken, (chosen | offered) - held, offered - held - ours.keys(), notices)


def _left_out(offered: str, private: str) -> str:
    reason = "which" if offered == private else f"which is one project with {private} for the sender, and that"
    return f"Left out {offered}, {reason} is private here. `helix sync share {private}` shares it both ways."
