"""Records who is in a channel: a numbered list of keys, signed by the channel's owner."""

from collections.abc import Iterable, Mapping
from typing import Literal

from nacl.exceptions import CryptoError
from pydantic import Field

from memory.core.errors import InvalidInput
from strands import files, identity, public_keys
from strands.dna.manifest import MAX_RECIPIENTS, Id, Part
from strands.models import Channel
from strands.sync import names
from strands.sync.names import Name
from strands.sync.storage import Storage

MAX_BYTES = 64 * 1024
# A manifest starts with a brace, so neither signature can pass for the other.
_DOMAIN = b"helix roster\n"


class Roster(Part):
    format_version: Literal[1]
    channel: Id
    number: int = Field(ge=1, lt=10**9)
    owner: str
    members: list[str] = Field(min_length=1, max_length=MAX_RECIPIENTS)


def read_all(storage: Storage, listing: Mapping[Name, int]) -> dict[Name, Roster | None]:
    """Read every roster, with None for one that is half-written or not signed by the owner that it names."""
    return {name: _read(storage, name, size) for name, size in listing.items() if name.kind == names.ROSTER}


def publish(channel: Channel, storage: Storage, members: Iterable[str]) -> None:
    number = channel.roster_number + 1
    roster = Roster(
        format_version=1, channel=channel.uid, number=number, owner=channel.owner, members=sorted(set(members))
    )
    text = roster.model_dump_json().encode()
    signature = identity.signing_key().sign(_DOMAIN + text).signature
    with storage.writing(str(names.own(channel, number, names.ROSTER))) as path, files.written(path) as file:
        file.write(signature.hex().encode() + b"\n" + text)
    _adopt(channel, roster)


def refresh(channel: Channel, storage: Storage, listing: Mapping[Name, int]) -> list[str]:
    """Take the owner's latest list, and never an earlier one than it has seen. Returns notices."""
    owner = names.signer_of(channel.owner)
    found = read_all(storage, {name: size for name, size in listing.items() if name.signer == owner})
    damaged = [name for name, roster in found.items() if roster is None and not name.copy]
    notices = [f"Ignored {name}: it is half-written or damaged." for name in damaged]
    ours = [roster for roster in found.values() if roster and roster.channel == channel.uid]
    latest = max(ours, key=lambda roster: roster.number, default=None)
    if latest and latest.number >= channel.roster_number:
        lists = {frozenset(roster.members) for roster in ours if roster.number == latest.number}
        if latest.number == channel.roster_number:
            lists.add(frozenset(channel.members))
        # Two copies of the owner's home each changed the list. A removal must hold, and an addition can be made again.
        _adopt(channel, latest.model_copy(update={"members": sorted(frozenset.intersection(*lists))}))
        if len(lists) > 1 and channel.owner == identity.public_key():
            publish(channel, storage, channel.members)
            notices.append("Two copies of this home changed the members at once. Add again any who are missing.")
    elif latest and latest.number < channel.roster_number:
        notices.append("Ignored the list of members in the storage: it is an old one, replayed.")
    elif latest is None and channel.owner == identity.public_key():
        publish(channel, storage, channel.members)  # The storage was emptied.
    return notices


def _adopt(channel: Channel, roster: Roster) -> None:
    if roster.members != channel.members:
        # A newcomer can read none of the earlier files, and someone removed can read them all.
        channel.sent_through = None
    channel.roster_number, channel.members = roster.number, roster.members


def _read(storage: Storage, name: Name, size: int) -> Roster | None:
    if size > MAX_BYTES:
        return None
    with storage.reading(str(name)) as path, path.open("rb") as file:
        signature, _, text = file.read(MAX_BYTES).partition(b"\n")
    try:
        roster = Roster.model_validate_json(text)
        public_keys.parse(roster.owner).verify(_DOMAIN + text, bytes.fromhex(signature.decode()))
        is_spelled_right = all(key == public_keys.canonical(key) for key in (roster.owner, *roster.members))
    except (ValueError, CryptoError, InvalidInput):
        return None
    is_in_place = (names.signer_of(roster.owner), roster.number) == (name.signer, name.number)
    return roster if is_spelled_right and is_in_place else None
