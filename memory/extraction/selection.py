"""Chooses the sentences of a passage to keep, and joins those that only make sense together."""

import re
from collections.abc import Iterator, Mapping

from memory.core.patterns import lazy_pattern
from memory.core.vocabulary import MemoryType
from memory.extraction.passages import Passage, Sentence
from memory.extraction.sentences import is_assertion, split_clauses
from memory.extraction.typing_rules import infer_type

# All in the gate's log-odds. A follow-up leans on its subject, so it needs less; a clause is a second try, so more.
DURABLE = 0.3
DURABLE_FOLLOW_UP = -2.0
DURABLE_CLAUSE = 1.0
_INSISTENCE = 4.0
_MAX_JOINED = 4
_FRAGMENT_WORDS = 3
_MIN_SUBJECT_LENGTH = 16

_REASON = lazy_pattern(
    r"(?:because|(?:the |main |the main )?reason|that way|this way|otherwise|(?:that|this)(?:'s| is) (?:because|why|so)"
    r"|mainly|mostly|weil|denn|sonst|(?:der )?grund|porque|потому|иначе)\b|因为|原因|否则|理由|なぜなら",
    re.IGNORECASE,
)
_PRONOUN = lazy_pattern(
    r"(?:it|its|they|their|he|she|his|her|both|er|sie|él|ella|он|она|они)\b|[它他她]|それ"
    r"|(?:that|this)(?:'s| is| was| means| keeps| lets| makes| avoids| gives| applies| includes| goes| one)\b"
    r"|(?:\S+ ){1,3}(?:it|them|him|her)\b",
    re.IGNORECASE,
)
_SEQUEL = lazy_pattern(
    r"(?:then|after that|afterwards|finally|so|instead|except|dann|danach|luego|después|потом|затем)\b|然后|现在|今は"
    r"|.{0,80}\binstead[.!]?$",
    re.IGNORECASE,
)
_HAS_REASON = lazy_pattern(r"\b(?:because|since|so that|due to|weil|porque|потому)\b|因为|ため", re.IGNORECASE)
_NEW_TOPIC = lazy_pattern(
    r"(?:we (?!need|want|had|were)|i\b|my |our |all |always |never |please |let's )", re.IGNORECASE
)


def texts_to_score(passage: Passage) -> Iterator[str]:
    for sentence in passage:
        yield from (text for text in (sentence.words, *_clauses(sentence)) if is_assertion(text))


def select_statements(passage: Passage, scores: Mapping[str, float]) -> list[str]:
    """`scores` holds the gate's score for each of the passage's `texts_to_score`."""
    groups: list[list[str]] = []
    is_open = False
    for before, sentence in zip([None, *passage], passage, strict=False):
        score = scores.get(sentence.words, float("-inf")) + _INSISTENCE * sentence.insisted
        if is_open and len(groups[-1]) < _MAX_JOINED and _follows_up(groups[-1], sentence.words, score):
            groups[-1].append(sentence.content)
        elif score > DURABLE and not sentence.content.endswith((":", "：")):
            subject = [before.content] if before and not is_open and _needs(sentence, before, scores) else []
            groups.append([*subject, sentence.content])
            is_open = True
        else:
            groups += [[clause] for clause in _clauses(sentence) if scores.get(clause, DURABLE) > DURABLE_CLAUSE]
            is_open = False
    return [" ".join(group) for group in groups]


def _clauses(sentence: Sentence) -> list[str]:
    """A request or a question can carry a durable aside."""
    clauses = split_clauses(sentence.words)
    return [clause for clause in clauses if len(clause.split()) >= 3] if len(clauses) > 1 else []


def _follows_up(group: list[str], words: str, score: float) -> bool:
    if _REASON.match(words):
        return is_assertion(words)
    if score <= DURABLE_FOLLOW_UP:
        return False
    if _PRONOUN.match(words) or _SEQUEL.match(words):
        return True
    # What comes right after a bare decision is, as a rule, the reason for it.
    is_bare_decision = (
        len(group) == 1 and not _HAS_REASON.search(group[0]) and infer_type(group[0]) is MemoryType.DECISION
    )
    return is_bare_decision and not _NEW_TOPIC.match(words)


def _needs(sentence: Sentence, before: Sentence, scores: Mapping[str, float]) -> bool:
    """Whether a sentence has no subject without the one before it."""
    if _REASON.match(sentence.words):
        return True
    is_fragment = sentence.words.isascii() and len(sentence.words.split()) <= _FRAGMENT_WORDS
    if is_fragment and scores.get(before.words, DURABLE_FOLLOW_UP) > DURABLE_FOLLOW_UP:
        return True
    return len(before.words) >= _MIN_SUBJECT_LENGTH and bool(_PRONOUN.match(sentence.words))
