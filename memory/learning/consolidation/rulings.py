"""Asks the judge, with the entailment model where it can be had."""

from collections.abc import Sequence
from dataclasses import dataclass

from memory.core import options, runtime
from memory.core.errors import Unavailable
from memory.judge import Ruling, judge
from memory.modelhost import Inference, Interrupted, ModelHost, is_installed

NOT_INSTALLED = "Rules alone compare memories, so fewer repeats are folded. The `full` extra adds the judge's model."


@dataclass
class JudgeFailure:
    notice: str = ""


def rule_on(old: str, new: str, similarity: float | None) -> Ruling:
    if options.current().judge_model and is_installed():
        try:
            return judge(old=old, new=new, similarity=similarity, entail=_entail)
        except Interrupted:
            raise  # The job stays queued. Rules would settle this pair for good, and they miss more duplicates.
        except Unavailable as error:
            runtime.get(JudgeFailure).notice = f"Rules alone compare memories for now. {error}"
    return judge(old=old, new=new, similarity=similarity, entail=None)


def notice() -> str:
    """Return why the model that the settings ask for is not in use."""
    if not options.current().judge_model:
        return ""
    return runtime.get(JudgeFailure).notice if is_installed() else NOT_INSTALLED


def _entail(pairs: Sequence[tuple[str, str]]) -> list[Inference]:
    inferences = runtime.get(ModelHost).entail(pairs)
    runtime.get(JudgeFailure).notice = ""
    return inferences
