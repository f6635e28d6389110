"""Defines the tables of what this copy has noticed about its memories. None of it is versioned or synced."""

from django.db import models

from memory.models.memories import Memory


class Usage(models.Model):
    """Counts how often this home's agents recalled a memory."""

    memory_id = models.CharField(max_length=12, primary_key=True)
    recalls = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return self.memory_id


class Freshness(models.Model):
    """Records when a memory was last of use. A team shares it, or one member would archive what another relies on."""

    memory = models.OneToOneField(Memory, models.CASCADE, primary_key=True, related_name="freshness")
    recalled_at = models.DateTimeField(null=True)
    retold_at = models.DateTimeField(null=True, help_text="When a witness that it already has last said it again.")
    recalls = models.PositiveIntegerField(default=0, db_default=0, help_text="By every member's agents.")

    def __str__(self) -> str:
        return str(self.pk)


class ConflictReason(models.Model):
    """Records why a memory was flagged as conflicting with another. The flag itself is a `contradicts` edge."""

    memory = models.ForeignKey(Memory, models.CASCADE, related_name="conflict_reasons")
    other = models.CharField(max_length=12)
    reason = models.CharField(max_length=200)

    class Meta:
        db_table = "memory_doubt"

    def __str__(self) -> str:
        return self.reason


class ForgetRequest(models.Model):
    """Records that an agent asked to forget a pinned memory, which only the owner may do."""

    memory = models.OneToOneField(Memory, models.CASCADE, primary_key=True, related_name="forget_request")
    agent = models.CharField(max_length=200)
    since = models.DateTimeField()

    def __str__(self) -> str:
        return str(self.pk)

    @property
    def reason(self) -> str:
        return f"{self.agent} asked to forget this pinned memory"


class Tally(models.Model):
    """Counts how often something happened on one day. It holds names of kinds, never text."""

    day = models.DateField()
    counter = models.CharField(max_length=40)
    name = models.CharField(max_length=200)
    count = models.BigIntegerField()

    class Meta:
        verbose_name_plural = "tallies"
        constraints = [models.UniqueConstraint(fields=["day", "counter", "name"], name="one_tally_a_day")]

    def __str__(self) -> str:
        return f"{self.day} {self.counter} {self.name}"


class CachedAnswer(models.Model):
    """Holds what a language model said, so that the same question is paid for once."""

    key = models.CharField(max_length=64, primary_key=True)
    answer = models.JSONField()
    at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.key
