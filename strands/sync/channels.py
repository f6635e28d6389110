"""Sets up sync channels, their members, and what they share."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from memory.core.caller import Caller
from memory.core.errors import Conflict, Forbidden, InvalidInput, NotFound
from memory.db.transactions import writing
from memory.history.diff import scope_names
from memory.ids import new_id
from memory.scopes.resolve import scope_for_writing
from memory.validation import clean_label
from strands import identity, public_keys
from strands.dna.manifest import MAX_RECIPIENTS
from strands.models import Channel, LeftChannel
from strands.selection import scopes_named, with_merged
from strands.sync import choices, names, roster, runner
from strands.sync.locations import storage_at


@dataclass(frozen=True)
class Place:
    location: str
    endpoint: str = ""
    region: str = ""


@dataclass(frozen=True)
class Plan:
    """Holds the user's choices for a new channel."""

    name: str
    scopes: Sequence[str]
    everything: bool
    every_minutes: int


@dataclass(frozen=True)
class ChannelStatus:
    name: str
    location: str
    shares_everything: bool
    scopes: list[str]
    every_minutes: int
    owner: identity.Author
    members: list[identity.Author]
    is_member: bool
    ran_at: datetime
    notices: list[str]
    error: str  # Why the last run failed, which is the first of the notices too.


def listed() -> list[ChannelStatus]:
    return list(map(_status, Channel.objects.order_by("name")))


def owners_at(place: Place) -> list[identity.Author]:
    """List who claims the channel there. Anyone who can write to the storage can claim it."""
    return [identity.author(key) for key in sorted({each.owner for each in _rosters(place)})]


def create(*, caller: Caller, place: Place, plan: Plan) -> ChannelStatus:
    if not plan.scopes and not plan.everything:
        raise InvalidInput(
            "Nothing is chosen to share.", "Pass --scope for each project, or --all for your own machines."
        )
    with runner.lock:
        _require_new(place, plan)
        if _rosters(place):
            raise Conflict(f"There is already a channel in {place.location}.", "Use `helix sync join`.")
        channel = _new_channel(caller, place, plan, uid=new_id(), owner=identity.public_key())
        roster.publish(channel, storage_at(**vars(place)), [channel.owner])
        with writing():
            choices.save(channel)
        return _status(channel)


def join(*, caller: Caller, place: Place, plan: Plan, trust: str = "") -> ChannelStatus:
    """Join a channel, and pin its owner's key. From then on only that key decides who the members are."""
    with runner.lock:
        _require_new(place, plan)
        if not (found := _rosters(place)):
            hint = "Wait for the folder to arrive, or start one with `helix sync init`."
            raise NotFound(f"There is no channel in {place.location}.", hint)
        vouched = [each for each in found if public_keys.fingerprint(each.owner) == trust.strip().lower()]
        claims = vouched or found
        if len({(each.owner, each.channel) for each in claims}) > 1:
            raise Conflict("Several channels claim that place.", "Pass --trust with the real owner's fingerprint.")
        latest = max(claims, key=lambda each: each.number)
        identity.require_trusted(latest.owner, vouched=trust)
        with writing():
            channel = _new_channel(caller, place, plan, uid=latest.channel, owner=latest.owner)
            channel.roster_number, channel.members = latest.number, latest.members
            if left := LeftChannel.objects.filter(uid=channel.uid).first():
                channel.sequence, channel.devices = left.sequence, left.devices
            choices.save(channel)
            identity.trust(latest.owner)
        return _status(channel)


def leave(name: str) -> None:
    """Leave a channel. The memories stay here, and this device's files stay there for the others."""
    with runner.lock, writing():
        channel = named(name)
        left = {"sequence": channel.sequence, "devices": channel.devices}
        LeftChannel.objects.update_or_create(uid=channel.uid, defaults=left)
        channel.delete()
        choices.record()


def add_member(name: str, *, key: str, member_name: str = "") -> ChannelStatus:
    key, member_name = public_keys.canonical(key), clean_label(member_name, field="name")
    with runner.lock, runner.open_channel(channel := _owned(name)) as opened:
        if key not in channel.members:
            if len(channel.members) >= MAX_RECIPIENTS:
                raise InvalidInput(f"A channel has at most {MAX_RECIPIENTS} members.", "Remove one first.")
            roster.publish(channel, opened.storage, [*channel.members, key])
        identity.trust(key, member_name)
    return _status(channel)


