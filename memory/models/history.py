"""Defines the append-only record that everything else is derived from."""

from django.db import models

from memory.ids import new_id


class Strand(models.Model):
    """Records, in one row, which strand this store holds and the name under which this copy writes revisions."""

    uid = models.CharField(max_length=12, default=new_id)
    device = models.CharField(max_length=12, default=new_id)

    def __str__(self) -> str:
        return self.uid

    @classmethod
    def get(cls) -> "Strand":
        return cls.objects.get_or_create(pk=1)[0]


class Commit(models.Model):
    """Records one version of this copy of the strand. It holds no memory text, so a purge leaves it alone."""

    version = models.PositiveBigIntegerField(primary_key=True)
    at = models.DateTimeField()
    actor = models.CharField(max_length=200)
    action = models.CharField(max_length=40)
    size = models.PositiveIntegerField(help_text="How many revisions it brought.")
    hash = models.CharField(max_length=64)
    member = models.CharField(max_length=12, blank=True, db_default="", help_text="In a team strand, their device.")
    part_of = models.PositiveBigIntegerField(null=True, help_text="The first version of its import, if any.")

    class Meta:
        indexes = [
            models.Index(
                fields=["part_of", "version"], condition=models.Q(part_of__isnull=False), name="commit_by_import"
            )
        ]

    def __str__(self) -> str:
        return f"v{self.version} {self.action}"


class Revision(models.Model):
    """Holds the whole state of one memory or scope after a change. Two copies merge as the union of these rows."""

    class Kind(models.TextChoices):
        MEMORY = "memory"
        SCOPE = "scope"
        TOMBSTONE = "tombstone"

    row = models.BigAutoField(primary_key=True)
    id = models.CharField(max_length=32, unique=True)
    commit = models.ForeignKey(Commit, models.PROTECT, related_name="revisions")
    kind = models.CharField(max_length=10, choices=Kind)
    subject = models.CharField(max_length=12, db_index=True)
    parents = models.JSONField()
    device = models.CharField(max_length=12)
    at = models.DateTimeField()
    digest = models.CharField(max_length=64)
    # A purge blanks both. Without its salt, the digest cannot confirm a guess at the text.
    salt = models.CharField(max_length=32)
    payload = models.TextField()

    def __str__(self) -> str:
        return self.id
