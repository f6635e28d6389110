"""Finds clauses, and in each its verb, its subject and what its prepositions govern. A rough parse is enough."""

from dataclasses import replace

from memory.judge import lexicon
from memory.judge.quantities import BARE
from memory.judge.reading import Kind, Word

_VERB_TAGS = ("copula", "auxiliary", "change", "removal", "replacement", "ended")
_BEFORE_NOUN = ("definite", "indefinite", "preposition")


def split_clauses(words: list[Word]) -> list[list[Word]]:
    """Reasons are left out: a correction need not repeat why the old choice was made."""
    clauses: list[list[Word]] = [[]]
    in_reason = False
    for index, word in enumerate(words):
        if word.has("stop", "contrast") or _joins_clauses(word, clauses[-1], words[index + 1 :]):
            clauses.append([])
            in_reason = False
        elif _starts_reason(word, clauses[-1], words[index + 1 :]):
            in_reason = True
        elif not in_reason:
            clauses[-1].append(word)
    return [clause for clause in clauses if any(word.kind is not Kind.GRAMMAR for word in clause)]


def _starts_reason(word: Word, before: list[Word], after: list[Word]) -> bool:
    if word.key == "after":  # "We moved to X after the outage"
        return bool(after) and after[0].has("definite") and any(earlier.has("change") for earlier in before)
    return word.has("reason") or (word.key == "so" and bool(before) and before[-1].has("comma"))


def _joins_clauses(word: Word, before: list[Word], after: list[Word]) -> bool:
    if not word.has("comma", "conjunction") or not before or before[0].has("preposition", "condition", "hedge"):
        return False
    end = next((index for index, later in enumerate(after) if later.has("stop", "comma")), len(after))
    return all(any(_is_sure_verb(part, index) for index in range(len(part))) for part in (before, after[:end]))


def _is_sure_verb(words: list[Word], index: int) -> bool:
    word = words[index]
    if word.has(*_VERB_TAGS):
        return True
    if word.kind not in (Kind.PLAIN, Kind.LIGHT):
        return False
    previous = words[index - 1] if index else None
    if word.key == "use" and word.text.endswith("mos"):  # Spanish needs no pronoun.
        return True
    if previous is None or previous.has("colon", "comma", "now") or previous.key in ("always", "never", "please"):
        is_bare = not word.text.endswith(("s", "ing", "ion", "er"))
        return word.key in lexicon.IMPERATIVES and is_bare and not any(w.has("copula") for w in words[index:][:4])
    if previous.has("team") or previous.key in ("i", "ich"):
        return True
    return word.key in ("use", "have", "need", "can", "prefer") and not previous.has(*_BEFORE_NOUN)


def _is_likely_verb(words: list[Word], index: int) -> bool:
    word = words[index]
    if not index or word.kind not in (Kind.PLAIN, Kind.LIGHT) or words[index - 1].has(*_BEFORE_NOUN, "speaker"):
        return False
    agrees = word.text.endswith(("s", "ed")) or words[index - 1].text.endswith("s") or not word.text.isascii()
    return word.key in lexicon.VERBS and agrees


def _is_possible_verb(words: list[Word], index: int) -> bool:
    word = words[index]
    if word.has("colon") or (index == 0 and word.has("negation")):
        return True
    if not index or word.kind is not Kind.PLAIN or words[index - 1].kind is Kind.GRAMMAR:
        return False
    return word.key in lexicon.VERBS or word.text.endswith(("s", "ed")) or words[index - 1].text.endswith("s")


def heading_length(words: list[Word]) -> int:
    """The words of `Testing:` before a whole sentence. In `port: 80` the colon is the verb instead."""
    colon = max((index for index, word in enumerate(words) if word.has("colon")), default=-1)
    rest = words[colon + 1 :]
    is_sentence = _main_verb(rest) is not None or sum(word.is_term for word in rest) > 2
    return colon + 1 if is_sentence else 0


def find_verb(words: list[Word]) -> int | None:
    start = heading_length(words)
    verb = _main_verb(words[start:])
    if verb is None:
        return start - 1 if start else None
    return start + verb


def _main_verb(words: list[Word]) -> int | None:
    sure = next((index for index in range(len(words)) if _is_sure_verb(words, index)), None)
    likely = next((index for index in range(len(words)) if _is_likely_verb(words, index)), None)
    if sure is not None and likely is not None and likely < sure:
        # "Lint runs when a PR is opened": the sure verb belongs to an inner clause.
        return likely if any(word.has("condition", "conjunction", "comma") for word in words[likely:sure]) else sure
    possible = next((index for index in range(len(words)) if _is_possible_verb(words, index)), None)
    return next((index for index in (sure, likely, possible) if index is not None), None)


def assign_roles(words: list[Word], verb: int | None) -> list[Word]:
    placed = []
    preposition = None
    has_object = after_object = False
    for index, word in enumerate(words):
        in_subject = verb is not None and index < verb
        if index == verb or word.has("comma", "colon"):
            preposition = None
        if word.has("preposition", "condition") and not (word.key == "of" and preposition):
            preposition, after_object = word, has_object
        elif verb is not None and index > verb and word.is_term and not _is_verb_group(words[verb : index + 1]):
            has_object = True
        kind = Kind.LABEL if _is_label(words, index, in_subject) else word.kind
        placed.append(
            replace(word, kind=kind, in_subject=in_subject, preposition=preposition, after_object=after_object)
        )
    return placed


def _is_verb_group(words: list[Word]) -> bool:
    """Whether these words, from the clause's verb on, are like `is not hosted`."""
    *helpers, last = words
    is_verb = last.key in lexicon.VERBS or last.text.endswith("ed") or helpers[0].has("auxiliary", "ended")
    return is_verb and all(word.kind is Kind.GRAMMAR for word in helpers)


def _ends_with_index(words: list[Word], index: int) -> bool:
    """`Owns locker 7` names a locker, while `runs on Foo 7` gives a version and `holds 7 rows` an amount."""
    word, previous = words[index], words[index - 1]
    counts = any(later.kind is not Kind.GRAMMAR for later in words[index + 1 : index + 2])
    if word.family != BARE or not word.text.isdigit() or counts or previous.key in lexicon.VERBS | {"max", "min"}:
        return False
    return not any(
        earlier.key in ("use", "run", "need", "target", "pin", "on", "max", "min")
        or earlier.has("copula", "change", "now")
        for earlier in words[:index]
    )


def _is_label(words: list[Word], index: int, in_subject: bool) -> bool:
    word = words[index]
    if word.kind is not Kind.QUANTITY:
        return False
    previous = words[index - 1] if index else None
    if previous and previous.key in lexicon.NUMBERED and word.family == BARE and word.text.isdigit():
        return True
    if previous and previous.is_term and not (previous.family or in_subject) and _ends_with_index(words, index):
        return True
    # In "Node 22 is required" and "two approvals are needed", the number is the news although it comes first.
    states_need = any(later.key in ("need", "min") for later in words[index:] if later.text.endswith(("ed", "um")))
    return in_subject and not states_need
