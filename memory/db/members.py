"""Looks up who shares the strand. A member is one home, known to the others by a name."""

from memory.core import identity
from memory.core.identity import Identity
from memory.models import Member


def names() -> dict[str, str]:
    """Return each member's name by device, removed ones included. A personal strand has no members."""
    return dict(Member.objects.values_list("device", "name"))


def present() -> list[str]:
    return sorted(Member.objects.filter(is_removed=False).values_list("name", flat=True))


def is_alone() -> bool:
    """Say whether no other member shares this strand."""
    return len(present()) <= 1


def identity_of(device: str) -> Identity:
    return identity.own() if device == identity.own().device else Identity(device, names().get(device, ""))
