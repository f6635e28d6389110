"""Turns the model's probabilities into rulings: it acts when sure, flags when unsure, and otherwise leaves both."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from memory.core import options, runtime
from memory.core.errors import Unavailable
from memory.core.fingerprints import normal_form
from memory.judge import guards
from memory.judge.plain import compare_words
from memory.judge.rulings import Ruling, Verdict
from memory.judge.wording import Wording
from memory.modelhost import Interrupted, ModelHost, Probabilities

# A longer text holds many facts, so no one note can retire it.
MAX_CHARS = 800
# Chosen on pairs that the model was not fitted to; training/judge/README.md has the method.
FOLD_FROM = 0.7
RETIRE_FROM = 0.91
FLAG_FROM = 0.3
LIKELY = 0.5

TextPair = tuple[str, str]


@dataclass
class ModelFailure:
    notice: str = ""


def rule_on(pairs: Sequence[TextPair]) -> list[Ruling]:
    """Rule on each older and newer text. Raises `Interrupted` if the model's process died and can be asked again."""
    obvious = {pair: _obvious(*pair) for pair in pairs}
    open_pairs = [pair for pair, ruling in obvious.items() if ruling is None]
    answers = zip(open_pairs, _probabilities(open_pairs), strict=False)
    learned = {pair: decide(*pair, probabilities) for pair, probabilities in answers}
    return [obvious[pair] or learned.get(pair) or compare_words(*pair) for pair in pairs]


def notice() -> str:
    """Say why the model that the settings ask for is not in use."""
    return runtime.get(ModelFailure).notice if options.current().judge_model else ""


def decide(old_text: str, new_text: str, probabilities: Probabilities) -> Ruling:
    old, new = Wording.of(old_text), Wording.of(new_text)
    if probabilities.duplicate > LIKELY and (detail := guards.clash(old, new)):
        return Ruling(Verdict.CONFLICT, f"they say the same but for {detail}", is_sure=False)
    are_other_settings = guards.are_other_settings(old, new)
    if probabilities.duplicate >= FOLD_FROM and not (are_other_settings or guards.has_detail_of_its_own(old, new)):
        return Ruling(Verdict.DUPLICATE, "they say the same")
    if probabilities.supersede >= RETIRE_FROM:
        if are_other_settings:
            return Ruling(Verdict.CONFLICT, "they disagree, but name different environments", is_sure=False)
        if guards.are_numbered_apart(old, new):
            return Ruling(Verdict.CONFLICT, "they disagree, but may be about two numbered things", is_sure=False)
        return Ruling(Verdict.SUPERSEDES, "the newer corrects the older")
    if probabilities.partial > LIKELY:
        return Ruling(Verdict.CONFLICT, "the newer corrects only part of the older")
    if probabilities.supersede + probabilities.partial >= FLAG_FROM:
        return Ruling(Verdict.CONFLICT, "the newer may correct the older", is_sure=False)
    return Ruling(Verdict.DISTINCT, "both can be true")


def _obvious(old: str, new: str) -> Ruling | None:
    if normal_form(old) == normal_form(new):
        return Ruling(Verdict.DUPLICATE, "the same text")
    return Ruling(Verdict.DISTINCT, "too long to compare") if max(len(old), len(new)) > MAX_CHARS else None


def _probabilities(pairs: Sequence[TextPair]) -> list[Probabilities]:
    """Ask the model, or return nothing if it is off or cannot be had."""
    if not pairs or not options.current().judge_model:
        return []
    failure = runtime.get(ModelFailure)
    try:
        answers = _checked_both_ways(pairs, runtime.get(ModelHost))
    except Interrupted:
        raise  # The job stays queued. Words alone would settle these pairs for good, and they miss far more.
    except Unavailable as error:
        failure.notice = f"Memories are compared by their words for now, so corrections are only flagged. {error}"
        return []
    failure.notice = ""
    return answers


def _checked_both_ways(pairs: Sequence[TextPair], host: ModelHost) -> list[Probabilities]:
    """Read each likely duplicate backwards too, and average. A true one is a duplicate either way."""
    answers = dict(zip(pairs, host.judge(pairs), strict=True))
    likely = [pair for pair in pairs if answers[pair].duplicate > LIKELY]
    for pair, backwards in zip(likely, host.judge([(new, old) for old, new in likely]), strict=True):
        answers[pair] = Probabilities(*map(fmean, zip(answers[pair], backwards, strict=True)))
    return list(answers.values())
