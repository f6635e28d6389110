"""Asks the first provider that can answer. No answer is never an error: the caller goes on with its rules."""

import json
import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from memory.core import runtime
from memory.llm import meter
from memory.llm.dialects import Prompt
from memory.llm.failures import MINUTE, Failure
from memory.llm.providers import Provider, configured
from memory.stats import tallies
from memory.stats.tallies import Counted

logger = logging.getLogger(__name__)

CAPPED = "Today's cap on language model calls is reached, so rules work alone. `helix config llm_daily_cap` sets it."

Parsed = TypeVar("Parsed")


@dataclass(frozen=True)
class _Setback:
    reason: str
    until: float


class Setbacks(dict[Provider, _Setback]):
    """Holds each provider's last failure, keyed by all its settings so that correcting one ends the pause."""


def usable() -> list[Provider]:
    ready = [provider for provider in configured() if not provider.lack and not _is_paused(provider)]
    return ready if ready and not meter.is_capped() else []


def problem_of(provider: Provider) -> str:
    """Say what the provider lacks, or how its last call failed."""
    setback = runtime.get(Setbacks).get(provider)
    return provider.lack or (setback.reason if setback else "")


def notices() -> list[str]:
    providers = configured()
    found = [f"{each.name} is not answering. {problem}" for each in providers if (problem := problem_of(each))]
    return [*found, CAPPED] if providers and meter.is_capped() else found


def ask(prompt: Prompt, parse: Callable[[Any], Parsed]) -> tuple[str, Parsed] | None:
    """Return the model that answered and its parsed JSON. `parse` raises `ValueError` for nonsense."""
    setbacks = runtime.get(Setbacks)
    for provider in usable():
        if meter.is_capped():
            return None
        try:
            parsed = _attempt(provider, prompt, parse)
        except Failure as failure:
            _record_failure(provider, failure)
            setbacks[provider] = _Setback(str(failure), time.monotonic() + max(failure.pause, MINUTE / 4))
            continue
        setbacks.pop(provider, None)
        return provider.label, parsed
    return None


def _record_failure(provider: Provider, failure: Failure) -> None:
    tallies.count(Counted.LLM_FAILURES, provider.label)
    logger.warning("language model failed", extra={"model": provider.label, "reason": str(failure)})


def _allow_retry(provider: Provider, failure: Failure) -> bool:
    """Count a retry against the daily cap, or refuse it if the cap is reached."""
    if meter.is_capped():
        return False
    _record_failure(provider, failure)
    meter.count_call(provider.label)
    return True


def _attempt(provider: Provider, prompt: Prompt, parse: Callable[[Any], Parsed]) -> Parsed:
    from memory.llm.transport import send  # Most daemons never call a model, and need not load urllib3.

    meter.count_call(provider.label)
    reply = send(provider, prompt, allow_retry=partial(_allow_retry, provider))
    tallies.count(Counted.LLM_TOKENS_IN, provider.label, reply.tokens_in)
    tallies.count(Counted.LLM_TOKENS_OUT, provider.label, reply.tokens_out)
    try:
        # Small models put a fence or a remark around the object.
        start, end = reply.text.find("{"), reply.text.rfind("}") + 1
        return parse(json.loads(reply.text[start:end]))
    except (ValueError, RecursionError):
        raise Failure("Its answer made no sense, and was ignored.", pause=MINUTE) from None


def _is_paused(provider: Provider) -> bool:
    setback = runtime.get(Setbacks).get(provider)
    return setback is not None and time.monotonic() < setback.until
