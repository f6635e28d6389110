"""Counts the use and cost of language models, and enforces the daily cap."""

from dataclasses import dataclass
from datetime import timedelta

from memory.core import options
from memory.core.days import today
from memory.stats import tallies
from memory.stats.tallies import Counted

# US dollars for a million tokens in and out, at list price.
PRICES = {"gemini/gemini-3.5-flash-lite": (0.30, 2.50), "openai/gpt-6-luna": (0.10, 0.50)}
_COLUMNS = (
    Counted.LLM_CALLS,
    Counted.LLM_FAILURES,
    Counted.LLM_CACHE_HITS,
    Counted.LLM_TOKENS_IN,
    Counted.LLM_TOKENS_OUT,
)


@dataclass(frozen=True)
class ModelUse:
    model: str
    calls: int
    failures: int
    cache_hits: int
    tokens_in: int
    tokens_out: int

    @property
    def cost(self) -> float | None:
        """Return the cost in US dollars, or None if the price is unknown."""
        if self.model not in PRICES:
            return None
        price_in, price_out = PRICES[self.model]
        return (self.tokens_in * price_in + self.tokens_out * price_out) / 1_000_000


def use(*, days: int) -> list[ModelUse]:
    counts = tallies.since(today() - timedelta(days=days - 1))
    columns = [tallies.by_name(counts, counter) for counter in _COLUMNS]
    models = sorted({model for column in columns for model in column})
    return [ModelUse(model, *(column.get(model, 0) for column in columns)) for model in models]


def calls_today() -> int:
    return sum(model.calls for model in use(days=1))


def is_capped() -> bool:
    return calls_today() >= options.current().llm_daily_cap


def count_call(model: str) -> None:
    """Record a call before its request leaves, so that a crash cannot reset the cap."""
    tallies.count(Counted.LLM_CALLS, model)
    tallies.flush()
