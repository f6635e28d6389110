"""Defines the tables for this home's keys, the strands that it has merged, and its sync channels.

None of it is versioned, exported or synced.
"""

from django.db import models
from django.utils import timezone


class Identity(models.Model):
    """Stores, in one row, the key that signs this home's strands and opens those sent to it."""

    seed = models.BinaryField()

    def __str__(self) -> str:
        return "identity"


class TrustedKey(models.Model):
    key = models.CharField(max_length=70, primary_key=True)
    name = models.CharField(max_length=200, blank=True)
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name or self.key


class DeviceKey(models.Model):
    """Records which key signed the first file that came from a device, to say whose its revisions are."""

    device = models.CharField(max_length=12, primary_key=True)
    key = models.CharField(max_length=70)

    def __str__(self) -> str:
        return self.device


class Parent(models.Model):
    """Records the latest whole strand that came from each other device."""

    device = models.CharField(max_length=12, primary_key=True)
    strand_id = models.CharField(max_length=12)
    version = models.PositiveBigIntegerField()
    history_head = models.CharField(max_length=64)

    def __str__(self) -> str:
        return f"{self.strand_id} v{self.version}"


class PurgedScope(models.Model):
    """Records a scope that a purged memory was once in. Its history no longer says so."""

    subject = models.CharField(max_length=12)
    scope = models.CharField(max_length=12)

    class Meta:
        db_table = "strands_burial"
        constraints = [models.UniqueConstraint(fields=["subject", "scope"], name="one_burial_a_scope")]

    def __str__(self) -> str:
        return self.subject


class LeftChannel(models.Model):
    """Records a channel that this home left. Its members would take a file with an earlier number for a replay."""

    uid = models.CharField(max_length=12, primary_key=True)
    sequence = models.PositiveBigIntegerField()
    devices = models.JSONField(default=list, db_default=[])

    class Meta:
        db_table = "strands_departure"

    def __str__(self) -> str:
        return self.uid


class Channel(models.Model):
    """Records one place through which this home syncs, and how far it has come there."""

    name = models.CharField(max_length=40, unique=True)
    location = models.TextField(help_text="A folder, or s3://BUCKET/PREFIX.")
    endpoint = models.TextField(blank=True)
    region = models.CharField(max_length=64, blank=True)
    every_minutes = models.PositiveIntegerField(help_text="0: only when asked.")
    shares_everything = models.BooleanField()
    scopes = models.JSONField(default=list, help_text="The uids that are shared.")
    declined = models.JSONField(default=list, help_text="The uids that were shared once, and need no notice.")

    uid = models.CharField(max_length=12)
    owner = models.CharField(max_length=70)
    roster_number = models.PositiveIntegerField(default=0)
    members = models.JSONField(default=list)

    devices = models.JSONField(default=list, db_default=[], help_text="The names that it has had here, oldest first.")
    sent_through = models.PositiveBigIntegerField(null=True, help_text="A version. Null: send everything afresh.")
    sequence = models.PositiveBigIntegerField(default=0, help_text="The number of this device's last file.")
    seen = models.JSONField(default=list, help_text="The files that are merged and still there.")
    floors = models.JSONField(default=dict, help_text="By device, the number of the last snapshot merged.")
    ran_at = models.DateTimeField(default=timezone.now)
    notices = models.JSONField(default=list)
    error = models.TextField(blank=True, default="", db_default="", help_text="Why the last run failed, if it did.")

    def __str__(self) -> str:
        return self.name
