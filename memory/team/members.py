"""Who shares the strand. A member is one home, known to the others by a name."""

from collections.abc import Sequence

from memory.database import IS_TEAM, writing
from memory.errors import Conflict
from memory.models import Member
from memory.scopes.resolve import free_name
from memory.team import identity
from memory.team.identity import Identity
from memory.validation import clean_label


def join(device: str, suggestions: Sequence[str]) -> None:
    """A new member takes the first of the suggested names that is free."""
    if (member := Member.objects.filter(device=device).first()) is None:
        with writing():
            taken = set(names().values())
            wanted = [name for each in suggestions if (name := clean_label(each, field="member_name"))] or ["member"]
            name = next((name for name in wanted if name not in taken), free_name(wanted[0], taken))
            member = Member.objects.create(device=device, name=name)
    identity.assume(Identity(device, member.name))


def rename(name: str) -> None:
    """Provenance keeps the name that the member had when it was written."""
    own, name = identity.own(), clean_label(name, field="member_name")
    if not IS_TEAM or name in ("", own.name):
        return
    with writing():
        if Member.objects.filter(name=name).exclude(device=own.device).exists():
            raise Conflict(f"Another member of the team is called {name}.", "Pick another `member_name`.")
        Member.objects.filter(device=own.device).update(name=name)
    identity.assume(Identity(own.device, name))


def names() -> dict[str, str]:
    """By device."""
    return dict(Member.objects.values_list("device", "name")) if IS_TEAM else {}


def identity_of(device: str) -> Identity:
    return identity.own() if device == identity.own().device else Identity(device, names().get(device, ""))
