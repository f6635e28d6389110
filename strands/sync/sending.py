"""Writes this device's next file: what changed since its last one, or now and then all that it shares."""

from collections.abc import Mapping

from django.db.models import Exists, Min, OuterRef, Q

from memory.history import timeline
from memory.history.commits import current_version, own_device
from memory.jobs.tasks import Progress
from memory.models import Memory, Revision
from strands import export
from strands.models import Channel
from strands.selection import outgoing
from strands.sync import names, sharing
from strands.sync.names import Name
from strands.sync.receiving import actor
from strands.sync.storage import Storage

MAX_FILES = 200


def send(channel: Channel, storage: Storage, listing: Mapping[Name, int], report_progress: Progress) -> int:
    """Write this device's next file, and return the bytes sent."""
    folder = names.own_folder(channel)
    earlier = names.strands_in(listing, {folder})
    contents, kind = _next_contents(channel, earlier)
    size = 0
    if kind:
        name = names.own(channel, max([channel.sequence, *(each.number for each in earlier)]) + 1, kind)
        with storage.writing(str(name)) as path:
            where = names.address(channel, name)
            export.write(path, contents, recipients=channel.members, address=where, report_progress=report_progress)
            size = path.stat().st_size
        channel.sequence = name.number
        channel.seen.append(str(name))
        if kind == names.SNAPSHOT:
            channel.floors[folder] = name.number
            _clear_former_folders(channel, storage, listing)
    for old in earlier:
        if old.number < channel.floors.get(folder, 0):
            storage.delete(str(old))
    channel.sent_through = contents.version
    return size


def _clear_former_folders(channel: Channel, storage: Storage, listing: Mapping[Name, int]) -> None:
    """Delete the files under this device's former names that its new snapshot makes needless."""
    seen = set(channel.seen)
    for name in names.strands_in(listing, names.former_folders(channel)):
        if str(name) in seen or name.number < channel.floors.get(name.folder, 0):
            storage.delete(str(name))


def _next_contents(channel: Channel, earlier: list[Name]) -> tuple[export.Contents, str]:
    """Return what to send next and the kind of file, which is empty if there is nothing to send."""
    version, scopes = current_version(), sharing.shared(channel)
    if channel.sent_through is None or len(earlier) >= MAX_FILES:
        return export.Contents(version, timeline.touched(after=0, through=version), scopes), names.SNAPSHOT
    later = Revision.objects.filter(commit_id__gt=channel.sent_through, commit_id__lte=version)
    # What came through this channel is in it already.
    is_ours = ~Q(commit__actor=actor(channel)) | Q(device=own_device())
    unsent = later.filter(is_ours | _sender_is_behind(channel.sent_through))
    in_log_order = unsent.values("subject").annotate(first=Min("row")).order_by("first")
    subjects = list(in_log_order.values_list("subject", "kind"))
    uids = {subject for subject, kind in subjects if kind == Revision.Kind.SCOPE}
    memories = list(dict.fromkeys(subject for subject, _ in subjects if subject not in uids))
    if scopes is not None:
        uids, memories = uids & scopes, _ever_in(scopes, memories)
    return export.Contents(version, memories, scopes), names.CHANGES if uids or memories else ""


def _sender_is_behind(sent_through: int) -> Q:
    """Match revisions written without an edit or a purge that we have.

    Their sender may have dropped it while the memory was private.
    """
    forked = Memory.objects.filter(id=OuterRef("subject"), heads__1__isnull=False)
    tombstoned = Revision.objects.filter(subject=OuterRef("subject"), kind=Revision.Kind.TOMBSTONE)
    return Q(Exists(forked)) | Q(Exists(tombstoned.filter(commit_id__lte=sent_through)), kind=Revision.Kind.MEMORY)


def _ever_in(scopes: set[str], memories: list[str]) -> list[str]:
    found: list[str] = []
    for ids in timeline.batches(memories):
        found += outgoing({key: list(each.revisions.values()) for key, each in timeline.lineages(ids).items()}, scopes)
    return found
