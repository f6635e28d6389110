"""Writes verdicts as ordinary revisions."""

from collections.abc import Sequence
from dataclasses import replace

from memory.anchors import earlier, placing
from memory.core.caller import HELIX
from memory.core.vocabulary import Relation
from memory.history.commits import Change
from memory.history.projection import states_of
from memory.learning import belief, folding, replacements
from memory.learning.consolidation.planning import Act, Step
from memory.models import ConflictReason, Edge, Outdated
from memory.stats import usage


def action_of(steps: Sequence[Step]) -> str:
    """Return the most significant act among the steps, which names the version in the log."""
    return next(act.value for act in Act if any(step.act is act for step in steps))


def apply(change: Change, steps: Sequence[Step]) -> None:
    if steps[0].act is Act.FOLD:
        _fold(change, steps[0])
        return
    before = {claim.id: claim.state for step in steps for claim in (step.old, step.new)}
    states = dict(before)
    for step in steps:
        old, new = states[step.old.id], states[step.new.id]
        if step.act is Act.SUPERSEDE:
            closed, new = belief.superseded(old, new, agent=HELIX, at=change.at)
            old = replace(closed, valid_to=min(step.new.said_at, old.valid_to or step.new.said_at))
            replacements.tell_its_writer(old, new)
        elif step.act is Act.FLAG:
            old, new = belief.unlinked(old, new, Relation.COEXISTS_WITH)
            new = belief.flagged(old, new, agent=HELIX, at=change.at)
            ConflictReason.objects.update_or_create(
                memory_id=step.new.row, other=old.id, defaults={"reason": step.reason}
            )
        else:
            old, new = belief.unlinked(old, new, Relation.CONTRADICTS)
        states[old.id], states[new.id] = old, new
    change.put(*(state for state in states.values() if state != before[state.id]))


def _fold(change: Change, step: Step) -> None:
    kept, gone = sorted((step.old, step.new), key=lambda claim: claim.id)
    pointing = set(Edge.objects.filter(target=gone.id).values_list("memory__id", flat=True)) - {kept.id}
    redirected = [folding.redirected(state, gone.id, kept.id) for state in states_of(pointing).values()]
    earlier.set_aside([kept.id, gone.id])
    change.put(*folding.folded(kept.state, gone.state, at=change.at), *redirected)
    usage.move_to_survivor(from_row=gone.row, to_row=kept.row)
    if Outdated.objects.filter(memory_id=step.old.row).exists():
        placing.unanchor([step.old.id])  # Saying it again vouches for it against today's code.
    placing.move_to_survivor(from_row=gone.row, to_row=kept.row)
    ConflictReason.objects.filter(memory_id=gone.row).update(memory_id=kept.row)
