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
    rare_word: float = 0.07  # For each of the query's terms that no other memory has; less for a commoner one.
    whole_query: float = 0.3  # For having every term. It falls with the cube of the share.
    typicality: float = 0.4  # A memory that resembles everything in its scope resembles any query too.
    own_project: float = 0.08  # Over `global`, when asked in a project.
    period: float = 1.0  # For being of the period that the query names, which puts it first.

    # Late interaction
    by_token: int = 12  # How many of the best notes it reorders.
    token_cosine: float = 0.4  # The shares of the cosine and of the keyword score that it repeats.
    token_keywords: float = 0.5

    # References
    same_file: float = 0.3  # The share that a file's best passage gains of how its next two stand out.
    repeated_file: float = 0.15  # What the file's other passages lose.
    note: float = 0.05  # What a passage yields to a note, which the agent can find nowhere else.
    place: float = 0.03  # When both kinds match, what a passage loses for each passage ahead of it.

    # Graph
    seeds: int = 40
    seed_floor: float = 0.5  # This share of the weakest seed's score is noise, and is not passed on.
    related: float = 0.3

    # Turns of a conversation
    turn_keywords: float = 0.5  # For having every term: turns are too alike in meaning for that to tell.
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

    # Strength: how far a match stands above the query's background.
    population: float = 0.025  # What the background gains for each natural log of the number of memories.
    answer: float = 0.2  # If nothing is this strong, the results are guesses.
    long_shot: float = 0.1  # If nothing is this strong, there are only a few.
    unasked: float = 0.28  # For a note to come with a prompt.
    unasked_by_part: float = 0.36  # The same, by one sentence of it: each is another chance of a false match.
    unasked_reference: float = 0.46
    unasked_behind: float = 0.12  # How far behind the best the others may be.

    # The cut
    guesses: int = 5
    tail_share: float = 0.4  # Of the best match, for a result to be worth its tokens; held between the next two.
    never_under: float = 0.1
    always_over: float = 0.25


WEIGHTS = Weights()
# A prompt is no query: few of its words name the subject, so each shared one says more, and having them all says less.
FOR_PROMPTS = Weights(rare_word=0.1, whole_query=0.1, by_token=0)
# Tokens would match a procedure's steps, where only its trigger should count.
FOR_PROCEDURES = Weights(by_token=0)
