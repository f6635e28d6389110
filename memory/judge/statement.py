"""A memory's text, read once into the forms that the rules compare."""

from dataclasses import dataclass

from memory.judge.clauses import Clause, Words, read_clauses
from memory.judge.reading import Kind, read_words


@dataclass(frozen=True)
class Statement:
    text: str
    words: Words
    clauses: tuple[Clause, ...]

    @property
    def terms(self) -> Words:
        return tuple(word for word in self.words if word.is_term)

    @property
    def keys(self) -> frozenset[str]:
        return frozenset(word.key for word in self.words if word.kind is not Kind.GRAMMAR)

    @property
    def placed(self) -> Words:
        """The terms of every clause, with their roles."""
        return tuple(word for clause in self.clauses for word in clause.words if word.is_term)

    @property
    def label(self) -> frozenset[str]:
        """The terms before a colon in its opening clause: for an imported passage, its section's heading."""
        opening = self.clauses[0].words if self.clauses else ()
        colon = next((index for index, word in enumerate(opening) if word.has("colon")), 0)
        return frozenset(word.key for word in opening[:colon] if word.is_term)

    @property
    def affirmed(self) -> frozenset[str]:
        return frozenset(word.key for clause in self.clauses for word in clause.terms)

    @property
    def rejected(self) -> frozenset[str]:
        keys = frozenset(word.key for clause in self.clauses for word in clause.rejected if word.is_term)
        return keys - self.affirmed


def read_statement(text: str) -> Statement:
    words = read_words(text)
    return Statement(text, tuple(words), tuple(read_clauses(words)))
