"""Joins a team, renames this home's member, and removes others."""

from collections.abc import Sequence

from memory.core import identity
from memory.core.errors import Conflict, InvalidInput, NotFound
from memory.core.identity import Identity
from memory.core.naming import unused_name
from memory.db.members import names
from memory.db.transactions import writing
from memory.db.write_counter import Removed
from memory.models import Member
from memory.validation import clean_label


def join(device: str, suggestions: Sequence[str]) -> None:
    """Register this device as a member, if it is new, and act as that member.

    A new member takes the first of the suggested names that is free.
    """
    if (member := Member.objects.filter(device=device).first()) is None:
        with writing():
            taken = set(names().values())
            cleaned = [clean_label(each, field="member_name") for each in suggestions]
            wanted = [name for name in cleaned if name] or ["member"]
            name = next((name for name in wanted if name not in taken), unused_name(wanted[0], taken))
            member = Member.objects.create(device=device, name=name)
    if member.is_removed:
        raise Removed
    identity.assume(Identity(device, member.name))


def set_removed(name: str, *, is_removed: bool) -> None:
    """Remove a member, or let them in again. What they wrote stays, under their name."""
    with writing():
        if (member := Member.objects.filter(name=name.strip()).first()) is None:
            raise NotFound("The team has no member of that name.", "`helix team` lists them.")
        if member.device == identity.own().device:
            raise InvalidInput("You cannot remove or readmit yourself.", "Ask another member.")
        member.is_removed = is_removed
        member.save()


def rename(name: str) -> None:
    """Rename this home's member. Provenance keeps the name that the member had when it was written."""
    own, name = identity.own(), clean_label(name, field="member_name")
    if not own.device or name in ("", own.name):
        return
    with writing():
        if Member.objects.filter(name=name).exclude(device=own.device).exists():
            raise Conflict(f"Another member of the team is called {name}.", "Pick another `member_name`.")
        Member.objects.filter(device=own.device).update(name=name)
    identity.assume(Identity(own.device, name))
