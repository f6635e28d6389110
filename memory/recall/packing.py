"""Fits a whole reply into a token budget."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate

from memory.core.errors import InvalidInput
from memory.core.limits import MAX_BUDGET_TOKENS
from memory.recall.cards import Card
from memory.recall.tokens import compact_json, count_tokens

MIN_BUDGET_TOKENS = 10
MIN_EXCERPT_CHARS = 24
MIN_RUNNER_UP_CHARS = 120  # A mere stub is worth its tokens only when it is the best result.
BRIEF_CHARS = 500


@dataclass(frozen=True)
class Packed:
    cards: list[Card]
    notice: str

    def reply(self) -> Card:
        return {"memories": self.cards, **({"notice": self.notice} if self.notice else {})}


def clamp_budget(budget: int) -> int:
    if budget < MIN_BUDGET_TOKENS:
        raise InvalidInput("`budget_tokens` is too small for any reply.", f"Use {MIN_BUDGET_TOKENS} or more.")
    return min(budget, MAX_BUDGET_TOKENS)


def pack(cards: Sequence[Card], notices: Sequence[str], budget: int) -> Packed:
    """Fit the cards into the budget, best first.

    A result is shortened or ends the reply, and is never passed over for worse ones that are shorter.
    """
    whole = Packed(list(cards), " ".join(notices))
    # No token is shorter than a byte, which settles most replies without counting.
    if len(compact_json(whole.reply()).encode()) < budget or _cost(whole.reply()) <= budget:
        return whole
    notice = " ".join([*notices, "Cut to fit budget_tokens."] if cards else notices)
    room = budget - _cost(Packed([], notice).reply())
    kept: list[Card] = []
    for place, card in enumerate(cards, 1):
        # The best may have all the room. A long runner-up leaves half to those behind it.
        share = room // 2 if 1 < place < len(cards) else room
        least = MIN_RUNNER_UP_CHARS if kept else MIN_EXCERPT_CHARS
        fitted: Card | None = card
        if _cost(card) > room:
            fitted = _shortened(card, share, least) or _shortened(card, room, least)
        if fitted is None:
            break
        kept.append(fitted)
        room -= _cost(fitted)
    return Packed(kept, notice if room >= 0 else "")


def leading(cards: Sequence[Card], budget: int) -> list[Card]:
    """Return as many whole cards from the start as fit, and always the first."""
    costs = accumulate(map(_cost, cards))
    fitting = sum(1 for total in costs if total <= budget)
    return list(cards[: max(fitting, 1)])


def brief(cards: Sequence[Card]) -> list[Card]:
    """Shorten the content of cards that are shown only to be told apart."""
    return [
        {**card, "content": f"{card['content'][:BRIEF_CHARS]}…"} if len(card["content"]) > BRIEF_CHARS else card
        for card in cards
    ]


def excerpt(text: str, fits: Callable[[str], bool]) -> str | None:
    """Return the longest start of the text that fits, or None if no useful one does."""
    low, high = 0, len(text)
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if fits(f"{text[:middle]}…") else (low, middle - 1)
    return f"{text[:low]}…" if low >= MIN_EXCERPT_CHARS else None


def _shortened(card: Card, room: int, least: int) -> Card | None:
    card = {name: value for name, value in card.items() if name != "replaced"}  # What is true now comes first.
    if _cost(card) <= room:
        return card
    content = excerpt(card["content"], lambda text: _cost({**card, "content": text}) <= room)
    return {**card, "content": content} if content and len(content) > least else None


def _cost(value: object) -> int:
    return count_tokens(compact_json(value)) + 1
