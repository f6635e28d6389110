"""What two clauses share, and what only one of them says."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from memory.judge import lexicon
from memory.judge.clauses import Clause, Words
from memory.judge.reading import Kind, Word


@dataclass(frozen=True)
class Difference:
    old: Clause
    new: Clause
    shared: Words
    only_old: Words
    only_new: Words

    @classmethod
    def between(cls, old: Clause, new: Clause) -> "Difference":
        # Every bullet of a section has its heading, which therefore says nothing about a common subject.
        heading = {word.key for word in old.heading} & {word.key for word in new.heading}
        shared = tuple(word for word in old.terms if word.key in new.keys - heading)
        return cls(old, new, shared, missing_from(new.keys, old.terms), missing_from(old.keys, new.terms))

    def without(self, words: Iterable[Word]) -> "Difference":
        keys = {word.key for word in words}
        return replace(self, only_old=missing_from(keys, self.only_old), only_new=missing_from(keys, self.only_new))

    @property
    def sides(self) -> tuple[Words, Words]:
        return self.only_old, self.only_new

    @property
    def specifics_differ(self) -> bool:
        return all(any(word.is_specific for word in side) for side in self.sides)

    @property
    def old_is_opinion(self) -> bool:
        """People go on liking and knowing what a project has given up."""
        return bool({"know", "prefer"} & (self.old.keys - self.new.keys)) and not self.new.has("speaker")

    @property
    def old_is_limited(self) -> bool:
        """Whether it is tied to one environment or item, which a general change may have passed by."""
        return any(word.key in lexicon.PLACES or word.kind is Kind.LABEL for word in self.only_old)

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
    def circumstances_differ(self) -> bool:
        """As `on wifi` does from `on cellular`."""
        old, new = ({w.preposition.key for w in side if w.preposition} for side in (self.only_old, self.only_new))
        return bool(old & new)

    @property
    def only_heads_differ(self) -> bool:
        """A `bus speed` may well be the `bus clock`, whereas a `bus speed` is never the `fan speed`."""
        return all(
            len(clause.subject) > 1
            and [word for word in own if word.in_subject] == [clause.subject[-1]]
            and not (clause.subject[-1].is_specific or clause.subject[-1].text.endswith("s"))
            for clause, own in ((self.old, self.only_old), (self.new, self.only_new))
        )

    @property
    def light_nouns_differ(self) -> bool:
        """As `the server timeout` does from `the app timeout`."""
        old, new = ({w.key for w in c.words if w.key in lexicon.THINGS} for c in (self.old, self.new))
        old_light, new_light = (
            {w.key for w in c.words if w.kind is Kind.LIGHT and w.in_subject} for c in (self.old, self.new)
        )
        return bool((old | old_light) - self.new.keys and (new | new_light) - self.old.keys)

    @property
    def speakers_differ(self) -> bool:
        """One is about the user, and the other about someone or something else."""
        old, new = (next((w.key for w in c.words if w.has("speaker")), "") for c in (self.old, self.new))
        if old == new:
            return False
        others = self.only_new if old == "i" or not new else self.only_old
        return bool(old or new) and any(word.in_subject and not word.family for word in others)

    @property
    def headings_differ(self) -> bool:
        old, new = ({word.key for word in clause.heading if word.is_term} for clause in (self.old, self.new))
        return bool(old and new and old != new)


def missing_from(keys: Iterable[str], words: Iterable[Word]) -> Words:
    known = set(keys)
    return tuple(word for word in words if word.key not in known)


def is_minimal_pair(old: Sequence[Word], new: Sequence[Word]) -> bool:
    """One word differs and all else is alike. People write so to contrast two things, and seldom to repeat one."""
    old, new = ([word for word in side if not word.has("stop")] for side in (old, new))
    if len(old) != len(new):
        return False
    swapped = [one for one, other in zip(old, new, strict=True) if one.key != other.key]
    return len(swapped) == 1 and (swapped[0].is_term or swapped[0].key in lexicon.THINGS)


def job_words(words: Words, names: Iterable[Word]) -> Words:
    """Those that only say what one of the names is for: `package manager` beside `pnpm`."""
    keys = {lexicon.key_of(part) for name in names if name.kind is Kind.NAME for part in name.family.split()}
    return tuple(word for word in words if word.key in keys)


def _sets_apart(clause: Clause, other: Clause, own_words: Words) -> bool:
    has_light_subject = any(w.in_subject and w.kind is Kind.LIGHT and w.key not in other.keys for w in clause.words)
    was_moved = clause.has("change") and any(not word.preposition for word in own_words)  # "moved billing to"
    return (
        was_moved
        or (has_light_subject and not clause.subject)
        or any(word.in_subject or word.is_specific or word.follows("purpose", "condition") for word in own_words)
    )
