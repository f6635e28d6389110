"""Turns the judge's rulings on texts into steps, given who said each text and when."""

from dataclasses import dataclass, replace
from enum import StrEnum

from memory.core.packages import packages_in
from memory.core.vocabulary import Relation
from memory.judge import Ruling, Verdict
from memory.learning import belief, earlier_rulings
from memory.learning.consolidation.claims import Claim
from memory.learning.consolidation.comparisons import Comparison, Rulings
from memory.llm.second_opinion import opinions_on

# One sentence that seems to overturn more than this is more likely misread than right.
MAX_RETIRED = 3


class Act(StrEnum):
    FOLD = "fold"
    SUPERSEDE = "supersede"
    FLAG = "flag"
    UNFLAG = "unflag"


@dataclass(frozen=True)
class Step:
    act: Act
    old: Claim
    new: Claim
    reason: str
    is_guess: bool = False  # Flagged only because the judge could not tell.


def plan(comparison: Comparison, rulings: Rulings) -> list[Step]:
    """Return the steps to take for a memory and its neighbours.

    A fold comes alone, since it changes what the other pairs are.
    """
    rulings.fetch([comparison])
    steps = []
    for old, new in comparison.pairs:
        if step := _step(old, new, rulings.on(old, new, comparison)):
            if step.act is Act.FOLD:
                return [step]
            steps.append(step)
    return _cautious(comparison.memory_id, _with_second_opinions(steps))


def _step(old: Claim, new: Claim, ruling: Ruling | None) -> Step | None:
    if _is_flagged_though_settled(old, new):
        return Step(Act.UNFLAG, old, new, "the owner kept both")
    step = _step_for(old, new, ruling) if ruling else None
    return step if step and not earlier_rulings.was_ruled_on(old.state, new.state) else None


def _step_for(old: Claim, new: Claim, ruling: Ruling) -> Step | None:
    if ruling.verdict is Verdict.DUPLICATE:
        return Step(Act.FOLD, old, new, ruling.reason)
    if earlier_rulings.are_rival_corrections(old.state, new.state):
        return Step(Act.FLAG, old, new, "two devices corrected the same memory")
    if ruling.verdict is Verdict.SUPERSEDES:
        return _correction(old, new, ruling.reason)
    return _possible_conflict(old, new, ruling)


def _with_second_opinions(steps: list[Step]) -> list[Step]:
    guesses = [step for step in steps if step.is_guess]
    settled = [step for step in steps if not step.is_guess]
    for step, verdict in zip(guesses, opinions_on([(step.old.text, step.new.text) for step in guesses]), strict=True):
        if verdict is Verdict.SUPERSEDES:
            settled.append(_correction(step.old, step.new, "a language model read it as a correction"))
        elif verdict is Verdict.CONFLICT:
            settled.append(step)
    return settled


def _correction(old: Claim, new: Claim, reason: str) -> Step:
    obstacle = _obstacle(old, new)
    return Step(Act.FLAG if obstacle else Act.SUPERSEDE, old, new, obstacle or reason)


def _obstacle(old: Claim, new: Claim) -> str:
    """Return why a correction cannot be applied without review, or an empty string if it can."""
    if old.said_at == new.said_at:
        return "they disagree, but were said together"
    if all(origin.extractor == belief.NEAR_MISS for origin in new.state.origins):
        return "it reads like a correction, but may have been a passing remark"
    if old.state.pinned:
        return "it would replace a pinned memory"
    if old.state.by_user and not new.state.by_user:
        return "an agent's inference disagrees with what the user said"
    if packages_in(old.state.attributes) != packages_in(new.state.attributes):
        return "they disagree, but were written in different parts of the repository"
    return ""


def _possible_conflict(old: Claim, new: Claim, ruling: Ruling) -> Step | None:
    # Whoever wrote both at once meant both, so anything short of a plain contradiction is not worth their time.
    is_worth_asking = ruling.verdict is Verdict.CONFLICT and old.said_at != new.said_at
    return Step(Act.FLAG, old, new, ruling.reason, is_guess=not ruling.is_sure) if is_worth_asking else None


def _is_flagged_though_settled(old: Claim, new: Claim) -> bool:
    """Say whether a pair is flagged although the owner kept both.

    Another device may raise the same flag before it hears that the owner kept both.
    """
    between = [link for one, other in ((old, new), (new, old)) for link in one.state.links if link.target == other.id]
    return {Relation.CONTRADICTS, Relation.COEXISTS_WITH} <= {link.relation for link in between}


def _cautious(memory_id: str, steps: list[Step]) -> list[Step]:
    if sum(step.act is Act.SUPERSEDE and step.new.id == memory_id for step in steps) <= MAX_RETIRED:
        return steps
    reason = "it would replace many memories at once"
    return [replace(step, act=Act.FLAG, reason=reason) if step.act is Act.SUPERSEDE else step for step in steps]
