"""Works out whose words a memory holds, where they came by sync or in a file, whose provenance names nobody."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from memory.core import signals
from memory.db import members
from memory.db.bulk import among
from memory.history.commits import own_device
from memory.history.folds import with_folded
from memory.history.state import MemoryState, Origin
from memory.history.verify import MERGE, SYNC
from memory.models import Memory, Provenance, Revision

UNKNOWN = "another device"


class Devices:
    """Names the owners of the devices that wrote revisions."""

    def __init__(self) -> None:
        self.own = own_device()

    def owner(self, device: str, action: str) -> str:
        """Return whose a revision is, given the action of the version that brought it. The user's own has no name."""
        if device == self.own:
            return ""
        return self._known.get(device, UNKNOWN if action in (MERGE, SYNC) else "")

    @cached_property
    def _known(self) -> dict[str, str]:
        answers: list[Any] = signals.naming_devices.send(Revision)
        return {device: name for _, names in answers for device, name in names.items()} | members.names()


def provenance_of(memories: Sequence[Memory]) -> dict[str, list[Provenance]]:
    """Return each memory's provenance by id, with `member` filled in wherever it is someone else's."""
    ids = {memory.row: memory.id for memory in memories}
    found, speakers = defaultdict(list), _speakers(list(ids.values()))
    for said in Provenance.objects.filter(memory_id__in=list(ids)):
        said.member = said.member or speakers.get(_key(said), "")
        found[ids[said.memory_id]].append(said)
    return found


def _speakers(ids: list[str]) -> dict[tuple[object, ...], str]:
    """Credit each origin to the device that first wrote it down, in the memory or in a duplicate of it."""
    devices = Devices()
    revisions = Revision.objects.filter(subject__in=among(with_folded(ids)))
    if not any(devices.owner(*each) for each in revisions.values_list("device", "commit__action").distinct()):
        return {}
    speakers: dict[tuple[object, ...], str] = {}
    readable = revisions.exclude(payload="").order_by("at", "row")
    for device, action, payload in readable.values_list("device", "commit__action", "payload"):
        for origin in MemoryState.from_payload(payload).origins:
            speakers.setdefault(_key(origin), devices.owner(device, action))
    return speakers


def _key(said: Origin | Provenance) -> tuple[object, ...]:
    return said.source, said.agent, said.said_at, said.extractor
