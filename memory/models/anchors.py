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
    anchored_version = models.PositiveBigIntegerField(db_default=0, help_text="Memories are anchored up to this one.")
    anchored_until = models.DateTimeField(null=True, help_text="The date of the trunk's last commit at that time.")

    def __str__(self) -> str:
        return self.folder


class Anchors(models.Manager["Anchor"]):
    def made_in(self, scope: Scope) -> models.QuerySet["Anchor"]:
        """Return the anchors into a project's code. A moved memory keeps its old ones, in case it is moved back."""
        merged = Scope.objects.filter(merged_into=scope.uid).values_list("uid", flat=True)
        return self.filter(scope_uid__in=[scope.uid, *merged])


class Anchor(models.Model):
    """Records one thing in the repository that a memory names, as it was when the memory was last said."""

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
    scope_uid = models.CharField(max_length=12, db_default="", help_text="The project whose code it is.")
    said_at = models.DateTimeField(
        null=True, help_text="The memory's latest provenance then. Null until it is renewed."
    )
    # `path` and `commit` follow a rename, and these two do not.
    said_path = models.TextField(db_default="")
    said_commit = models.CharField(max_length=64, blank=True, db_default="")
    digest = models.CharField(max_length=16, blank=True, db_default="", help_text="Of the file or the definition then.")
    is_by_date = models.BooleanField(db_default=False, help_text="Its commit was chosen by date, not seen checked out.")

    objects = Anchors()

    class Meta:
        ordering = ["id"]
        indexes = [models.Index(fields=["path"], name="anchor_by_path")]  # A hook asks for each file that is opened.

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"


class SaidInCheckout(models.Model):
    """Records that a memory was anchored in a working copy as it was said, so what has no anchor was not there."""

    memory = models.OneToOneField(Memory, models.CASCADE, primary_key=True, related_name="+")
    scope_uid = models.CharField(max_length=12)
    said_at = models.DateTimeField()

    def __str__(self) -> str:
        return str(self.pk)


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
    all_members = models.Manager["Outdated"]()

    class Meta:
        verbose_name_plural = "outdated"
        constraints = [models.UniqueConstraint(fields=["memory", "member"], name="one_mark_a_member")]

    def __str__(self) -> str:
        return str(self.pk)


class CodeChange(models.Model):
    """Says what became of the code that a memory names, where that is too little to make it outdated."""

    memory = models.ForeignKey(Memory, models.CASCADE, related_name="code_changes", db_index=False)
    member = models.CharField(max_length=12, blank=True, help_text="In a team strand, whose code it was.")
    changed = models.TextField(blank=True, help_text="What has changed since it was said, and in which commit.")
    renamed = models.TextField(blank=True, help_text="Where the files that it names are now.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["memory", "member"], name="one_code_change_a_member")]

    def __str__(self) -> str:
        return str(self.pk)


class EarlierAnchors(models.Model):
    """Holds a memory's anchors and marks as they were before a change replaced them, for when that is undone."""

    memory = models.ForeignKey(Memory, models.CASCADE, related_name="+")
    state = models.CharField(max_length=64, help_text="A hash of the memory's text, scope and latest saying then.")
    rows = models.JSONField(help_text="By model.")
    at = models.DateTimeField(db_index=True)

    class Meta:
        verbose_name_plural = "earlier anchors"

    def __str__(self) -> str:
        return str(self.pk)
