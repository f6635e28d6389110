"""Defines the tables that tie memories to code.

A team shares the anchors, and each member checks them against their own folders.
"""

from django.db import models

from memory.core import identity
from memory.models.memories import Memory, Scope


class Checkout(models.Model):
    """Records a working copy of a project's repository in which someone has used Helix."""

    folder = models.TextField(unique=True)
    # In a team's home the two are in different databases. A checkout whose scope is gone is corrected when next used.
    scope = models.ForeignKey(Scope, models.DO_NOTHING, related_name="checkouts", db_constraint=False)
    seen_at = models.DateTimeField()
    checked_state = models.CharField(max_length=64, blank=True, help_text="Its state when anchors were last checked.")

    def __str__(self) -> str:
        return self.folder


class Anchor(models.Model):
    """Records one thing in the repository that a memory names, as it was when the memory was written."""

    class Kind(models.TextChoices):
        FILE = "file"
        SYMBOL = "symbol"
        SCRIPT = "script"
        DEPENDENCY = "dependency"

    memory = models.ForeignKey(Memory, models.CASCADE, related_name="anchors")
    kind = models.CharField(max_length=12, choices=Kind)
    name = models.TextField(help_text="As the memory spells it.")
    path = models.TextField(help_text="The file that holds it, from the top of the repository.")
    commit = models.CharField(max_length=64, blank=True)
    branch = models.TextField(blank=True)
    detail = models.TextField(blank=True, help_text="A sketch of a file's lines, or a dependency's version.")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"


class OwnMarks(models.Manager["Outdated"]):
    def get_queryset(self) -> models.QuerySet["Outdated"]:
        return super().get_queryset().filter(member=identity.own().device)


class Outdated(models.Model):
    """Marks a memory that names something that has since changed in the code."""

    memory = models.ForeignKey(Memory, models.CASCADE, related_name="outdated_marks", db_index=False)
    member = models.CharField(max_length=12, blank=True, help_text="In a team strand, whose code it was.")
    reason = models.TextField()
    since = models.DateTimeField()

    objects = OwnMarks()
    everyones = models.Manager["Outdated"]()

    class Meta:
        verbose_name_plural = "outdated"
        constraints = [models.UniqueConstraint(fields=["memory", "member"], name="one_mark_a_member")]

    def __str__(self) -> str:
        return str(self.pk)
