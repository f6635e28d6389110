"""Which member this daemon is, and on whose behalf it is working."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass


@dataclass(frozen=True)
class Identity:
    device: str
    name: str


# A personal strand has no members, so all that it stores about them is blank.
NOBODY = Identity("", "")

_own = NOBODY
_acting: ContextVar[Identity | None] = ContextVar("acting", default=None)


def own() -> Identity:
    return _own


def assume(identity: Identity) -> None:
    global _own
    _own = identity


def acting() -> Identity:
    return _acting.get() or _own


@contextmanager
def acting_for(identity: Identity) -> Iterator[None]:
    """What follows from a member's write is that member's change, whichever daemon does the work."""
    token = _acting.set(identity)
    try:
        yield
    finally:
        _acting.reset(token)
