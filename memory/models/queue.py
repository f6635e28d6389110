"""Defines the table of queued jobs."""

from django.db import models
from django.utils import timezone

from memory.core import identity


class JobsInReach(models.Manager["Job"]):
    def get_queryset(self) -> models.QuerySet["Job"]:
        return super().get_queryset().filter(models.Q(is_own=False) | models.Q(member=identity.own().device))


class Job(models.Model):
    """Holds work that was acknowledged and is still to do.

    The row is deleted in the transaction that stores its result.
    """

    kind = models.CharField(max_length=40)
    payload = models.JSONField(help_text="Already redacted.")
    created_at = models.DateTimeField(default=timezone.now)
    run_after = models.DateTimeField(default=timezone.now)
    is_bulk = models.BooleanField(default=False, help_text="Part of an import or a merge; it yields to other jobs.")
    attempts = models.PositiveIntegerField(default=0)
    error = models.CharField(max_length=500, blank=True)
    member = models.CharField(max_length=12, blank=True, db_default="", help_text="In a team strand, whose it is.")
    is_own = models.BooleanField(db_default=False, help_text="It needs that member's files, so no other may take it.")

    objects = JobsInReach()

    class Meta:
        indexes = [models.Index(fields=["kind", "is_bulk", "run_after"], name="job_in_turn")]

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"

    @property
    def is_ours(self) -> bool:
        return self.member == identity.own().device
