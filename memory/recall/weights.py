from dataclasses import dataclass


@dataclass(frozen=True)
class Weights:
    """Every number that recall depends on. Scores are in units of cosine similarity."""

    # Candidates
    by_meaning: int = 200
    by_keyword: int = 100
    common_term_rows: int = 2000  # A term in more memories than this is checked on finalists, not fetched.
    finalists: int = 60

    # Fusion
    keywords: float = 0.8  # Times the share of the query's terms present, each weighted by its rarity.
    subject: float = 0.1  # For a memory that opens with something the query names.

    # Graph
    seeds: int = 30
    previous_turn: float = 0.3
    next_turn: float = 0.3
    same_source: float = 0.3
    related: float = 0.3

    # Standing: together these only reorder near ties.
    confidence: float = 0.05
    importance: float = 0.03
    pinned: float = 0.05
    recency: float = 0.02
    recency_half_life_days: float = 90

    # Cuts
    answer_floor: float = 0.45  # A best match under this is a guess.
    guess_floor: float = 0.2
    guesses: int = 3
    tail_share: float = 0.4  # A result must reach this share of the best one's relevance.


WEIGHTS = Weights()
