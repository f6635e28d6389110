"""Merges the files that this device has not seen. Each is complete in itself, so none waits for another."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from memory.core.errors import InvalidInput, NotFound, Unavailable
from memory.db.backend import backend
from memory.history.commits import commit
from memory.history.verify import SYNC
from memory.jobs.tasks import Progress
from memory.learning import consolidation
from memory.models import Memory
from memory.replication.merging import Merge
from strands.dna import archive, strand_file
from strands.dna.refusals import Refused
from strands.loading import merge_histories
from strands.models import Channel
from strands.opening import Opened, decrypted
from strands.sync import choices, names, sharing
from strands.sync.names import Name
from strands.sync.storage import Storage

_REASONS = {
    "truncated": "it is half-written",
    "not_a_recipient": "it is not yet encrypted to this key, which its device does at its next sync",
    "newer_format": "it is from a newer Helix; upgrade this one",
    "replayed": "it is an old file, replayed",
}


@dataclass
class Received:
    changes: int = 0
    conflicts: int = 0
    purged: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


def actor(channel: Channel) -> str:
    return f"sync:{channel.name}"


def receive(
    channel: Channel, storage: Storage, listing: Mapping[Name, int], tally: Received, report_progress: Progress
) -> None:
    members = set(map(names.signer_of, channel.members))
    channel.seen = sorted(set(channel.seen) & set(map(str, listing)))
    seen = set(channel.seen)
    unseen = [name for name in listing if name.kind != names.ROSTER and str(name) not in seen]
    for signer in sorted({name.signer for name in unseen} - members):
        tally.notices.append(f"Ignored files from {signer}: an unknown signer, who is not a member.")
    floors = dict(channel.floors)
    # A device's newest snapshot makes its earlier files needless.
    for name in sorted(unseen, key=lambda name: (name.kind != names.SNAPSHOT, -name.number, name)):
        if name.signer not in members:
            continue
        try:
            if name.number < floors.get(name.folder, 0):
                raise Refused("replayed", "")
            if name.number >= channel.floors.get(name.folder, 0):
                archive.require_allowed(listing[name])
                _merge_file(channel, storage, name, tally, report_progress)
        except (InvalidInput, NotFound, Unavailable) as error:
            if name.copy and error.code in ("truncated", "replayed"):  # A file-sync tool's draft or leftover.
                continue
            tally.notices.append(f"Ignored {name}: {_REASONS.get(error.code) or error.message.rstrip('.')}.")


def _merge_file(channel: Channel, storage: Storage, name: Name, tally: Received, report_progress: Progress) -> None:
    with storage.reading(str(name)) as path, strand_file.verified(path) as file:
        if names.signer_of(file.manifest.author) != name.signer:
            raise InvalidInput("it is from an unknown signer")
        if file.manifest.address != names.address(channel, name):
            raise Refused("replayed", "")
        with decrypted(file) as strand:
            try:
                _merge(channel, strand, name, tally, report_progress)
            except Exception:
                channel.refresh_from_db()  # The transaction is gone, and so is what it noted here.
                raise


def _merge(channel: Channel, strand: Opened, name: Name, tally: Received, report_progress: Progress) -> None:
    with commit(actor=actor(channel), action=SYNC) as change:
        had_memories, admission = Memory.objects.exists(), sharing.admission(channel, strand)
        merger = Merge(change, admission.scope_union)
        outcome = merge_histories(strand, merger, vet=admission.vet, report_progress=report_progress)
        if had_memories:
            consolidation.enqueue(merger.reworded)
        channel.scopes = sorted({*channel.scopes, *admission.new})
        channel.seen.append(str(name))
        if name.kind == names.SNAPSHOT:
            channel.floors[name.folder] = name.number
        backend.with_the_commit(lambda: choices.save(channel))
    tally.changes += outcome.diff.total
    tally.conflicts += outcome.conflicts
    tally.purged += merger.purged
    tally.notices += admission.notices