def remove_member(name: str, *, member: str) -> ChannelStatus:
    """Remove a member.

    No later file is encrypted to them, and theirs are ignored. What they have already read, they keep.
    """
    with runner.lock, runner.open_channel(channel := _owned(name)) as opened:
        if (key := identity.find(channel.members, member)) == channel.owner:
            raise InvalidInput("The owner cannot be removed.", "Start a new channel instead.")
        roster.publish(channel, opened.storage, set(channel.members) - {key})
    return _status(channel)


def change(
    *,
    caller: Caller,
    name: str,
    share: Sequence[str] = (),
    unshare: Sequence[str] = (),
    every_minutes: int | None = None,
) -> ChannelStatus:
    with runner.lock, writing():
        channel = named(name)
        if (share or unshare) and channel.shares_everything:
            raise InvalidInput("This channel shares every scope.", "Leave it, and join again with --scope.")
        if share or unshare:
            added, dropped = _uids(caller, share), scopes_named(caller, unshare)
            channel.scopes = sorted({*channel.scopes, *added} - dropped)
            channel.declined = sorted({*channel.declined, *dropped} - with_merged(added))
            channel.sent_through, channel.seen, channel.floors = None, [], {}
        if every_minutes is not None:
            channel.every_minutes = every_minutes
        choices.save(channel)
    return _status(channel)


def named(name: str) -> Channel:
    """Find a channel by name. A name may be left out while there is only one channel."""
    found = list(Channel.objects.filter(name=name) if name else Channel.objects.all())
    if len(found) > 1:
        raise InvalidInput("There are several sync channels.", "Name one with --channel.")
    if not found:
        raise NotFound(
            "There is no such sync channel.", "See `helix sync status`, or set one up with `helix sync init`."
        )
    return found[0]


def _owned(name: str) -> Channel:
    if (channel := named(name)).owner != identity.public_key():
        raise Forbidden("Only the channel's owner changes its members.", "`helix sync status` shows who that is.")
    return channel


def _rosters(place: Place) -> list[roster.Roster]:
    storage = storage_at(**vars(place))
    return [each for each in roster.read_all(storage, names.parsed(storage.sizes())).values() if each]


def _require_new(place: Place, plan: Plan) -> None:
    if not re.fullmatch(r"[\w.-]{1,40}", plan.name):
        raise InvalidInput("`name` is not a channel's name.", "Use up to 40 letters, digits and dashes.")
    if Channel.objects.filter(location=place.location, endpoint=place.endpoint).exists():
        raise Conflict(f"This home already syncs through {place.location}.", "Run `helix sync`.")
    if Channel.objects.filter(name=plan.name).exists():
        raise Conflict(f"There is already a channel called {plan.name}.", "Pick another with --channel.")


def _new_channel(caller: Caller, place: Place, plan: Plan, *, uid: str, owner: str) -> Channel:
    chosen = {"every_minutes": plan.every_minutes, "shares_everything": plan.everything}
    return Channel(name=plan.name, scopes=_uids(caller, plan.scopes), uid=uid, owner=owner, **chosen, **vars(place))


def _uids(caller: Caller, scopes: Sequence[str]) -> list[str]:
    """Return the scopes' uids, creating any that is new, since a project may be chosen before it has memories."""
    return sorted({scope_for_writing(caller, name).uid for name in scopes})


def _status(channel: Channel) -> ChannelStatus:
    by_uid = scope_names()
    return ChannelStatus(
        **{name: getattr(channel, name) for name in ("name", "location", "every_minutes", "ran_at", "notices")},
        error=channel.error,
        shares_everything=channel.shares_everything,
        scopes=sorted({by_uid[uid] for uid in channel.scopes if uid in by_uid}),
        owner=identity.author(channel.owner),
        members=list(map(identity.author, channel.members)),
        is_member=identity.public_key() in channel.members,
    )
