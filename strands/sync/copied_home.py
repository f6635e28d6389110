"""Notices that another copy of this home writes under the same device name, and gives this one a new name.

The copy that moves writes a snapshot in a new folder, and deletes what it merged from the old one. The other copy then
misses its files and does the same, so both histories reach everyone, whichever files a file-sync tool kept.
"""

from collections.abc import Mapping

from memory.core.errors import InvalidInput, NotFound
from memory.db.backend import backend
from memory.db.transactions import writing
from memory.history.commits import is_in_log, own_device
from memory.ids import new_id
from memory.models import Strand
from strands.dna import strand_file
from strands.models import Channel
from strands.sync import choices, names
from strands.sync.names import Name
from strands.sync.storage import Storage

# The last file is read again at each run, since a copy's may have replaced it. A large one would cost too much.
MAX_REREAD_BYTES = 256 * 1024
FOUND = (
    "Found files under this device's name from a copy of this home, or from before a restore. "
    "They are merged, and this home syncs under a new name."
)


def separate(channel: Channel, storage: Storage, listing: Mapping[Name, int]) -> bool:
    """Move to a new folder unless this device's is as it left it. Return whether someone else wrote there."""
    own = names.strands_in(listing, {names.own_folder(channel)})
    seen = set(channel.seen)
    doubtful = [
        name
        for name in own
        if str(name) not in seen or (name.number == channel.sequence and listing[name] <= MAX_REREAD_BYTES)
    ]
    has_twin = any(_is_from_another_store(channel, storage, name) for name in doubtful)
    if has_twin or _lacks_files(channel, own):
        _take_new_name(channel)
    return has_twin


def _is_from_another_store(channel: Channel, storage: Storage, name: Name) -> bool:
    try:
        with storage.reading(str(name)) as path, strand_file.verified(path) as file:
            manifest = file.manifest
    except (InvalidInput, NotFound):  # Such as one that is still arriving.
        return False
    is_genuine = names.signer_of(manifest.author) == name.signer and manifest.address == names.address(channel, name)
    return is_genuine and not is_in_log(manifest.version, manifest.history_head)


def _lacks_files(channel: Channel, own: list[Name]) -> bool:
    """Say whether this device's last snapshot, or a file since, is gone."""
    first = channel.floors.get(names.own_folder(channel), channel.sequence)
    return bool(channel.sequence) and not {name.number for name in own} >= set(range(first, channel.sequence + 1))


def _take_new_name(channel: Channel) -> None:
    folder, device = names.own_folder(channel), new_id()
    channel.seen = [name for name in channel.seen if not name.startswith(folder)]
    channel.floors.pop(folder, None)
    channel.devices = [*(channel.devices or [own_device()]), device]
    channel.sequence, channel.sent_through = 0, None
    with writing():
        Channel.objects.filter(devices=[]).update(devices=[own_device()])  # The other channels keep their folders.
        if not backend.is_team:  # There the device is a member, whom the others know.
            Strand.objects.update(device=device)
        choices.save(channel)
