"""Counts the secrets that one request loses on its way in, so that its reply can say so."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, ParamSpec

Arguments = ParamSpec("Arguments")


class Removals(dict[int, int]):
    """Holds how many secrets each text lost, by the text's hash, so that one that is read twice counts once."""

    @property
    def total(self) -> int:
        return sum(self.values())


_counting: ContextVar[Removals | None] = ContextVar("removals", default=None)


@contextmanager
def counting_removals() -> Iterator[Removals]:
    token = _counting.set(removals := Removals())
    try:
        yield removals
    finally:
        _counting.reset(token)


def note_removal(text: str, secrets: int) -> None:
    if secrets > 0 and (removals := _counting.get()) is not None:
        removals[hash(text)] = secrets


def reports_removals(write: Callable[Arguments, Any]) -> Callable[Arguments, dict[str, Any]]:
    """Add `secrets_removed` to the fields of a write's reply, if there were any."""

    @wraps(write)
    def reporting(*arguments: Arguments.args, **named: Arguments.kwargs) -> dict[str, Any]:
        with counting_removals() as removals:
            reply = write(*arguments, **named)
        fields = reply if isinstance(reply, dict) else vars(reply)
        return fields | {"secrets_removed": removals.total} if removals else fields

    return reporting
