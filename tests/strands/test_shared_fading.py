"""One member's idle machine does not archive what the others use."""

from datetime import timedelta

import pytest
from django.utils import timezone

from memory.core.vocabulary import MemoryType
from memory.models import Usage
from memory.stats import usage
from memory.upkeep import archiving
from tests.support.replicas import OWNER
from tests.support.syncing import sync


@pytest.fixture
def archive_after(monkeypatch):
    def archive(days):
        then = timezone.now() + timedelta(days=days)
        with monkeypatch.context() as patch:
            patch.setattr(timezone, "now", lambda: then)
            archiving.archive_some(0)

    return archive


def test_only_what_no_channel_shares_is_archived(ann, bob, team, archive_after):
    ann.note("Dear diary", scope="project:diary", type=MemoryType.FACT)
    ann.edit(team, type=MemoryType.FACT, importance=0.5)
    archive_after(3650)
    sync(ann, bob)
    assert ann.active() == bob.active() == ["The timeout is 30s"]


def test_recalls_on_another_members_machine_make_a_memory_last(ann, archive_after):
    used = ann.note("The importer crashed on an invoice", type=MemoryType.EPISODE)
    ann.note("The exporter hung", type=MemoryType.EPISODE)
    for _ in range(7):
        usage.on_recalled(caller=OWNER, ids=[used])
        usage.flush()
    Usage.objects.all().delete()  # That table is in the other member's home.
    archive_after(100)
    assert ann.active() == ["The importer crashed on an invoice"]
