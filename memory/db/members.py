"""Who shares the strand. A member is one home, known to the others by a name."""

from memory.core import identity
from memory.core.identity import Identity
from memory.db.access import IS_TEAM
from memory.models import Member


def names() -> dict[str, str]:
    """By device."""
    return dict(Member.objects.values_list("device", "name")) if IS_TEAM else {}


def identity_of(device: str) -> Identity:
    return identity.own() if device == identity.own().device else Identity(device, names().get(device, ""))
