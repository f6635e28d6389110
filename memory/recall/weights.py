"""Holds the numbers that tune recall."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Weights:
    """Holds every number that recall depends on. Scores are in units of cosine similarity."""

    # Candidates
    by_meaning: int = 48  # Up to 5,000 memories; it then grows with the cube root of their number.
    by_keyword: int = 32
    common_term_rows: int = 5000  # A term in more memories than this is checked on finalists, not fetched.
    spare_finalists: int = 6  # Beyond those asked for, since priors and duplicates may move some down.
    finalists: int = 64  # The most beyond those asked for, when part of a score waits on the text.

    # Fusion
    keywords: float = 0.9  # For having every term of the query, each weighted by its rarity.
    keyword_curve: float = 1.25  # Above 1, one stray shared word counts for less than its share.
    phrase: float = 0.15  # For having the whole query, as typed.
    typicality: float = 0.5  # A memory that resembles everything in its scope resembles any query too.
    own_project: float = 0.08  # Over `global`, when asked in a project.

    # Graph
    seeds: int = 40
    seed_floor: float = 0.5  # This share of the weakest seed's score is noise, and is not passed on.
    related: float = 0.3

    # Turns of a conversation
    next_turn: float = 0.4
    previous_turn: float = 0.25
    same_conversation: float = 0.4
    speaker: float = 0.25  # For a turn that opens with a name in the query.
    substance: float = 0.15  # Per natural log of a turn's length: "Wow, thanks!" answers nothing.

    # The prior: together these only reorder near ties.
    confidence: float = 0.05
    importance: float = 0.02
    pinned: float = 0.05
    recency: float = 0.02
    recency_half_life_days: float = 90

    outdated: float = 0.3  # The share of its relevance that a memory loses when the code has moved on.

    # The cut
    answer_floor: float = 0.38  # If nothing matches this well, the results are guesses.
    guesses: int = 5
    long_shot_floor: float = 0.3
    long_shots: int = 3
    tail_share: float = 0.4  # Of the best match, for a result to be worth its tokens; held between the next two.
    never_under: float = 0.15
    always_over: float = 0.25


WEIGHTS = Weights()
