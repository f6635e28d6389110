"""Turns the model's probabilities into rulings: it acts when sure, flags when unsure, and otherwise leaves both."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from memory.core import options, runtime
from memory.core.errors import Unavailable
from memory.core.fingerprints import normal_form
from memory.judge import guards
from memory.judge.plain import TELLS_OF_CHANGE, compare_words
from memory.judge.rulings import Ruling, Verdict
from memory.judge.wording import Wording
from memory.modelhost import Interrupted, ModelHost, Probabilities

# A longer text holds many facts, so no one note can retire it.
MAX_CHARS = 800
# Chosen on pairs that the model was not fitted to; training/judge/README.md has the method.
FOLD_FROM = 0.6
RETIRE_FROM = 0.955
# Less will do with a second sign, except where a word or two differ: those are most of what is wrongly retired.
RETIRE_SECONDED_FROM = 0.93
RETIRE_BACKWARDS_FROM = 0.9
NEAR_IDENTICAL_FROM = 0.4
FLAG_FROM = 0.3
# The model has seen few pairs on unrelated subjects, so a doubt about texts that share fewer words must be strong.
SAME_SUBJECT_FROM = 0.2
FLAG_UNRELATED_FROM = 0.9
LIKELY = 0.5

TextPair = tuple[str, str]
Readings = tuple[Probabilities, Probabilities | None]  # As given, and backwards.


@dataclass
class ModelFailure:
    notice: str = ""


def rule_on(pairs: Sequence[TextPair]) -> list[Ruling]:
    """Rule on each older and newer text. Raises `Interrupted` if the model's process died and can be asked again."""
    obvious = {pair: _obvious(*pair) for pair in pairs}
    open_pairs = [pair for pair, ruling in obvious.items() if ruling is None]
    learned = {pair: decide(*pair, *readings) for pair, readings in _probabilities(open_pairs).items()}
    return [obvious[pair] or learned.get(pair) or compare_words(*pair) for pair in pairs]


def notice() -> str:
    """Say why the model that the settings ask for is not in use."""
    return runtime.get(ModelFailure).notice if options.current().judge_model else ""


def decide(
    old_text: str, new_text: str, probabilities: Probabilities, backwards: Probabilities | None = None
) -> Ruling:
    """Rule on a pair. `backwards` is the model's answer with the two texts swapped, where it was asked."""
    old, new = Wording.of(old_text), Wording.of(new_text)
    if backwards and probabilities.duplicate > LIKELY:  # A true duplicate is one either way.
        probabilities = Probabilities(*map(fmean, zip(probabilities, backwards, strict=True)))
    if probabilities.duplicate > LIKELY and (detail := guards.clash(old, new)):
        return Ruling(Verdict.CONFLICT, f"they say the same but for {detail}", is_sure=False)
    are_other_settings = guards.are_other_settings(old, new)
    if probabilities.duplicate >= FOLD_FROM and not (are_other_settings or guards.has_detail_of_its_own(old, new)):
        return Ruling(Verdict.DUPLICATE, "they say the same")
    if _is_sure_correction(old, new, probabilities, backwards or probabilities):
        if are_other_settings:
            return Ruling(Verdict.CONFLICT, "they disagree, but name different environments", is_sure=False)
        if guards.are_numbered_apart(old, new):
            return Ruling(Verdict.CONFLICT, "they disagree, but may be about two numbered things", is_sure=False)
        return Ruling(Verdict.SUPERSEDES, "the newer corrects the older")
    doubt = max(probabilities.supersede, probabilities.partial)
    if old.containment(new) < SAME_SUBJECT_FROM and doubt < FLAG_UNRELATED_FROM:
        return Ruling(Verdict.DISTINCT, "they are about different things")
    if probabilities.partial > LIKELY:
        return Ruling(Verdict.CONFLICT, "the newer corrects only part of the older")
    if probabilities.supersede + probabilities.partial >= FLAG_FROM:
        return Ruling(Verdict.CONFLICT, "the newer may correct the older", is_sure=False)
    return Ruling(Verdict.DISTINCT, "both can be true")


def _is_sure_correction(old: Wording, new: Wording, forwards: Probabilities, backwards: Probabilities) -> bool:
    """The second sign is that the newer text tells of a change, or that the two also disagree when read backwards."""
    if forwards.supersede >= RETIRE_FROM:
        return True
    are_near_twins = old.overlap(new) >= NEAR_IDENTICAL_FROM and not guards.differ_only_in_numbers(old, new)
    if forwards.supersede < RETIRE_SECONDED_FROM or are_near_twins:
        return False
    return bool(TELLS_OF_CHANGE.search(new.text)) or backwards.supersede + backwards.partial >= RETIRE_BACKWARDS_FROM


def _obvious(old: str, new: str) -> Ruling | None:
    if normal_form(old) == normal_form(new):
        return Ruling(Verdict.DUPLICATE, "the same text")
    return Ruling(Verdict.DISTINCT, "too long to compare") if max(len(old), len(new)) > MAX_CHARS else None


def _probabilities(pairs: Sequence[TextPair]) -> dict[TextPair, Readings]:
    """Ask the model, or return nothing if it is off or cannot be had."""
    if not pairs or not options.current().judge_model:
        return {}
    failure = runtime.get(ModelFailure)
    try:
        answers = _checked_both_ways(pairs, runtime.get(ModelHost))
    except Interrupted:
        raise  # The job stays queued. Words alone would settle these pairs for good, and they miss far more.
    except Unavailable as error:
        failure.notice = f"Memories are compared by their words for now, so corrections are only flagged. {error}"
        return {}
    failure.notice = ""
    return answers


def _checked_both_ways(pairs: Sequence[TextPair], host: ModelHost) -> dict[TextPair, Readings]:
    """Read every pair, and backwards too each one whose fold or retirement could turn on that."""
    forwards = dict(zip(pairs, host.judge(pairs), strict=True))
    risky = [
        pair
        for pair, each in forwards.items()
        if each.duplicate > LIKELY or RETIRE_SECONDED_FROM <= each.supersede < RETIRE_FROM
    ]
    backwards = dict(zip(risky, host.judge([(new, old) for old, new in risky]), strict=True))
    return {pair: (each, backwards.get(pair)) for pair, each in forwards.items()}
