"""Runs a sync: learns who the members are, merges what is new, and sends what is ours."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta

from django.utils import timezone

from memory.core.errors import Conflict, Forbidden, HelixError, explain
from memory.history.projection import survivors
from memory.jobs import tasks
from memory.jobs.tasks import Progress
from memory.models import Scope
from strands import identity
from strands.merge import finish_purges
from strands.models import Channel
from strands.sync import choices, copied_home, names, roster, sharing
from strands.sync.locations import storage_at
from strands.sync.names import Name
from strands.sync.receiving import Received, receive
from strands.sync.sending import send
from strands.sync.storage import Storage

logger = logging.getLogger(__name__)

MAX_NOTICES = 20
lock = threading.RLock()  # Held by whatever reads and then saves a channel.


@dataclass(frozen=True)
class SyncRun:
    channel: str
    received: int  # Memories that changed here.
    conflicts: int
    purged: int
    sent_bytes: int
    notices: list[str]
    error: str
    is_member: bool = True  # If not, nothing was sent or received.


@dataclass(frozen=True)
class OpenChannel:
    storage: Storage
    listing: dict[Name, int]
    notices: list[str]


def sync(only: str = "", report_progress: Progress = lambda _: None) -> list[SyncRun]:
    """Sync one channel, or all. A channel that cannot be reached does not keep the others from syncing."""
    with lock:
        return [_run(name, report_progress) for name in _names() if only in ("", name)]


def start_if_due() -> None:
    """Start a sync run for the channels whose interval has passed."""
    scheduled = Channel.objects.filter(every_minutes__gt=0).values_list("name", "ran_at", "every_minutes")
    due = [name for name, ran_at, minutes in scheduled if abs(timezone.now() - ran_at) >= timedelta(minutes=minutes)]
    if due and not any(task.kind == "sync" for task in tasks.running()):
        tasks.start("sync", lambda task: [each for name in due for each in sync(name, task.report)])


def failures() -> dict[str, str]:
    """Return why each channel's last run failed, by the channel's name."""
    return dict(Channel.objects.exclude(error="").order_by("name").values_list("name", "error"))


def rewrite_own_files() -> list[str]:
    """Rewrite this device's sync files after a purge, and return where copies remain."""
    remaining = []
    with lock:
        for name in _names():
            channel = Channel.objects.get(name=name)
            channel.sent_through = None
            try:
                with open_channel(channel) as opened:
                    _require_member(channel)
                    copied_home.separate(channel, opened.storage, opened.listing)
                    if _has_unmerged_own_files(channel, opened.listing):
                        raise Conflict("Some are from a copy of this home, and must be merged first.")
                    send(channel, opened.storage, opened.listing, lambda _: None)
                if (
                    {each.folder for each in opened.listing}
                    - {names.own_folder(channel)}
                    - names.former_folders(channel)
                ):
                    remaining.append(f"If it was shared: other devices of `{name}` and their files, until they sync.")
            except HelixError as error:
                remaining.append(f"This device's files in {channel.location}, until its next sync. {error.message}")
    return remaining


@contextmanager
def open_channel(channel: Channel) -> Iterator[OpenChannel]:
    """Open the channel's storage, with its members up to date. The channel is saved whatever happens."""
    try:
        storage = storage_at(channel.location, channel.endpoint, channel.region)
        listing = names.parsed(storage.sizes())
        notices = roster.refresh(channel, storage, listing)
        choices.save(channel)
        yield OpenChannel(storage, listing, notices)
    finally:
        choices.save(channel)


def _run(name: str, report_progress: Progress) -> SyncRun:
    channel, tally, sent, failure = Channel.objects.get(name=name), Received(), 0, ""
    try:
        with open_channel(channel) as opened:
            tally.notices += opened.notices + _merged_into_private(channel)
            _require_member(channel)
            if copied_home.separate(channel, opened.storage, opened.listing):
                tally.notices.append(copied_home.FOUND)
            receive(channel, opened.storage, opened.listing, tally, lambda fraction: report_progress(fraction / 2))
            sent = send(channel, opened.storage, opened.listing, lambda fraction: report_progress((1 + fraction) / 2))
    except NotYetAMember as error:
        tally.notices.append(str(error))
    except Exception as error:
        if not isinstance(error, HelixError):
            logger.exception("sync failed")
        failure = str(explain(error))
    finally:
        notices = list(dict.fromkeys(tally.notices))[:MAX_NOTICES]
        channel.ran_at, channel.error, channel.notices = timezone.now(), failure, [*filter(None, [failure]), *notices]
        choices.save(channel)
        notices += finish_purges(tally.purged)
    is_member = identity.public_key() in channel.members
    return SyncRun(name, tally.changes, tally.conflicts, len(tally.purged), sent, notices, failure, is_member)


class NotYetAMember(HelixError):
    pass


def _require_member(channel: Channel) -> None:
    if (key := identity.public_key()) in channel.members:
        return
    if channel.sequence:  # Only a member has ever sent a file.
        raise Forbidden(
            "You were removed from this channel, so nothing is sent or received.",
            f"Run `helix sync leave`, or ask the channel's owner to run: helix sync add {key}",
        )
    raise NotYetAMember("This key is not a member.", f"Ask the channel's owner to run: helix sync add {key}")


def _has_unmerged_own_files(channel: Channel, listing: dict[Name, int]) -> bool:
    former = names.strands_in(listing, names.former_folders(channel))
    return any(str(name) not in channel.seen and name.number >= channel.floors.get(name.folder, 0) for name in former)


def _merged_into_private(channel: Channel) -> list[str]:
    """Return a notice for each private scope that a shared one was merged into, which does not publish it."""
    shared, kept = sharing.shared(channel), survivors()
    if not shared:
        return []
    private = {kept[uid] for uid in shared if uid in kept} - shared
    return [
        f"A shared scope was merged into {name}, which is private: it receives, and sends nothing. "
        f"`helix sync share {name}` shares it."
        for name in Scope.objects.filter(uid__in=private).values_list("name", flat=True)
    ]


def _names() -> list[str]:
    return list(Channel.objects.order_by("name").values_list("name", flat=True))
