"""What one clause claims: its terms, whether it denies them, and what it says has been given up."""

from dataclasses import dataclass

from memory.judge.reading import Kind, Word
from memory.judge.syntax import assign_roles, find_verb, heading_length, split_clauses

Words = tuple[Word, ...]


@dataclass(frozen=True)
class Clause:
    words: Words
    verb: Word | None
    heading: Words
    rejected: Words  # "Yarn" in "from Yarn to pnpm" and in "pnpm, not Yarn"
    adopted: Words  # "pnpm" in the same

    def has(self, *tags: str) -> bool:
        return any(word.has(*tags) for word in self.kept)

    @property
    def kept(self) -> Words:
        return tuple(word for word in self.words if not any(word is other for other in self.rejected))

    @property
    def terms(self) -> Words:
        return tuple(word for word in self.kept if word.is_term)

    @property
    def keys(self) -> frozenset[str]:
        return frozenset(word.key for word in self.kept if word.kind is not Kind.GRAMMAR)

    @property
    def subject(self) -> Words:
        return tuple(word for word in self.terms if word.in_subject)

    @property
    def retracts(self) -> bool:
        return self.has("ended", "removal") and not self.adopted and not self._is_denied_change

    @property
    def denies(self) -> bool:
        negations = sum(word.has("negation") for word in self.kept)
        # "Not until it is approved" demands approval, and denies nothing.
        is_demand = any(word.key in ("until", "unless", "without") for word in self.words)
        return self.retracts or (negations % 2 == 1 and not is_demand)

    @property
    def announces_change(self) -> bool:
        return self.has("now", "change", "replacement", "ended", "removal")

    @property
    def is_tentative(self) -> bool:
        return self.has("hedge") or self._is_denied_change

    @property
    def obliges(self) -> bool:
        return any(word.key in ("must", "should", "has to", "have to", "need to", "needs to") for word in self.words)

    @property
    def is_history(self) -> bool:
        return self.has("past") and not self.announces_change

    @property
    def _is_denied_change(self) -> bool:
        """As in "we have not dropped it" and "don't forget to"."""
        tags = ("change", "replacement", "removal", "ended")
        pairs = zip(self.words, self.words[1:], strict=False)
        return any(first.key in ("not", "never") and second.has(*tags) for first, second in pairs)


def read_clauses(words: list[Word]) -> list[Clause]:
    return [_clause(part) for part in split_clauses(words)]


def _clause(words: list[Word]) -> Clause:
    verb = find_verb(words)
    placed = tuple(assign_roles(words, verb))
    rejected, adopted = _exchange(placed)
    return Clause(placed, None if verb is None else placed[verb], placed[: heading_length(words)], rejected, adopted)


def _exchange(words: Words) -> tuple[Words, Words]:
    """The words given up, and those taken in their place."""
    for index, word in enumerate(words):
        before, after = words[:index], words[index + 1 :]
        is_aside = (
            word.key in ("not", "never")
            and before
            and before[-1].has("comma")
            and (not word.in_subject or _after(after, "comma"))
        )
        if word.has("instead") or is_aside:
            return (word, *_phrase(after)), ()
        if word.has("in_favour"):
            return _phrase(_after(before, "removal")), _phrase(after)
        if word.has("replacement"):
            return _replacement(before, after)
        if word.has("source") and any(other.has("change") for other in words):
            return _phrase(after), _phrase(_after(after, "target", "change"))
        if word.key == "renamed" and not any(other.is_term for other in before) and not _after(after, "source"):
            return _phrase(after), _phrase(_after(after, "target"))
    return (), ()


def _replacement(before: Words, after: Words) -> tuple[Words, Words]:
    subject = tuple(word for word in before if word.is_term)
    if after and after[0].key in ("by", "with", "for"):  # X was replaced by Y
        return subject, _phrase(after[1:])
    successor = next((index for index, word in enumerate(after) if word.key in ("with", "by")), None)
    if successor is None and not subject:  # swapped X for Y
        successor = next((index for index, word in enumerate(after) if word.key == "for"), None)
    return _phrase(after), subject if successor is None else _phrase(after[successor + 1 :])


def _after(words: Words, *tags: str) -> Words:
    return next((words[index + 1 :] for index, word in enumerate(words) if word.has(*tags)), ())


def _phrase(words: Words) -> Words:
    """The noun phrase that these words begin with."""
    ends = ("preposition", "condition", "comma", "change", "in_favour", "now")
    return words[: next((index for index, word in enumerate(words) if word.has(*ends)), len(words))]
