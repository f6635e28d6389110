"""Decides what passes through a channel. A scope that is here and was not chosen neither leaves nor is written to."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from memory.core.vocabulary import GLOBAL
from memory.history.projection import follow_merges, survivors
from memory.history.state import ScopeState
from memory.models import Memory
from memory.replication.union import ScopeUnion
from strands.loading import Histories, scopes_in
from strands.models import Channel
from strands.opening import Opened
from strands.selection import merged_away, narrowed, with_merged


def shared(channel: Channel) -> set[str] | None:
    """Return the uids of the shared scopes, or None for all."""
    return None if channel.shares_everything else with_merged(channel.scopes)


def on_archiving(**_: object) -> set[str]:
    """Return the scopes that some channel shares. Use is not synced, so no one device can tell what has faded there."""
    found: set[str] = set()
    for channel in Channel.objects.all():
        uids = shared(channel)
        found.update(survivors() if uids is None else uids)
    return found


def audiences(scopes: Mapping[str, ScopeState]) -> dict[str, set[str]]:
    """Return, for each of these scopes, the channels through which something written to it would leave."""
    merged_into = {uid: state.merged_into for uid, state in scopes.items()}
    chosen = {
        channel.uid: set(scopes) if channel.shares_everything else with_merged(channel.scopes, merged_into)
        for channel in Channel.objects.all()
    }
    kept = follow_merges(merged_into)
    return {uid: {channel for channel, uids in chosen.items() if kept[uid] in uids} for uid in scopes}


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
        private -= merged_away(private, accepted)
        cut = {subject: narrowed(history, accepted) for subject, history in histories.items() if subject not in private}
        return {subject: history for subject, history in cut.items() if history}


def admission(channel: Channel, strand: Opened) -> Admission:
    """Decide what a file may bring in.

    A scope that is new here comes in, and is shared from then on, unless it is one of our private projects. A change
    that would make a shared scope and a private one into one project is left out, and the memories still come.
    """
    whole, chosen = scopes_in(strand), shared(channel)
    if chosen is None:
        return Admission(whole, None)
    ours, offered = survivors(), {history.subject for history in strand.reader.scopes()}
    private = {*ours, *channel.declined, GLOBAL} - chosen
    held = {uid: {uid} for uid in offered & private}  # Each with the private scopes that are in its way.
    plan = scopes_in(strand, offered - held.keys()) if held else whole
    while joining := _joining_private(plan, offered - held.keys(), private, ours):
        held |= joining
        plan = scopes_in(strand, offered - held.keys())
    notices = {
        _left_out(whole.after[uid].name, plan.before.get(blocker, whole.after[uid]).name)
        for uid, blockers in held.items()
        for blocker in blockers - set(channel.declined)
        if uid not in chosen or blocker not in offered
    }
    taken = offered - held.keys()
    return Admission(plan, (chosen | taken) & plan.after.keys(), taken - ours.keys(), sorted(notices))


def _joining_private(
    plan: ScopeUnion, taken: set[str], private: set[str], ours: Mapping[str, str]
) -> dict[str, set[str]]:
    """Return the scopes that the plan would newly make one project with private ones, each with those."""
    kept = plan.survivors()
    joining = {
        uid: {other for other in private if kept.get(other) == kept[uid] and ours.get(other) != ours.get(uid)}
        for uid in taken
    }
    return {uid: others for uid, others in joining.items() if others}


def _left_out(offered: str, private: str) -> str:
    if offered == private:
        return f"Left out {offered}, which is private here. `helix sync share {private}` shares it both ways."
    return (
        f"{offered} is one project with {private} for the sender, but not here, where that is private. "
        f"`helix sync share {private}` shares it both ways."
    )
