"""Defines the tables of the current state: a projection of the history, written only by `memory.history.projection`."""

from django.db import models

from memory.core.vocabulary import GLOBAL, MemoryType, Status


class Scope(models.Model):
    uid = models.CharField(max_length=12, unique=True)
    name = models.CharField(max_length=120, unique=True)
    repositories = models.JSONField(default=list, help_text="Each is `remote:…`, `root:…` or `path:…`.")
    merged_into = models.CharField(max_length=12, blank=True)
    heads = models.JSONField(default=list)

    def __str__(self) -> str:
        return self.name

    @property
    def is_global(self) -> bool:
        return self.uid == GLOBAL

    @property
    def is_deleted(self) -> bool:
        """A deleted project is recorded as merged into itself, which an earlier Helix reads as an empty project."""
        return self.merged_into == self.uid

    @property
    def is_merged(self) -> bool:
        """A deleted project is not: it can still be reached, and may hold memories again."""
        return bool(self.merged_into) and not self.is_deleted


class Memory(models.Model):
    row = models.BigAutoField(primary_key=True, help_text="Local and dense, so that the indexes can be arrays.")
    id = models.CharField(max_length=12, unique=True)
    content = models.TextField()
    type = models.CharField(max_length=12, choices=[(kind.value, kind.value) for kind in MemoryType])
    scope = models.ForeignKey(Scope, models.PROTECT, related_name="memories", db_index=False)
    attributes = models.JSONField()
    confidence = models.FloatField()
    importance = models.FloatField()
    pinned = models.BooleanField()
    status = models.CharField(max_length=12, choices=[(status.value, status.value) for status in Status])
    valid_from = models.DateTimeField()
    valid_to = models.DateTimeField(null=True)
    recorded_at = models.DateTimeField()
    updated_at = models.DateTimeField()
    folded_into = models.CharField(max_length=12, blank=True)
    source = models.CharField(max_length=200, help_text="The source of its first provenance.")
    path = models.TextField(blank=True, db_default="", help_text="For a reference, its file. Empty for a note.")
    in_checkout = models.BooleanField(db_default=False, help_text="Its file is in a git repository.")
    fingerprint = models.BigIntegerField(db_index=True, help_text="Equal for exact repeats.")
    heads = models.JSONField(help_text="The revisions that this state comes from; several after a merge.")

    class Meta:
        verbose_name_plural = "memories"
        indexes = [
            models.Index(fields=["scope", "status", "type", "path"], name="memory_by_scope"),
            models.Index(fields=["scope"], condition=models.Q(pinned=True), name="memory_pinned"),
            models.Index(fields=["folded_into"], condition=models.Q(folded_into__gt=""), name="memory_folded"),
        ]

    def __str__(self) -> str:
        return self.id


class Provenance(models.Model):
    memory = models.ForeignKey(Memory, models.CASCADE, related_name="provenance")
    source = models.CharField(max_length=200)
    agent = models.CharField(max_length=200)
    said_at = models.DateTimeField()
    extractor = models.CharField(max_length=200)
    by_user = models.BooleanField(help_text="False when an agent inferred it.")
    member = models.CharField(max_length=200, blank=True, db_default="", help_text="In a team strand, their name.")

    class Meta:
        verbose_name_plural = "provenance"
        ordering = ["id"]

    def __str__(self) -> str:
        return self.source


class Edge(models.Model):
    memory = models.ForeignKey(Memory, models.CASCADE, related_name="edges")
    # No foreign key: a partial export or a purge can leave an edge whose other end is absent.
    target = models.CharField(max_length=12, db_index=True)
    relation = models.CharField(max_length=64, db_index=True)
    agent = models.CharField(max_length=200)
    at = models.DateTimeField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.relation} {self.target}"
