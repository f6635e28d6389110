"""Decides how much a caller gets from recall when it does not say."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Literal

from mcp_bridge.agents import MAX_NAME_CHARS
from mcp_bridge.models import Budget
from memory.core.errors import InvalidInput, NotFound
from memory.core.limits import MAX_BUDGET_TOKENS
from memory.db.backend import backend
from memory.db.raw import fetch
from memory.db.transactions import until_next_write, writing_locally
from memory.recall.cards import Card
from memory.recall.packing import clamp_budget

Tier = Literal["A", "B", "C"]
EVERYONE = "*"
MIN_TOKENS = 100
TOKENS_PER_RESULT = 250


@dataclass(frozen=True)
class Detail:
    tokens: int
    results: int
    content_chars: int | None
    dropped_fields: tuple[str, ...]


TIERS: dict[Tier, Detail] = {
    "A": Detail(2000, 8, None, ()),
    "B": Detail(1000, 5, 400, ("confidence", "updated")),
    "C": Detail(500, 3, 160, ("confidence", "updated", "type", "scope")),
}


@dataclass(frozen=True)
class Allowance:
    name: str
    tier: Tier
    tokens: int
    is_set: bool  # By the owner; otherwise it is the built-in fallback.

    @property
    def results(self) -> int:
        return TIERS[self.tier].results

    def budget(self, asked: int | None, k: int = 0) -> int:
        """Return the token budget of a call.

        Unless the owner has set a size, a caller that asks for many results gets room for them.
        """
        return clamp_budget(asked or (self.tokens if self.is_set else max(self.tokens, k * TOKENS_PER_RESULT)))

    def trimmed(self, cards: Sequence[Card]) -> list[Card]:
        detail = TIERS[self.tier]
        kept = [{name: card[name] for name in card if name not in detail.dropped_fields} for card in cards]
        for card in kept:
            if detail.content_chars and len(card["content"]) > detail.content_chars:
                card["content"] = f"{card['content'][: detail.content_chars]}…"
        return kept


BUILT_IN = Allowance(EVERYONE, "A", TIERS["A"].tokens, is_set=False)


@until_next_write
def stored() -> list[Allowance]:
    rows = fetch(f"SELECT name, tier, tokens FROM {Budget._meta.db_table} ORDER BY name", using=backend.local)
    return [Allowance(name, tier, tokens, is_set=True) for name, tier, tokens in rows]


def allowance_for(agent: str) -> Allowance:
    """Return the agent's own budget, else that of the longest pattern that fits its name."""
    fitting = [each for each in stored() if fnmatchcase(agent, each.name)]
    return max(fitting, key=lambda each: (each.name == agent, len(each.name)), default=BUILT_IN)


def checked(*, name: str, tier: Tier, tokens: int | None = None) -> Budget:
    """Return the budget of that name with these values, not yet saved."""
    if tokens is not None and not MIN_TOKENS <= tokens <= MAX_BUDGET_TOKENS:
        raise InvalidInput("`tokens` is out of range.", f"Use {MIN_TOKENS} to {MAX_BUDGET_TOKENS:,}.")
    budget = Budget.objects.filter(name=_pattern(name)).first() or Budget(name=_pattern(name))
    budget.tier, budget.tokens = tier, tokens or TIERS[tier].tokens
    return budget


def set_budget(*, name: str, tier: Tier, tokens: int | None = None) -> None:
    with writing_locally():
        checked(name=name, tier=tier, tokens=tokens).save()


def clear_budget(name: str) -> None:
    with writing_locally():
        if not Budget.objects.filter(name=_pattern(name)).delete()[0]:
            raise NotFound("No budget has that name.", "`helix agents budget` lists them.")


def _pattern(text: str) -> str:
    if not (name := re.sub(r"[^\w.*]+", "-", text.lower()).strip("-")[:MAX_NAME_CHARS]):
        raise InvalidInput("`name` is blank.", "Give an agent's name, a pattern such as `local-*`, or `*` for all.")
    return name
