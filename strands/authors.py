"""Tracks whose devices wrote what came by sync or in a file. A revision names only its device."""

from memory.db.backend import backend
from strands import identity
from strands.dna.manifest import Manifest
from strands.models import Channel, DeviceKey


def note_signer(manifest: Manifest) -> None:
    """Call this in the transaction that takes the file in."""
    signer = DeviceKey(manifest.device, manifest.author)
    backend.with_the_commit(lambda: DeviceKey.objects.bulk_create([signer], ignore_conflicts=True))


def on_naming_devices(**_: object) -> dict[str, str]:
    keys = dict(DeviceKey.objects.values_list("device", "key"))
    names = {key: _name_of(identity.author(key)) for key in set(keys.values())}
    former = [device for devices in Channel.objects.values_list("devices", flat=True) for device in devices]
    return {device: names[key] for device, key in keys.items()} | dict.fromkeys(former, "")


def _name_of(author: identity.Author) -> str:
    return "" if author.is_own else author.name or f"key {author.fingerprint}"
