"""What two clauses share, and what only one of them says."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from memory.learning.judge import lexicon
from memory.learning.judge.clauses import Clause, Words
from memory.learning.judge.reading import Kind, Word


@dataclass(frozen=True)
class Difference:
    old: Clause
    new: Clause
    shared: Words
    only_old: Words
    only_new: Words

    @classmethod
    def between(cls, old: Clause, new: Clause) -> "Difference":
        shared = tuple(word for word in old.terms if word.key in new.keys)
        return cls(old, new, shared, missing_from(new.keys, old.terms), missing_from(old.keys, new.terms))

    def without(self, words: Iterable[Word]) -> "Difference":
        """Sets these words aside, and with a name the words for its job: `pnpm` already says `package manager`."""
        words = tuple(words)
        keys = {word.key for word in words}
        return replace(self, only_old=missing_from(keys, self.only_old), only_new=missing_from(keys, self.only_new))

    @property
    def unshared(self) -> Words:
        return self.only_old + self.only_new

    @property
    def subjects_differ(self) -> bool:
        """Each clause is about something that the other never mentions."""
        if any(word.kind is Kind.LABEL for word in self.unshared) and self.only_old and self.only_new:
            return True
        old_apart = _sets_apart(self.old, self.new, self.only_old)
        new_apart = _sets_apart(self.new, self.old, self.only_new)
        return old_apart and new_apart

    @property
    def light_nouns_differ(self) -> bool:
        """As `the server timeout` does from `the app timeout`."""
        old, new = ({w.key for w in c.words if w.kind is Kind.LIGHT and w.in_subject} for c in (self.old, self.new))
        return bool(old - self.new.keys and new - self.old.keys)

    @property
    def speakers_differ(self) -> bool:
        """One is about the user, and the other about someone or something else."""
        if self.old.has("speaker") == self.new.has("speaker"):
            return False
        others = self.only_new if self.old.has("speaker") else self.only_old
        return any(word.in_subject and not word.family for word in others)


def missing_from(keys: Iterable[str], words: Iterable[Word]) -> Words:
    known = set(keys)
    return tuple(word for word in words if word.key not in known)


def job_words(words: Words, names: Iterable[Word]) -> Words:
    """Those that only say what one of the names is for: `package manager` beside `pnpm`."""
    keys = {lexicon.key_of(part) for name in names if name.kind is Kind.NAME for part in name.family.split()}
    return tuple(word for word in words if word.key in keys)


def _sets_apart(clause: Clause, other: Clause, own_words: Words) -> bool:
    has_light_subject = any(w.in_subject and w.kind is Kind.LIGHT and w.key not in other.keys for w in clause.words)
    return (has_light_subject and not clause.subject) or any(
        word.in_subject or word.is_specific or word.follows("purpose", "condition") for word in own_words
    )
