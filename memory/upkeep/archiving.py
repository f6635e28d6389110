"""Moves faded memories out of recall. It is an ordinary change, so `restore` or `undo` takes it back."""

import math
from dataclasses import replace
from datetime import timedelta

from django.utils import timezone

from memory.core import options, signals
from memory.core.caller import HELIX
from memory.core.vocabulary import Status
from memory.history.commits import commit
from memory.history.projection import states_of
from memory.models import Freshness, Memory
from memory.stats import usage
from memory.upkeep import decay

ROWS_PER_STEP = 1000


def archive_some(after_row: int) -> int | None:
    """Archive the faded memories in one batch of rows. Return the row to continue after, or None at the end."""
    chosen, now = options.current(), timezone.now()
    lives = decay.half_lives(chosen)
    last_row = after_row + ROWS_PER_STEP
    if not chosen.archive_faded or not lives or not Memory.objects.filter(row__gt=after_row).exists():
        return None
    usage.flush()
    earliest = now - timedelta(days=min(lives.values()) * -math.log2(decay.FADED))
    with commit(actor=HELIX, action="archive") as change:
        used_elsewhere = {uid for _, uids in signals.archiving.send(Memory) for uid in uids or ()}
        batch = Memory.objects.filter(row__gt=after_row, row__lte=last_row, updated_at__lt=earliest, path="")
        old = list(batch.exclude(scope__uid__in=used_elsewhere))
        used = Freshness.objects.in_bulk([memory.row for memory in old])
        recalls = usage.recalls_of([memory.id for memory in old])
        faded = [
            memory.id
            for memory in old
            if memory.status == Status.ACTIVE
            and decay.strength(memory, used.get(memory.row), recalls.get(memory.id, 0), now, chosen) < decay.FADED
        ]
        change.put(*(replace(state, status=Status.ARCHIVED) for state in states_of(faded).values()))
    return last_row
