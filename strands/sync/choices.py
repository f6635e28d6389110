"""Keeps what this home shares, and with whom, in a file beside the store, so that no restore takes it back.

The file is written before the transaction that changes a channel commits, and applied each time that the store opens.
That also covers a restore over a store that can no longer be read.
"""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from pydantic import BaseModel

from memory.core.caller import HELIX
from memory.core.errors import Unavailable
from memory.db.transactions import writing_locally
from memory.history import scopes
from memory.history.commits import commit, is_in_log
from memory.history.projection import scope_state
from memory.history.state import ScopeState
from memory.history.verify import RESTORE
from memory.models import Commit, Scope
from strands.models import Channel, LeftChannel
from strands.side_files import SideFile
from strands.sync.sharing import audiences

_FIELDS = ("shares_everything", "scopes", "declined", "roster_number", "members", "devices")
# The versions that can change which scope is merged into which, besides a sync.
_REARRANGING = ("merge scopes", "merge", "undo", "rollback")


class Choices(BaseModel):
    channels: dict[str, dict[str, Any]]
    scopes: dict[str, ScopeState]
    head: tuple[int, str] = (0, "")  # The store's last version when these were written.


_FILE = SideFile("sharing", Choices)


def save(channel: Channel) -> None:
    with writing_locally():
        channel.save()
        record()


def record() -> None:
    """Write the file if the choices have changed."""
    with writing_locally():
        stored = _FILE.read()
        channels = {_key(each): {name: getattr(each, name) for name in _FIELDS} for each in Channel.objects.all()}
        states = _scope_states() if channels else {}
        if (channels, states) != ((stored.channels, stored.scopes) if stored else ({}, {})):
            head = Commit.objects.values_list("version", "hash").last() or (0, "")
            _FILE.write(Choices(channels=channels, scopes=states, head=head))


def on_committed(action: str, **_: object) -> None:
    if action in _REARRANGING:
        record()


def reinstate() -> None:
    """Bring a store that may have been restored in line with the file."""
    if stored := _FILE.read():
        for channel in Channel.objects.all():
            _reinstate_channel(channel, stored.channels.get(_key(channel)))
        if not is_in_log(*stored.head):
            _reinstate_merges(stored.scopes)
    with suppress(Unavailable):  # A store on a full disk can still be read.
        record()


def _reinstate_channel(channel: Channel, chosen: dict[str, Any] | None) -> None:
    if chosen is None:
        with writing_locally():
            left = {"sequence": channel.sequence, "devices": channel.devices}
            LeftChannel.objects.update_or_create(uid=channel.uid, defaults=left)
            channel.delete()
    elif any(getattr(channel, name) != value for name, value in chosen.items()):
        with writing_locally():
            Channel.objects.filter(pk=channel.pk).update(**chosen, sent_through=None, seen=[], floors={})


def _reinstate_merges(chosen: dict[str, ScopeState]) -> None:
    """Merge or part again the scopes that would otherwise reach more channels than they did."""
    restored = _scope_states()
    before, after = audiences(chosen), audiences(restored)
    widened = [uid for uid in restored if uid in chosen and after[uid] - before[uid]]
    if not widened:
        return
    with commit(actor=HELIX, action=RESTORE) as change:
        for uid in chosen.keys() - restored.keys():
            change.log_scope(chosen[uid])
        for uid in widened:
            change.log_scope(replace(restored[uid], merged_into=chosen[uid].merged_into))
        scopes.reproject(chosen, renamed=[])


def _key(channel: Channel) -> str:
    return f"{channel.uid}/{channel.name}"


def _scope_states() -> dict[str, ScopeState]:
    return {scope.uid: scope_state(scope) for scope in Scope.objects.all()}
