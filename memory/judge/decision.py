"""Turns the model's probabilities into rulings: it acts when sure, flags when unsure, and otherwise leaves both."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from memory.core import options, runtime
from memory.core.errors import Unavailable
from memory.core.fingerprints import normal_form
from memory.judge import guards
from memory.judge.plain import TELLS_OF_CHANGE, compare_words, tells_of_another_value
from memory.judge.rulings import Ruling, Verdict
from memory.judge.wording import Wording
from memory.modelhost import Interrupted, ModelHost, Probabilities

# A longer text holds many facts, so no one note can retire it.
MAX_CHARS = 800
# Chosen on pairs that the model was not fitted to; training/judge/README.md has the method.
FOLD_FROM = 0.6
RETIRE_FROM = 0.955
# A second sign is that the newer text tells of a change, or that the two also disagree when read backwards.
RETIRE_SECONDED_FROM = 0.93
RETIRE_BACKWARDS_FROM = 0.9
SECOND_OPINION_FROM = 0.88
NEAR_IDENTICAL_FROM = 0.4
FLAG_FROM = 0.3
# The model has seen few pairs on unrelated subjects, so a doubt about texts that share fewer words must be strong.
SAME_SUBJECT_FROM = 0.2
FLAG_UNRELATED_FROM = 0.9
LIKELY = 0.5

TextPair = tuple[str, str]

_MAY_CORRECT = Ruling(Verdict.CONFLICT, "the newer may correct the older", is_sure=False)


@dataclass
class ModelFailure:
    notice: str = ""


def rule_on(pairs: Sequence[TextPair]) -> list[Ruling]:
    """Rule on each older and newer text. Raises `Interrupted` if the model's process died and can be asked again."""
    obvious = {pair: _obvious(*pair) for pair in pairs}
    open_pairs = [pair for pair, ruling in obvious.items() if ruling is None]
    learned = _learned(open_pairs)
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
    # The model can take a very short correction, such as "We now use pnpm", for an addition.
    if probabilities.supersede + probabilities.partial >= FLAG_FROM or tells_of_another_value(old, new):
        return _MAY_CORRECT
    return Ruling(Verdict.DISTINCT, "both can be true")


def _is_sure_correction(old: Wording, new: Wording, forwards: Probabilities, backwards: Probabilities) -> bool:
    disagree_backwards = backwards.supersede + backwards.partial >= RETIRE_BACKWARDS_FROM
    tells_of_change = bool(TELLS_OF_CHANGE.search(new.text))
    is_seconded = disagree_backwards or tells_of_change
    if old.overlap(new) < NEAR_IDENTICAL_FROM:
        return forwards.supersede >= (RETIRE_SECONDED_FROM if is_seconded else RETIRE_FROM)
    # Near twins are most of what is wrongly retired, above all where a word differs, since it may name another thing.
    needed = RETIRE_SECONDED_FROM if tells_of_change or guards.differ_only_in_numbers(old, new) else RETIRE_FROM
    return is_seconded and forwards.supersede >= needed


def _obvious(old: str, new: str) -> Ruling | None:
    if normal_form(old) == normal_form(new):
        return Ruling(Verdict.DUPLICATE, "the same text")
    return Ruling(Verdict.DISTINCT, "too long to compare") if max(len(old), len(new)) > MAX_CHARS else None


def _learned(pairs: Sequence[TextPair]) -> dict[TextPair, Ruling]:
    """Ask the model, or return nothing if it is off or cannot be had."""
    if not pairs or not options.current().judge_model:
        return {}
    failure, host = runtime.get(ModelFailure), runtime.get(ModelHost)
    try:
        rulings = _with_second_opinion(_read_both_ways(pairs, host), host)
    except Interrupted:
        raise  # The job stays queued. Words alone would settle these pairs for good, and they miss far more.
    except Unavailable as error:
        failure.notice = f"Memories are compared by their words for now, so corrections are only flagged. {error}"
        return {}
    failure.notice = ""
    return rulings


def _read_both_ways(pairs: Sequence[TextPair], host: ModelHost) -> dict[TextPair, Ruling]:
    """Read every pair, and backwards too each one that could be folded or retired."""
    forwards = dict(zip(pairs, host.judge(pairs), strict=True))
    risky = [
        pair for pair, each in forwards.items() if each.duplicate > LIKELY or each.supersede >= RETIRE_SECONDED_FROM
    ]
    backwards = dict(zip(risky, host.judge([(new, old) for old, new in risky]), strict=True))
    return {pair: decide(*pair, each, backwards.get(pair)) for pair, each in forwards.items()}


def _with_second_opinion(rulings: dict[TextPair, Ruling], host: ModelHost) -> dict[TextPair, Ruling]:
    """Only flag the retirements that a second adapter doubts. Trained apart, the two are sure of different mistakes."""
    retiring = [pair for pair, ruling in rulings.items() if ruling.verdict is Verdict.SUPERSEDES]
    opinions = zip(retiring, host.judge(retiring, second=True), strict=True)
    return rulings | {pair: _MAY_CORRECT for pair, opinion in opinions if opinion.supersede < SECOND_OPINION_FROM}
